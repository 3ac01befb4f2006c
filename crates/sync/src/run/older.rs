//! An export of the last month, saved over the old one, doesn't say that nothing happened before. So the messages,
//! tickets and incidents that are older than what it covers are kept, for as long as the export is there.

use std::collections::{BTreeMap, HashMap, HashSet};

use wherefore_schema::{Claim, Fact, Id, Kind, Relation, Time, detail};
use wherefore_store::{Result, Select};

use crate::ledger::Ledger;

/// No file says what these units hold, so readers are not told of them.
pub const UNITS: &str = "/older/";

/// The system that was exported, and the file or, for Slack, the folder.
type Export<'a> = (&'a str, &'a str);

fn export_of(claim: &Claim) -> Option<Export<'_>> {
    let evidence = claim.evidence.first()?;
    let (system, path) = (evidence.rule.split('.').next()?, evidence.path.as_deref()?);
    let is_a_day = || {
        path.rsplit('/')
            .next()
            .and_then(|name| name.strip_suffix(".json"))
            .is_some_and(|day| day.parse::<Time>().is_ok())
    };
    match system {
        "slack" if is_a_day() => Some((system, path.rsplitn(3, '/').nth(2).unwrap_or_default())),
        "slack" | "jira" | "pagerduty" | "github" => Some((system, path)),
        _ => None,
    }
}

pub fn is_exported_event(claim: &Claim) -> bool {
    claim.relation == Relation::Defined && claim.from.kind().is_event() && export_of(claim).is_some()
}

/// A ticket is in an export of the last month if it changed then, however old it is.
fn last_change(event: &Claim) -> Time {
    event.detail(detail::UPDATED).and_then(|at| at.parse().ok()).unwrap_or(event.valid.from)
}

/// A comment comes and goes with what it is on. A Slack reply is exported by its own day.
fn is_comment(event: &Claim) -> bool {
    event.from.kind() == Kind::Message && export_of(event).is_some_and(|(system, _)| system != "slack")
}

/// The first and the last change in each export.
fn periods<'f>(facts: impl Iterator<Item = &'f Fact>) -> HashMap<Export<'f>, (Time, Time)> {
    let mut periods = HashMap::new();
    for event in facts.filter(|fact| is_exported_event(fact) && !is_comment(fact)) {
        if let Some((export, at)) = export_of(event).zip(last_change(event).known()) {
            let (first, last) = periods.entry(export).or_insert((at, at));
            (*first, *last) = (at.min(*first), at.max(*last));
        }
    }
    periods
}

/// Brings a source's older events up to date after it was read, and gives whether it has any.
/// `is_empty` tells whether a file is still there and holds nothing, as the export of a quiet month does.
pub fn keep(ledger: &mut Ledger, source: &str, is_empty: impl Fn(&str) -> bool) -> Result<bool> {
    let mut after = ledger.select(Select::Source(source))?;
    let writer = ledger.writer()?;
    let before = writer.select(writer.revision() - 1, Select::Source(source), None)?;
    let is_older = |fact: &Fact| fact.unit.starts_with(UNITS);
    after.retain(|fact| !is_older(fact));
    let (covered, was_covered) = (periods(after.iter()), periods(before.iter().filter(|fact| !is_older(fact))));
    let standing: HashSet<&Id> = after.iter().filter(|fact| is_exported_event(fact)).map(|fact| &fact.from).collect();
    let is_kept = |event: &&Fact| {
        let Some((export, began)) = export_of(event).zip(event.valid.start()) else { return false };
        let Some((first, last)) = covered.get(&export) else { return is_empty(export.1) };
        // What an export of the same period lacks was deleted, or is no longer to be read.
        let is_newer = is_older(event) || was_covered.get(&export).is_some_and(|(_, was_last)| last > was_last);
        is_newer && began < *first
    };
    let gone = before.iter().filter(|fact| is_exported_event(fact) && !standing.contains(&fact.from));
    let mut kept: HashSet<&Id> =
        gone.filter(|event| !is_comment(event)).filter(is_kept).map(|event| &event.from).collect();
    let replies = before.iter().filter(|fact| fact.relation == Relation::RepliesTo && is_comment(fact));
    let comments =
        replies.filter(|reply| reply.to().is_some_and(|on| kept.contains(on)) && !standing.contains(&reply.from));
    kept.extend(comments.map(|reply| &reply.from).collect::<Vec<_>>());

    let exported = || before.iter().filter(|fact| export_of(fact).is_some());
    let is_about_kept = |fact: &&Fact| {
        kept.contains(&fact.from) || (!fact.from.kind().is_event() && fact.to().is_some_and(|to| kept.contains(to)))
    };
    // The names of their people and services, unless the new export has them.
    let mut ends: HashSet<&Id> =
        exported().filter(is_about_kept).flat_map(|fact| fact.to().into_iter().chain([&fact.from])).collect();
    let is_naming = |fact: &Fact| matches!(fact.relation, Relation::Named | Relation::Defined | Relation::Reference);
    after.iter().filter(|fact| is_naming(fact)).for_each(|fact| _ = ends.remove(&fact.from));
    let names_an_end = |fact: &&Fact| {
        ends.contains(&fact.from) && (is_naming(fact) || fact.relation == Relation::SameAs) && !is_exported_event(fact)
    };
    let mut units: BTreeMap<String, Vec<Claim>> =
        before.iter().filter(|fact| is_older(fact)).map(|fact| (fact.unit.to_string(), Vec::new())).collect();
    for fact in exported().filter(|fact| is_about_kept(fact) || names_an_end(fact)) {
        let path = fact.evidence[0].path.as_deref().unwrap_or_default();
        units.entry(format!("{UNITS}{path}")).or_default().push(fact.claim.clone());
    }
    for (unit, mut claims) in units {
        claims.sort();
        ledger.replace(source, &unit, claims)?;
    }
    Ok(!kept.is_empty())
}
