//! Facts that began or ended in a period, as one event for each entity, aspect and moment.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Id, Interval, Kind, Relation, Status, Time, When, detail};
use wherefore_store::{Edge, View};

use super::Particulars;
use crate::{
    Result,
    knowledge::{graph::distinct, report::has_standing},
};

pub(super) struct Event {
    pub entity: Id,
    pub what: String,
    pub at: Time,
    /// Never empty. Each has `entity` at one end.
    pub edges: Vec<Edge>,
    pub details: Particulars,
}

/// What stopped and what started holding at one moment.
#[derive(Default)]
struct Turn<'e> {
    ended: Vec<&'e Edge>,
    began: Vec<&'e Edge>,
}

/// Whose change a fact's start or end is, and in what.
fn aspect(edge: &Edge) -> Option<(&Id, &str)> {
    Some(match edge.relation {
        Relation::Owns => (edge.to()?, "owner"),
        Relation::DependsOn => (&edge.from, "dependencies"),
        Relation::MemberOf => (&edge.from, "team"),
        Relation::ReportsTo => (&edge.from, "manager"),
        Relation::Left => (&edge.from, "left"),
        Relation::Status => (&edge.from, "status"),
        Relation::Defined => (&edge.from, "name"),
        Relation::Attribute => (&edge.from, edge.detail(detail::NAME)?),
        _ => return None,
    })
}

pub(super) fn among(view: &View, period: Interval, facts: &[Edge]) -> Result<Vec<Event>> {
    let mut turns: BTreeMap<(&Id, Time, &str), Turn> = BTreeMap::new();
    // Being superseded takes effect on a date of its own, which `replacements` finds.
    let is_superseded = |edge: &Edge| edge.relation == Relation::Status && edge.text() == Status::Superseded.as_str();
    for (edge, (entity, what)) in facts.iter().filter_map(|edge| Some((edge, aspect(edge)?))) {
        if let Some(at) = edge.valid.start().filter(|at| period.contains(*at)) {
            turns.entry((entity, at, what)).or_default().began.push(edge);
        }
        if let Some(at) = edge.valid.end().filter(|at| period.contains(*at)) {
            turns.entry((entity, at, what)).or_default().ended.push(edge);
        }
    }
    turns.retain(|_, turn| !turn.began.iter().any(|edge| is_superseded(edge)));
    let mut found = Vec::new();
    for ((entity, at, what), Turn { ended, began }) in turns {
        let what = match what {
            "name" if ended.is_empty() && entity.kind() == Kind::Incident => "incident",
            "name" if ended.is_empty() => "added",
            "name" if began.is_empty() => "removed",
            what => what,
        };
        let mut details = Particulars::default();
        for (names, edges) in [(&mut details.before, &ended), (&mut details.after, &began)] {
            let shown = |edge: &&Edge| match edge.to() {
                Some(_) => Ok(view.entity(edge.other(entity))?.name),
                None => Ok(edge.text().into()),
            };
            if !matches!(what, "incident" | "added" | "removed" | "left") {
                *names = edges.iter().map(shown).collect::<Result<_>>()?;
            }
        }
        let edges = began.into_iter().chain(ended).cloned().collect();
        found.push(Event { entity: entity.clone(), what: what.into(), at, edges, details });
    }
    found.extend(replacements(view, period, facts)?);
    Ok(without_consequences(found))
}

/// That a new service has an owner, or that somebody who left is on no team, is no further news.
fn without_consequences(mut found: Vec<Event>) -> Vec<Event> {
    let is_whole = |event: &Event| matches!(event.what.as_str(), "added" | "removed" | "left" | "incident");
    let day = |event: &Event| (event.entity.clone(), event.at.start_of_day());
    let left: BTreeSet<_> = found.iter().filter(|event| event.what == "left").map(day).collect();
    let whole: BTreeSet<_> = found.iter().filter(|event| is_whole(event)).map(day).collect();
    let mut folded: BTreeMap<_, Vec<Edge>> = BTreeMap::new();
    found.retain(|event| {
        let is_news = match event.what.as_str() {
            "removed" => !left.contains(&day(event)),
            _ => is_whole(event) || !whole.contains(&day(event)),
        };
        if !is_news {
            folded
                .entry(day(event))
                .or_default()
                .extend(event.edges.iter().filter(|edge| edge.to().is_some()).cloned());
        }
        is_news
    });
    for event in found.iter_mut().filter(|event| is_whole(event)) {
        event.edges.extend(folded.remove(&day(event)).unwrap_or_default());
    }
    found
}

fn replacements(view: &View, period: Interval, facts: &[Edge]) -> Result<Vec<Event>> {
    let records = distinct(facts.iter().map(|edge| &edge.from).filter(|id| has_standing(id.kind())));
    let mut found = Vec::new();
    for (entity, standing) in view.at(When::At(view.moment())).standing(&records)? {
        let Some(at) = standing.since.filter(|at| standing.status == Status::Superseded && period.contains(*at)) else {
            continue;
        };
        let mut edges: Vec<Edge> = standing.successors.into_iter().map(|next| next.edge).collect();
        let successor = edges.first().map(|edge| edge.from.clone());
        let details = Particulars { after: vec![Status::Superseded.to_string()], successor, ..Particulars::default() };
        edges.extend(standing.stated.filter(|_| edges.is_empty()));
        found.push(Event { entity, what: "status".into(), at, edges, details });
    }
    Ok(found)
}
