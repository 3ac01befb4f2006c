//! Work that was put off or cut off, such as an erasure or a key's revocation. It is finished around each sync.

use std::sync::Arc;

use wherefore_schema::Time;
use wherefore_store::{Store, Workspace};
use wherefore_sync::Settings;

use crate::{Result, keys};

/// Finishes any purge that is due, and writes down revocations that found the workspace busy. Nearly always there is
/// nothing to do, and then it writes nothing.
pub fn catch_up(store: &dyn Store, workspace: &Arc<dyn Workspace>, now: Time, settings: &Settings) -> Result<()> {
    wherefore_curation::erase::finish(&**workspace, now, settings)?;
    keys::settle(store, workspace, now)
}
