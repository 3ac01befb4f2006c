//! `impact` and `dependencies`: the two directions of depending on something.

use std::{collections::BTreeSet, slice::from_ref};

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Direction, Entity, View};

use super::{
    on_call::on_call_for,
    owners::owners_of,
    walk::{Reached, exists, ids_of, listed, walk, with_parts},
};
use crate::{
    Finding, Result,
    args::Reach,
    knowledge::{
        decisions_about,
        graph::{Grouped, distinct},
    },
    subject,
};

const KINDS: &[Kind] = &[Kind::Service, Kind::Repository, Kind::Project, Kind::Decision, Kind::Document, Kind::Team];
/// Counting who declares dependencies reads them all, which is not worth it for one caveat beyond this many services.
const MOST_SERVICES_COUNTED: usize = 2_000;

/// What needs a subject or its parts, within `depth` hops (0: any number).
pub(super) fn dependents_of(view: &View, subject: &Entity, depth: u32) -> Result<Vec<Reached>> {
    let relations: &[Relation] =
        if is_written(subject) { &[Relation::DependsOn, Relation::BasedOn] } else { &[Relation::DependsOn] };
    walk(view, &with_parts(view, subject)?, (Direction::In, relations), depth, exists)
}

pub(super) fn dependencies_of(view: &View, subject: &Entity, depth: u32) -> Result<Vec<Reached>> {
    let starts =
        if subject.kind() == Kind::Project { vec![Reached::start(subject)] } else { with_parts(view, subject)? };
    walk(view, &starts, (Direction::Out, &[Relation::DependsOn, Relation::Uses]), depth, |_| true)
}

fn is_written(entity: &Entity) -> bool {
    matches!(entity.kind(), Kind::Decision | Kind::Document)
}

pub(super) fn impact(view: &View, args: &Reach) -> Result<Vec<Finding>> {
    each_or_shared(view, args, |subjects| {
        let mut finding = Finding::default();
        let found =
            in_common(view, &mut finding, subjects, |subject| dependents_of(view, subject, args.depth.unwrap_or(0)))?;
        if is_written(&subjects[0]) {
            add_what_rests_on(view, &mut finding, &subjects[0], &found)?;
        } else {
            add_dependents(view, &mut finding, subjects, &found)?;
            if let [subject] = subjects {
                add_consequences(view, &mut finding, subject, &found)?;
            }
            note_coverage(view, &mut finding)?;
        }
        if found.is_empty() {
            finding.gap(&subjects[0].id, "dependent");
        }
        Ok(finding.concluded(&args.focus, "dependent"))
    })
}

pub(super) fn dependencies(view: &View, args: &Reach) -> Result<Vec<Finding>> {
    each_or_shared(view, args, |subjects| {
        let mut finding = Finding::default();
        let found =
            in_common(view, &mut finding, subjects, |subject| dependencies_of(view, subject, args.depth.unwrap_or(1)))?;
        if found.is_empty() {
            finding.gap(&subjects[0].id, "dependency");
        }
        add_services(view, &mut finding, "dependency", subjects, &found)?;
        Ok(finding.concluded(&args.focus, "dependency"))
    })
}

fn each_or_shared(view: &View, args: &Reach, run: impl Fn(&[Entity]) -> Result<Finding>) -> Result<Vec<Finding>> {
    match args.shared {
        Some(true) => subject::together(view, &args.subject, KINDS, run),
        _ => subject::each(view, &args.subject, KINDS, |subject| run(from_ref(subject))),
    }
}

/// What every subject reaches, by the first one's paths. The finding rests on the others'.
fn in_common(
    view: &View,
    finding: &mut Finding,
    subjects: &[Entity],
    reach: impl Fn(&Entity) -> Result<Vec<Reached>>,
) -> Result<Vec<Reached>> {
    let mut found = reach(&subjects[0])?;
    let others = subjects[1..].iter().map(reach).collect::<Result<Vec<_>>>()?;
    for theirs in &others {
        let ids = ids_of(theirs);
        found.retain(|one| ids.binary_search(&one.entity.id).is_ok());
    }
    let common = ids_of(&found);
    for one in others.iter().flatten().filter(|one| common.binary_search(&one.entity.id).is_ok()) {
        one.path.iter().for_each(|edge| finding.rest_on(view, edge));
    }
    Ok(found)
}

pub(super) fn add_dependents(view: &View, finding: &mut Finding, subjects: &[Entity], found: &[Reached]) -> Result<()> {
    add_services(view, finding, "dependent", subjects, found)
}

