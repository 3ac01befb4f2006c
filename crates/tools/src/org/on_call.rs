//! `on_call`.

use std::{
    collections::{BTreeMap, BTreeSet},
    slice::from_ref,
};

use wherefore_schema::{Id, Interval, Kind, Relation, When, detail};
use wherefore_store::{Edge, Entity, View};

use super::{
    owners::owners_of,
    people::note_departure,
    walk::{Reached, ids_of, is_here, joined},
};
use crate::{Finding, Result, args::About, knowledge::graph::Grouped, subject};

/// Whoever has a shift this near is on the rotation.
const ROTATION_DAYS: i64 = 56;

/// Who is on call for each of some teams and services. A service with nobody of its own has its owners'.
pub(super) fn on_call_for(view: &View, ids: &[Id]) -> Result<BTreeMap<Id, Vec<Reached>>> {
    let owners = owners_of(view, ids)?;
    let schedules: Vec<Id> = ids.iter().cloned().chain(ids_of(owners.values().flatten())).collect();
    let entries = Grouped::by_end(view.incoming(&schedules, &[Relation::OnCallFor])?);
    let mut found: BTreeMap<Id, Vec<Reached>> = BTreeMap::new();
    for id in ids {
        let mut paths: Vec<Vec<Edge>> = on_duty(entries.all(id)).map(|edge| vec![edge.clone()]).collect();
        for owner in owners.get(id).filter(|_| paths.is_empty()).into_iter().flatten() {
            paths.extend(on_duty(entries.all(&owner.entity.id)).map(|edge| joined(&owner.path, [edge])));
        }
        paths
            .sort_by_key(|path| path.last().map(|edge| (edge.valid.from, edge.detail(detail::ROLE).map(String::from))));
        for path in paths {
            let entity = view.entity(&path[path.len() - 1].from)?;
            found.entry(id.clone()).or_default().push(Reached { entity, path, depth: 1 });
        }
    }
    Ok(found)
}

/// Those with a shift. An entry with no end only puts someone on the rotation, unless they are its only or first name.
fn on_duty(entries: &[Edge]) -> impl Iterator<Item = &Edge> {
    let has_shifts = entries.iter().any(|edge| edge.valid.end().is_some());
    let is_first = |edge: &Edge| edge.detail(detail::ROLE).is_some_and(|role| role.eq_ignore_ascii_case("primary"));
    entries
        .iter()
        .filter(move |edge| if has_shifts { edge.valid.end().is_some() } else { entries.len() == 1 || is_first(edge) })
}

pub(super) fn on_call(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Team, Kind::Service, Kind::Repository, Kind::Person], |subject| {
        if subject.kind() == Kind::Person {
            return Ok(shifts_of(view, subject)?.concluded(&None, "on_call_for"));
        }
        let mut finding = Finding::default();
        for one in on_call_for(view, from_ref(&subject.id))?.into_values().flatten() {
            add_shift(view, &mut finding, "on_call", &one.entity, &one.path)?;
            if !is_here(view, &one.entity) {
                note_departure(view, &mut finding, &one.entity);
            }
        }
        let mut schedules = vec![Reached::start(subject)];
        schedules.extend(owners_of(view, from_ref(&subject.id))?.into_values().flatten());
        add_rotation(view, &mut finding, &schedules)?;
        if !finding.has("on_call") {
            finding.gap(&subject.id, "on_call");
            explain_absence(view, &mut finding, &schedules)?;
        }
        Ok(finding.concluded(&args.focus, "on_call"))
    })
}

fn add_shift(view: &View, finding: &mut Finding, role: &str, entity: &Entity, path: &[Edge]) -> Result<()> {
    let shift = &path[path.len() - 1];
    let schedule = view.entity(shift.other(&shift.from))?;
    let dated = shift.valid.end().map(|end| (shift.valid.start(), end));
    finding
        .add(view, role, entity, path)
        .with("from", dated.and_then(|(start, _)| start).map(|start| start.to_string()))
        .with("until", dated.map(|(_, end)| end.to_string()))
        .with("role", shift.detail(detail::ROLE))
        .with("team", (path.len() > 1).then_some(schedule.name));
    Ok(())
}

/// The weeks around the moment in view. A question about the past sees no later shifts.
fn nearby<'a>(view: &View<'a>) -> View<'a> {
    let to = if view.is_past() { view.moment() } else { view.moment().plus_days(ROTATION_DAYS) };
    view.at(When::During(Interval { from: view.moment().plus_days(-ROTATION_DAYS), to }))
}

fn add_rotation(view: &View, finding: &mut Finding, schedules: &[Reached]) -> Result<()> {
    let mut entries = nearby(view).incoming(&ids_of(schedules), &[Relation::OnCallFor])?;
    // Each person's next shift, else their latest.
    entries.sort_by_key(|edge| (edge.valid.to <= view.moment(), edge.valid.from.0.abs_diff(view.moment().0)));
    let mut seen: BTreeSet<Id> = finding.results.iter().map(|item| item.entity.id.clone()).collect();
    for edge in entries.iter().filter(|edge| seen.insert(edge.from.clone())) {
        let person = view.entity(&edge.from)?;
        let schedule = schedules.iter().find(|schedule| edge.to() == Some(&schedule.entity.id));
        if let Some(schedule) = schedule.filter(|_| is_here(view, &person)) {
            add_shift(view, finding, "on_rotation", &person, &joined(&schedule.path, [edge]))?;
        }
    }
    Ok(())
}

fn explain_absence(view: &View, finding: &mut Finding, schedules: &[Reached]) -> Result<()> {
    let earlier = view.history().incoming(&ids_of(schedules), &[Relation::OnCallFor])?;
    let goes_on =
        finding.role("on_rotation").any(|item| item.path.last().is_some_and(|id| !earlier.iter().any(|e| e.id == *id)));
    if let Some(last) = earlier.iter().max_by_key(|edge| edge.valid.to) {
        finding.rest_on(view, last);
        finding.caveat(match last.valid.end() {
            Some(end) if goes_on || view.is_past() => format!("the last shift before then ended on {}", end.date()),
            Some(end) => format!("the on-call schedule ended on {}", end.date()),
            None => "the rotation has no dates, so it doesn't say whose turn it is".into(),
        });
    }
    for owner in &schedules[1..] {
        finding.add(view, "lead", &owner.entity, &owner.path).with("reason", "owns it");
    }
    Ok(())
}

/// What a person is on call for, and their shifts to come.
fn shifts_of(view: &View, person: &Entity) -> Result<Finding> {
    let mut finding = Finding::default();
    let now = view.outgoing(from_ref(&person.id), &[Relation::OnCallFor])?;
    let mut later = nearby(view).outgoing(from_ref(&person.id), &[Relation::OnCallFor])?;
    later.retain(|edge| edge.valid.from > view.moment());
    later.sort_by_key(|edge| edge.valid);
    for (role, shifts) in [("on_call_for", now), ("next_shift", later)] {
        for shift in shifts {
            add_shift(view, &mut finding, role, &view.entity(shift.other(&person.id))?, from_ref(&shift))?;
        }
    }
    Ok(finding)
}
