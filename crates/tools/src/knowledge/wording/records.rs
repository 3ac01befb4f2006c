//! How records, their state and their words appear in any of these answers.

use crate::{EntityRef, Finding, Item};
use serde_json::{Map, Value};
use wherefore_schema::{FactId, Id, Kind, Relation, text};

use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub const MOST_LINES: usize = 10;
const MOST_LEADS: usize = 6;

/// A quoted detail or value, whole enough to hold its reason.
pub fn quote(details: &Map<String, Value>, name: &str, bytes: usize) -> Option<String> {
    details.get(name)?.as_str().map(|words| phrases::quoted(words, bytes))
}

/// The entity whose id a detail holds, by name.
pub fn named(w: &Writer, details: &Map<String, Value>, name: &str) -> Option<String> {
    Some(w.name_of(&details.get(name)?.as_str()?.parse::<Id>().ok()?))
}

/// The same, by its label if it has one.
pub fn labelled(w: &Writer, details: &Map<String, Value>, name: &str) -> Option<String> {
    let id = details.get(name)?.as_str()?.parse::<Id>().ok()?;
    Some(w.entities.get(&id).map_or_else(|| w.name_of(&id), phrases::short_name))
}

/// ` on 2025-03-03`, with any preposition; nothing if the date isn't known.
pub fn dated(details: &impl Details, preposition: &str, name: &str) -> String {
    details.text(name).map(|date| format!(" {preposition} {date}")).unwrap_or_default()
}

/// The facts of some relations among those that a finding or result rests on.
pub fn facts_of<'f>(w: &Writer, facts: &'f [FactId], relations: &[Relation]) -> Vec<&'f FactId> {
    facts.iter().filter(|id| w.facts.get(id).is_some_and(|fact| relations.contains(&fact.relation))).collect()
}

/// Cites the passage that a quoted value comes from.
pub fn cite_words(w: &Writer, facts: &[FactId], words: Option<&Value>) -> String {
    let passages = facts_of(w, facts, &[Relation::Says]);
    let wanted = text::words(words.and_then(Value::as_str).unwrap_or_default());
    let shared = |id: &&FactId| {
        let held = text::words(w.facts[*id].value.as_deref().unwrap_or_default());
        wanted.iter().filter(|word| held.contains(word)).count()
    };
    w.cite(passages.into_iter().max_by_key(shared))
}

/// What is remarkable about a record's status. Being accepted is not.
pub fn state(w: &Writer, item: &Item) -> Option<String> {
    let until = dated(item, "on", "until");
    match item.text("status")?.as_str() {
        "accepted" => None,
        "unknown" => (item.entity.kind == Kind::Decision).then(|| "no status recorded".into()),
        "proposed" if item.entity.kind == Kind::Document => Some("not yet in force".into()),
        "proposed" => Some("only proposed".into()),
        "superseded" => Some(match labelled(w, &item.details, "successor") {
            Some(successor) => format!("superseded by {successor}{until}"),
            None => format!("superseded{until}"),
        }),
        other => Some(format!("{}{until}", other.to_lowercase())),
    }
}

/// A text by name; a message, which has none, by where it was said.
pub fn title(item: &Item) -> String {
    match (item.entity.kind, item.text("channel")) {
        (Kind::Message, Some(channel)) => format!("a message in #{channel}"),
        (Kind::Message, None) => "a comment".into(),
        _ => phrases::name(&item.entity),
    }
}

/// `ADR 3 "Use queues" (2025-01-10, superseded by ADR 9 on 2025-06-01)`.
pub fn record(w: &Writer, item: &Item) -> String {
    let undefined = (item.entity.defined == Some(false)).then(|| "not among the sources".into());
    format!("{}{}", title(item), phrases::aside([item.text("author"), item.text("date"), state(w, item), undefined]))
}

/// A person or team, with the fact that reaches them.
pub fn party(w: &Writer, item: &Item) -> String {
    let left = item.is("departed").then(|| format!("who {} left", w.tense("has since", "had")));
    format!("{}{}{}", phrases::name(&item.entity), phrases::aside([left]), w.cite_last(item))
}

/// `it rests on "Rate limits", which was superseded`, if a record is stale.
pub fn staleness(w: &Writer, details: &Map<String, Value>, record: &EntityRef) -> Option<String> {
    let (basis, reason) = (named(w, details, "stale_basis")?, details.text("stale_reason")?);
    let been = w.tense("has been", "had been");
    Some(match details.text("stale_basis").is_some_and(|id| id == record.id.as_str()) {
        true => format!("it {been} {reason}"),
        false => format!("it {} on {basis}, which {been} {reason}", w.verb(1, "rest")),
    })
}

/// What was asked about, or nothing: ` about ledger`, ` about "retries" in ledger`.
pub fn about(w: &Writer, finding: &Finding, preposition: &str) -> String {
    match (quote(&finding.args, "topic", 120), finding.subjects.is_empty()) {
        (Some(topic), true) => format!(" about {topic}"),
        (Some(topic), false) => format!(" about {topic} for {}", w.subject(finding)),
        (None, true) => String::new(),
        (None, false) => format!(" {preposition} {}", w.subject(finding)),
    }
}

/// Texts that are no answer and may help.
pub fn leads(w: &Writer, finding: &Finding, opening: &str) {
    if finding.has("lead") {
        w.newline();
        w.say(opening);
        w.lines_untyped(finding, "lead", MOST_LEADS, |item| {
            let is_title =
                |words: &String| item.entity.kind != Kind::Message && text::key(words) == text::key(&item.entity.name);
            let words = quote(&item.details, "quote", 220).filter(|words| !is_title(words));
            let words = words.map(|words| format!(": {words}")).unwrap_or_default();
            format!("{}{words}{}", phrases::capitalised(&record(w, item)), w.cite_last(item))
        });
    }
}

/// Words a finding that found no record to run on. Whether it was one.
pub fn no_record(w: &Writer, finding: &Finding) -> bool {
    let is_text =
        |subject: &EntityRef| subject.kind.is_event() || matches!(subject.kind, Kind::Decision | Kind::Document);
    if finding.subjects.iter().any(is_text) {
        return false;
    }
    w.say(format!("No decision{} is recorded{}.", about(w, finding, "about"), w.then()));
    leads(w, finding, "These speak of it:");
    true
}
