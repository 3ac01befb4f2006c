//! `owners` and `owned_by`.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    slice::from_ref,
};

use wherefore_schema::{
    Id, Interval, Kind, Relation, Time,
    candidate::{Doubt, Side},
};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    activity::{best_to_ask, crew_of},
    people::{note_departure, teams_of},
    rules::{Ruling, services_at},
    walk::{Reached, exists, folder_of, is_here, joined, listed, walk},
};
use crate::{
    Finding, Result,
    args::{AboutOrPath, OwnedBy},
    review,
    subject::{self, Place, Target},
};

const OWNABLE: &[Kind] =
    &[Kind::Service, Kind::Repository, Kind::Project, Kind::Document, Kind::Decision, Kind::Incident, Kind::Area];
const MOST_LEADS: usize = 3;

/// An unbroken time for which somebody owned something.
#[derive(Clone, Debug)]
pub(super) struct Tenure {
    pub owner: Reached,
    pub valid: Interval,
}

/// The owners of something at the time in view, and before it.
#[derive(Default)]
pub(super) struct Ownership {
    pub now: Vec<Tenure>,
    pub before: Vec<Tenure>,
    /// When a present owner first had it, if they have not had it all the time since.
    first: BTreeMap<Id, Time>,
}

/// The owners of each of some things at the time in view. Things without one are left out.
pub(super) fn owners_of(view: &View, ids: &[Id]) -> Result<BTreeMap<Id, Vec<Reached>>> {
    let mut found: BTreeMap<Id, Vec<Reached>> = BTreeMap::new();
    for edge in view.incoming(ids, &[Relation::Owns])? {
        let owners = found.entry(edge.other(&edge.from).clone()).or_default();
        owners.push(Reached { entity: view.entity(&edge.from)?, path: vec![edge], depth: 1 });
    }
    Ok(found)
}

impl Ownership {
    pub fn of(view: &View, target: Target) -> Result<Ownership> {
        let subject = match target {
            Target::Place(place) => return Ownership::of_place(view, place),
            Target::Entity(entity) => entity,
        };
        let own = Ownership::direct(view, &subject.id, &[])?;
        if !own.now.is_empty() {
            return Ok(own);
        }
        let inherited = match (subject.kind(), subject.source().zip(subject.path())) {
            (Kind::Repository | Kind::Service, _) => {
                let mut homes = view.around(from_ref(&subject.id), Direction::Both, &[Relation::CodeIn])?;
                homes.retain(|home| folder_of(home).is_empty());
                match &homes[..] {
                    [home] => Ownership::direct(view, home.other(&subject.id), from_ref(home))?,
                    _ => Ownership::default(),
                }
            }
            (Kind::Document | Kind::Decision | Kind::Incident, Some((source, path))) => Ownership::of_place(
                view,
                &Place { repository: Id::repository(source), path: path.into(), exists: true },
            )?,
            _ => Ownership::default(),
        };
        Ok(if inherited.now.is_empty() && !own.before.is_empty() { own } else { inherited })
    }

    fn direct(view: &View, id: &Id, way: &[Edge]) -> Result<Ownership> {
        let tenures = |view: &View| -> Result<Vec<Tenure>> {
            let owners = owners_of(view, from_ref(id))?.into_values().flatten();
            let tenure = |owner: Reached| Tenure {
                valid: owner.path[0].valid,
                owner: Reached { path: joined(way, &owner.path), ..owner },
            };
            Ok(owners.map(tenure).collect())
        };
        Ok(Ownership::sorted(view, tenures(view)?, tenures(&view.history())?))
    }

    /// By the rules. Only where none covers it, by the service that it is part of.
    fn of_place(view: &View, place: &Place) -> Result<Ownership> {
        let ruling = Ruling::of(view, place)?;
        if ruling.areas(view).is_empty()
            && let [home] = &services_at(view, place)?[..]
        {
            let ownership = Ownership::direct(view, &home.from, from_ref(home))?;
            if !ownership.now.is_empty() {
                return Ok(ownership);
            }
        }
        let ever = ruling.tenures(view)?;
        let now = ever.iter().filter(|tenure| view.when().admits(tenure.valid)).cloned().collect();
        Ok(Ownership::sorted(view, now, ever))
    }

