//! `stale`: what rests on something that was replaced or contradicted, and the weaker signs of age.

mod wording;

use std::{cmp::Reverse, collections::BTreeSet};

use wherefore_schema::{Id, Kind, Relation, Status, Time, detail};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    about::{decisions_about, leading_to, parts},
    graph::{Chains, Grouped, at_end, distinct},
    origin::{Trace, traces},
    report::{Record, add_record, has_standing},
    staleness::{Stale, stale_among, stale_decisions},
    upkeep::{Age, FRESH_DAYS, last_upkeep},
};
use crate::{args::MaybeAbout, prelude::*};

pub const TOOL: Tool = Tool {
    name: "stale",
    description: "Decisions in force that rest on something since replaced or contradicted, widest impact first, \
        with when that happened and when a sync first saw it. Also what is outdated, or unchecked for 90 \
        days.",
    answers: &[STALE.name, OUTDATED.name, TO_REVIEW.name, UNVERIFIED.name],
    forms: &[Form::new("which decisions are stale"), Form::new("what is out of date about {subject}")],
    watched_details: fields![Record { status, successor }, Outdated { since }],
    ..tool!(MaybeAbout, run, wording::word)
};

const STALE: Role<StaleDecision> = Role::new("stale");
const OUTDATED: Role<Outdated> = Role::new("outdated");
const TO_REVIEW: Role<ToReview> = Role::new("to_review");
const UNVERIFIED: Role<Unverified> = Role::new("unverified");
const UNREMEDIED: Value<usize> = Value::new("unremedied");

details! {
    struct StaleDecision {
        effective_at: Option<Day>,
        detected_at: Option<Time>,
        lag_days: Option<i64>,
        basis: Option<Id>,
        reason: String,
        by: Option<Id>,
        through: Option<Id>,
        affects: Option<Vec<String>>,
        /// The services that it affects, and all that depend on them.
        reach: usize,
        remediation: Option<Id>,
        reviewed_at: Option<String>,
    }

    struct Outdated {
        decision: Option<Id>,
        successor: Option<Id>,
        since: Option<Day>,
        channel: Option<String>,
        contradicted_by: Option<Id>,
    }

    struct ToReview {
        record: Record,
        service: Option<Id>,
        /// The stale decision about the same service.
        beside: Option<Id>,
    }

    struct Unverified {
        record: Record,
        age: Age,
    }
}

fn run(view: &View, args: &MaybeAbout) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    let Some(names) = &args.subject else {
        let records = [view.all(Kind::Decision)?, view.all(Kind::Document)?].concat();
        return Ok(vec![assess(view, &records, stale_decisions(view)?)?]);
    };
    subject::each(view, names, &[], |entity| {
        let records = records_of(view, entity)?;
        let mut stale = stale_among(view, &distinct(records.iter().map(|record| &record.id)))?;
        if has_standing(entity.kind()) {
            let is_involved = |edge: &Edge| edge.from == entity.id || edge.to() == Some(&entity.id);
            stale = stale_decisions(view)?;
            stale.retain(|one| one.path.iter().any(is_involved));
        }
        assess(view, &records, stale)
    })
}

/// The decisions and documents of a subject.
fn records_of(view: &View, subject: &Entity) -> Result<Vec<Entity>> {
    let ids = std::slice::from_ref(&subject.id);
    let mut found: Vec<Id> = decisions_about(view, ids)?.into_iter().map(|one| one.decision.id).collect();
    let documents = leading_to(view, &parts(view, ids)?, &[Relation::Documents], Kind::Document)?;
    found.extend(documents.into_iter().map(|(_, document, _)| document.id));
    let own = view.outgoing(ids, &[Relation::Decided, Relation::Authored, Relation::Owns])?;
    found.extend(own.iter().filter_map(Edge::to).chain(ids).filter(|id| has_standing(id.kind())).cloned());
    Ok(view.entities(&distinct(&found))?.into_iter().filter(|record| record.presence == Presence::Defined).collect())
}

