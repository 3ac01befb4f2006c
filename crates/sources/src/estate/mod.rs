//! What manifests, deployment files and settings say of packages, dependencies and owners.

use crate::{File, Reading};

pub fn wants(_path: &str) -> bool {
    false
}

/// Adds to what another reader made of the file, since a manifest or a README has several things to say.
pub fn read(_file: &File<'_>, _out: &mut Reading<'_>) {}
