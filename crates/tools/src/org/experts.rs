//! `experts` and `work`: the two sides of having worked on something.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Edge, Entity, View};

use super::{
    activity::{RECENT_DAYS, Work, best_to_ask, by_person, crew_of},
    owners::owners_of,
    people::note_departure,
    walk::{CODE, exists, folder_of, so_far},
};
use crate::{
    Finding, Result,
    args::{About, Experts},
    subject::{self, Target},
};

pub(super) fn experts(view: &View, args: &Experts) -> Result<Vec<Finding>> {
    if args.shared == Some(true) && args.subject.0.len() > 1 {
        return subject::together(view, &args.subject, CODE, |subjects| {
            Ok(on_all(view, subjects)?.concluded(&args.focus, "expert"))
        });
    }
    subject::each_target(view, &args.subject, CODE, |target| {
        let mut finding = ranked(view, &crew_of(view, target)?);
        if let (false, Target::Entity(subject)) = (finding.has("recommended"), target) {
            finding.gap(&subject.id, "expert");
            for owner in owners_of(view, std::slice::from_ref(&subject.id))?.into_values().flatten() {
                finding.add(view, "lead", &owner.entity, &owner.path).with("reason", "owns it");
            }
        }
        Ok(finding.concluded(&args.focus, "expert"))
    })
}

fn ranked(view: &View, crew: &[Work]) -> Finding {
    let mut finding = Finding::default();
    if let Some(best) = best_to_ask(view, crew).first() {
        best.add_to(&mut finding, view, "recommended");
        if best.last_real().is_some() && best.within(view, RECENT_DAYS) == 0 {
            finding.caveat(format!("nobody still here has worked on it in the last {RECENT_DAYS} days"));
        }
    }
    let most = crew.first().map_or(0, |work| work.touches.len());
    for work in crew.iter().filter(|work| most > 0 && work.touches.len() == most) {
        work.add_to(&mut finding, view, "top_contributor");
    }
    for work in crew {
        work.add_to(&mut finding, view, "expert");
    }
    finding
}

/// Those who worked on every one of the subjects, with their commits to them all.
fn on_all(view: &View, subjects: &[Entity]) -> Result<Finding> {
    let crews = subjects.iter().map(|subject| crew_of(view, Target::Entity(subject))).collect::<Result<Vec<_>>>()?;
    let mut theirs: BTreeMap<&Id, Vec<&Work>> = BTreeMap::new();
    for work in crews.iter().flatten() {
        theirs.entry(&work.person.id).or_default().push(work);
    }
    theirs.retain(|_, works| works.len() == subjects.len());
    let mut finding = ranked(view, &by_person(theirs.values().flatten().copied().cloned().collect()));
    for place in 0..finding.results.len() {
        let works = &theirs[&finding.results[place].entity.id];
        let support: Vec<_> = works.iter().flat_map(|work| &work.path).map(|edge| finding.cite(view, edge)).collect();
        let each = subjects.iter().zip(works).map(|(subject, work)| (subject.name.clone(), work.touches.len().into()));
        finding.results[place]
            .with("commits_by_subject", each.collect::<serde_json::Map<_, _>>())
            .support
            .extend(support);
    }
    Ok(finding)
}

pub(super) fn work(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Person], |person| {
        let mut finding = Finding::default();
        let mut works = work_of(view, std::slice::from_ref(&person.id))?;
        // A repository that is all one service would say the same twice.
        let services: Vec<Id> = works.iter().map(|(on, _)| on.id.clone()).collect();
        let mut homes = view.outgoing(&services, &[Relation::CodeIn])?;
        homes.retain(|edge| folder_of(edge).is_empty());
        works.retain(|(on, _)| !homes.iter().any(|home| home.to() == Some(&on.id)));
        for (on, work) in works {
            work.describe(view, finding.add(view, "worked_on", &on, &work.path))
                .with("removed", (!exists(&on)).then_some(true));
        }
        note_departure(view, &mut finding, person);
        Ok(finding.concluded(&args.focus, "worked_on"))
    })
}

/// What some people have worked on: services first, then by commits.
pub(super) fn work_of(view: &View, people: &[Id]) -> Result<Vec<(Entity, Work)>> {
    let mut edges = so_far(view).outgoing(people, &[Relation::WorkedOn, Relation::MemberOf])?;
    edges.retain(|edge| edge.to().is_some_and(|to| to.kind() != Kind::Team));
    edges.sort_by_key(|edge| !Edge::is_counted(edge));
    let mut found: BTreeMap<Id, (Entity, Work)> = BTreeMap::new();
    for edge in &edges {
        let (on, work) = (view.entity(edge.other(&edge.from))?, Work::of(view, edge)?);
        found.entry(on.id.clone()).and_modify(|(_, first)| first.absorb(&work)).or_insert((on, work));
    }
    let mut found: Vec<_> = found.into_values().collect();
    found.sort_by_key(|(on, work)| (on.kind() == Kind::Repository, Reverse(work.touches.len())));
    Ok(found)
}