fn assess(view: &View, records: &[Entity], stale: Vec<Stale>) -> Result<Finding> {
    let mut finding = Finding { status: Outcome::Answered, ..Finding::default() };
    let ids = distinct(records.iter().map(|record| &record.id));
    let chains = Chains::of(view, &ids)?;
    let affects = view.outgoing(&distinct(stale.iter().map(|one| &one.decision.id)), &[Relation::Affects])?;
    let affects = Grouped::by_start(affects);
    add_stale(&mut finding, view, &stale, &affects)?;
    if !stale.is_empty() {
        finding.put(UNREMEDIED, stale.iter().filter(|one| one.remediation.is_none()).count());
    }
    add_outdated(&mut finding, view, &ids, &chains)?;
    add_contradicted(&mut finding, view, &ids, &chains)?;
    add_to_review(&mut finding, view, &stale, &affects)?;
    let in_force = |record: &&Entity| chains.get(&record.id).is_some_and(|standing| standing.status.in_force());
    let standing: Vec<&Entity> = records.iter().filter(in_force).collect();
    add_unverified(&mut finding, view, &standing)?;

    let decisions = distinct(standing.iter().map(|record| &record.id).filter(|id| id.kind() == Kind::Decision));
    let founded = Grouped::by_start(view.outgoing(&decisions, &[Relation::BasedOn])?).ids().len();
    match decisions.len() {
        0 if records.iter().all(|record| record.kind() != Kind::Document) => {
            finding.caveat("no decision in force is recorded here, so there was none to check");
        }
        1 if founded == 0 => finding.caveat("the one decision in force cites no basis, so it can't be checked"),
        all if founded * 2 < all => {
            finding
                .caveat(format!("only {founded} of {all} decisions in force cite a basis; the rest can't be checked"));
        }
        _ => {}
    }
    Ok(finding)
}

fn add_stale(finding: &mut Finding, view: &View, stale: &[Stale], affects: &Grouped) -> Result<()> {
    let affected = |one: &Stale| distinct(affects.all(&one.decision.id).iter().filter_map(Edge::to));
    let dependents = dependents_of(view, stale.iter().flat_map(affected).collect())?;
    let mut ranked: Vec<(usize, &Stale)> = stale.iter().map(|one| (reach(affected(one), &dependents), one)).collect();
    ranked.sort_by_key(|(reach, one)| (Reverse(*reach), one.path.len(), one.effective_at));
    for (reach, one) in ranked {
        let lag = one.effective_at.map(|at| one.detected_at.days_since(at.start_of_day()).max(0));
        let through = one.path.last().and_then(Edge::to).filter(|id| one.path.len() > 2 && **id != one.basis.id);
        let services: Vec<String> = view.entities(&affected(one))?.into_iter().map(|service| service.name).collect();
        let remediation = |relation| one.remediation.as_ref().filter(|edge| edge.relation == relation);
        finding.add(view, STALE, &one.decision, &one.path).with(StaleDecision {
            effective_at: one.effective_at.map(Day),
            detected_at: Some(one.detected_at),
            lag_days: lag,
            basis: Some(one.basis.id.clone()),
            reason: one.reason.into(),
            by: one.by.as_ref().map(|by| by.id.clone()),
            through: through.cloned(),
            affects: Some(services),
            reach,
            remediation: remediation(Relation::Remediates).map(|edge| edge.from.clone()),
            reviewed_at: remediation(Relation::Attribute).map(|edge| edge.text().into()),
        });
        finding.back(view, one.remediation.iter().chain(affects.all(&one.decision.id)));
    }
    Ok(())
}

/// Every `DEPENDS_ON` edge that leads, at any depth, to some services.
fn dependents_of(view: &View, mut seen: BTreeSet<Id>) -> Result<Grouped> {
    let (mut frontier, mut found): (Vec<Id>, Vec<Edge>) = (seen.iter().cloned().collect(), Vec::new());
    while !frontier.is_empty() {
        let edges = view.incoming(&frontier, &[Relation::DependsOn])?;
        frontier = edges.iter().map(|edge| edge.from.clone()).filter(|id| seen.insert(id.clone())).collect();
        found.extend(edges);
    }
    Ok(Grouped::by_end(found))
}

/// How many services some are, with all that depend on them.
fn reach(mut waiting: Vec<Id>, dependents: &Grouped) -> usize {
    let mut seen: BTreeSet<Id> = waiting.iter().cloned().collect();
    while let Some(id) = waiting.pop() {
        waiting.extend(dependents.all(&id).iter().map(|edge| edge.from.clone()).filter(|id| seen.insert(id.clone())));
    }
    seen.len()
}

