//! What a README, a manifest or a pin says of its folder, said of the service that the folder is.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Object, Relation, detail, estate, text};
use wherefore_store::{Direction, LINKED, Result, Select};

use super::{
    coalesced, derived,
    homes::{Homes, folder_of},
    joins_of, said,
};
use crate::ledger::Ledger;

/// The unit that holds this step's claims.
pub const UNIT: &str = "folders";
const LONGEST_TITLE: usize = 6;

pub fn lifted(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let (facts, code) = (said(ledger, &[Relation::Attribute], &[Kind::Area])?, said(ledger, &[Relation::CodeIn], &[])?);
    let mut names =
        ledger.select(Select::Scan { relations: &[Relation::Defined, Relation::Named], kinds: &[Kind::Service] })?;
    names.retain(|fact| !is_own(fact) && fact.valid.end().is_none());
    names.sort_by_key(|fact| fact.id);
    let (homes, services) = (Homes::of(&code), names.iter().map(|fact| &fact.from).collect::<BTreeSet<_>>());
    let mut about: BTreeMap<(Id, &str), Vec<&Fact>> = BTreeMap::new();
    for (fact, name) in facts.iter().filter_map(|fact| Some((fact, fact.detail(detail::NAME)?))) {
        subject(fact, &homes, &services).into_iter().for_each(|id| about.entry((id, name)).or_default().push(fact));
    }
    let ids: Vec<Id> = about
        .keys()
        .map(|(id, _)| id)
        .chain(services.iter().copied())
        .cloned()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut around =
        ledger.select(Select::Around { ids: &ids, direction: Direction::In, relations: &[Relation::Owns] })?;
    let described: Vec<Id> =
        about.keys().filter(|(_, name)| *name == "description").map(|(id, _)| id.clone()).collect();
    around.extend(ledger.select(Select::Around {
        ids: &described,
        direction: Direction::Out,
        relations: &[Relation::Attribute],
    })?);
    around.retain(|fact| !is_own(fact));
    let standing = || around.iter().filter(|fact| fact.valid.end().is_none());
    let joins = joins_of(ledger, &[Kind::Service])?;
    let mut owned: BTreeSet<Id> = standing().filter_map(|fact| fact.to()).map(|id| joins.root(id).clone()).collect();
    let has_description: BTreeSet<&Id> =
        standing().filter(|fact| fact.detail(detail::NAME) == Some("description")).map(|fact| &fact.from).collect();

    let mut claims = Vec::new();
    for ((id, name), facts) in &about {
        for fact in best(facts) {
            let moved = Claim { from: id.clone(), ..fact.claim.clone() };
            let alias = |name: &str| Claim {
                relation: Relation::Named,
                object: Object::Value(name.into()),
                details: [(detail::AS.into(), "alias".into())].into(),
                grade: Grade::Observed,
                ..moved.clone()
            };
            claims.extend(match *name {
                estate::OWNER if fact.grade < Grade::Stated && owned.contains(joins.root(id)) => None,
                estate::OWNER => owns(id, fact),
                "title" => is_a_name(fact.text(), id).then(|| alias(fact.text())),
                "acronym" => {
                    fact.text().split_once(' ').filter(|(_, words)| is_a_name(words, id)).map(|(short, _)| alias(short))
                }
                "description" if has_description.contains(id) => {
                    Some(Claim { details: [(detail::NAME.into(), "about".into())].into(), ..moved })
                }
                _ => Some(moved),
            });
        }
    }
    let is_standing = |claim: &&Claim| claim.relation == Relation::Owns && claim.valid.end().is_none();
    owned.extend(claims.iter().filter(is_standing).filter_map(|claim| Some(joins.root(claim.to()?).clone())));
    claims.extend(by_product(&names, &around, |id| owned.contains(joins.root(id))));
    Ok(coalesced(claims))
}

fn is_own(fact: &Fact) -> bool {
    &*fact.source == LINKED && &*fact.unit == UNIT
}

