//! A revision is one transaction.

use std::{collections::HashSet, time::Duration};

use rusqlite::{Connection, params};
use wherefore_schema::{Fact, Revision};

use super::{
    file::File,
    read::{Tables, integer},
};
use crate::{
    Note, Query, Record, Result, RevisionInfo, Rows, Select, Writer,
    shared::{
        codec,
        postings::{Pending, RowNumber},
        rules,
        terms::{Lookup, passages},
    },
};

/// A row that its own revision takes back never stands. It stays, empty, so that a missing row always means damage.
const RETRACT: &str = "UPDATE facts SET retracted = ?2, body = iif(recorded = ?2, x'', body) WHERE row = ?1";

/// A search for any term reads the whole of each entry that it passes, so none may spill over its page.
const POSTING_BYTES: usize = 500;

/// Holds the write lock. Dropped, it changes nothing.
pub struct Transaction {
    pub file: File,
    pub connection: Connection,
    pub pending: Pending,
    next_row: RowNumber,
    body: Vec<u8>,
}

impl Transaction {
    pub fn begin(file: &File) -> Result<Transaction> {
        let connection = file.lock()?;
        let next_row = connection.query_row("SELECT next_row FROM counter", [], |row| row.get(0));
        let next_row = next_row.map_err(|error| file.explain(error))?;
        Ok(Transaction { file: file.clone(), connection, pending: Pending::default(), next_row, body: Vec::new() })
    }

    pub fn tables(&self) -> Tables<'_> {
        Tables { file: &self.file, connection: &self.connection }
    }

    pub fn add_revision(&self, revision: &RevisionInfo) -> Result<()> {
        let values = params![integer(revision.number), revision.at.0, revision.action, revision.by];
        self.tables().execute("INSERT INTO revisions VALUES (?1, ?2, ?3, ?4)", values).map(drop)
    }

    pub fn add_record(&self, table: &str, key: &str, value: &str, life: (Revision, Option<Revision>)) -> Result<()> {
        let values = params![table, key, integer(life.0), life.1.map(integer), value];
        self.tables().execute("INSERT INTO records VALUES (NULL, ?1, ?2, ?3, ?4, ?5)", values).map(drop)
    }

    pub fn add_facts(&mut self, facts: &[Fact]) -> Result<()> {
        let explain = |error| self.file.explain(error);
        let mut insert =
            self.connection.prepare_cached("INSERT INTO facts VALUES (?1, ?2, ?3, ?4, ?5)").map_err(explain)?;
        for fact in facts {
            codec::encode(fact, &mut self.body);
            let (recorded, retracted) = (integer(fact.recorded), fact.retracted.map(integer));
            insert
                .execute(params![self.next_row, fact.id.0 as i64, recorded, retracted, self.body])
                .map_err(explain)?;
            self.pending.add(self.next_row, fact);
            self.next_row += 1;
            if self.pending.is_full() {
                store_postings(Tables { file: &self.file, connection: &self.connection }, &mut self.pending)?;
            }
        }
        Ok(())
    }

    pub fn commit(&mut self) -> Result<()> {
        let tables = Tables { file: &self.file, connection: &self.connection };
        store_postings(tables, &mut self.pending)?;
        tables.execute("UPDATE counter SET next_row = ?1", [self.next_row])?;
        tables.execute("COMMIT", []).map(drop)
    }

    /// Moves the log into the file and empties it, if readers let it in time.
    pub fn empty_log(&self, patience: Duration) -> Result<bool> {
        self.connection.busy_timeout(patience).map_err(|error| self.file.explain(error))?;
        Ok(self.tables().query("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, i64>(0))? == [0])
    }
}

impl Drop for Transaction {
    /// The next process to open the file would read through all of a log that is left.
    fn drop(&mut self) {
        if !self.connection.is_autocommit() {
            _ = self.connection.execute_batch("ROLLBACK");
        }
        _ = self.empty_log(Duration::from_millis(250));
    }
}

pub fn store_postings(tables: Tables<'_>, pending: &mut Pending) -> Result<()> {
    let explain = |error| tables.file.explain(error);
    let mut insert = tables.connection.prepare_cached("INSERT INTO postings VALUES (?1, ?2, ?3)").map_err(explain)?;
    for (term, list) in pending.take() {
        for (first, steps) in list.pieces(POSTING_BYTES) {
            insert.execute(params![term, first, steps]).map_err(explain)?;
        }
    }
    Ok(())
}

pub struct SqliteWriter {
    transaction: Transaction,
    revision: RevisionInfo,
    /// The rows that it has retracted.
    withdrawn: Vec<RowNumber>,
    failed: bool,
}

impl SqliteWriter {
    pub fn new(transaction: Transaction, revision: RevisionInfo) -> SqliteWriter {
        SqliteWriter { transaction, revision, withdrawn: Vec::new(), failed: false }
    }

    /// After some failures SQLite ends the transaction itself, and would commit any later write alone.
    fn usable(&self) -> Result<Tables<'_>> {
        if self.failed || self.transaction.connection.is_autocommit() {
            return Err(rules::failed_earlier());
        }
        Ok(self.transaction.tables())
    }

    fn write(&mut self, write: impl FnOnce(&mut Transaction, Revision) -> Result<()>) -> Result<()> {
        self.usable()?;
        write(&mut self.transaction, self.revision.number).inspect_err(|_| self.failed = true)
    }
}

