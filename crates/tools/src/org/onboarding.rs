//! `onboarding`: whom to meet, what was decided, what to read and what to watch for, each in the order to take it.

use std::{cmp::Reverse, collections::BTreeSet, slice::from_ref};

use wherefore_schema::{Id, Kind, Relation, detail};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    activity::{best_to_ask, crew_of, keepers},
    on_call::on_call_for,
    owners::Ownership,
    people::members_of,
    reach::{dependencies_of, dependents_of},
    walk::{CODE, Reached, exists, folder_of, ids_of, walk, with_parts},
};
use crate::{
    Finding, Outcome, Result,
    args::About,
    knowledge::{decisions_about, graph::at_end, incidents_of, stale_among},
    subject::{self, Target},
};

const MOST_EXPERTS: usize = 3;

pub(super) fn onboarding(view: &View, args: &About) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    subject::each(view, &args.subject, &[CODE, &[Kind::Team]].concat(), |subject| {
        let mut finding = Finding::default();
        add_contacts(view, &mut finding, subject)?;
        add_decisions(view, &mut finding, subject)?;
        add_reading(view, &mut finding, subject)?;
        for one in incidents_of(view, from_ref(&subject.id))? {
            let reason = if one.caused { "it caused this incident" } else { "it was affected by this incident" };
            finding
                .add(view, "risk", &one.incident, &one.path)
                .with("reason", reason)
                .with_date("date", one.incident.began());
        }
        let parts = with_parts(view, subject)?.split_off(1);
        let around =
            [("dependency", dependencies_of(view, subject, 1)?), ("dependent", dependents_of(view, subject, 1)?)];
        for (role, services) in [("service", parts)].into_iter().chain(around) {
            services.iter().for_each(|service| _ = finding.add(view, role, &service.entity, &service.path));
        }
        for (role, missing) in [("decision", "decision"), ("reading", "document")] {
            if !finding.has(role) {
                finding.gap(&subject.id, missing);
            }
        }
        finding.status = if finding.results.is_empty() { Outcome::NotRecorded } else { Outcome::Answered };
        Ok(if args.focus.is_some() { finding.concluded(&args.focus, "contact") } else { finding })
    })
}

fn add_contacts(view: &View, finding: &mut Finding, subject: &Entity) -> Result<()> {
    let mut contacts: Vec<(Entity, Vec<Edge>, String)> = Vec::new();
    let crew = crew_of(view, Target::Entity(subject))?;
    for work in best_to_ask(view, &crew).into_iter().take(MOST_EXPERTS) {
        contacts.push((work.person.clone(), work.path.clone(), work.credentials(view)));
    }
    let owners = Ownership::of(view, Target::Entity(subject))?.now;
    if owners.is_empty() && subject.kind() != Kind::Team {
        finding.gap(&subject.id, "owner");
    }
    contacts.extend(owners.into_iter().map(|tenure| (tenure.owner.entity, tenure.owner.path, "owns it".into())));
    let members = members_of(view, from_ref(&subject.id))?.into_values().flatten();
    contacts.extend(members.map(|member| (member.entity, member.path, "is a member".into())));
    let on_call = on_call_for(view, from_ref(&subject.id))?.into_values().flatten();
    contacts.extend(on_call.map(|one| (one.entity, one.path, "is on call for it".into())));
    let mut seen = BTreeSet::new();
    for (entity, path, _) in contacts.iter().filter(|(one, ..)| one.departure().is_none() && seen.insert(&one.id)) {
        let theirs = || contacts.iter().filter(|(other, ..)| other.id == entity.id);
        let reasons: Vec<&str> = theirs().map(|(.., reason)| reason.as_str()).collect();
        finding.add(view, "contact", entity, path).with("reason", reasons.join("; "));
        finding.back(view, theirs().skip(1).flat_map(|(_, path, _)| path));
    }
    if let [only] = keepers(view, &crew)[..] {
        let reason = "the only person still here who has worked on it in the last year";
        finding.add(view, "risk", &only.person, &only.path).with("reason", reason);
    }
    if let Some(top) = crew.first().filter(|top| !top.is_here()) {
        top.add_to(finding, view, "risk").with("reason", "made the most commits, and has left");
    }
    Ok(())
}

/// Those in force, oldest first, as the story ran.
fn add_decisions(view: &View, finding: &mut Finding, subject: &Entity) -> Result<()> {
    let mut decisions = decisions_about(view, from_ref(&subject.id))?;
    decisions.retain(|about| about.in_force);
    decisions.sort_by_key(|about| about.decision.began());
    let stale = stale_among(view, &decisions.iter().map(|about| about.decision.id.clone()).collect::<Vec<Id>>())?;
    for about in &decisions {
        finding.add(view, "decision", &about.decision, &about.path).with_date("date", about.decision.began());
        if let Some(stale) = stale.iter().find(|stale| stale.decision.id == about.decision.id) {
            let reason = format!("it rests on \"{}\", which was {}", stale.basis.name, stale.reason);
            finding.add(view, "risk", &about.decision, &about.path).with("reason", reason);
            finding.back(view, &stale.path);
        }
    }
    Ok(())
}

/// Documents in force: the README, then runbooks, then the rest from the top folder down.
fn add_reading(view: &View, finding: &mut Finding, subject: &Entity) -> Result<()> {
    let mut starts = with_parts(view, subject)?;
    let whole = walk(view, &starts[..1], (Direction::Out, &[Relation::CodeIn]), 1, exists)?.into_iter();
    starts.extend(whole.filter(|home| folder_of(&home.path[0]).is_empty()).map(|home| Reached { depth: 0, ..home }));
    let mut documents = walk(view, &starts, (Direction::In, &[Relation::Documents]), 1, exists)?;
    let standings = view.standing(&ids_of(&documents))?;
    documents.retain(|one| standings[&one.entity.id].status.in_force());
    documents.sort_by_cached_key(|one| {
        let depth = one.entity.path().map_or(0, |path| path.matches('/').count());
        (one.path.len(), Reverse(one.path.last().map(|edge| edge.grade)), depth)
    });
    let first_readme =
        documents.iter().find(|one| one.entity.detail(detail::TYPE) == Some("readme")).map(|one| one.entity.id.clone());
    documents.sort_by_key(|one| {
        (Some(&one.entity.id) != first_readme.as_ref(), one.entity.detail(detail::TYPE) != Some("runbook"))
    });
    for one in &documents {
        finding.add(view, "reading", &one.entity, &one.path).with("type", one.entity.detail(detail::TYPE));
    }
    Ok(())
}
