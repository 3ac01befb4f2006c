//! One service goes by many names: its repository's, its chart's, and one for each of its processes.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Relation, detail, estate, text};
use wherefore_store::Result;

use super::{homes::Homes, hosts::FAMILY, said, same};
use crate::{ledger::Ledger, read::state::is_catalogued};

pub fn services(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let names = said(ledger, &[Relation::Defined, Relation::Named], &[Kind::Service])?;
    let (code, checkouts) =
        (said(ledger, &[Relation::CodeIn], &[])?, said(ledger, &[Relation::Defined], &[Kind::Repository])?);
    let homes = Homes::of(&code);
    let root_of =
        |source: &str| homes.at(&Id::repository(source), "").iter().copied().find(|place| place.valid.end().is_none());
    let roots: BTreeMap<String, &Fact> =
        checkouts.iter().filter_map(|one| Some((text::key(one.from.slug()), root_of(one.from.slug())?))).collect();
    // What has code or a catalogue entry of its own is a service in its own right.
    let catalogued = names.iter().filter(|fact| fact.relation == Relation::Defined && is_catalogued(fact));
    let settled: BTreeSet<&Id> = catalogued.chain(&code).map(|fact| &fact.from).collect();
    let mut loose: BTreeMap<&Id, Vec<&Fact>> = BTreeMap::new();
    for fact in
        names.iter().filter(|fact| !settled.contains(&fact.from) && !fact.evidence[0].rule.starts_with("backstage."))
    {
        loose.entry(&fact.from).or_default().push(fact);
    }
    let (unprefixed, mut claims) = (without_prefix(&checkouts, &roots), Vec::new());
    for (id, mut facts) in loose {
        facts.sort_by_key(|fact| (std::cmp::Reverse(fact.valid.to), fact.id));
        let name = id.slug().rsplit('/').next().unwrap_or_default();
        let by_repository = || Some((facts[0], *roots.get(&text::key(name))?, "the name of its repository"));
        let by_short_name =
            || Some((facts[0], *unprefixed.get(&text::key(name))?, "its repository's name without the prefix"));
        let by_process = || {
            let (stem, _) = name.rsplit_once('-').filter(|(_, last)| estate::is_process(last))?;
            Some((
                *facts.iter().find(|fact| is_deployment(fact))?,
                *roots.get(&text::key(stem))?,
                "a process of the same service",
            ))
        };
        let by_place = || {
            let mut homes = facts
                .iter()
                .filter(|fact| is_deployment(fact))
                .filter_map(|fact| Some((*fact, root_of(&fact.source)?)));
            let (fact, root) = homes.find(|(fact, root)| is_its_own(name, fact, root))?;
            Some((fact, root, "deployed from its repository under a like name"))
        };
        let is_scoped = id.slug().contains('/');
        let found = if is_scoped {
            by_place().or_else(|| by_repository().filter(|_| name.len() > 4)).or_else(by_short_name)
        } else {
            by_repository().or_else(by_process).or_else(by_place).or_else(by_short_name)
        };
        claims.extend(found.map(|(fact, root, reason)| same(fact, root, Grade::Observed, reason)));
    }
    for root in roots.values().filter(|root| text::key(root.from.slug()) != text::key(&root.source)) {
        let Some(repository) = root.to().filter(|repository| repository.slug() == &*root.source) else { continue };
        let mut alias = Claim {
            valid: root.valid,
            ..Claim::value(&root.from, Relation::Named, repository.slug(), root.evidence[0].clone())
        };
        alias.graded(Grade::Observed).with(detail::AS, "alias");
        claims.push(alias);
    }
    Ok(claims)
}

/// The services of repositories such as `acme-stock-api`, by `stock-api`, where that fits just one.
fn without_prefix<'a>(checkouts: &[Fact], roots: &BTreeMap<String, &'a Fact>) -> BTreeMap<String, &'a Fact> {
    let names: BTreeSet<Vec<String>> = checkouts.iter().map(|one| text::words(one.from.slug())).collect();
    let is_clear = |name: &&Vec<String>| {
        name.len() > 2
            && names.iter().filter(|other| other.first() == name.first()).count() >= FAMILY
            && names.iter().filter(|other| other.get(1..) == name.get(1..)).count() == 1
    };
    names.iter().filter(is_clear).filter_map(|name| Some((name[1..].concat(), *roots.get(&name.concat())?))).collect()
}

fn is_deployment(fact: &Fact) -> bool {
    ["compose.", "kubernetes.", "helm.", "configuration."].iter().any(|rule| fact.evidence[0].rule.starts_with(rule))
}

/// Whether a name in a repository's own deployment files is that of the repository's service.
fn is_its_own(name: &str, fact: &Fact, root: &Fact) -> bool {
    let is_filler = |word: &String| {
        estate::is_process(word) || matches!(&**word, "web" | "api" | "service" | "server" | "application" | "chart")
    };
    let telling =
        |name: &str| text::words(name).into_iter().filter(|word| !is_filler(word)).collect::<BTreeSet<String>>();
    let own = telling(name);
    // `web` alone is the repository's if it is built there; one that is only named may be anything.
    let is_made_here = fact.relation == Relation::Defined || fact.evidence[0].rule.starts_with("configuration.");
    let is_alike = |whole: BTreeSet<String>| {
        own == whole || (own.is_subset(&whole) && own.len() + 1 == whole.len() && own.len() > 1)
    };
    let is_application = !["deploy", "infra", "helm", "charts", "manifests", "k8s", "gitops", "docker", "ops"]
        .iter()
        .any(|word| text::words(&fact.source).iter().any(|own| own.starts_with(word)));
    is_made_here
        && ((own.is_empty() && is_application)
            || is_alike(telling(root.from.slug()))
            || is_alike(telling(&fact.source)))
}
