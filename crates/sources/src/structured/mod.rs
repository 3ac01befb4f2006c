//! Catalogues, ownership rules, deployment files and tables.

mod backstage;
mod codeowners;
mod deployment;
mod hosted;
mod owners;
mod tables;
mod text_file;

pub use self::tables::{Mapping, TableKind};
use self::text_file::TextFile;
use crate::{File, Reading, Settings};

/// The ending of a file's name, in lower case.
fn ending(path: &str) -> String {
    path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |cut| cut.1).to_ascii_lowercase()
}

fn is_yaml(path: &str) -> bool {
    matches!(ending(path).as_str(), "yaml" | "yml")
}

pub fn wants(path: &str, settings: &Settings) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    matches!(name, "CODEOWNERS" | "OWNERS" | "OWNERS_ALIASES")
        || is_yaml(path)
        || deployment::is_configuration(path)
        || tables::wants(path, settings)
}

/// Returns whether the file was one of these.
pub fn read(file: &File<'_>, out: &mut Reading<'_>) -> bool {
    if tables::read(file, out) {
        return true;
    }
    let read: fn(&TextFile<'_>, &mut Reading<'_>) -> bool = match file.name() {
        "CODEOWNERS" => codeowners::read,
        "OWNERS" => owners::read,
        "OWNERS_ALIASES" => owners::read_aliases,
        _ if is_yaml(file.path) || deployment::is_configuration(file.path) => {
            |text, out| backstage::read(text, out) || deployment::read(text, out)
        }
        _ => return false,
    };
    text_file::open(file, out, read)
}
