//! A known service's host name in another's configuration is a dependency.

use std::collections::HashMap;

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Relation, detail};
use wherefore_store::Result;

use super::{coalesced, derived, said, vocabulary::Vocabulary};
use crate::ledger::Ledger;

pub fn dependencies(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let hosts = said(ledger, &[Relation::NamesHost], &[])?;
    if hosts.is_empty() {
        return Ok(Vec::new());
    }
    let (names, code) = (
        said(ledger, &[Relation::Defined, Relation::Named], &[Kind::Service])?,
        said(ledger, &[Relation::CodeIn], &[])?,
    );
    let (vocabulary, homes) = (Vocabulary::of(&names), Homes::of(&code));
    let mut claims = Vec::new();
    for host in &hosts {
        let Some(needed) = vocabulary.at_host(host.text()) else { continue };
        let needers = match host.from.kind() {
            Kind::Repository => homes.holding(host).iter().map(|place| &place.from).collect(),
            _ => vec![&host.from],
        };
        for needer in needers.into_iter().filter(|needer| **needer != needed.from) {
            let claim = derived(needer, Relation::DependsOn, &needed.from, host, needed);
            claims.push(Claim { valid: host.valid, grade: Grade::Observed, ..claim });
        }
    }
    Ok(coalesced(claims))
}

/// The services whose code each folder of each source is.
pub struct Homes<'a>(HashMap<(Id, &'a str), Vec<&'a Fact>>);

impl<'a> Homes<'a> {
    pub fn of(code: &'a [Fact]) -> Homes<'a> {
        let mut homes: HashMap<_, Vec<&Fact>> = HashMap::new();
        // A system or an API that is described beside a component has no files of its own.
        for fact in code.iter().filter(|fact| !fact.from.slug().contains('/')) {
            let folder = fact.detail(detail::FOLDER).unwrap_or_default();
            homes.entry((fact.to().unwrap_or(&fact.from).clone(), folder)).or_default().push(fact);
        }
        Homes(homes)
    }

    /// The `CODE_IN` facts of the one service whose folder is the deepest to hold the file that says `fact`.
    pub fn holding(&self, fact: &'a Fact) -> &[&'a Fact] {
        let (repository, path) = (Id::repository(&fact.source), fact.evidence[0].path.as_deref().unwrap_or_default());
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]).chain([""]);
        let found = folders.find_map(|folder| self.0.get(&(repository.clone(), folder)));
        found.filter(|places| places.iter().all(|place| place.from == places[0].from)).map_or(&[], Vec::as_slice)
    }
}
