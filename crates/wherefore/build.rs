//! Builds the example company's files into the binary.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn main() -> io::Result<()> {
    let cargo_folder = |name: &str| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    // Relative, so that the listing holds no path of the machine that made it.
    const COMPANY: &str = "../../examples/company";
    println!("cargo::rerun-if-changed={COMPANY}");
    let mut paths = Vec::new();
    list(&cargo_folder("CARGO_MANIFEST_DIR").join(COMPANY), "", &mut paths)?;
    paths.sort();
    let entry = |path: &String| {
        format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{COMPANY}/\", {path:?}))),\n")
    };
    let listing = format!("&[\n{}]\n", paths.iter().map(entry).collect::<String>());
    fs::write(cargo_folder("OUT_DIR").join("example_files.rs"), listing)
}

fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &format!("{prefix}{name}/"), paths)?;
        } else if !name.starts_with('.') {
            paths.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
