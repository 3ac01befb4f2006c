//! Lists the built web page's files, for `page.rs` to include.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../web/dist");
    let mut files = Vec::new();
    list(Path::new("../../web/dist"), "", &mut files)?;
    files.sort();
    let row = |path: &String| {
        format!("({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/../../web/dist\", {path:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("page.rs"), format!("&[\n{}]", files.iter().map(row).collect::<String>()))
}

fn list(folder: &Path, path: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{path}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() { list(&entry.path(), &path, files)? } else { files.push(path) }
    }
    Ok(())
}
