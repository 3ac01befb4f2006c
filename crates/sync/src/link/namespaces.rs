//! Backstage's namespaces. `ledger@payments` is plain `ledger`, unless another namespace has a `ledger` too.

use std::collections::BTreeMap;

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Object, Relation, Time, detail};
use wherefore_store::{ENTERED, LINKED, Result, Select};

use super::resting_on;
use crate::ledger::Ledger;

/// An entity that moves to another namespace may be in both for this long.
const LONGEST_MOVE: i64 = 90 * Time::DAY;

const KINDS: &[Kind] = &[Kind::Service, Kind::Team];
const REASON: &str = "no other namespace has that name";

/// Rewrites facts with the plain id of each entity that has one, so that later steps need know nothing of namespaces.
pub fn use_plain_ids(ledger: &mut Ledger, facts: &mut [Fact]) -> Result<()> {
    let has_namespace = |id: &Id| KINDS.contains(&id.kind()) && id.slug().contains('@');
    if !facts.iter().any(|fact| has_namespace(&fact.from) || fact.to().is_some_and(has_namespace)) {
        return Ok(());
    }
    let joins = ledger.select(Select::Scan { relations: &[Relation::SameAs], kinds: KINDS })?;
    let own = joins.iter().filter(|join| join.detail(detail::REASON) == Some(REASON));
    let plain: BTreeMap<&Id, &Id> = own.filter_map(|join| Some((&join.from, join.to()?))).collect();
    for Fact { claim, .. } in facts {
        let to = if let Object::Entity(to) = &mut claim.object { Some(to) } else { None };
        for id in to.into_iter().chain([&mut claim.from]) {
            if let Some(plain) = plain.get(id) {
                *id = (*plain).clone();
            }
        }
    }
    Ok(())
}

pub fn joins(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let mut facts = ledger.select(Select::Scan { relations: &[Relation::Defined, Relation::Named], kinds: KINDS })?;
    facts.retain(|fact| !matches!(&*fact.source, LINKED | ENTERED));
    let mut by_name: BTreeMap<Id, Vec<&Fact>> = BTreeMap::new();
    for fact in facts.iter().filter(|fact| fact.evidence[0].rule.starts_with("backstage.")) {
        let name = fact.from.slug().split('@').next().unwrap_or_default();
        by_name.entry(Id::new(fact.from.kind(), name)).or_default().push(fact);
    }
    let mut claims = Vec::new();
    for (plain, mut facts) in by_name {
        facts.sort_by_key(|fact| (&fact.from, fact.relation != Relation::Defined, fact.valid, fact.id));
        let definitions = || facts.iter().filter(|fact| fact.relation == Relation::Defined);
        let coexist = |one: &Fact, other: &Fact| {
            one.from != other.from
                && one.valid.intersect(other.valid).is_some_and(|both| both.to.0 - both.from.0 > LONGEST_MOVE)
        };
        if facts.iter().all(|fact| fact.from == plain)
            || definitions().any(|one| definitions().any(|other| coexist(one, other)))
        {
            continue;
        }
        for own in facts.chunk_by(|one, other| one.from == other.from).filter(|own| own[0].from != plain) {
            // Once for each source, so that the join is seen by whoever may see one of them.
            let by_source: BTreeMap<&str, &Fact> = own.iter().rev().map(|fact| (&*fact.source, *fact)).collect();
            for fact in by_source.into_values() {
                let mut join = Claim {
                    evidence: resting_on([fact]),
                    ..Claim::link(&fact.from, Relation::SameAs, &plain, Default::default())
                };
                join.graded(Grade::Stated).with(detail::REASON, REASON);
                claims.push(join);
            }
            // Answers show the id that was named first, and that should be the plain one.
            let first = own.iter().min_by_key(|fact| fact.valid.from).filter(|first| first.id != own[0].id);
            claims.extend(
                first.into_iter().chain([&own[0]]).map(|fact| Claim { from: plain.clone(), ..fact.claim.clone() }),
            );
        }
    }
    Ok(claims)
}
