//! What `list` can ask of each entity: that it has something, lacks it, or has the most of it.

use std::collections::BTreeMap;

use wherefore_schema::{Id, Kind, Relation, detail, text};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    activity::{RECENT_DAYS, crews},
    attribute::Named,
    on_call::on_call_for,
    people::{members_of, teams_of},
    walk::{Reached, exists, so_far},
};
use crate::{
    Result,
    knowledge::{
        decisions_about,
        graph::{Grouped, at_end},
        incidents_of,
    },
};

/// How much of something an entity has, and the facts that show it.
#[derive(Default)]
pub(super) struct Amount {
    pub count: usize,
    pub facts: Vec<Edge>,
}

pub(super) type Amounts = BTreeMap<Id, Amount>;

/// The amount of `word` for each entity that has any. A word that names no link is an attribute's name.
pub(super) fn amounts(view: &View, ids: &[Id], word: &str) -> Result<Amounts> {
    use {Direction::*, Relation::*};
    let singular = text::words(word).join("_");
    let singular = singular.strip_suffix("ies").map(|stem| format!("{stem}y")).unwrap_or(singular);
    let linked = |direction, relations: &[Relation]| links(view, ids, direction, relations, |_| true);
    let last_steps = |found: BTreeMap<Id, Vec<Reached>>| {
        Ok(tally(
            found
                .into_iter()
                .flat_map(|(id, all)| all.into_iter().filter_map(move |mut one| Some((id.clone(), one.path.pop()?)))),
        ))
    };
    match singular.strip_suffix('s').filter(|_| singular != "basis").unwrap_or(&singular) {
        "owner" => linked(In, &[Owns]),
        "owned" | "service" => links(view, ids, Out, &[Owns], |thing| thing.kind() == Kind::Service),
        "dependent" => linked(In, &[DependsOn]),
        "dependency" => linked(Out, &[DependsOn, Uses]),
        "decider" => linked(In, &[Decided]),
        "author" => linked(In, &[Authored]),
        "resolver" => linked(In, &[Resolved]),
        "assignee" => linked(Out, &[AssignedTo]),
        "basis" => linked(Out, &[BasedOn]),
        "manager" => linked(Out, &[ReportsTo]),
        "report" => links(view, ids, In, &[ReportsTo], |person| person.departure().is_none()),
        "document" | "documentation" => linked(In, &[Documents]),
        kind @ ("runbook" | "readme") => {
            links(view, ids, In, &[Documents], |one| one.detail(detail::TYPE) == Some(kind))
        }
        "member" => last_steps(members_of(view, ids)?),
        "team" => last_steps(teams_of(view, ids)?),
        "on_call" => last_steps(on_call_for(view, ids)?),
        "decision" if is_all(ids, Kind::Person) => linked(Out, &[Decided]),
        "incident" if is_all(ids, Kind::Person) => linked(Out, &[Resolved]),
        "decision" => {
            let in_force = decisions_about(view, ids)?.into_iter().filter(|about| about.in_force);
            Ok(tally(in_force.filter_map(|mut about| Some((about.about, about.path.pop()?)))))
        }
        "incident" => {
            Ok(tally(incidents_of(view, ids)?.into_iter().filter_map(|mut of| Some((of.about, of.path.pop()?)))))
        }
        "cause" => {
            let mut causes = at_end(view).outgoing(ids, &[CausedBy, Says])?;
            causes.retain(|edge| edge.relation == CausedBy || edge.detail(detail::ROLE) == Some("cause"));
            Ok(tally(causes.into_iter().map(|edge| (edge.from.clone(), edge))))
        }
        "successor" => {
            let standings = view.standing(ids)?.into_iter();
            Ok(tally(standings.flat_map(|(id, s)| s.successors.into_iter().map(move |next| (id.clone(), next.edge)))))
        }
        "commit" => commits(view, ids),
        word @ ("contributor" | "expert" | "recent_contributor") => {
            let crew = crews(view, ids)?
                .into_iter()
                .flat_map(|(id, crew)| crew.into_iter().map(move |work| (id.clone(), work)));
            let counts = crew.filter(|(_, work)| {
                word != "recent_contributor"
                    || (work.is_here() && (work.is_ongoing || work.within(view, RECENT_DAYS) > 0))
            });
            Ok(tally(counts.filter_map(|(id, mut work)| Some((id, work.path.pop()?)))))
        }
        _ => attributes(view, ids, word),
    }
}

pub(super) fn attributes(view: &View, ids: &[Id], name: &str) -> Result<Amounts> {
    let (named, all) = (Named::new(name), Grouped::by_start(view.outgoing(ids, &[Relation::Attribute])?));
    Ok(tally(ids.iter().flat_map(|id| named.among(all.all(id))).map(|edge| (edge.from.clone(), edge.clone()))))
}

fn is_all(ids: &[Id], kind: Kind) -> bool {
    ids.iter().all(|id| id.kind() == kind)
}

fn tally(facts: impl Iterator<Item = (Id, Edge)>) -> Amounts {
    let mut found = Amounts::new();
    for (id, edge) in facts {
        let amount = found.entry(id).or_default();
        amount.count += 1;
        amount.facts.push(edge);
    }
    found
}

fn links(
    view: &View,
    ids: &[Id],
    direction: Direction,
    relations: &[Relation],
    keep: impl Fn(&Entity) -> bool,
) -> Result<Amounts> {
    let mut found = Vec::new();
    for edge in view.around(ids, direction, relations)? {
        let near = if direction == Direction::In { edge.other(&edge.from) } else { &edge.from };
        let far = view.entity(edge.other(near))?;
        let is_party = matches!(far.kind(), Kind::Person | Kind::Team);
        if (is_party || exists(&far)) && keep(&far) {
            found.push((near.clone(), edge));
        }
    }
    Ok(tally(found.into_iter()))
}

/// Commits to a thing, or by a person, each counted once.
fn commits(view: &View, ids: &[Id]) -> Result<Amounts> {
    let direction = if is_all(ids, Kind::Person) { Direction::Out } else { Direction::In };
    let mut found = links(&so_far(view), ids, direction, &[Relation::WorkedOn], |_| true)?;
    for amount in found.values_mut() {
        let touches = amount.facts.iter().flat_map(|edge| view.touches(edge));
        amount.count = touches.map(|touch| touch.commit).collect::<std::collections::BTreeSet<_>>().len();
    }
    found.retain(|_, amount| amount.count > 0);
    Ok(found)
}
