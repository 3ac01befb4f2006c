//! Work on a whole workspace: dumping, restoring, erasing and checking.

use std::time::Duration;

use rusqlite::params;

use super::{
    read::Tables,
    write::{Transaction, store_postings},
};
use crate::{
    Error, Result, Rewrite, Row,
    shared::{
        audit::Audit,
        codec,
        rules::{self, History},
    },
};

pub fn dump(tables: Tables<'_>, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    tables.revisions("ORDER BY number", [])?.into_iter().try_for_each(|revision| each(Row::Revision(revision)))?;
    tables.each_record(|_, record| each(Row::Record(record)))?;
    tables.each_fact(|number, fact| each(Row::Fact(fact.ok_or_else(|| tables.unreadable(number))?)))
}

pub fn restore(mut transaction: Transaction, rows: &mut dyn Iterator<Item = Result<Row>>) -> Result<()> {
    if transaction.tables().head()?.is_some() {
        return Err(rules::not_empty(&transaction.file.name));
    }
    let mut history = History::default();
    for row in rows {
        match history.restoring(row)? {
            Row::Revision(revision) => transaction.add_revision(&revision)?,
            Row::Record(r) => transaction.add_record(&r.table, &r.key, &r.value, (r.recorded, r.retracted))?,
            Row::Fact(fact) => transaction.add_facts(&[fact])?,
        }
    }
    transaction.commit()
}

pub fn rewrite(mut transaction: Transaction, rewrite: &mut dyn FnMut(&Row) -> Rewrite) -> Result<()> {
    let tables = Tables { file: &transaction.file, connection: &transaction.connection };
    let pending = &mut transaction.pending;
    tables.execute("DELETE FROM notes", [])?;
    tables.execute("DELETE FROM postings", [])?;
    tables.execute("DELETE FROM facts WHERE retracted = recorded", [])?;
    for revision in tables.revisions("ORDER BY number", [])? {
        if let Rewrite::Replace(new) = rules::rewritten(&Row::Revision(revision), rewrite)?
            && let Row::Revision(new) = *new
        {
            let values = params![new.number as i64, new.at.0, new.action, new.by];
            tables.execute("REPLACE INTO revisions VALUES (?1, ?2, ?3, ?4)", values)?;
        }
    }
    tables.each_record(|number, record| {
        match rules::rewritten(&Row::Record(record), rewrite)? {
            Rewrite::Keep => {}
            Rewrite::Drop => _ = tables.execute("DELETE FROM records WHERE row = ?1", [number])?,
            Rewrite::Replace(new) => {
                if let Row::Record(new) = *new {
                    let sql = "UPDATE records SET tab = ?2, key = ?3, value = ?4 WHERE row = ?1";
                    tables.execute(sql, params![number, new.table, new.key, new.value])?;
                }
            }
        }
        Ok(())
    })?;
    let mut body = Vec::new();
    tables.each_fact(|number, fact| {
        let old = Row::Fact(fact.ok_or_else(|| tables.unreadable(number))?);
        let (row, is_new) = match rules::rewritten(&old, rewrite)? {
            Rewrite::Keep => (old, false),
            Rewrite::Replace(new) => (*new, true),
            Rewrite::Drop => return tables.execute("DELETE FROM facts WHERE row = ?1", [number]).map(drop),
        };
        if let Row::Fact(fact) = row {
            if is_new {
                codec::encode(&fact, &mut body);
                tables.execute("UPDATE facts SET body = ?2 WHERE row = ?1", params![number, body])?;
            }
            pending.add(number, &fact);
        }
        if pending.is_full() { store_postings(tables, pending) } else { Ok(()) }
    })?;
    transaction.commit()?;

    // Old text lingers in free space and in the log, so both are made anew.
    transaction.tables().execute("VACUUM", [])?;
    if transaction.empty_log(Duration::from_secs(30))? {
        return Ok(());
    }
    Err(Error::Busy(format!(
        "a long read keeps erased text in the log of {}; erase again when it has finished",
        transaction.file.path.display()
    )))
}

pub fn check(tables: Tables<'_>) -> Result<Vec<String>> {
    let faults: Vec<String> = tables.query("PRAGMA integrity_check(20)", [], |row| row.get(0))?;
    if faults != ["ok"] {
        return Ok(faults.iter().map(|fault| format!("{}: {fault}", tables.file.path.display())).collect());
    }
    let mut audit = Audit::default();
    tables.revisions("ORDER BY number", [])?.into_iter().for_each(|revision| audit.row(&Row::Revision(revision)));
    tables.each_record(|_, record| {
        audit.row(&Row::Record(record));
        Ok(())
    })?;
    tables.each_fact(|number, fact| {
        audit.fact(number, fact);
        Ok(())
    })?;
    audit.taken_back(tables.query("SELECT row FROM facts WHERE retracted = recorded", [], |row| row.get(0))?);
    tables.query("SELECT term, first, steps FROM postings", [], |row| {
        audit.postings(row.get(0)?, row.get(1)?, row.get_ref(2)?.as_blob()?);
        Ok(())
    })?;
    Ok(audit.findings())
}
