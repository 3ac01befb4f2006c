//! A migration is one transaction.

use std::time::Duration;

use rusqlite::Connection;

use super::{
    file::{File, pragma},
    read::Tables,
    write::store_postings,
};
use crate::{
    Result,
    shared::{
        FORMAT, WRITER_PATIENCE,
        migration::{self, Step},
        postings::Pending,
    },
};

/// Another process may be migrating the same file.
const PATIENCE: Duration = Duration::from_secs(600);

pub fn to_this_format(file: &File, connection: &Connection) -> Result<()> {
    let (tables, explain) = (Tables { file, connection }, |error| file.explain(error));
    connection.busy_timeout(PATIENCE).map_err(explain)?;
    tables.execute("BEGIN IMMEDIATE", [])?;
    for step in migration::steps_from(pragma(connection, "user_version").map_err(explain)?) {
        match step {
            Step::RebuildIndex => rebuild_index(tables)?,
            Step::DropNotes => _ = tables.execute("DELETE FROM notes", [])?,
        }
    }
    connection.execute_batch(&format!("PRAGMA user_version = {FORMAT}; COMMIT")).map_err(explain)?;
    connection.busy_timeout(WRITER_PATIENCE).map_err(explain)
}

fn rebuild_index(tables: Tables<'_>) -> Result<()> {
    let mut pending = Pending::default();
    tables.execute("DELETE FROM postings", [])?;
    tables.each_fact(|number, fact| {
        pending.add(number, &fact.ok_or_else(|| tables.unreadable(number))?);
        if pending.is_full() { store_postings(tables, &mut pending) } else { Ok(()) }
    })?;
    store_postings(tables, &mut pending)
}