    fn sorted(view: &View, mut now: Vec<Tenure>, mut before: Vec<Tenure>) -> Ownership {
        now.sort_by_key(|tenure| (tenure.owner.entity.kind() != Kind::Team, tenure.valid));
        before.sort_by_key(|tenure| Reverse(tenure.valid.to));
        let mut seen: BTreeSet<Id> = now.iter().map(|tenure| tenure.owner.entity.id.clone()).collect();
        let is_resumed = |earlier: &&Tenure| {
            now.iter()
                .any(|later| later.owner.entity.id == earlier.owner.entity.id && earlier.valid.to <= later.valid.from)
        };
        let first = before
            .iter()
            .filter(is_resumed)
            .filter_map(|t| Some((t.owner.entity.id.clone(), t.valid.start()?)))
            .collect();
        before.retain(|tenure| tenure.valid.to <= view.moment() && seen.insert(tenure.owner.entity.id.clone()));
        Ownership { now, before, first }
    }

    /// Which owners a reviewer found right and which wrong. A verdict counts only while both of its sides are owners.
    fn verdicts(&self, view: &View) -> Result<BTreeMap<Id, (bool, Edge)>> {
        let owned = self.now.iter().filter_map(|tenure| tenure.owner.path.last()?.to().cloned());
        let is_owner = |party: &review::Party| self.now.iter().any(|tenure| tenure.owner.entity.id == party.entity.id);
        let mut found = BTreeMap::new();
        for one in review::concerning(view, &owned.collect::<Vec<_>>())? {
            let (Doubt::Owner, Some(kept), Some(verdict)) = (one.doubt, one.kept(), &one.verdict) else { continue };
            if is_owner(&one.first) && is_owner(&one.second) {
                let ruling = |side: &Side| (one.side(*side).entity.id.clone(), (*side == kept, verdict.clone()));
                found.extend(Side::ALL.iter().map(ruling));
            }
        }
        Ok(found)
    }

    /// Whether two files, at the moment in view, name owners and have none in common.
    fn is_disputed(&self, view: &View) -> bool {
        let mut by_file: BTreeMap<_, BTreeSet<&Id>> = BTreeMap::new();
        for edge in self.now.iter().filter_map(|tenure| tenure.owner.path.last()) {
            let parts = edge.parts.iter().filter(|part| part.valid.contains(view.moment()));
            for evidence in parts.filter_map(|part| part.evidence.first()) {
                by_file.entry((&evidence.source, &evidence.path)).or_default().insert(&edge.from);
            }
        }
        by_file.values().any(|one| by_file.values().any(|other| one.is_disjoint(other)))
    }
}

pub(super) fn owners(view: &View, args: &AboutOrPath) -> Result<Vec<Finding>> {
    subject::each_target(view, &args.subject, OWNABLE, |target| {
        let (mut ownership, mut finding) = (Ownership::of(view, target)?, Finding::default());
        let is_disputed = ownership.is_disputed(view);
        let verdicts = if is_disputed { ownership.verdicts(view)? } else { BTreeMap::new() };
        ownership.now.sort_by_key(|tenure| {
            verdicts.get(&tenure.owner.entity.id).map_or(1, |(is_right, _)| 2 * u8::from(!is_right))
        });
        for Tenure { owner, valid } in &ownership.now {
            let owned = owner.path.last().and_then(Edge::to).map(|id| view.entity(id)).transpose()?;
            let through = owned.filter(|owned| !matches!(target, Target::Entity(subject) if subject.id == owned.id));
            let (rule, through) = through.into_iter().partition::<Vec<_>, _>(|owned| owned.kind() == Kind::Area);
            let (departure, verdict) = (owner.entity.departure(), verdicts.get(&owner.entity.id));
            finding
                .add(view, "owner", &owner.entity, &owner.path)
                .with_date("since", valid.start())
                .with_date("until", valid.end())
                .with("rule", rule.first().and_then(|area| area.id.slug().split_once('#')).map(|(_, pattern)| pattern))
                .with("through", listed(&through))
                .with_date("first_since", ownership.first.get(&owner.entity.id).copied())
                .with("conflict", is_disputed.then_some(true))
                .with("confirmed", verdict.map(|(is_right, _)| *is_right))
                .with("departed", departure.is_some().then_some(true));
            finding.back(view, departure.iter().chain(verdict.map(|(_, edge)| edge)));
        }
        for Tenure { owner, valid } in &ownership.before {
            let item = finding.add(view, "former_owner", &owner.entity, &owner.path);
            item.with_date("since", valid.start()).with_date("until", valid.end());
        }
        if ownership.now.is_empty() {
            match target {
                Target::Entity(subject) => finding.gap(&subject.id, "owner"),
                Target::Place(place) => finding.gap(&place.id(), "owner"),
            }
            add_leads(view, &mut finding, target)?;
        }
        Ok(finding.concluded(&args.focus, "owner"))
    })
}

