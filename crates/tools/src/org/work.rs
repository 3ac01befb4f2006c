//! `work`: what somebody has worked on.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Edge, Entity, View};

use super::{
    activity::{Figures, Work},
    people::note_departure,
    walk::{exists, folder_of, so_far},
};
use crate::{args::About, prelude::*};

pub const TOOL: Tool = Tool {
    name: "work",
    description: "What a person has worked on, with commits and when they were last active.",
    answers: &[WORKED_ON.name],
    forms: &[Form::new("what has {subject} worked on")],
    ..tool!(About, run, word)
};

const WORKED_ON: Role<WorkedOn> = Role::new("worked_on");

details! {
    struct WorkedOn {
        work: Figures,
        removed: bool,
    }
}

fn run(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Person], |person| {
        let mut finding = Finding::default();
        let mut works = work_of(view, std::slice::from_ref(&person.id))?;
        // A repository that is all one service would say the same twice.
        let services: Vec<Id> = works.iter().map(|(on, _)| on.id.clone()).collect();
        let mut homes = view.outgoing(&services, &[Relation::CodeIn])?;
        homes.retain(|edge| folder_of(edge).is_empty());
        works.retain(|(on, _)| !homes.iter().any(|home| home.to() == Some(&on.id)));
        for (on, work) in works {
            finding
                .add(view, WORKED_ON, &on, &work.path)
                .with(WorkedOn { work: work.figures(view), removed: !exists(&on) });
        }
        note_departure(view, &mut finding, person);
        Ok(finding.concluded(args.focus_or(WORKED_ON)))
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
    found.sort_by_key(|(on, work)| (on.kind() == Kind::Repository, Reverse(work.commits())));
    Ok(found)
}

fn word(w: &Writer, finding: &Finding) {
    let (person, filter) = (w.subject(finding), w.filter(finding));
    if !finding.holds(WORKED_ON) {
        return w.say(format!("No work by {person}{filter} is recorded{}.", w.then()));
    }
    let when = if w.times.period_from.is_some() { w.then() } else { w.then().replacen(" on ", " by ", 1) };
    w.say(format!("{person} {} worked on these{filter}{when}:", w.have(1)));
    w.lines(finding, WORKED_ON, IN_A_LIST, |item| {
        let kind = (item.entity.kind != Kind::Service).then(|| item.entity.kind.to_string());
        entry(
            w,
            item,
            [kind].into_iter().chain(item.details.work.asides()).chain([flag(item.details.removed, "since removed")]),
        )
    });
}
