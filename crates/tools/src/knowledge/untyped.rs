//! `lookup` and `search` still name their roles and details by strings. This is their wording, and what they need
//! for that.

use serde_json::{Map, Value};
use wherefore_schema::{Id, Kind, Time, text};
use wherefore_store::{Edge, Entity, Standing, View};

use super::{
    report::{self, Record},
    wording::{self, MOST_LINES, about},
};
use crate::{
    Finding, Item,
    typed::{Details as _, Name, Role},
    wording::{
        Writer,
        phrases::{self, plain},
    },
};

/// Sets the status by whether the finding holds what was asked for.
pub(super) fn settled(finding: Finding, focus: Option<&str>, default: &str) -> Finding {
    finding.concluded(Name::given(focus.unwrap_or(default)))
}

/// Cites the facts behind the details of the result last added, and gives that result.
pub(super) fn backed<'f, 'e>(
    finding: &'f mut Finding,
    view: &View,
    edges: impl IntoIterator<Item = &'e Edge>,
) -> &'f mut Item {
    finding.back(view, edges);
    finding.results.last_mut().expect("a result was just added")
}

pub(super) fn add_record<'f, 'e>(
    finding: &'f mut Finding,
    view: &View,
    role: &'static str,
    record: &Entity,
    path: impl IntoIterator<Item = &'e Edge>,
    standing: Option<&Standing>,
) -> &'f mut Item {
    report::add_record(finding, view, Role::new(role), record, path, standing, |record| record);
    backed(finding, view, [])
}

impl Item {
    pub(super) fn with_date(&mut self, name: &str, time: Option<Time>) -> &mut Item {
        self.with(name, time.map(Time::date))
    }
}

fn state(w: &Writer, item: &Item) -> Option<String> {
    wording::state(w, item, &Record::read("", &item.details))
}

fn record(w: &Writer, item: &Item) -> String {
    wording::record(w, item, &Record::read("", &item.details))
}

fn lines(w: &Writer, finding: &Finding, role: &'static str, most: usize, each: impl Fn(&Item) -> String) {
    w.lines(finding, Role::<()>::new(role), most, |row| each(row));
}

/// A quoted detail or value, whole enough to hold its reason.
fn quote(details: &Map<String, Value>, name: &str, bytes: usize) -> Option<String> {
    details.get(name)?.as_str().map(|words| phrases::quoted(words, bytes))
}

/// The entity whose id a detail holds, by name.
fn named(w: &Writer, details: &Map<String, Value>, name: &str) -> Option<String> {
    Some(w.name_of(&details.get(name)?.as_str()?.parse::<Id>().ok()?))
}

/// ` on 2025-03-03`, with any preposition; nothing if the date isn't known.
fn dated(details: &impl Details, preposition: &str, name: &str) -> String {
    details.text(name).map(|date| format!(" {preposition} {date}")).unwrap_or_default()
}

/// A result's details, by type.
trait Details {
    /// Any detail as text.
    fn text(&self, name: &str) -> Option<String>;

    /// Whether the detail is `true`.
    fn is(&self, name: &str) -> bool;
}

impl Details for serde_json::Map<String, Value> {
    fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(plain).filter(|text| !text.is_empty())
    }

    fn is(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }
}

impl Details for Item {
    fn text(&self, name: &str) -> Option<String> {
        self.details.text(name)
    }

    fn is(&self, name: &str) -> bool {
        self.details.is(name)
    }
}

