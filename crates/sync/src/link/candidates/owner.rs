//! Two files name owners of one service, and have none in common.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Claim, Fact, Id, Kind, Relation, candidate::Doubt, detail};
use wherefore_store::{Edge, Result, View};

use super::{Party, Proposal, detect};
use crate::ledger::Ledger;

/// The owners that one file names, by canonical id.
type Owners<'a> = BTreeMap<&'a Id, &'a Fact>;

pub fn owners(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    detect(ledger, |view| {
        let definitions = view.scan(&[Relation::Defined], &[Kind::Service, Kind::Project])?;
        let services: Vec<Id> = definitions.into_iter().map(|edge| edge.from).collect();
        let ownerships = view.incoming(&services, &[Relation::Owns])?;
        let homes = view.outgoing(&services, &[Relation::CodeIn])?;
        let in_folders: BTreeSet<&Id> = homes
            .iter()
            .filter(|home| home.detail(detail::FOLDER).is_some_and(|f| !f.is_empty()))
            .map(|h| &h.from)
            .collect();
        let mut said: BTreeMap<&Id, BTreeMap<_, Owners>> = BTreeMap::new();
        for (edge, service) in ownerships.iter().filter_map(|edge| Some((edge, edge.to()?))) {
            // A repository's catch-all rule says who reviews what is left over, not who owns each service in it.
            let is_fallback = |fact: &Fact| {
                in_folders.contains(service)
                    && matches!(fact.evidence[0].quote.split_whitespace().next(), Some("*" | "**" | "/" | "/**"))
            };
            for fact in edge.parts.iter().filter(|fact| !is_fallback(fact)) {
                let file = (&fact.evidence[0].source, &fact.evidence[0].path);
                said.entry(service).or_default().entry(file).or_default().entry(&edge.from).or_insert(fact);
            }
        }
        let parents = parents(view)?;
        let mut proposals = Vec::new();
        for (service, files) in said {
            let files: Vec<&Owners> = files.values().collect();
            let mut seen = BTreeSet::new();
            for (one, other) in files[1..].iter().filter_map(|other| rivals(files[0], other, &parents)) {
                if seen.insert((&one.from, &other.from)) {
                    let (first, second, subject) = (party(one), party(other), Some(service.clone()));
                    proposals.push(Proposal { doubt: Doubt::Owner, about: String::new(), first, second, subject });
                }
            }
        }
        Ok(proposals)
    })
}

fn parents(view: &View) -> Result<BTreeMap<Id, Id>> {
    let pair = |edge: Edge| Some((edge.from.clone(), edge.to()?.clone()));
    Ok(view.scan(&[Relation::PartOf], &[Kind::Team])?.into_iter().filter_map(pair).collect())
}

/// A team against a team, or a person against a person: a person may stand for a team, and a team for its parent.
fn rivals<'a>(one: &Owners<'a>, other: &Owners<'a>, parents: &BTreeMap<Id, Id>) -> Option<(&'a Fact, &'a Fact)> {
    let reaches = |from: &Owners, to: &Owners| {
        let lines = from.keys().flat_map(|id| std::iter::successors(Some(*id), |id| parents.get(*id)).take(16));
        lines.into_iter().any(|id| to.contains_key(id))
    };
    let lead = |owners: &Owners<'a>| owners.values().min_by_key(|fact| fact.from.kind() != Kind::Team).copied();
    let (first, second) = (lead(one)?, lead(other)?);
    (first.from.kind() == second.from.kind() && !reaches(one, other) && !reaches(other, one)).then_some((first, second))
}

fn party(fact: &Fact) -> Party {
    let path = fact.evidence[0].path.as_deref().unwrap_or(&fact.evidence[0].source);
    Party::of(&fact.from, path.rsplit('/').next().unwrap_or(path), fact)
}
