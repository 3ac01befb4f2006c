//! A workspace's file: its tables, opening it, and what its failures mean.

use std::{fs, io, path::PathBuf, time::Duration};

use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig};

use super::migrate;
use crate::{
    Error, Result,
    shared::{FORMAT, WRITER_PATIENCE, migration, rules},
};

/// "Whfr".
const APPLICATION: i64 = 0x5768_6672;

/// 32 MiB for each connection, which holds the index of a million facts.
const CACHE: &str = "PRAGMA cache_size = -32768";

const TABLES: &str = "
    CREATE TABLE revisions (number INTEGER PRIMARY KEY, at INTEGER NOT NULL, action TEXT NOT NULL, author TEXT);
    CREATE TABLE facts (
        row INTEGER PRIMARY KEY, id INTEGER NOT NULL, recorded INTEGER NOT NULL, retracted INTEGER, body BLOB NOT NULL);
    CREATE TABLE postings (
        term INTEGER NOT NULL, first INTEGER NOT NULL, steps BLOB NOT NULL, PRIMARY KEY (term, first)) WITHOUT ROWID;
    CREATE TABLE counter (next_row INTEGER NOT NULL);
    INSERT INTO counter VALUES (1);
    CREATE TABLE records (
        row INTEGER PRIMARY KEY, tab TEXT NOT NULL, key TEXT NOT NULL, recorded INTEGER NOT NULL, retracted INTEGER,
        value TEXT NOT NULL);
    CREATE INDEX records_by_key ON records (tab, key, recorded, retracted);
    CREATE INDEX records_by_end ON records (tab, ifnull(retracted, 1e19));
    CREATE TABLE notes (key TEXT PRIMARY KEY, value BLOB NOT NULL);";

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    /// The workspace's.
    pub name: String,
}

/// Tells a file from a later one at the same path.
pub type Identity = u64;

impl File {
    pub fn identity(&self) -> Result<Option<Identity>> {
        match fs::metadata(&self.path) {
            #[cfg(unix)]
            Ok(metadata) => Ok(Some(std::os::unix::fs::MetadataExt::ino(&metadata))),
            // Elsewhere an open file can't be replaced.
            #[cfg(not(unix))]
            Ok(_) => Ok(Some(0)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.unavailable(error)),
        }
    }

    /// A connection that can't write; `None` if the file has no tables yet.
    pub fn reader(&self) -> Result<Option<Connection>> {
        let connection = self.open_read_only().map_err(|error| self.explain(error))?;
        if !self.has_tables(&connection)? {
            return Ok(None);
        }
        if self.is_of_an_earlier_format(&connection)? {
            drop(self.lock()?);
        }
        connection.execute_batch(CACHE).map_err(|error| self.explain(error))?;
        Ok(Some(connection))
    }

    fn open_read_only(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        // Readers wait only while a log is recovered after a crash.
        connection.busy_timeout(Duration::from_secs(30))?;
        Ok(connection)
    }

    pub fn is_foreign(&self) -> bool {
        let stamp = self.open_read_only().and_then(|connection| pragma(&connection, "application_id"));
        stamp.map_or_else(|error| error.sqlite_error_code() == Some(ErrorCode::NotADatabase), |id| id != APPLICATION)
    }

    fn has_tables(&self, connection: &Connection) -> Result<bool> {
        let read = |name| pragma(connection, name).map_err(|error| self.explain(error));
        // In this order, so that tables made meanwhile by a first writer are not taken for a stranger's.
        let is_blank = read("schema_version")? == 0;
        match (read("application_id")?, read("user_version")?) {
            (APPLICATION, format) if format == FORMAT || migration::is_earlier(format) => Ok(true),
            (APPLICATION, format) if format > FORMAT => {
                Err(rules::newer_format(&self.path.display().to_string(), format))
            }
            (APPLICATION, format) => Err(self.damaged(format!("there is no format {format}"))),
            (0, _) if is_blank => Ok(false),
            _ => Err(self.foreign()),
        }
    }

    fn is_of_an_earlier_format(&self, connection: &Connection) -> Result<bool> {
        pragma(connection, "user_version").map(migration::is_earlier).map_err(|error| self.explain(error))
    }

    /// A connection that holds the write lock, in a transaction, on a file that has the tables of today's format.
    pub fn lock(&self) -> Result<Connection> {
        if let Some(folder) = self.path.parent() {
            crate::private::make_folder(folder).map_err(|error| self.unavailable(error))?;
        }
        let explain = |error| self.explain(error);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags).map_err(explain)?;
        // While it is still empty. The log's files take their mode from it.
        crate::private::tighten(&self.path);
        connection.busy_timeout(WRITER_PATIENCE).map_err(explain)?;
        // The log's files stay, so that readers need no right to create them.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(explain)?;
        if !self.has_tables(&connection)? {
            connection.execute_batch("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL").map_err(explain)?;
        }
        let settings = "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0";
        connection.execute_batch(&format!("{settings}; {CACHE}")).map_err(explain)?;
        if self.is_of_an_earlier_format(&connection)? {
            migrate::to_this_format(self, &connection)?;
        }
        connection.execute_batch("BEGIN IMMEDIATE").map_err(explain)?;
        if !self.has_tables(&connection)? {
            let stamp = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};");
            connection.execute_batch(&format!("{TABLES} {stamp}")).map_err(explain)?;
        }
        Ok(connection)
    }

    pub fn remove(&self) -> Result<()> {
        for ending in ["", "-wal", "-shm"] {
            let mut path = self.path.clone().into_os_string();
            path.push(ending);
            match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(self.unavailable(error)),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn explain(&self, error: rusqlite::Error) -> Error {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, QueryReturnedNoRows, Utf8Error};
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => rules::busy(&self.name),
            Some(ErrorCode::NotADatabase) => self.foreign(),
            // A plain error from a fixed text means that a table is not as we made it.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown | ErrorCode::ConstraintViolation) => {
                self.damaged(error)
            }
            Some(ErrorCode::DiskFull) => Error::Unavailable(format!(
                "the disk that holds {} is full, so nothing was changed; free some space and try again",
                self.path.display()
            )),
            Some(ErrorCode::TooBig) => Error::Invalid("a value is over the embedded store's limit of 1 GB".into()),
            None if matches!(
                error,
                FromSqlConversionFailure(..) | InvalidColumnType(..) | QueryReturnedNoRows | Utf8Error(..)
            ) =>
            {
                self.damaged(error)
            }
            _ => self.unavailable(error),
        }
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        rules::damaged(&self.path.display().to_string(), cause)
    }

    fn unavailable(&self, cause: impl std::fmt::Display) -> Error {
        Error::Unavailable(format!(
            "can't use {}: {cause}; check its permissions, and that its disk has space",
            self.path.display()
        ))
    }

    fn foreign(&self) -> Error {
        Error::Refused(format!(
            "{} is not a Wherefore workspace, or its start is damaged. It was left untouched; move it away, or \
             choose another --store or --workspace",
            self.path.display()
        ))
    }
}

pub fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}
