//! `departure`: what would be left without anyone who knows it.

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Direction, Entity, View};

use super::{
    activity::{Work, YEAR, best_to_ask, crews, keepers},
    experts::work_of,
    hand_over::HandOver,
    owners::owners_of,
    people::note_departure,
    walk::{Reached, exists, ids_of, listed, walk},
};
use crate::{
    Finding, Outcome, Result,
    args::MaybeAbout,
    knowledge::graph::{at_end, distinct},
    subject,
};

/// Losing this share of a year's commits, in per cent, weakens a service.
const WEAKENING_SHARE: usize = 25;

pub(super) fn departure(view: &View, args: &MaybeAbout) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    match &args.subject {
        Some(names) => subject::together(view, names, &[Kind::Person], |people| if_they_leave(view, people)),
        None => Ok(vec![single_keepers(view)?]),
    }
}

/// A service that somebody's leaving would hurt.
pub(super) struct Loss<'a> {
    pub service: Entity,
    pub work: Work,
    /// Everyone else who has worked on it and is still here, best first.
    pub others: Vec<&'a Work>,
    pub is_total: bool,
}

fn if_they_leave(view: &View, people: &[Entity]) -> Result<Finding> {
    let (leavers, mut finding) = (distinct(people.iter().map(|person| &person.id)), Finding::default());
    let mut works = work_of(view, &leavers)?;
    let has_worked = !works.is_empty();
    works.retain(|(on, work)| {
        on.kind() == Kind::Service && exists(on) && (work.last_real().is_some() || work.touches.is_empty())
    });
    let crews = crews(view, &distinct(works.iter().map(|(on, _)| &on.id)))?;
    let mut losses = Vec::new();
    for (service, work) in works {
        let crew = crews.get(&service.id).map_or(&[][..], Vec::as_slice);
        let is_leaver = |work: &Work| leavers.contains(&work.person.id);
        let ranked = best_to_ask(view, crew);
        let is_first = ranked.first().is_some_and(|first| is_leaver(first));
        let others: Vec<&Work> = ranked.into_iter().filter(|work| !is_leaver(work)).collect();
        let remaining: Vec<&Entity> =
            others.iter().filter(|work| work.is_keeper(view)).map(|work| &work.person).collect();
        let (own, all) = (work.within(view, YEAR), crew.iter().map(|work| work.within(view, YEAR)).sum::<usize>());
        let (is_active, share) = (own > 0 || work.is_ongoing, (100 * own).checked_div(all));
        let role = match remaining.len() {
            // What they dropped long ago, and others knew since, isn't lost with them.
            0 if is_active || is_first => "at_risk",
            left if is_active && (left == 1 || is_first || share >= Some(WEAKENING_SHARE)) => "weakened",
            _ if is_active => "covered",
            _ => continue,
        };
        let item = work.describe(view, finding.add(view, role, &service, &work.path));
        item.with("share", share).with("remaining", listed(remaining));
        if role != "covered" {
            losses.push(Loss { service, work, others, is_total: role == "at_risk" });
        }
    }
    losses.sort_by_key(|loss| !loss.is_total);
    add_decisions(view, &mut finding, people)?;
    HandOver::new(view, people, &losses)?.add_to(&mut finding);
    if has_worked || !finding.results.is_empty() {
        finding.status = Outcome::Answered;
    }
    if !has_worked {
        finding.gap(&people[0].id, "work");
    }
    people.iter().for_each(|person| note_departure(view, &mut finding, person));
    Ok(finding)
}

/// The decisions in force whose reasons they carry.
fn add_decisions(view: &View, finding: &mut Finding, people: &[Entity]) -> Result<()> {
    let starts: Vec<Reached> = people.iter().map(Reached::start).collect();
    let way = (Direction::Out, &[Relation::Decided, Relation::Authored][..]);
    let records = walk(view, &starts, way, 1, |record| record.kind() == Kind::Decision && exists(record))?;
    let standings = view.standing(&ids_of(&records))?;
    for record in records.iter().filter(|record| standings[&record.entity.id].status.in_force()) {
        let part = if record.path[0].relation == Relation::Decided { "decider" } else { "author" };
        finding.add(view, "decision", &record.entity, &record.path).with("as", part);
    }
    Ok(())
}

/// The services that hang on one person, and those that have nobody.
fn single_keepers(view: &View) -> Result<Finding> {
    let (services, mut finding) = (view.all(Kind::Service)?, Finding::default());
    let ids: Vec<Id> = services.iter().map(|service| service.id.clone()).collect();
    let (crews, owners) = (crews(view, &ids)?, owners_of(view, &ids)?);
    for service in &services {
        let Some(crew) = crews.get(&service.id) else { continue };
        let (role, work) = match keepers(view, crew)[..] {
            [only] => ("at_risk", only),
            [] => ("orphaned", crew.iter().max_by_key(|work| work.last_active()).unwrap_or(&crew[0])),
            _ => continue,
        };
        let owners = owners.get(&service.id).map_or(&[][..], Vec::as_slice);
        work.describe(view, finding.add(view, role, service, work.path.iter().rev()))
            .with("person", work.person.name.as_str())
            .with("owner", listed(owners.iter().map(|owner| &owner.entity)));
        finding.back(view, owners.iter().flat_map(|owner| &owner.path));
    }
    if !crews.is_empty() {
        finding.status = Outcome::Answered;
    }
    if (1..services.len()).contains(&crews.len()) {
        finding.caveat(format!("work is recorded for only {} of {} services", crews.len(), services.len()));
    }
    Ok(finding)
}
