//! Which decisions in force rest on something that was replaced or contradicted.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wherefore_schema::{Grade, Id, Kind, Relation, Revision, Status, Time, candidate, detail};
use wherefore_store::{Edge, Entity, Presence, View};

use super::graph::{Chains, Grouped, at_end, distinct};
use crate::Result;

#[derive(Clone, Debug)]
pub struct Stale {
    pub decision: Entity,
    /// What was replaced or contradicted. It may be the decision itself.
    pub basis: Entity,
    /// `superseded`, `deprecated` or `contradicted`.
    pub reason: &'static str,
    /// What replaced or contradicted the basis, if that is recorded.
    pub by: Option<Entity>,
    /// The fact that undid the basis, then `BASED_ON` edges back to the decision.
    pub path: Vec<Edge>,
    pub effective_at: Option<Time>,
    /// When the last of the facts that make it stale was first recorded.
    pub detected_at: Time,
    /// A ticket's `REMEDIATES`, or the attribute that dates a review after the change.
    pub remediation: Option<Edge>,
}

/// Why a record can't be relied on, and the way from there to something that rests on it.
#[derive(Clone)]
struct Fault {
    basis: Id,
    reason: &'static str,
    by: Option<Id>,
    at: Option<Time>,
    path: Vec<Edge>,
    /// The last revision that brought a fact which this needs.
    revision: Revision,
}

/// Every stale decision, in order of id. It reads all `BASED_ON` and `CONTRADICTS` facts.
pub fn stale_decisions(view: &View) -> Result<Vec<Stale>> {
    let links = at_end(view).scan(&[Relation::BasedOn, Relation::Contradicts], &[])?;
    let suspects = links.iter().map(|link| match link.relation {
        Relation::BasedOn => &link.from,
        _ => link.other(&link.from),
    });
    stale_among(view, &distinct(suspects))
}

/// Those of some canonical ids that are stale decisions, in order of id.
pub fn stale_among(view: &View, ids: &[Id]) -> Result<Vec<Stale>> {
    let view = &at_end(view);
    let asked = distinct(ids.iter().filter(|id| id.kind() == Kind::Decision));
    let (records, bases) = foundations(view, &asked)?;
    let chains = Chains::of(view, &records)?;
    let contradictions = Grouped::by_end(view.incoming(&records, &[Relation::Contradicts])?);
    let mut roots = Vec::new();
    for id in &records {
        roots.extend(fault_of(view, id, &chains, &contradictions)?);
    }
    let mut faults = spread(roots, &bases, &chains);
    faults.retain(|id, _| asked.binary_search(id).is_ok());

    let stale: Vec<Id> = faults.keys().cloned().collect();
    let tickets = Grouped::by_end(view.incoming(&stale, &[Relation::Remediates])?);
    let attributes = Grouped::by_start(view.outgoing(&stale, &[Relation::Attribute])?);
    let times = view.revision_times(faults.values().map(|fault| fault.revision))?;
    let mut found = Vec::new();
    for (id, fault) in faults {
        // What a person entered answers one undone basis; a record's own review date, whatever came before it.
        let answers = |edge: &&Edge| {
            let bases = edge.parts.iter().filter_map(|part| part.detail(candidate::BASIS)?.parse::<Id>().ok());
            bases.filter_map(|basis| view.entity(&basis).ok()).any(|basis| basis.id == fault.basis)
        };
        let is_read = |edge: &&Edge| edge.detail(candidate::BASIS).is_none();
        let ticket = tickets.all(&id).iter().find(|edge| is_read(edge) || answers(edge));
        let dated = attributes.last_review(view, &id).filter(|(at, _)| fault.at.is_some_and(|change| *at >= change));
        let review = attributes.all(&id).iter().find(answers).or(dated.map(|(_, edge)| edge).filter(is_read));
        found.push(Stale {
            remediation: ticket.or(review).cloned(),
            decision: view.entity(&id)?,
            basis: view.entity(&fault.basis)?,
            by: fault.by.map(|by| view.entity(&by)).transpose()?,
            reason: fault.reason,
            path: fault.path,
            effective_at: fault.at,
            detected_at: times[&fault.revision],
        });
    }
    found.retain(|stale| stale.decision.presence == Presence::Defined);
    Ok(found)
}

