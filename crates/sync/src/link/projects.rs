//! Where work and decisions are kept by project, they reach the services that the project uses.

use std::collections::{BTreeSet, HashMap};

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Relation, detail};
use wherefore_store::{Direction, LINKED, Result, Select};

use super::{resting_on, said};
use crate::ledger::Ledger;

pub fn reaching_services(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let uses = said(ledger, &[Relation::Uses], &[Kind::Project])?;
    let ids: BTreeSet<Id> = uses.iter().flat_map(|link| [Some(&link.from), link.to()]).flatten().cloned().collect();
    let (ids, relations) = (&Vec::from_iter(ids), &[Relation::WorkedOn, Relation::Affects]);
    let facts = ledger.select(Select::Around { ids, direction: Direction::In, relations })?;
    let mut by_end: HashMap<(&Id, Relation), Vec<&Fact>> = HashMap::new();
    for fact in
        facts.iter().filter(|fact| &*fact.source != LINKED && matches!(fact.from.kind(), Kind::Person | Kind::Decision))
    {
        by_end.entry((fact.to().unwrap_or(&fact.from), fact.relation)).or_default().push(fact);
    }
    let mut claims = Vec::new();
    for (link, service) in uses.iter().filter_map(|link| Some((link, link.to()?))) {
        // What is recorded of the service itself says more.
        for relation in relations.iter().filter(|relation| !by_end.contains_key(&(service, **relation))) {
            let of_project = by_end.get(&(&link.from, *relation)).into_iter().flatten();
            for fact in of_project.filter(|fact| fact.detail(detail::COMMITS).is_none()) {
                let mut claim = Claim::link(&fact.from, *relation, service, Default::default());
                (claim.evidence, claim.details) = (resting_on([*fact, link]), fact.details.clone());
                claims.extend(fact.valid.intersect(link.valid).map(|valid| Claim {
                    valid,
                    grade: fact.grade.min(Grade::Observed),
                    ..claim
                }));
            }
        }
    }
    Ok(claims)
}
