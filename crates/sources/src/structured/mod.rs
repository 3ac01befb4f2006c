//! Catalogues, ownership rules, deployment files and tables.

use crate::{File, Reading, Settings};

pub fn wants(_path: &str, _settings: &Settings) -> bool {
    false
}

/// Returns whether the file was one of these.
pub fn read(_file: &File<'_>, _out: &mut Reading<'_>) -> bool {
    false
}
