//! What these tools' findings have in common.

use std::cmp::Reverse;

use wherefore_schema::{Id, Kind, Relation, Status, detail, text};
use wherefore_store::{Edge, Entity, Standing, View};

use super::{graph::distinct, prose};
use crate::{Finding, Item, Outcome, Result};

/// The kinds that are written by someone and can be searched. Investigations are never evidence.
pub(super) const WRITTEN: &[Kind] =
    &[Kind::Decision, Kind::Document, Kind::Incident, Kind::PullRequest, Kind::Ticket, Kind::Message];

/// Sets the status by whether the finding holds what was asked for.
pub(super) fn settled(mut finding: Finding, focus: Option<&str>, default: &str) -> Finding {
    finding.status = if finding.has(focus.unwrap_or(default)) { Outcome::Answered } else { Outcome::NotRecorded };
    finding
}

pub(super) fn has_ended(standing: &Standing) -> bool {
    matches!(standing.status, Status::Superseded | Status::Deprecated)
}

/// Adds a decision or document with its status and, if that has ended, when and in favour of what.
pub(super) fn add_record<'f, 'e>(
    finding: &'f mut Finding,
    view: &View,
    role: &str,
    record: &Entity,
    path: impl IntoIterator<Item = &'e Edge>,
    standing: Option<&Standing>,
) -> &'f mut Item {
    let ended = standing.filter(|standing| has_ended(standing));
    let successor = ended.and_then(|standing| standing.successors.first()).map(|next| &next.edge);
    finding
        .add_untyped(view, role, record, path)
        .with("status", standing.map(|standing| standing.status.as_str()))
        .with("stated_status", standing.and_then(stated_status))
        .with_date("date", record.began())
        .with_date("until", ended.and_then(|standing| standing.since))
        .with("successor", successor.map(|edge| edge.from.as_str()));
    backed(finding, view, successor.or(ended.and_then(|standing| standing.stated.as_ref())))
}

/// Cites the facts behind the details of the result last added, and gives that result.
pub(super) fn backed<'f, 'e>(
    finding: &'f mut Finding,
    view: &View,
    edges: impl IntoIterator<Item = &'e Edge>,
) -> &'f mut Item {
    finding.back(view, edges);
    finding.results.last_mut().expect("a result was just added")
}

/// Adds a person or team, marked if they have left.
pub(super) fn add_party<'f, 'e>(
    finding: &'f mut Finding,
    view: &View,
    role: &str,
    party: &Entity,
    path: impl IntoIterator<Item = &'e Edge>,
) -> &'f mut Item {
    let departure = party.departure();
    finding.add_untyped(view, role, party, path);
    backed(finding, view, &departure).with("departed", departure.as_ref().map(|_| true))
}

/// The entities at the far end of some edges, each once, by its strongest edge.
pub(super) fn reached(view: &View, from: &Id, mut edges: Vec<Edge>, kind: Kind) -> Result<Vec<(Entity, Vec<Edge>)>> {
    edges.retain(|edge| edge.other(from).kind() == kind);
    edges.sort_by_key(|edge| (edge.other(from).clone(), Reverse(edge.grade)));
    edges.dedup_by_key(|edge| edge.other(from).clone());
    edges.into_iter().map(|edge| Ok((view.entity(edge.other(from))?, vec![edge]))).collect()
}

/// The source's own word for a status.
pub(super) fn stated_status(standing: &Standing) -> Option<&str> {
    standing.stated.as_ref().map(|edge| edge.detail(detail::STATED).unwrap_or(edge.text()))
}

/// A passage as a detail shows it.
pub(super) fn quote(passage: &Edge) -> String {
    text::excerpt(&prose::plain(passage.text()), 600)
}

/// The names at the start of some edges, or nothing if there are none.
pub(super) fn names<'e>(view: &View, edges: impl IntoIterator<Item = &'e Edge>) -> Result<Option<Vec<String>>> {
    let ids: Vec<Id> = distinct(edges.into_iter().map(|edge| &edge.from));
    let names: Vec<String> = view.entities(&ids)?.into_iter().map(|entity| entity.name).collect();
    Ok(Some(names).filter(|names| !names.is_empty()))
}

/// Whether an edge is a passage in a role.
pub(super) fn has_role(edge: &Edge, role: &str) -> bool {
    edge.relation == Relation::Says && edge.detail(detail::ROLE) == Some(role)
}

/// Whether things of a kind can be in force.
pub(super) fn has_standing(kind: Kind) -> bool {
    matches!(kind, Kind::Decision | Kind::Document)
}
