//! What one repository publishes and another requires joins them.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{
    Claim, Fact, Grade, Id, Kind, Relation, detail,
    estate::{self, Ecosystem, technology::Technology},
    text,
};
use wherefore_store::{Direction, Result, Select};

use super::{coalesced, derived, homes::Homes, joins_of, said};
use crate::ledger::Ledger;

/// Packages that a synced repository makes without saying so: those fetched from it, its image, its Jenkins library.
pub fn publishers(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let (checkouts, joins) =
        (said(ledger, &[Relation::Defined], &[Kind::Repository])?, joins_of(ledger, &[Kind::Repository])?);
    let with_origin: BTreeSet<Id> =
        said(ledger, &[Relation::SameAs], &[Kind::Repository])?.iter().filter_map(|join| join.to().cloned()).collect();
    let by_root: BTreeMap<&Id, &Fact> =
        checkouts.iter().map(|checkout| (joins.root(&checkout.from), checkout)).collect();
    let by_name: BTreeMap<String, &Fact> =
        checkouts.iter().map(|checkout| (text::key(checkout.from.slug()), checkout)).collect();
    let publishes = |checkout: &Fact, package: &Id, said: &Fact| Claim {
        grade: Grade::Observed,
        details: said
            .details
            .iter()
            .filter(|(name, _)| *name == detail::FOLDER)
            .map(|(a, b)| (a.clone(), b.clone()))
            .collect(),
        ..derived(&checkout.from, Relation::Publishes, package, said, checkout)
    };
    let mut claims = Vec::new();
    for hosted in said(ledger, &[Relation::HostedIn], &[Kind::Package])? {
        let address = Id::hosted_repository(hosted.text());
        let namesake = || {
            by_name.get(&text::key(hosted.text().rsplit('/').next()?)).filter(|one| !with_origin.contains(&one.from))
        };
        claims.extend(
            by_root
                .get(joins.root(&address))
                .or_else(namesake)
                .map(|checkout| publishes(checkout, &hosted.from, &hosted)),
        );
    }
    let jenkins = Ecosystem::Jenkins.as_str();
    let keys: Vec<String> = by_name.keys().map(String::as_str).chain([jenkins]).map(estate::key).collect();
    let mut named = ledger.select(Select::Keys(&keys))?;
    named.retain(|fact| &*fact.source != wherefore_store::LINKED);
    let of = |relation: Relation, ecosystem: Ecosystem| {
        let facts = named.iter().filter(move |fact| fact.relation == relation);
        facts.filter_map(move |fact| Some((fact, fact.to().filter(|to| Ecosystem::of(to) == Some(ecosystem))?)))
    };
    // An official image has no owner in its name.
    for (fact, image) in
        of(Relation::Requires, Ecosystem::Image).filter(|(_, image)| estate::name_of(image).contains('/'))
    {
        claims.extend(
            by_name.get(&text::key(estate::short_name(image))).map(|checkout| publishes(checkout, image, fact)),
        );
    }
    // A library's name is set on the server. Where there is one library, it is the one that most pipelines load.
    if let [(library, _)] = of(Relation::Publishes, Ecosystem::Jenkins).collect::<Vec<_>>()[..] {
        let mut loaded: BTreeMap<&Id, BTreeMap<(&str, &str), &Fact>> = BTreeMap::new();
        for (fact, name) in of(Relation::Requires, Ecosystem::Jenkins).filter(|(fact, _)| fact.valid.end().is_none()) {
            loaded.entry(name).or_default().insert((&fact.source, &fact.unit), fact);
        }
        if let Some((name, users)) = loaded.iter().max_by_key(|(_, users)| users.len()) {
            claims.extend(users.values().map(|user| publishes(library, name, user)));
        }
    }
    Ok(coalesced(claims))
}

pub fn dependencies(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let published = ledger.select(Select::Scan { relations: &[Relation::Publishes], kinds: &[Kind::Repository] })?;
    let mut makers: BTreeMap<&Id, Vec<&Fact>> = BTreeMap::new();
    published.iter().for_each(|fact| makers.entry(fact.to().unwrap_or(&fact.from)).or_default().push(fact));
    let ids: Vec<Id> = makers.keys().copied().cloned().collect();
    let required =
        ledger.select(Select::Around { ids: &ids, direction: Direction::In, relations: &[Relation::Requires] })?;
    let code = said(ledger, &[Relation::CodeIn], &[])?;
    let homes = Homes::of(&code);
    let mut claims = Vec::new();
    // A lock file only repeats its manifest, and doesn't say what is for development.
    for need in required.iter().filter(|need| !need.evidence[0].rule.starts_with("lock.")) {
        let Some(maker) = need.to().and_then(|package| maker(need, package, makers.get(package)?)) else { continue };
        let home = homes.above(&maker.from, maker.detail(detail::FOLDER).unwrap_or_default()).first();
        let (user, needed) = (homes.subject(need), home.map_or(&maker.from, |place| &place.from));
        let is_inside =
            maker.from == Id::repository(&need.source) && [user, needed].iter().any(|id| id.kind() == Kind::Repository);
        if user != needed && !is_inside {
            let mut claim = Claim {
                valid: need.valid,
                grade: need.grade.min(maker.grade),
                ..derived(user, Relation::DependsOn, needed, need, maker)
            };
            claim.with(detail::THROUGH, estate::Through::of(need).as_str());
            claims.push(claim);
        }
    }
    Ok(coalesced(claims))
}

/// The user's own repository if that makes the package; else the one other that does, or did last.
fn maker<'a>(need: &Fact, package: &Id, makers: &[&'a Fact]) -> Option<&'a Fact> {
    let latest =
        |facts: &mut dyn Iterator<Item = &'a Fact>| facts.max_by_key(|fact| (fact.grade, fact.valid.to, fact.id));
    let own = Id::repository(&need.source);
    let others = || makers.iter().copied().filter(|fact| fact.detail(detail::PRIVATE).is_none());
    let alone = |best: &&Fact| {
        let is_rival =
            |other: &Fact| other.from != best.from && (other.grade, other.valid.to) == (best.grade, best.valid.to);
        // A chart called `redis` is seldom the one that others mean.
        !others().any(is_rival) && Technology::named(estate::name_of(package)).is_none()
    };
    let at_the_time = |fact: &&Fact| fact.from == own && fact.valid.intersect(need.valid).is_some();
    latest(&mut makers.iter().copied().filter(at_the_time)).or_else(|| latest(&mut others()).filter(alone))
}