/// The service whose own folder it is; a root that is none is the repository's.
fn subject<'a>(fact: &'a Fact, homes: &Homes<'a>, services: &BTreeSet<&Id>) -> Option<Id> {
    let (repository, folder) = (Id::repository(&fact.source), folder_of(fact));
    // A chart's maintainers and Dependabot's reviewers look after the service that holds the file.
    let is_inside = fact.grade == Grade::Observed
        && (folder == ".github" || folder.split('/').any(|name| name.starts_with("chart") || name == "helm"));
    let by_name = || {
        let (outer, name) = folder.rsplit_once('/')?;
        let is_list = ["catalog", "services", "apps", "charts"]
            .iter()
            .any(|word| outer.rsplit('/').next().is_some_and(|last| last.contains(word)));
        Some(Id::named(Kind::Service, name)).filter(|id| is_list && services.contains(id))
    };
    let own = homes.at(&repository, folder).first().map(|place| place.from.clone());
    let holder = || homes.holding(fact).first().filter(|_| is_inside).map(|place| place.from.clone());
    own.or_else(by_name).or_else(holder).or(matches!(folder, "" | ".github").then_some(repository))
}

/// Where a pin, a manifest and a Dockerfile all give a language's version, the pin is what runs.
fn best<'a>(facts: &[&'a Fact]) -> Vec<&'a Fact> {
    let rank = |fact: &Fact| match fact.evidence[0].path.as_deref().and_then(|path| path.rsplit('/').next()) {
        _ if fact.evidence[0].rule != "estate.toolchain" => 0,
        Some(name) if name.starts_with('.') || name.contains("toolchain") => 0,
        Some(name) if name.contains("ockerfile") && fact.text().contains('.') => 1,
        _ => 2,
    };
    let first = facts.iter().min_by_key(|fact| (fact.valid.end().is_some(), rank(fact))).map(|fact| rank(fact));
    facts.iter().copied().filter(|fact| Some(rank(fact)) == first).collect()
}

fn owns(id: &Id, fact: &Fact) -> Option<Claim> {
    let (from, object) = (fact.text().parse().ok()?, Object::Entity(id.clone()));
    let mut claim = Claim { from, relation: Relation::Owns, object, ..fact.claim.clone() };
    claim.details.remove(detail::NAME);
    Some(claim)
}

/// Whether a title is a name for the service, and not "Getting started".
fn is_a_name(title: &str, id: &Id) -> bool {
    let (words, own) = (text::words(title), text::words(id.slug()));
    let shared =
        words.iter().filter(|word| own.contains(word) && !matches!(word.as_str(), "api" | "service" | "app")).count();
    (2..=LONGEST_TITLE).contains(&words.len()) && shared > 0 && text::key(title) != text::key(id.slug())
}

/// A list may give a team to a product, `billing`, whose services are `billing-api` and `billing-web`.
fn by_product(names: &[Fact], ownerships: &[Fact], is_owned: impl Fn(&Id) -> bool) -> Vec<Claim> {
    let products: BTreeSet<&Id> =
        names.iter().filter(|fact| fact.evidence[0].rule == "list.product").map(|fact| &fact.from).collect();
    let mut owners: BTreeMap<&str, Vec<&Fact>> = BTreeMap::new();
    for (fact, product) in
        ownerships.iter().filter_map(|fact| Some((fact, fact.to().filter(|to| products.contains(to))?)))
    {
        owners.entry(product.slug()).or_default().push(fact);
    }
    let (mut claims, mut seen) = (Vec::new(), BTreeSet::new());
    for name in names.iter().filter(|name| !is_owned(&name.from) && seen.insert(&name.from)) {
        let slug = name.from.slug();
        for owner in slug.rmatch_indices('-').find_map(|(end, _)| owners.get(&slug[..end])).into_iter().flatten() {
            let mut claim =
                Claim { valid: owner.valid, ..derived(&owner.from, Relation::Owns, &name.from, owner, name) };
            claim.graded(Grade::Observed).with(detail::ROLE, "owner of the product that its name starts with");
            claims.push(claim);
        }
    }
    claims
}
