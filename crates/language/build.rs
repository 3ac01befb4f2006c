//! Trains the classifier of phrasings on the files in `phrasings/`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=phrasings");
    let mut files = fs::read_dir("phrasings")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    let texts = files.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let classifier = wherefore_english::classifier::train(&texts.join("\n"))?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("classifier"), classifier)?)
}