/// Some decisions with all that they rest on, at any depth, and the `BASED_ON` edges between them.
fn foundations(view: &View, decisions: &[Id]) -> Result<(Vec<Id>, Vec<Edge>)> {
    let mut seen: BTreeSet<Id> = decisions.iter().cloned().collect();
    let (mut bases, mut frontier) = (Vec::new(), decisions.to_vec());
    while !frontier.is_empty() {
        let mut edges = Vec::new();
        for edge in view.outgoing(&frontier, &[Relation::BasedOn])? {
            let (decision, basis) = (view.entity(&edge.from)?, view.entity(edge.other(&edge.from))?);
            // A link to a later decision says "see also".
            let is_later = decision.began().zip(basis.began()).is_some_and(|(own, its)| its > own.end_of_day());
            edges.extend((basis.kind() != Kind::Decision || !is_later).then_some(edge));
        }
        frontier = edges.iter().filter_map(Edge::to).filter(|id| seen.insert((*id).clone())).cloned().collect();
        frontier.retain(|id| id.kind() == Kind::Decision);
        bases.extend(edges);
    }
    Ok((seen.into_iter().collect(), bases))
}

fn fault_of(view: &View, id: &Id, chains: &Chains, contradictions: &Grouped) -> Result<Option<Fault>> {
    let fault = |reason, edge: &Edge, at| {
        let by = edge.to().map(|_| edge.from.clone());
        // A successor counts from the sync that saw it accepted, which may be later than its link.
        let accepted = by.as_ref().and_then(|by| chains.get(by)?.stated.as_ref());
        let accepted = accepted.filter(|status| status.text() == Status::Accepted.as_str());
        let revision = [edge].into_iter().chain(accepted).map(Edge::first_recorded).max().unwrap_or_default();
        Fault { basis: id.clone(), reason, by, at, path: vec![edge.clone()], revision }
    };
    if let Some(standing) = chains.get(id).filter(|s| matches!(s.status, Status::Superseded | Status::Deprecated)) {
        let first = standing.successors.iter().min_by_key(|next| next.at).map(|next| &next.edge);
        return Ok(first
            .or(standing.stated.as_ref())
            .map(|edge| fault(standing.status.as_str(), edge, standing.since)));
    }
    let Some(edge) = contradictions.all(id).first() else { return Ok(None) };
    let stated = edge.detail(detail::DATE).and_then(|date| date.parse().ok());
    let at = stated.or(edge.valid.start()).or(view.entity(&edge.from)?.began());
    Ok(Some(fault("contradicted", edge, at)))
}

/// Carries faults up to the decisions in force that rest on them, each by a shortest way.
fn spread(roots: Vec<Fault>, bases: &[Edge], chains: &Chains) -> BTreeMap<Id, Fault> {
    let (resting, resting_on) = (Grouped::by_end(bases.to_vec()), Grouped::by_start(bases.to_vec()));
    let in_force = |id: &Id| id.kind() == Kind::Decision && chains.get(id).is_some_and(|s| s.status.in_force());
    let mut found: BTreeMap<Id, Fault> =
        roots.iter().filter(|fault| in_force(&fault.basis)).map(|fault| (fault.basis.clone(), fault.clone())).collect();
    let mut queue: VecDeque<(Id, Fault)> = roots.into_iter().map(|fault| (fault.basis.clone(), fault)).collect();
    // Of two faults as near, the older has been wrong for longer.
    queue.make_contiguous().sort_by_key(|(_, fault)| fault.at.unwrap_or(Time::NEVER));
    while let Some((id, fault)) = queue.pop_front() {
        let later: Vec<Id> = chains.after(&fault.basis).into_iter().map(|(id, _)| id).chain(fault.by.clone()).collect();
        // A decision that made the change, or that also cites what did, knows of it.
        let knows = |id: &Id| {
            // It may say that it replaces or amends the basis, though that has not taken effect.
            let own = chains.get(id).into_iter().flat_map(|own| own.claims.iter().chain(&own.amendments));
            let changes_it = own.into_iter().any(|link| link.from == *id && link.to() == Some(&fault.basis));
            changes_it
                || later.contains(id)
                || resting_on.all(id).iter().filter_map(Edge::to).any(|basis| later.contains(basis))
        };
        // Whoever cites a decision that has already ended is telling its history.
        let is_history = |edge: &&Edge| {
            id == fault.basis
                && id.kind() == Kind::Decision
                && fault.reason != "contradicted"
                && fault.at.is_some_and(|at| edge.valid.from >= at)
        };
        for edge in resting.all(&id).iter().filter(|edge| !is_history(edge)) {
            if in_force(&edge.from) && !found.contains_key(&edge.from) && !knows(&edge.from) {
                let mut fault = fault.clone();
                fault.path.push(edge.clone());
                let own = chains.get(&edge.from).and_then(|standing| standing.stated.as_ref());
                fault.revision = [edge].into_iter().chain(own).map(Edge::first_recorded).fold(fault.revision, Ord::max);
                found.insert(edge.from.clone(), fault.clone());
                // A passing mention, or an end of unknown date, is too thin a thread to carry further.
                if edge.grade > Grade::Mentioned && fault.at.is_some() {
                    queue.push_back((edge.from.clone(), fault));
                }
            }
        }
    }
    found
}
