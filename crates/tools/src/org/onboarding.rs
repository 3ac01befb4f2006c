//! `onboarding`: whom to meet, what was decided, what to read and what to watch for, each in the order to take it.

use std::{cmp::Reverse, collections::BTreeSet, slice::from_ref};

use wherefore_schema::{Id, Kind, Relation, detail};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    activity::{Figures, best_to_ask, crew_of, keepers},
    on_call::on_call_for,
    ownership::Ownership,
    people::members_of,
    reach::{dependencies_of, dependents_of},
    reasons::{Reasoned, because, reasoned},
    walk::{CODE, Reached, exists, folder_of, ids_of, walk, with_parts},
};
use crate::{
    args::About,
    knowledge::{decisions_about, graph::at_end, incidents_of, stale_among},
    prelude::*,
    subject::Target,
};

pub const TOOL: Tool = Tool {
    name: "onboarding",
    description: "How to get up to speed on a service, project or team: whom to meet, what was decided, what to \
        read, what to watch for.",
    answers: &[CONTACT.name, DECISION.name, READING.name, RISK.name],
    forms: &[
        Form::new("how do i get up to speed on {subject}"),
        Form::new("what should i read about {subject}").focus(READING.name),
    ],
    watched_details: fields![Figures { departed }],
    ..tool!(About, run, word)
};

const CONTACT: Role<Reasoned> = Role::new("contact");
const RISK: Role<Reasoned> = Role::new("risk");
const DECISION: Role<DatedDecision> = Role::new("decision");
const READING: Role<ToRead> = Role::new("reading");
const SERVICE: Role = Role::new("service");
const DEPENDENCY: Role = Role::new("dependency");
const DEPENDENT: Role = Role::new("dependent");

details! {
    struct DatedDecision {
        date: Option<Day>,
    }

    struct ToRead {
        r#type: Option<String>,
    }
}

const MOST_EXPERTS: usize = 3;

fn run(view: &View, args: &About) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    subject::each(view, &args.subject, &[CODE, &[Kind::Team]].concat(), |subject| {
        let mut finding = Finding::default();
        add_contacts(view, &mut finding, subject)?;
        add_decisions(view, &mut finding, subject)?;
        add_reading(view, &mut finding, subject)?;
        for one in incidents_of(view, from_ref(&subject.id))? {
            let reason = if one.caused { "it caused this incident" } else { "it was affected by this incident" };
            finding
                .add(view, RISK, &one.incident, &one.path)
                .with(Reasoned { date: one.incident.began().map(Day), ..because(reason) });
        }
        let parts = with_parts(view, subject)?.split_off(1);
        let around = [(DEPENDENCY, dependencies_of(view, subject, 1)?), (DEPENDENT, dependents_of(view, subject, 1)?)];
        for (role, services) in [(SERVICE, parts)].into_iter().chain(around) {
            services.iter().for_each(|service| _ = finding.add(view, role, &service.entity, &service.path));
        }
        for (role, missing) in [(DECISION.any(), "decision"), (READING.any(), "document")] {
            if !finding.holds(role) {
                finding.gap(&subject.id, missing);
            }
        }
        finding.status = if finding.results.is_empty() { Outcome::NotRecorded } else { Outcome::Answered };
        Ok(if args.focus.is_some() { finding.concluded(args.focus_or(CONTACT)) } else { finding })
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
        finding.add(view, CONTACT, entity, path).with(because(reasons.join("; ")));
        finding.back(view, theirs().skip(1).flat_map(|(_, path, _)| path));
    }
    if let [only] = keepers(view, &crew)[..] {
        let reason = "the only person still here who has worked on it in the last year";
        finding.add(view, RISK, &only.person, &only.path).with(because(reason));
    }
    if let Some(top) = crew.first().filter(|top| !top.is_here()) {
        top.add_to(finding, view, RISK)
            .with(Reasoned { work: top.persons_figures(view), ..because("made the most commits, and has left") });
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
        finding
            .add(view, DECISION, &about.decision, &about.path)
            .with(DatedDecision { date: about.decision.began().map(Day) });
        if let Some(stale) = stale.iter().find(|stale| stale.decision.id == about.decision.id) {
            let reason = format!("it rests on \"{}\", which was {}", stale.basis.name, stale.reason);
            finding.add(view, RISK, &about.decision, &about.path).with(because(reason));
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
        finding
            .add(view, READING, &one.entity, &one.path)
            .with(ToRead { r#type: one.entity.detail(detail::TYPE).map(Into::into) });
    }
    Ok(())
}

fn word(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    if finding.results.is_empty() {
        return w.say(format!("No people, decisions or documents are recorded for {subject}{}.", w.then()));
    }
    match finding.asked().filter(|role| !finding.holds(*role)) {
        Some(role) => w.say(format!(
            "No {} is recorded for {subject}{}. What there is:",
            if role.is(READING) { "document" } else { role.as_str() },
            w.then()
        )),
        None => w.say(format!("To get up to speed on {subject}{}:", w.then())),
    }
    focus_first(finding, &[CONTACT.any(), DECISION.any(), READING.any(), RISK.any()], |role| match role {
        _ if role.is(CONTACT) => section(w, finding, CONTACT, "Talk to", |item| reasoned(w, item)),
        _ if role.is(DECISION) => section(w, finding, DECISION, "Learn what was decided", |item| {
            entry(w, item, [phrases::shown(&item.details.date)])
        }),
        _ if role.is(READING) => section(w, finding, READING, "Read", |item| {
            format!(
                "{}{}{}",
                phrases::name(&item.entity),
                phrases::aside([item.entity.path.clone()]),
                w.cite_last(item)
            )
        }),
        _ => section(w, finding, RISK, "Watch for", |item| reasoned(w, item)),
    });
    w.paragraph();
    mention(w, finding, SERVICE, "Its services:");
    mention(w, finding, DEPENDENCY, "It needs");
    mention(w, finding, DEPENDENT, "It is needed by");
    if !finding.gaps.is_empty() {
        w.newline();
        w.say(format!("It has no recorded {}.", phrases::joined(finding.gaps.iter().map(|gap| &gap.missing), "or")));
    }
}
