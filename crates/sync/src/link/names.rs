//! Teams, repositories and services that sources spell in different ways.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Claim, Fact, Grade, Id, Kind, Relation, detail, text};
use wherefore_store::Result;

use super::{joins_of, resting_on, said, same, sets::Sets};
use crate::ledger::Ledger;

/// For each key, the fact that best names each id that has it: a definition, if there is one.
type Bearers<'a> = BTreeMap<String, BTreeMap<&'a Id, &'a Fact>>;

fn bearers<'a>(facts: impl IntoIterator<Item = &'a Fact>, keys: impl Fn(&Fact) -> Vec<String>) -> Bearers<'a> {
    let mut found = Bearers::new();
    for fact in facts {
        for key in keys(fact) {
            let best = found.entry(key).or_default().entry(&fact.from).or_insert(fact);
            if (fact.relation == Relation::Defined, fact.grade, fact.valid.to)
                > (best.relation == Relation::Defined, best.grade, best.valid.to)
            {
                *best = fact;
            }
        }
    }
    found
}

fn defined(facts: &[Fact]) -> BTreeSet<&Id> {
    facts.iter().filter(|fact| fact.relation == Relation::Defined).map(|fact| &fact.from).collect()
}

fn last_part(id: &Id) -> &str {
    id.slug().rsplit('/').next().unwrap_or_default()
}

/// Joins each id that is only referred to with the one defined id that fits, if exactly one does.
fn with_definitions(
    bearers: &Bearers,
    defined: &BTreeSet<&Id>,
    may_join: impl Fn(&Fact) -> bool,
    reason: &str,
) -> Vec<Claim> {
    let mut fitting: BTreeMap<&Id, (&Fact, BTreeMap<&Id, &Fact>)> = BTreeMap::new();
    for ids in bearers.values() {
        let (homes, referred): (Vec<&Fact>, Vec<&Fact>) = ids.values().partition(|fact| defined.contains(&fact.from));
        for fact in referred.into_iter().filter(|fact| may_join(fact)) {
            fitting
                .entry(&fact.from)
                .or_insert((fact, BTreeMap::new()))
                .1
                .extend(homes.iter().map(|home| (&home.from, *home)));
        }
    }
    let join = |(fact, mut homes): (&Fact, BTreeMap<&Id, &Fact>)| {
        homes.pop_first().filter(|_| homes.is_empty()).map(|(_, home)| same(fact, home, Grade::Observed, reason))
    };
    fitting.into_values().filter_map(join).collect()
}

/// `team-atlas` in CODEOWNERS, `atlas` in the catalogue and "Atlas Team" in a spreadsheet.
pub fn teams(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    const REASON: &str = "the same name, but for spacing or the word \"team\"";
    let facts = said(ledger, &[Relation::Defined, Relation::Named], &[Kind::Team])?;
    let bearers = bearers(&facts, |fact| vec![text::team_key(fact.text()), text::team_key(fact.from.slug())]);
    let defined = defined(&facts);
    let mut joins = with_definitions(&bearers, &defined, |_| true, REASON);
    let mut placed: BTreeSet<Id> = joins.iter().map(|join| join.from.clone()).collect();
    for ids in bearers.values() {
        let (homes, referred): (Vec<&Fact>, Vec<&Fact>) = ids.values().partition(|fact| defined.contains(&fact.from));
        // What one sort of source defines twice is two teams; a catalogue and a spreadsheet define the same one.
        let readers: BTreeSet<_> = homes.iter().map(|fact| fact.evidence[0].rule.split('.').next()).collect();
        let alike = if homes.is_empty() { referred } else { homes };
        if let ([anchor, others @ ..], true) = (&alike[..], readers.is_empty() || readers.len() == alike.len()) {
            let unplaced = others.iter().filter(|fact| placed.insert(fact.from.clone()));
            joins.extend(unplaced.map(|fact| same(fact, anchor, Grade::Observed, REASON)));
        }
    }
    Ok(joins)
}

/// A repository that a catalogue or an export names, and the checkout of that name which has no origin to tell.
pub fn repositories(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let facts = said(ledger, &[Relation::Defined, Relation::Named, Relation::SameAs], &[Kind::Repository])?;
    let joins = facts.iter().filter(|fact| fact.relation == Relation::SameAs);
    let settled: BTreeSet<&Id> = joins.flat_map(|join| [Some(&join.from), join.to()]).flatten().collect();
    let open = facts.iter().filter(|fact| !settled.contains(&fact.from));
    let join = |ids: BTreeMap<&Id, &Fact>| match ids
        .into_values()
        .partition::<Vec<_>, _>(|fact| fact.from.slug().contains('/'))
    {
        (hosted, checkouts) if hosted.len() == 1 && checkouts.len() == 1 => {
            Some(same(hosted[0], checkouts[0], Grade::Observed, "the only checkout of that name"))
        }
        _ => None,
    };
    Ok(bearers(open, |fact| vec![text::key(last_part(&fact.from))]).into_values().filter_map(join).collect())
}

pub fn services(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let facts = said(ledger, &[Relation::Defined, Relation::Named], &[Kind::Service])?;
    let bearers = bearers(&facts, |fact| vec![text::key(fact.text()), text::key(last_part(&fact.from))]);
    // A catalogue's reference says which kind it means, so one that dangles is not the API of that name.
    let is_loose = |fact: &Fact| !fact.evidence[0].rule.starts_with("backstage.");
    const REASON: &str = "the only service of that name";
    // What a deployment file runs may be in the catalogue as another kind, such as a resource.
    let is_only_run = |fact: &&Fact| {
        let is_deployment =
            ["compose.", "kubernetes.", "helm."].iter().any(|rule| fact.evidence[0].rule.starts_with(rule));
        is_deployment && !fact.from.slug().contains('/')
    };
    let mut defined = defined(&facts);
    let catalogued = facts.iter().filter(|fact| fact.relation == Relation::Defined && !is_only_run(fact));
    let catalogued: BTreeSet<&Id> = catalogued.map(|fact| &fact.from).collect();
    let mut joins = with_definitions(&bearers, &catalogued, |fact| is_only_run(&fact), REASON);
    let placed: BTreeSet<Id> = joins.iter().map(|join| join.from.clone()).collect();
    defined.retain(|id| !placed.contains(id));
    joins.extend(with_definitions(&bearers, &defined, |fact| is_loose(fact) && !placed.contains(&fact.from), REASON));
    let code = said(ledger, &[Relation::CodeIn], &[Kind::Service])?;
    joins.extend(sole_components(&code, &joins_of(ledger, &[Kind::Repository])?));
    Ok(joins)
}

/// The service that a repository is taken to be, and the one component that a catalogue elsewhere says it is.
fn sole_components(code: &[Fact], repositories: &Sets) -> Vec<Claim> {
    let inhabitants = repositories
        .by_target(code.iter().filter(|fact| fact.valid.end().is_none() && !fact.from.slug().contains('/')));
    let join = |facts: Vec<&Fact>| {
        let (observed, stated): (Vec<&Fact>, Vec<&Fact>) =
            facts.into_iter().partition(|fact| fact.grade == Grade::Observed);
        let ([repository], [component, ..]) = (&observed[..], &stated[..]) else { return None };
        let is_whole =
            |fact: &&Fact| fact.from == component.from && fact.detail(detail::FOLDER).is_none_or(str::is_empty);
        (stated.iter().all(is_whole) && repository.from != component.from).then(|| Claim {
            evidence: resting_on([*component, *repository]),
            ..same(repository, component, Grade::Observed, "the only component whose code is that repository")
        })
    };
    inhabitants.into_values().filter_map(join).collect()
}
