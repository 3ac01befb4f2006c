//! Work on a whole workspace: clearing up, dumping, restoring and checking.

use super::{
    graph::{Graph, integer},
    index,
    lease::Lease,
    natural::{self, Changes},
    nodes, read, sweep,
    write::Loader,
};
use crate::{
    Result, Row,
    shared::{
        audit::Audit,
        rules::{self, History},
    },
};

/// Undoes all that lies above the head. Only our own labels are touched, whatever else people have added.
pub fn purge(lease: &Lease) -> Result<()> {
    let unfinished = "(n:Fact OR n:Terms OR n:Record OR n:Note OR n:Revision) \
                      AND (n.recorded > $head OR n.retracted > $head OR (n:Note AND n.retracted IS NOT NULL))";
    let (mut doomed, mut revived) = (Vec::new(), Vec::new());
    let stands = "n.recorded <= $head AND n.retracted > $head";
    sweep::each(&lease.graph, lease.head(), (unfinished, stands), |node, stands: bool| {
        if stands { &mut revived } else { &mut doomed }.push(node);
        Ok(())
    })?;
    let revive = "MATCH (n) WHERE id(n) = row SET n.retracted = NULL WITH count(n) AS count RETURN [] AS made";
    lease.each(revive, &nodes::params(&revived), &[])?;
    nodes::delete(lease, &doomed)
}

pub fn dump(graph: &Graph, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    let revisions = read::revisions(graph, None)?;
    let Some(head) = revisions.last().map(|head| integer(head.number)) else { return Ok(()) };
    revisions.into_iter().try_for_each(|revision| each(Row::Revision(revision)))?;
    sweep::records(graph, head, |_, record| each(Row::Record(record)))?;
    sweep::facts(graph, head, |_, fact| each(Row::Fact(fact?)))
}

pub fn restore(lease: Lease, rows: &mut dyn Iterator<Item = Result<Row>>) -> Result<()> {
    if lease.head() > 0 {
        return Err(rules::not_empty(&lease.graph.name));
    }
    let (mut loader, mut history) = (Loader::new(lease, 1), History::default());
    let (lease, mut revisions, mut records) = (loader.lease.clone(), Vec::new(), Vec::new());
    for row in rows {
        match history.restoring(row)? {
            Row::Revision(revision) => revisions.push(revision),
            Row::Record(record) => records.push(nodes::record(record)),
            Row::Fact(fact) => loader.add(fact)?,
        }
    }
    let Some(head) = history.head else { return Ok(()) };
    loader.finish()?;
    lease.each(nodes::CREATE_RECORDS, &records, &[])?;
    nodes::create_revisions(&lease, &revisions)?;
    lease.commit(&head)?;
    _ = natural::project(&lease, &head, &Changes::everything());
    lease.settle();
    Ok(())
}

pub fn check(graph: &Graph) -> Result<Vec<String>> {
    let Some(state) = graph.state()? else { return Ok(Vec::new()) };
    let Some(head) = state.head.map(|head| head.number) else { return Ok(Vec::new()) };
    if state.erasing {
        return Ok(vec!["an erase is running, or was cut off and must be run again".into()]);
    }
    let mut audit = Audit::default();
    let mut revisions = read::revisions(graph, None)?;
    revisions.retain(|revision| revision.number <= head);
    if revisions.last().map(|last| last.number) != Some(head) {
        audit.report(format!("revision {head} is missing"));
    }
    revisions.into_iter().for_each(|revision| audit.row(&Row::Revision(revision)));

    let head = integer(head);
    sweep::records(graph, head, |_, record| {
        audit.row(&Row::Record(record));
        Ok(())
    })?;
    sweep::facts(graph, head, |node, fact| {
        audit.fact(node, fact.ok());
        Ok(())
    })?;
    audit.taken_back(sweep::nodes(graph, head, "n:Fact AND n.retracted = n.recorded")?);
    sweep::each(graph, head, ("n:Terms AND n.recorded <= $head", "n.lists"), |node, packed: String| {
        let read = index::each_list(&packed, |term, first, steps| {
            audit.postings(term, first, steps);
            Some(())
        });
        if read.is_none() {
            audit.report(format!("the index in node {node} can't be read"));
        }
        Ok(())
    })?;
    if !state.projected && state.writer.is_empty() {
        audit.report("the natural graph is behind the last revision; answers are right, and a sync repairs it".into());
    }
    Ok(audit.findings())
}
