//! Sync proposes from sources alone. What people have entered since may have answered a candidate already.

use std::collections::BTreeSet;

use wherefore_schema::{Grade, Id, Relation, candidate::Doubt};
use wherefore_store::{Direction, Entity, Presence, View};

use super::{Candidate, State};
use crate::{Result, knowledge::graph::distinct};

pub(super) fn mark(view: &View, candidates: &mut [Candidate]) -> Result<()> {
    let open = candidates.iter().filter(|one| one.state == State::Open);
    let ids = distinct(open.flat_map(Candidate::pair));
    let relations = [Relation::Supersedes, Relation::Contradicts, Relation::DistinctFrom];
    let mut entered = view.around(&ids, Direction::Both, &relations)?;
    entered.retain(|edge| edge.grade == Grade::Confirmed);
    let linked: BTreeSet<BTreeSet<&Id>> =
        entered.iter().map(|edge| BTreeSet::from([&edge.from, edge.other(&edge.from)])).collect();
    let replaced: BTreeSet<&Id> =
        entered.iter().filter(|edge| edge.relation == Relation::Supersedes).filter_map(|edge| edge.to()).collect();
    // A verdict on two people or owners holds when another of their accounts brings the same doubt up again.
    let question = |one: &Candidate| {
        let is_of_parties = matches!(one.doubt, Doubt::Identity | Doubt::Owner);
        is_of_parties.then(|| (one.doubt, distinct(one.pair()), one.subject.as_ref().map(|subject| subject.id.clone())))
    };
    let judged: BTreeSet<_> = candidates.iter().filter(|one| one.verdict.is_some()).filter_map(question).collect();
    for one in candidates.iter_mut().filter(|one| one.state == State::Open && one.doubt != Doubt::Extraction) {
        let pair = one.pair();
        let is_settled = pair.len() == 1
            || (one.doubt != Doubt::Owner && linked.contains(&pair))
            || (one.doubt == Doubt::Identity && are_listed_together(&one.first.entity, &one.second.entity))
            || pair.iter().any(|id| replaced.contains(id))
            || question(one).is_some_and(|question| judged.contains(&question));
        if is_settled {
            one.state = State::Settled;
        }
    }
    Ok(())
}

/// The doubtful account has been merged with a namesake, whom the same directory lists.
fn are_listed_together(one: &Entity, other: &Entity) -> bool {
    let are_listed = one.presence == Presence::Defined && other.presence == Presence::Defined;
    are_listed && (one.source(), one.path()) == (other.source(), other.path())
}
