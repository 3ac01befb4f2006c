//! Accounts that no hard key joins, and that have one full name.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Relation, text};
use wherefore_store::Result;

use super::{said, same, sets::Sets};
use crate::ledger::Ledger;

/// What shows that two accounts are two people: one directory lists both, or an organisation gave both an address.
type Lists<'a> = BTreeSet<(&'a str, &'a str)>;

pub fn joins(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let facts = said(ledger, &[Relation::Defined, Relation::Named, Relation::SameAs], &[Kind::Person])?;
    let (hard, names): (Vec<&Fact>, Vec<&Fact>) = facts.iter().partition(|fact| fact.relation == Relation::SameAs);
    let mut people = Sets::of(hard);
    let mut lists: HashMap<Id, Lists> = HashMap::new();
    // An address that a directory has since replaced is no second person.
    for fact in names.iter().filter(|fact| fact.relation == Relation::Defined && fact.valid.end().is_none()) {
        let listed = lists.entry(people.root(&fact.from).clone()).or_default();
        listed.insert((&fact.source, &fact.unit));
        listed.extend(
            fact.from.slug().split_once('@').filter(|(local, _)| !local.is_empty()).map(|(_, domain)| ("@", domain)),
        );
    }
    let mut bearers: BTreeMap<String, Vec<&Fact>> = BTreeMap::new();
    let mut keys: HashMap<&str, Option<String>> = HashMap::new();
    for fact in &names {
        if let Some(name) = keys.entry(fact.text()).or_insert_with(|| full_name(fact.text())) {
            bearers.entry(name.clone()).or_default().push(fact);
        }
    }
    let mut joins = Vec::new();
    for mut bearers in bearers.into_values() {
        bearers.sort_by_key(|fact| {
            (Reverse(fact.relation == Relation::Defined), fact.from.is_bare_name(), &fact.from, fact.id)
        });
        let mut roots = BTreeSet::new();
        bearers.retain(|fact| roots.insert(people.root(&fact.from).clone()));
        let all: Vec<&(&str, &str)> = roots.iter().filter_map(|root| lists.get(root)).flatten().collect();
        let together: Lists = all.iter().map(|list| **list).collect();
        let [anchor, others @ ..] = &bearers[..] else { continue };
        if together.len() < all.len() || others.is_empty() {
            continue;
        }
        for other in others {
            people.join(&anchor.from, &other.from);
            joins.push(same(
                other,
                anchor,
                Grade::Observed,
                "the same full name, and nothing shows two people of that name",
            ));
        }
        lists.insert(people.root(&anchor.from).clone(), together);
    }
    Ok(joins)
}

/// A name of two words or more, without case or accents.
pub(super) fn full_name(name: &str) -> Option<String> {
    let turned = name.split_once(", ").map(|(last, first)| format!("{first} {last}"));
    let words = text::words(turned.as_deref().unwrap_or(name));
    let is_role = |word: &String| {
        matches!(word.as_str(), "user" | "your" | "name" | "admin" | "unknown" | "team" | "deleted" | "deactivated")
    };
    let is_full = name.split_whitespace().count() > 1 && words.iter().filter(|word| word.len() > 1).count() > 1;
    (is_full && !name.contains('@') && !words.iter().any(is_role)).then(|| words.join(" "))
}
