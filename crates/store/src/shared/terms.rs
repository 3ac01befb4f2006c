//! The one index of both stores. A fact is filed under a few hashed terms, and a select is a few terms to look up.
//!
//! A term holds the relation or the kind too, so a read touches only rows that it wants.

use std::collections::HashSet;

use wherefore_schema::{Fact, Id, Kind, Relation};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::postings::{RowNumber, intersect};
use crate::{Direction, Result, Select};

/// 47 bits that name a shelf, such as an entity, and 16 for a slot on it, such as a relation and direction.
/// A shelf's terms lie together, so that one fetch serves all that is asked about an entity.
pub type Term = i64;

pub const SLOT_BITS: u32 = 16;

fn shelf(family: u8, scope: &str, text: &str) -> Term {
    let hash = xxh3_64_with_seed(text.as_bytes(), xxh3_64_with_seed(scope.as_bytes(), family.into()));
    (hash >> (SLOT_BITS + 1) << SLOT_BITS) as Term
}

fn slot(family: u8, name: &str) -> Term {
    (xxh3_64_with_seed(name.as_bytes(), family.into()) >> (64 - SLOT_BITS)) as Term
}

fn entity(id: &Id) -> Term {
    shelf(b'e', "", id.as_str())
}

fn outward(relation: Relation) -> Term {
    slot(b'o', relation.as_str())
}

fn inward(relation: Relation) -> Term {
    slot(b'i', relation.as_str())
}

fn of_kind(kind: Kind, relation: Relation, to_message: bool) -> Term {
    shelf(b'r' + u8::from(to_message), relation.as_str(), kind.as_str())
}

fn key(key: &str) -> Term {
    shelf(b'k', "", key)
}

fn token(kind: Kind, token: &str) -> Term {
    // Messages' lists are long, so they have a shelf of their own.
    shelf(b't', if kind == Kind::Message { "message" } else { "" }, token) | slot(b't', kind.as_str())
}

fn unit(source: &str, unit: &str) -> Term {
    shelf(b'u', source, unit)
}

fn source(source: &str) -> Term {
    shelf(b'a', "", source)
}

/// Every term that a fact is filed under, some perhaps more than once.
pub fn of(fact: &Fact, mut each: impl FnMut(Term)) {
    let (kind, relation) = (fact.from.kind(), fact.relation);
    each(entity(&fact.from) | outward(relation));
    fact.to().into_iter().for_each(|to| each(entity(to) | inward(relation)));
    each(of_kind(kind, relation, fact.to().is_some_and(|to| to.kind() == Kind::Message)));
    each(unit(&fact.source, &fact.unit));
    each(source(&fact.source));
    fact.keys().iter().for_each(|text| each(key(text)));
    fact.each_token(&mut |text| each(token(kind, text)));
}

/// The rows that are under every term of any group.
pub struct Lookup {
    /// Groups of `group` terms each.
    terms: Vec<Term>,
    group: usize,
}

impl Lookup {
    pub fn new(select: Select<'_>) -> Lookup {
        let or_all = |kinds: &[Kind]| if kinds.is_empty() { Kind::ALL.to_vec() } else { kinds.to_vec() };
        let mut terms = Vec::new();
        let mut group = 1;
        match select {
            Select::Around { ids, direction, relations } => {
                let mut slots = Vec::new();
                for &relation in relations {
                    slots.extend((direction != Direction::In).then(|| outward(relation)));
                    slots.extend((direction != Direction::Out).then(|| inward(relation)));
                }
                terms.extend(ids.iter().map(entity).flat_map(|shelf| slots.iter().map(move |slot| shelf | slot)));
            }
            Select::Scan { relations, kinds } => {
                for kind in or_all(kinds) {
                    terms.extend(relations.iter().flat_map(|&r| [of_kind(kind, r, false), of_kind(kind, r, true)]));
                }
            }
            Select::Keys(keys) => terms.extend(keys.iter().map(|text| key(text))),
            Select::Tokens { all, kinds } => {
                group = all.len().max(1);
                for kind in or_all(kinds) {
                    terms.extend(all.iter().map(|text| token(kind, text)));
                }
            }
            Select::Units { source, units } => terms.extend(units.iter().map(|text| unit(source, text))),
            Select::Source(text) => terms.push(source(text)),
        }
        Lookup { terms, group }
    }

