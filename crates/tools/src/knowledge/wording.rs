//! How records, their state and their words appear in any of these answers.

use wherefore_schema::{FactId, Id, Kind, Relation, Status, text};

use super::report::{LEAD, Record, Staleness};
use crate::{EntityRef, prelude::*};

pub(super) const MOST_LINES: usize = 10;
const MOST_LEADS: usize = 6;

/// An entity by its label if it has one, else by name.
pub(super) fn labelled(w: &Writer, id: &Option<Id>) -> Option<String> {
    id.as_ref().map(|id| w.entities.get(id).map_or_else(|| w.name_of(id), phrases::short_name))
}

pub(super) fn named(w: &Writer, id: &Option<Id>) -> Option<String> {
    id.as_ref().map(|id| w.name_of(id))
}

/// ` on 2025-03-03`, with any preposition; nothing if the date isn't known.
pub(super) fn dated(preposition: &str, date: Option<Day>) -> String {
    date.map(|date| format!(" {preposition} {date}")).unwrap_or_default()
}

/// The facts of some relations among those that a finding or result rests on.
pub(super) fn facts_of<'f>(w: &Writer, facts: &'f [FactId], relations: &[Relation]) -> Vec<&'f FactId> {
    facts.iter().filter(|id| w.facts.get(id).is_some_and(|fact| relations.contains(&fact.relation))).collect()
}

/// Cites the passage that a quoted value comes from.
pub(super) fn cite_words(w: &Writer, facts: &[FactId], words: &Quote) -> String {
    let passages = facts_of(w, facts, &[Relation::Says]);
    let wanted = text::words(&words.0);
    let shared = |id: &&FactId| {
        let held = text::words(w.facts[*id].value.as_deref().unwrap_or_default());
        wanted.iter().filter(|word| held.contains(word)).count()
    };
    w.cite(passages.into_iter().max_by_key(shared))
}

/// What is remarkable about a record's status. Being accepted is not.
pub(super) fn state(w: &Writer, item: &Item, record: &Record) -> Option<String> {
    let (status, until) = (record.status.as_ref()?, dated("on", record.until));
    match Status::parse(status) {
        Some(Status::Accepted) => None,
        Some(Status::Unknown) => (item.entity.kind == Kind::Decision).then(|| "no status recorded".into()),
        Some(Status::Proposed) if item.entity.kind == Kind::Document => Some("not yet in force".into()),
        Some(Status::Proposed) => Some("only proposed".into()),
        Some(Status::Superseded) => Some(match labelled(w, &record.successor) {
            Some(successor) => format!("superseded by {successor}{until}"),
            None => format!("superseded{until}"),
        }),
        _ => Some(format!("{}{until}", status.to_lowercase())),
    }
}

/// A text by name; a message, which has none, by where it was said.
pub(super) fn title(item: &Item, channel: &Option<String>) -> String {
    match (item.entity.kind, channel) {
        (Kind::Message, Some(channel)) => format!("a message in #{channel}"),
        (Kind::Message, None) => "a comment".into(),
        _ => phrases::name(&item.entity),
    }
}

/// `ADR 3 "Use queues" (2025-01-10, superseded by ADR 9 on 2025-06-01)`.
pub(super) fn record(w: &Writer, item: &Item, record: &Record) -> String {
    let undefined = (item.entity.defined == Some(false)).then(|| "not among the sources".into());
    let aside =
        phrases::aside([record.author.clone(), phrases::shown(&record.date), state(w, item, record), undefined]);
    format!("{}{aside}", title(item, &record.channel))
}

/// A person or team, with the fact that reaches them.
pub(super) fn party(w: &Writer, item: &Item, has_left: bool) -> String {
    let left = has_left.then(|| format!("who {} left", w.tense("has since", "had")));
    format!("{}{}{}", phrases::name(&item.entity), phrases::aside([left]), w.cite_last(item))
}

/// `it rests on "Rate limits", which was superseded`, if a record is stale.
pub(super) fn staleness(w: &Writer, why: &Staleness, record: &EntityRef) -> Option<String> {
    let (basis, reason) = (named(w, &why.stale_basis)?, why.stale_reason.as_ref()?);
    let been = w.tense("has been", "had been");
    Some(match why.stale_basis.as_ref() == Some(&record.id) {
        true => format!("it {been} {reason}"),
        false => format!("it {} on {basis}, which {been} {reason}", w.verb(1, "rest")),
    })
}

/// What was asked about, or nothing: ` about ledger`, ` about "retries" in ledger`.
pub(super) fn about(w: &Writer, finding: &Finding, preposition: &str) -> String {
    let topic = finding.arguments::<crate::args::Topic>().topic;
    match (topic.map(|topic| phrases::quoted(&topic, 120)), finding.subjects.is_empty()) {
        (Some(topic), true) => format!(" about {topic}"),
        (Some(topic), false) => format!(" about {topic} for {}", w.subject(finding)),
        (None, true) => String::new(),
        (None, false) => format!(" {preposition} {}", w.subject(finding)),
    }
}

/// Texts that are no answer and may help.
pub(super) fn leads(w: &Writer, finding: &Finding, opening: &str) {
    if finding.holds(LEAD) {
        w.newline();
        w.say(opening);
        w.lines(finding, LEAD, MOST_LEADS, |item| {
            let is_title =
                |words: &String| item.entity.kind != Kind::Message && text::key(words) == text::key(&item.entity.name);
            let words = item.details.quote.as_ref().map(|words| words.within(220)).filter(|words| !is_title(words));
            let words = words.map(|words| format!(": {words}")).unwrap_or_default();
            format!("{}{words}{}", phrases::capitalised(&record(w, item, &item.details.record)), w.cite_last(item))
        });
    }
}

/// Words a finding that found no record to run on. Returns whether it was one.
pub(super) fn no_record(w: &Writer, finding: &Finding) -> bool {
    let is_text =
        |subject: &EntityRef| subject.kind.is_event() || matches!(subject.kind, Kind::Decision | Kind::Document);
    if finding.subjects.iter().any(is_text) {
        return false;
    }
    w.say(format!("No decision{} is recorded{}.", about(w, finding, "about"), w.then()));
    leads(w, finding, "These speak of it:");
    true
}