/// For a missing owner: the owner of what it is part of, and the teams of those who work on it, else those people.
fn add_leads(view: &View, finding: &mut Finding, target: Target) -> Result<()> {
    if let Target::Entity(subject) = target {
        for whole in
            walk(view, &[Reached::start(subject)], (Direction::Out, &[Relation::PartOf]), 1, exists)?.iter().take(1)
        {
            for owner in owners_of(view, from_ref(&whole.entity.id))?.into_values().flatten() {
                let item = finding.add(view, "lead", &owner.entity, whole.path.iter().chain(&owner.path));
                item.with("reason", format!("owns {}, which it is part of", whole.entity.name));
            }
        }
    }
    let crew = crew_of(view, target)?;
    let active: Vec<_> = best_to_ask(view, &crew).into_iter().take(MOST_LEADS).collect();
    let teams = teams_of(view, &active.iter().map(|work| work.person.id.clone()).collect::<Vec<_>>())?;
    for work in active {
        match teams.get(&work.person.id).and_then(|teams| teams.first()) {
            Some(team)
                if finding.results.iter().any(|item| item.role == "lead" && item.entity.id == team.entity.id) => {}
            Some(team) => {
                let item = finding.add(view, "lead", &team.entity, work.path.iter().chain(&team.path));
                item.with("reason", format!("the team of {}, who has worked on it", work.person.name));
            }
            None => _ = work.add_to(finding, view, "lead").with("reason", "has worked on it"),
        }
    }
    Ok(())
}

pub(super) fn owned_by(view: &View, args: &OwnedBy) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Team, Kind::Person], |party| {
        let (mut finding, start) = (Finding::default(), Reached::start(party));
        let now = holdings(view, &start, args.kind)?;
        let mut before = holdings(&view.history(), &start, args.kind)?;
        let held: BTreeSet<&Id> = now.iter().map(|thing| &thing.entity.id).collect();
        before.retain(|thing| !held.contains(&thing.entity.id) && thing.path[0].valid.to <= view.moment());
        let is_removed = |thing: &Reached| view.entity(&thing.entity.id).is_ok_and(|thing| !exists(&thing));
        before.sort_by_cached_key(|thing| (is_removed(thing), Reverse(thing.path[0].valid.to)));
        for (role, things) in [("owned", &now), ("formerly_owned", &before)] {
            for thing in things {
                let (valid, item) = (thing.path[0].valid, finding.add(view, role, &thing.entity, &thing.path));
                item.with_date("since", valid.start())
                    .with_date("until", valid.end())
                    .with("removed", is_removed(thing).then_some(true));
            }
        }
        if now.is_empty() && is_here(view, party) {
            let way: (_, &[_]) = match party.kind() {
                Kind::Person => (Direction::Out, &[Relation::MemberOf]),
                _ => (Direction::In, &[Relation::PartOf]),
            };
            let teams = walk(view, from_ref(&start), way, 1, |team| team.kind() == Kind::Team)?;
            let theirs = walk(view, &teams, (Direction::Out, &[Relation::Owns]), 2, |thing| {
                exists(thing) && thing.kind() == args.kind.unwrap_or(Kind::Service)
            })?;
            for thing in theirs {
                let team = view.entity(thing.path[0].other(&party.id))?;
                finding.add(view, "lead", &thing.entity, &thing.path).with("owner", team.name);
            }
        }
        note_departure(view, &mut finding, party);
        Ok(finding.concluded(&args.focus, "owned"))
    })
}

/// What a party owns, services first, without the rules and repositories that only repeat one of those.
pub(super) fn holdings(view: &View, party: &Reached, kind: Option<Kind>) -> Result<Vec<Reached>> {
    let is_wanted = |thing: &Entity| exists(thing) && kind.is_none_or(|kind| thing.kind() == kind);
    let mut things = walk(view, from_ref(party), (Direction::Out, &[Relation::Owns]), party.depth + 1, is_wanted)?;
    let lines = |thing: &Reached| -> Vec<_> {
        let evidence = thing.path.last().into_iter().flat_map(Edge::evidence);
        evidence.map(|evidence| (evidence.source.clone(), evidence.path.clone(), evidence.quote.clone())).collect()
    };
    things.sort_by_key(|thing| OWNABLE.iter().position(|kind| *kind == thing.entity.kind()));
    let mut said = BTreeSet::new();
    things.retain(|thing| {
        let lines = lines(thing);
        let repeats =
            matches!(thing.entity.kind(), Kind::Area | Kind::Repository) && lines.iter().any(|l| said.contains(l));
        said.extend(lines);
        !repeats
    });
    Ok(things)
}