impl Rows for SqliteWriter {
    fn select(&self, at: Revision, select: Select<'_>, log: Option<&mut Vec<Query>>) -> Result<Vec<Fact>> {
        self.usable()?.select(at, select, &self.transaction.pending, log)
    }

    fn records(&self, at: Revision, table: &str, keys: Option<&[String]>) -> Result<Vec<Record>> {
        self.usable()?.records(at, table, keys)
    }
}

impl Writer for SqliteWriter {
    fn revision(&self) -> Revision {
        self.revision.number
    }

    fn insert(&mut self, facts: Vec<Fact>) -> Result<()> {
        rules::check_new(&facts, self.revision.number)?;
        self.write(|transaction, _| transaction.add_facts(&facts))
    }

    fn retract(&mut self, facts: &[Fact]) -> Result<()> {
        let ids: HashSet<i64> = facts.iter().map(|fact| fact.id.0 as i64).collect();
        let mut withdrawn = Vec::new();
        self.write(|transaction, revision| {
            let (tables, revision) = (transaction.tables(), integer(revision));
            for number in tables.find(&Lookup::holding(facts), &transaction.pending)? {
                let sql = "SELECT id FROM facts WHERE row = ?1 AND retracted IS NULL";
                if tables.query(sql, [number], |row| row.get(0))?.iter().any(|id: &i64| ids.contains(id)) {
                    tables.execute(RETRACT, [number, revision])?;
                    withdrawn.push(number);
                }
            }
            Ok(())
        })?;
        self.withdrawn.append(&mut withdrawn);
        Ok(())
    }

    fn put_record(&mut self, table: &str, key: &str, value: Option<&str>) -> Result<()> {
        self.write(|transaction, revision| {
            for sql in [
                "DELETE FROM records WHERE tab = ?1 AND key = ?2 AND recorded = ?3",
                "UPDATE records SET retracted = ?3 WHERE tab = ?1 AND key = ?2 AND retracted IS NULL",
            ] {
                transaction.tables().execute(sql, params![table, key, integer(revision)])?;
            }
            value.map_or(Ok(()), |value| transaction.add_record(table, key, value, (revision, None)))
        })
    }

    fn note(&self, key: &str) -> Result<Option<Note>> {
        Ok(self.usable()?.query("SELECT value FROM notes WHERE key = ?1", [key], |row| row.get(0))?.pop())
    }

    fn put_note(&mut self, key: &str, note: Option<&[u8]>) -> Result<()> {
        self.write(|transaction, _| {
            let tables = transaction.tables();
            match note {
                Some(note) => tables.execute("REPLACE INTO notes VALUES (?1, ?2)", params![key, note]).map(drop),
                None => tables.execute("DELETE FROM notes WHERE key = ?1", [key]).map(drop),
            }
        })
    }

    fn commit(mut self: Box<Self>) -> Result<RevisionInfo> {
        self.usable()?;
        self.withdrawn.sort_unstable();
        for row in &self.withdrawn {
            self.transaction.pending.file(passages::withdrawn_by(self.revision.number), *row);
        }
        self.transaction.add_revision(&self.revision)?;
        self.transaction.commit()?;
        Ok(self.revision)
    }
}