/// What stood behind a superseded decision, unless a decision in force still cites it.
fn add_outdated(finding: &mut Finding, view: &View, ids: &[Id], chains: &Chains) -> Result<()> {
    let is_superseded = |id: &&Id| chains.get(id).is_some_and(|standing| standing.status == Status::Superseded);
    let superseded = distinct(ids.iter().filter(|id| id.kind() == Kind::Decision).filter(is_superseded));
    let bases = view.outgoing(&superseded, &[Relation::BasedOn])?.into_iter();
    let as_trace =
        |edge: Edge| Trace { record: edge.from.clone(), end: edge.other(&edge.from).clone(), path: vec![edge] };
    let mut behind: Vec<Trace> = bases.map(as_trace).filter(|trace| trace.end.kind() == Kind::Document).collect();
    behind.extend(traces(view, &superseded)?);
    let ends = distinct(behind.iter().map(|trace| &trace.end));
    let citations = view.incoming(&ends, &[Relation::BasedOn])?;
    let citing = view.standing(&distinct(citations.iter().map(|edge| &edge.from)))?;
    let still_cited = citations.iter().filter(|edge| citing[&edge.from].status.in_force()).filter_map(Edge::to);
    let replies = view.outgoing(&ends, &[Relation::RepliesTo])?;
    // A thread is given once, by its start.
    let mut seen: BTreeSet<&Id> = still_cited.chain(replies.iter().map(|edge| &edge.from)).collect();
    for Trace { record, end, path } in &behind {
        let (entity, Some(standing)) = (view.entity(end)?, chains.get(record)) else { continue };
        if entity.presence == Presence::Defined && seen.insert(end) {
            let successor = standing.successors.first().map(|next| &next.edge);
            finding.add(view, OUTDATED, &entity, successor.or(standing.stated.as_ref()).into_iter().chain(path)).with(
                Outdated {
                    decision: Some(record.clone()),
                    successor: successor.map(|edge| edge.from.clone()),
                    since: standing.since.map(Day),
                    channel: entity.detail(detail::CHANNEL).map(Into::into),
                    contradicted_by: None,
                },
            );
        }
    }
    Ok(())
}

/// Documents in force that a reviewer found contradicted.
fn add_contradicted(finding: &mut Finding, view: &View, ids: &[Id], chains: &Chains) -> Result<()> {
    let in_force = |id: &&Id| id.kind() == Kind::Document && chains.get(id).is_some_and(|s| s.status.in_force());
    let mut seen: BTreeSet<Id> = finding.rows(OUTDATED).map(|item| item.entity.id.clone()).collect();
    for edge in view.incoming(&distinct(ids.iter().filter(in_force)), &[Relation::Contradicts])? {
        let document = view.entity(edge.other(&edge.from))?;
        if seen.insert(document.id.clone()) {
            finding
                .add(view, OUTDATED, &document, [&edge])
                .with(Outdated { contradicted_by: Some(edge.from.clone()), ..Outdated::default() });
        }
    }
    Ok(())
}

fn add_to_review(finding: &mut Finding, view: &View, stale: &[Stale], affects: &Grouped) -> Result<()> {
    let links: Vec<&Edge> = stale.iter().flat_map(|one| affects.all(&one.decision.id)).collect();
    let mut seen: BTreeSet<Id> = stale.iter().map(|one| one.decision.id.clone()).collect();
    for other in decisions_about(view, &distinct(links.iter().filter_map(|edge| edge.to())))? {
        let Some(link) = links.iter().find(|edge| edge.to() == Some(&other.about)) else { continue };
        if other.in_force && seen.insert(other.decision.id.clone()) {
            let path = [*link].into_iter().chain(&other.path);
            add_record(finding, view, TO_REVIEW, &other.decision, path, Some(&other.standing), |record| ToReview {
                record,
                service: Some(other.about.clone()),
                beside: Some(link.from.clone()),
            });
        }
    }
    Ok(())
}

fn add_unverified(finding: &mut Finding, view: &View, records: &[&Entity]) -> Result<()> {
    let upkeep = last_upkeep(view, records)?;
    let mut aged: Vec<_> = records.iter().filter_map(|record| Some((*record, upkeep.get(&record.id)?))).collect();
    aged.retain(|(_, last)| view.moment().days_since(last.at) > FRESH_DAYS);
    aged.sort_by_key(|(_, last)| last.at);
    for (record, last) in aged {
        add_record(finding, view, UNVERIFIED, record, [&last.edge], None, |record| Unverified {
            record,
            age: Age::of(view, last),
        });
    }
    Ok(())
}