    /// Finds the rows of these facts, and few others.
    pub fn holding(facts: &[Fact]) -> Lookup {
        let pair = |fact: &Fact| [entity(&fact.from) | outward(fact.relation), unit(&fact.source, &fact.unit)];
        let pairs: HashSet<[Term; 2]> = facts.iter().map(pair).collect();
        Lookup { terms: pairs.into_iter().flatten().collect(), group: 2 }
    }

    /// Every fact of some relations that has a message at neither end.
    pub fn without_messages(relations: &[Relation]) -> Lookup {
        let kinds = Kind::ALL.iter().filter(|kind| **kind != Kind::Message);
        let terms = kinds.flat_map(|&kind| relations.iter().map(move |&relation| of_kind(kind, relation, false)));
        Lookup { terms: terms.collect(), group: 1 }
    }

    /// Each term once, in order.
    pub fn terms(&self) -> Vec<Term> {
        let mut terms = self.terms.clone();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// The rows, in order. `filed` adds the rows under a term to a list, and is called once a term.
    pub fn rows(&self, mut filed: impl FnMut(Term, &mut Vec<RowNumber>) -> Result<()>) -> Result<Vec<RowNumber>> {
        self.rows_by_shelf(|terms, lists| terms.iter().zip(lists).try_for_each(|(term, list)| filed(*term, list)))
    }

    /// The same, where `filed` is called once a shelf, with its ascending terms and a list for each.
    pub fn rows_by_shelf(
        &self,
        mut filed: impl FnMut(&[Term], &mut [Vec<RowNumber>]) -> Result<()>,
    ) -> Result<Vec<RowNumber>> {
        let (terms, mut rows, mut lists) = (self.terms(), Vec::new(), Vec::new());
        for shelf in terms.chunk_by(|one, other| one >> SLOT_BITS == other >> SLOT_BITS) {
            let start = if self.group == 1 { 0 } else { lists.len() };
            lists.resize(lists.len().max(start + shelf.len()), Vec::new());
            filed(shelf, &mut lists[start..start + shelf.len()])?;
            if self.group == 1 {
                lists.iter_mut().for_each(|list| rows.append(list));
            }
        }
        if self.group > 1 {
            lists.iter_mut().for_each(|list| list.sort_unstable());
            for group in self.terms.chunks(self.group) {
                rows.extend(intersect(group.iter().map(|term| &*lists[terms.partition_point(|t| t < term)]).collect()));
            }
        }
        rows.sort_unstable();
        rows.dedup();
        Ok(rows)
    }
}

/// Drops facts that only shared a hash with what was asked for, and puts the rest in order.
pub fn verified(select: Select<'_>, mut facts: Vec<Fact>) -> Vec<Fact> {
    let is_of = |fact: &Fact, kinds: &[Kind]| kinds.is_empty() || kinds.contains(&fact.from.kind());
    match select {
        Select::Around { ids, direction, relations } => {
            let ids: HashSet<&Id> = ids.iter().collect();
            facts.retain(|fact| {
                relations.contains(&fact.relation)
                    && ((direction != Direction::In && ids.contains(&fact.from))
                        || (direction != Direction::Out && fact.to().is_some_and(|to| ids.contains(to))))
            });
        }
        Select::Scan { relations, kinds } => {
            facts.retain(|fact| relations.contains(&fact.relation) && is_of(fact, kinds));
        }
        Select::Keys(keys) => {
            let keys: HashSet<&String> = keys.iter().collect();
            facts.retain(|fact| fact.keys().iter().any(|key| keys.contains(key)));
        }
        // Analysing every hit again would cost more than the search, to catch one query in a hundred million.
        Select::Tokens { kinds, .. } => facts.retain(|fact| is_of(fact, kinds)),
        Select::Units { source, units } => {
            let units: HashSet<&str> = units.iter().map(String::as_str).collect();
            facts.retain(|fact| *fact.source == *source && units.contains(&*fact.unit));
        }
        Select::Source(source) => facts.retain(|fact| *fact.source == *source),
    }
    facts.sort_by_cached_key(|fact| fact.id);
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_read_touches_the_rows_of_another_relation_or_kind() {
        let relations: HashSet<Term> = Relation::ALL.iter().flat_map(|&r| [outward(r), inward(r)]).collect();
        assert_eq!(relations.len(), 2 * Relation::ALL.len());
        let kinds: HashSet<Term> = Kind::ALL.iter().map(|&kind| token(kind, "word")).collect();
        assert_eq!(kinds.len(), Kind::ALL.len());
    }
}