/// Adds services with their owners, tiers and who is on call: nearest first, then the most critical.
fn add_services(view: &View, finding: &mut Finding, role: &str, subjects: &[Entity], found: &[Reached]) -> Result<()> {
    if found.is_empty() {
        return Ok(());
    }
    let (ids, own) = (ids_of(found), distinct(subjects.iter().map(|subject| &subject.id)));
    let owners = owners_of(view, &[ids.as_slice(), &own].concat())?;
    let (on_call, attributes) =
        (on_call_for(view, &ids)?, Grouped::by_start(view.outgoing(&ids, &[Relation::Attribute])?));
    let home: Vec<&Reached> = own.iter().filter_map(|id| owners.get(id)).flatten().collect();
    let teams = own.iter().filter(|id| id.kind() == Kind::Team);
    let home_teams: BTreeSet<&Id> = home.iter().map(|owner| &owner.entity.id).chain(teams).collect();
    let tier_of = |id: &Id| ["tier", "criticality"].into_iter().find_map(|name| attributes.attribute(id, name));
    let mut found: Vec<&Reached> = found.iter().collect();
    found.sort_by_cached_key(|one| {
        (one.depth, tier_of(&one.entity.id).map_or(u32::MAX, |tier| criticality(tier.text())))
    });
    for one in found {
        let id = &one.entity.id;
        let [owners, on_call] = [&owners, &on_call].map(|all| all.get(id).map_or(&[][..], Vec::as_slice));
        let is_known = !owners.is_empty() && !home_teams.is_empty();
        let before =
            one.path.last().filter(|_| one.path.len() > 1).map(|edge| view.entity(edge.other(id))).transpose()?;
        finding
            .add(view, role, &one.entity, &one.path)
            .with("depth", one.depth)
            .with("through", listed(&before))
            .with("owner", listed(owners.iter().map(|owner| &owner.entity)))
            .with("on_call", listed(on_call.iter().map(|person| &person.entity)))
            .with("tier", tier_of(id).map(|tier| tier.text()))
            .with("cross_team", is_known.then(|| !owners.iter().any(|owner| home_teams.contains(&owner.entity.id))))
            .with("removed", (!exists(&one.entity)).then_some(true));
        finding.back(view, owners.iter().chain(on_call).filter_map(|one| one.path.last()).chain(tier_of(id)));
    }
    home.iter().for_each(|owner| finding.rest_on(view, &owner.path[0]));
    Ok(())
}

/// Lower is more critical.
fn criticality(tier: &str) -> u32 {
    let by_word = || match tier.to_lowercase().as_str() {
        "critical" | "platinum" => 0,
        "high" | "gold" => 1,
        "medium" | "silver" => 2,
        "low" | "bronze" => 3,
        _ => u32::MAX - 1,
    };
    tier.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or_else(|_| by_word())
}

/// The projects that use any of it, and the decisions that a change to the subject would reopen.
fn add_consequences(view: &View, finding: &mut Finding, subject: &Entity, dependents: &[Reached]) -> Result<()> {
    let all: Vec<Reached> = [Reached::start(subject)].into_iter().chain(dependents.iter().cloned()).collect();
    let uses = Grouped::by_end(view.incoming(&ids_of(&all), &[Relation::Uses])?);
    let mut seen = BTreeSet::new();
    for service in &all {
        for edge in uses.all(&service.entity.id).iter().filter(|edge| seen.insert(&edge.from)) {
            let project = service.step(view, edge)?;
            finding.add(view, "project", &project.entity, &project.path).with("through", service.entity.name.as_str());
        }
    }
    for about in decisions_about(view, from_ref(&subject.id))?.iter().filter(|about| about.in_force) {
        finding.add(view, "to_review", &about.decision, &about.path);
    }
    Ok(())
}

/// Records that rest on a record, with their statuses, and the services that any of them governs.
fn add_what_rests_on(view: &View, finding: &mut Finding, subject: &Entity, found: &[Reached]) -> Result<()> {
    let standings = view.standing(&ids_of(found))?;
    for one in found {
        let standing = &standings[&one.entity.id];
        let item = finding.add(view, "dependent", &one.entity, &one.path);
        item.with("depth", one.depth).with("status", standing.status.as_str());
        finding.back(view, &standing.stated);
    }
    let in_force = found.iter().filter(|one| standings[&one.entity.id].status.in_force());
    let records: Vec<Reached> = [Reached::start(subject)].into_iter().chain(in_force.cloned()).collect();
    let way = (Direction::Out, &[Relation::Affects, Relation::Documents][..]);
    for service in walk(view, &records, way, 1, exists)? {
        finding.add(view, "affected", &service.entity, &service.path);
    }
    Ok(())
}

/// Warns where so few services declare what they need that a list of dependents is only a lower bound.
pub(super) fn note_coverage(view: &View, finding: &mut Finding) -> Result<()> {
    let defined: usize = view.sources()?.iter().filter_map(|source| source.counts.get(&Kind::Service)).sum();
    if defined > MOST_SERVICES_COUNTED {
        return Ok(());
    }
    let services: BTreeSet<Id> = view.all(Kind::Service)?.into_iter().map(|service| service.id).collect();
    let links = view.scan(&[Relation::DependsOn], &[Kind::Service])?;
    let declaring = distinct(links.iter().map(|link| &link.from).filter(|id| services.contains(*id))).len();
    match (declaring, services.len()) {
        (0, _) => finding.caveat("no service declares any dependencies, so this says little"),
        (some, all) if 2 * some < all => {
            let verb = if some == 1 { "declares" } else { "declare" };
            finding.caveat(format!("there may be more: only {some} of {all} services {verb} dependencies"));
        }
        _ => {}
    }
    Ok(())
}
