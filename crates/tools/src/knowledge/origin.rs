//! Where an idea started: from a decision to its tickets, to the messages that name either or that they link to,
//! to the start of those threads, and no further.

use std::collections::BTreeMap;

use wherefore_schema::{Id, Kind, Relation, Time};
use wherefore_store::{Direction, Edge, Entity, Presence, View};

use super::graph::distinct;
use crate::Result;

/// A ticket or message, and the way to it from the record that it stands behind.
#[derive(Clone)]
pub(super) struct Trace {
    pub record: Id,
    pub end: Id,
    pub path: Vec<Edge>,
}

/// The earliest ticket or message behind a record. What came after `by` is a reaction to it, not its origin.
pub(super) fn origin_of(view: &View, record: &Id, by: Option<Time>) -> Result<Option<(Entity, Vec<Edge>)>> {
    let mut found = Vec::new();
    for trace in traces(view, std::slice::from_ref(record))? {
        let entity = view.entity(&trace.end)?;
        let is_before = |began: Time| by.is_none_or(|by| began <= by.end_of_day());
        if entity.presence == Presence::Defined && entity.began().is_some_and(is_before) {
            found.push((entity, trace.path));
        }
    }
    Ok(found.into_iter().min_by_key(|(entity, path)| (entity.began(), path.len(), entity.id.clone())))
}

/// Every ticket and message behind some records, nearest first.
pub(super) fn traces(view: &View, records: &[Id]) -> Result<Vec<Trace>> {
    let start = |id: &Id| Trace { record: id.clone(), end: id.clone(), path: Vec::new() };
    let mut found: Vec<Trace> = records.iter().map(start).collect();
    let is_ticket = |id: &Id| matches!(id.kind(), Kind::Ticket | Kind::PullRequest);
    found.extend(step(view, &found, Direction::Out, &[Relation::BasedOn, Relation::Closes], is_ticket)?);
    let is_message = |id: &Id| id.kind() == Kind::Message;
    let messages = step(view, &found, Direction::Both, &[Relation::BasedOn, Relation::Mentions], is_message)?;
    let starts = step(view, &messages, Direction::Out, &[Relation::RepliesTo], |_| true)?;
    Ok(found.into_iter().skip(records.len()).chain(messages).chain(starts).collect())
}

fn step(
    view: &View,
    from: &[Trace],
    direction: Direction,
    relations: &[Relation],
    fits: impl Fn(&Id) -> bool,
) -> Result<Vec<Trace>> {
    let edges = view.around(&distinct(from.iter().map(|trace| &trace.end)), direction, relations)?;
    let mut at: BTreeMap<&Id, Vec<&Edge>> = BTreeMap::new();
    for edge in &edges {
        at.entry(&edge.from).or_default().push(edge);
        if direction == Direction::Both {
            at.entry(edge.other(&edge.from)).or_default().push(edge);
        }
    }
    let mut found = Vec::new();
    for Trace { record, end, path } in from {
        for edge in at.get(end).into_iter().flatten().filter(|edge| fits(edge.other(end))) {
            let path = path.iter().chain([*edge]).cloned().collect();
            found.push(Trace { record: record.clone(), end: edge.other(end).clone(), path });
        }
    }
    Ok(found)
}
