//! `team_risk`: which teams own things that hang on one person, on nobody, or on a stale decision.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Edge, Entity, View};

use super::{
    activity::{crews, keepers},
    people::members_of,
    walk::{exists, listed, names},
};
use crate::{
    Finding, Outcome, Result,
    args::MaybeAbout,
    knowledge::{
        decisions_about,
        graph::{Grouped, at_end, distinct},
        stale_decisions,
    },
    subject,
};

#[derive(Default)]
struct Risks {
    /// Services that only one person still here has worked on in the last year, and those people.
    sole: Vec<Entity>,
    people: Vec<Entity>,
    /// Services that nobody has.
    unstaffed: Vec<Entity>,
    stale: Vec<Entity>,
    facts: Vec<Edge>,
}

impl Risks {
    fn weight(&self) -> usize {
        2 * self.unstaffed.len() + self.sole.len() + names(&self.stale).len()
    }
}

pub(super) fn team_risk(view: &View, args: &MaybeAbout) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    match &args.subject {
        None => Ok(vec![assess(view, view.scan(&[Relation::Owns], &[Kind::Team])?, false)?]),
        Some(names) => subject::together(view, names, &[Kind::Team], |teams| {
            assess(view, view.outgoing(&distinct(teams.iter().map(|team| &team.id)), &[Relation::Owns])?, true)
        }),
    }
}

fn assess(view: &View, owned: Vec<Edge>, is_asked_by_name: bool) -> Result<Finding> {
    let mut services = BTreeMap::new();
    for service in view.entities(&distinct(owned.iter().filter_map(Edge::to)))? {
        if service.kind() == Kind::Service && exists(&service) {
            services.insert(service.id.clone(), service);
        }
    }
    let owned = Grouped::by_start(owned.into_iter().filter(|edge| services.contains_key(edge.other(&edge.from))));
    let ids: Vec<Id> = services.keys().cloned().collect();
    let (crews, members) = (crews(view, &ids)?, members_of(view, &owned.ids())?);
    let stale: BTreeSet<Id> = stale_decisions(view)?.into_iter().map(|stale| stale.decision.id).collect();
    let mut decisions = if stale.is_empty() { Vec::new() } else { decisions_about(view, &ids)? };
    decisions.retain(|about| stale.contains(&about.decision.id));

    let mut teams = Vec::new();
    for team in owned.ids() {
        let mut risks = Risks::default();
        for owns in owned.all(&team) {
            let (service, before) = (&services[owns.other(&team)], risks.weight());
            if let Some(crew) = crews.get(&service.id) {
                match keepers(view, crew)[..] {
                    [] => risks.unstaffed.push(service.clone()),
                    [only] => {
                        risks.sole.push(service.clone());
                        risks.people.push(only.person.clone());
                        risks.facts.extend_from_slice(&only.path);
                    }
                    _ => {}
                }
            }
            for about in decisions.iter().filter(|about| about.about == service.id) {
                risks.stale.push(about.decision.clone());
                risks.facts.extend_from_slice(&about.path);
            }
            if risks.weight() > before {
                risks.facts.push(owns.clone());
            }
        }
        teams.push((team, risks));
    }
    teams.sort_by_cached_key(|(_, risks)| Reverse(risks.weight()));

    let mut finding = Finding::default();
    for (team, risks) in teams.iter().filter(|(_, risks)| (is_asked_by_name && !crews.is_empty()) || risks.weight() > 0)
    {
        let owns = risks.facts.iter().find(|edge| edge.relation == Relation::Owns).unwrap_or(&owned.all(team)[0]);
        finding
            .add(view, "team", &view.entity(team)?, [owns])
            .with("services", owned.all(team).len())
            .with("members", members.get(team).map(Vec::len))
            .with("sole_experts", risks.sole.len())
            .with("sole_expert_services", listed(&risks.sole))
            .with("key_people", listed(&risks.people))
            .with("unstaffed", risks.unstaffed.len())
            .with("unstaffed_services", listed(&risks.unstaffed))
            .with("stale_decisions", names(&risks.stale).len())
            .with("stale_decision_names", listed(&risks.stale));
        finding.back(view, &risks.facts);
    }
    if !teams.is_empty() && (!crews.is_empty() || !decisions.is_empty()) {
        finding.status = Outcome::Answered;
    }
    if crews.is_empty() {
        owned.ids().iter().for_each(|team| finding.gap(team, "work"));
    } else if crews.len() < services.len() {
        finding.caveat(format!(
            "work is recorded for only {} of the {} services assessed",
            crews.len(),
            services.len()
        ));
    }
    Ok(finding)
}
