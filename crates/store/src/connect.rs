//! From what `--store` says to a store.

use std::{path::Path, sync::Arc};

use crate::{Error, Result, Store, sqlite::SqliteStore};

/// `spec` is a folder, or a `falkor://` URL. Nothing is created until the first write.
pub fn connect(spec: &str) -> Result<Arc<dyn Store>> {
    match spec.split_once("://") {
        None => Ok(Arc::new(SqliteStore::new(Path::new(spec))?)),
        Some((scheme, _)) => Err(Error::Invalid(format!("there is no store of the sort {scheme}://; give a folder"))),
    }
}
