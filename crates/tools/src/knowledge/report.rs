//! What these tools' findings have in common.

use std::cmp::Reverse;

use wherefore_schema::{Id, Kind, Relation, Status, detail, text};
use wherefore_store::{Edge, Entity, Standing, View};

use super::{
    graph::distinct,
    prose::{self, Stance},
    staleness::Stale,
};
use crate::prelude::*;

details! {
    /// How a text stands, and where it comes from.
    pub struct Record {
        /// A [`Status`], or for a ticket or pull request its own state.
        status: Option<String>,
        stated_status: Option<String>,
        date: Option<Day>,
        until: Option<Day>,
        successor: Option<Id>,
        channel: Option<String>,
        author: Option<String>,
    }

    /// A text that is no answer and may help.
    pub(super) struct Lead {
        record: Record,
        quote: Option<Quote>,
        stance: Option<Stance>,
    }

    /// Why a decision in force may be out of date.
    pub(super) struct Staleness {
        stale_basis: Option<Id>,
        stale_reason: Option<String>,
    }
}

pub(super) const LEAD: Role<Lead> = Role::new("lead");

impl Staleness {
    pub fn of(stale: Option<&Stale>) -> Staleness {
        Staleness {
            stale_basis: stale.map(|stale| stale.basis.id.clone()),
            stale_reason: stale.map(|stale| stale.reason.into()),
        }
    }
}

impl Lead {
    pub fn quoting(record: Record, passage: &Edge) -> Lead {
        Lead { record, quote: Some(quoted(passage)), stance: None }
    }
}

/// The kinds that are written by someone and can be searched. Investigations are never evidence.
pub(super) const WRITTEN: &[Kind] =
    &[Kind::Decision, Kind::Document, Kind::Incident, Kind::PullRequest, Kind::Ticket, Kind::Message];

pub(super) fn has_ended(standing: &Standing) -> bool {
    matches!(standing.status, Status::Superseded | Status::Deprecated)
}

/// Adds a decision or document with its status and, if that has ended, when and in favour of what.
/// `details` makes the role's details from those.
pub(super) fn add_record<'e, D: Details>(
    finding: &mut Finding,
    view: &View,
    role: Role<D>,
    record: &Entity,
    path: impl IntoIterator<Item = &'e Edge>,
    standing: Option<&Standing>,
    details: impl FnOnce(Record) -> D,
) {
    let ended = standing.filter(|standing| has_ended(standing));
    let successor = ended.and_then(|standing| standing.successors.first()).map(|next| &next.edge);
    finding.add(view, role, record, path).with(details(Record {
        status: standing.map(|standing| standing.status.to_string()),
        stated_status: standing.and_then(stated_status).map(Into::into),
        date: record.began().map(Day),
        until: ended.and_then(|standing| standing.since).map(Day),
        successor: successor.map(|edge| edge.from.clone()),
        ..Record::default()
    }));
    finding.back(view, successor.or(ended.and_then(|standing| standing.stated.as_ref())));
}

/// Adds a person or team, citing their departure if they have left. `details` is told whether they have.
pub(super) fn add_party<'e, D: Details>(
    finding: &mut Finding,
    view: &View,
    role: Role<D>,
    party: &Entity,
    path: impl IntoIterator<Item = &'e Edge>,
    details: impl FnOnce(bool) -> D,
) {
    let departure = party.departure();
    finding.add(view, role, party, path).with(details(departure.is_some()));
    finding.back(view, &departure);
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

pub(super) fn quoted(passage: &Edge) -> Quote {
    Quote(quote(passage))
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