pub(super) fn lookup(w: &Writer, finding: &Finding) {
    let (topic, then) = (about(w, finding, "about"), w.then());
    if !finding.subjects.is_empty() {
        return within(w, finding);
    }
    if finding.focus() == Some("outdated") {
        match finding.has("outdated") {
            true => outdated(w, finding),
            false => w.say(format!("Nothing outdated{topic} is recorded{then}.")),
        }
        w.newline();
    }
    let said = |item: &Item| format!("{}{}", quote(&item.details, "quote", 400).unwrap_or_default(), w.cite_last(item));
    let mut passages = finding.role("passage");
    match passages.next() {
        Some(best) if best.is("passing") => {
            w.say(format!(
                "The nearest passage{topic}{then} only touches on it. {} says: {}",
                phrases::name(&best.entity),
                said(best)
            ));
        }
        Some(best) => {
            let since = dated(best, "since", "since");
            let standing = if since.is_empty() && then.is_empty() {
                String::new()
            } else {
                format!(", in force{},", if then.is_empty() { &since } else { &then })
            };
            w.say(format!("{}{standing} says: {}", phrases::name(&best.entity), said(best)));
        }
        None => w.say(format!("No passage{topic} is recorded in what {} in force{then}.", w.be(1))),
    }
    let others = w.total(finding, Name::given("passage")).saturating_sub(1);
    if others > 0 {
        w.newline();
        w.say("Also in force:");
        let shown =
            passages.take(3).map(|item| w.line(format!("{}: {}", phrases::name(&item.entity), said(item)))).count();
        if others > shown {
            w.line(format!("and {} more", phrases::number(others - shown)));
        }
    }
    if finding.has("outdated") && finding.focus() != Some("outdated") {
        w.newline();
        outdated(w, finding);
    }
    if finding.has("proposed") {
        w.newline();
        w.say("Proposed, or not yet in force:");
        lines(w, finding, "proposed", 3, |item| format!("{}: {}", phrases::name(&item.entity), said(item)));
    }
    wording::leads(w, finding, "These speak of it:");
}

fn within(w: &Writer, finding: &Finding) {
    let topic = quote(&finding.args, "topic", 120).unwrap_or_default();
    let Some(first) = finding.role("passage").next() else {
        return w.say(format!("No passage about {topic} was found in {}{}.", w.subject(finding), w.then()));
    };
    let state = phrases::aside([state(w, first)]);
    w.say(format!("About {topic}, {}{state} {}{}:", w.subject(finding), w.tense("says", "said"), w.then()));
    lines(w, finding, "passage", MOST_LINES, |item| {
        format!("{}{}", quote(&item.details, "quote", 400).unwrap_or_default(), w.cite_last(item))
    });
}

fn outdated(w: &Writer, finding: &Finding) {
    w.say("Out of date:");
    lines(w, finding, "outdated", 5, |item| {
        let (name, cited) = (phrases::name(&item.entity), w.cite(&item.path));
        let words = quote(&item.details, "quote", 240);
        if let Some((words, by)) = words.as_ref().zip(named(w, &item.details, "contradicted_by")) {
            return format!("{name} is contradicted by {by}: {words}{cited}{}", w.cite(item.support.last()));
        }
        match (item.is("repeats"), words, named(w, &item.details, "stale_basis")) {
            (true, Some(words), Some(basis)) => format!("{name} still follows {basis}: {words}{cited}"),
            (true, Some(words), None) => format!("{name} still gives the old figure: {words}{cited}"),
            (_, Some(words), _) => format!("{name}{} said: {words}{cited}", phrases::aside([state(w, item)])),
            (_, None, _) => format!("{name}{}{cited}", phrases::aside([state(w, item)])),
        }
    });
}

pub(super) fn search(w: &Writer, finding: &Finding) {
    let (args, total) = (&finding.args, w.total(finding, Name::given("match")));
    let noun = match args.text("kind") {
        _ if args.contains_key("channel") => "message".into(),
        kind => phrases::spaced(&kind.unwrap_or("text".into())),
    };
    let mut subjects = finding.subjects.iter().map(phrases::name);
    let mut subject =
        |name: &str, words: &str| args.get(name).and_then(|_| subjects.next()).map(|name| format!(" {words} {name}"));
    let conditions = [
        quote(args, "text", 120).map(|words| format!(" about {words}")),
        subject("mentions", "mentioning"),
        subject("author", "by"),
        args.text("channel").map(|channel| format!(" in #{}", channel.trim_start_matches('#'))),
    ];
    let which = format!("{}{}{}", conditions.into_iter().flatten().collect::<String>(), w.filter(finding), w.then());
    if total == 0 {
        return w.say(format!("Found no {noun}{which}."));
    }
    w.say(format!("Found {}{which}:", phrases::count(total, &noun)));
    lines(w, finding, "match", MOST_LINES, |item| {
        let is_title =
            |words: &String| item.entity.kind != Kind::Message && text::key(words) == text::key(&item.entity.name);
        let words = quote(&item.details, "snippet", 200).filter(|words| !is_title(words));
        let stale = if item.is("stale") { ", whose basis was replaced" } else { "" };
        let words = words.map(|words| format!(": {words}")).unwrap_or_default();
        format!("{}{stale}{words}{}", phrases::capitalised(&record(w, item)), w.cite_last(item))
    });
}
