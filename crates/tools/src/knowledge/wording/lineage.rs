//! `lineage`.

use crate::{EntityRef, Finding, Item};
use wherefore_schema::{Grade, Kind, Relation};

use super::records::{self, dated, facts_of};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub fn word(w: &Writer, finding: &Finding) {
    if records::no_record(w, finding) {
        return;
    }
    let (subject, focus, then) = (w.subject(finding), finding.focus().unwrap_or("status"), w.then());
    let by_then = then.replacen(" on ", " by ", 1);
    match focus {
        "predecessor" if finding.has(focus) => w.say(format!("{subject} replaced {}.", links(w, finding, focus))),
        "predecessor" => w.say(format!("Nothing says that {subject} replaced anything{by_then}.")),
        "amends" | "amended_by" if finding.has(focus) => amendments(w, finding, &subject),
        "amends" => w.say(format!("Nothing says that {subject} amends anything{then}.")),
        "amended_by" => w.say(format!("No amendment to {subject} is recorded{then}.")),
        "successor" if !finding.has(focus) && finding.gaps.is_empty() => {
            w.say(format!("Nothing is recorded as having replaced {subject}{by_then}."));
        }
        "current" if finding.has("successor") && finding.has(focus) => {
            let (ends, verb) = (w.cited_names(finding, crate::typed::Name::given(focus), 5), w.tense("leads", "led"));
            w.say(format!("{subject} {verb} to {ends}, which nothing {} replaced{by_then}.", w.have(1)));
        }
        _ => return follow(w, finding, &subject, &then, focus),
    }
    follow(w, finding, "It", "", focus);
}

/// The status, then all that wasn't asked for and bears on it.
fn follow(w: &Writer, finding: &Finding, subject: &str, then: &str, focus: &str) {
    let Some(record) = finding.subjects.first() else { return };
    status(w, finding, record, subject, then);
    let is_direct = |item: &&Item| finding.role("successor").any(|next| next.entity.id == item.entity.id);
    let further = finding.role("current").filter(|item| item.entity.id != record.id).any(|item| !is_direct(&item));
    if further && focus != "current" {
        w.say(format!(
            "That was replaced in turn; the chain ends at {}.",
            w.cited_names(finding, crate::typed::Name::given("current"), 5)
        ));
    }
    if let Some(staleness) = records::staleness(w, &finding.values, record) {
        let cited =
            w.cite(facts_of(w, &finding.support, &[Relation::BasedOn, Relation::Supersedes, Relation::Contradicts]));
        w.say(format!("But {staleness}.{cited}"));
    }
    if finding.has("predecessor") && focus != "predecessor" {
        w.say(format!("It replaced {}.", links(w, finding, "predecessor")));
    }
    if !matches!(focus, "amends" | "amended_by") {
        amendments(w, finding, "It");
    }
    for item in finding.role("claimed_successor").take(3) {
        let (other, cited) = (records::record(w, item), w.cite_last(item));
        w.say(match w.grade(item) {
            Grade::Mentioned => {
                format!("Prose, and no field, says that {other} replaces it, which changes no status.{cited}")
            }
            _ => format!("{other} would replace it, but {} not in force.{cited}", w.be(1)),
        });
    }
    for item in finding.role("claimed_predecessor").take(3) {
        let (other, cited) = (phrases::name(&item.entity), w.cite_last(item));
        w.say(match w.grade(item) {
            Grade::Mentioned => {
                format!("Prose, and no field, says that it replaces {other}, which changes no status.{cited}")
            }
            _ => format!("It would replace {other}.{cited}"),
        });
    }
}

fn status(w: &Writer, finding: &Finding, record: &EntityRef, subject: &str, then: &str) {
    let (values, be) = (&finding.values, w.be(1));
    let own = facts_of(w, &finding.support, &[Relation::Status, Relation::Attribute, Relation::Defined]);
    let cited = || w.cite(own.first().copied());
    let Some(status) = values.text("status") else {
        return w.say(match record.defined {
            Some(false) => format!("{subject} is referred to, but no source holds it, so its status is not known."),
            _ => format!("{subject} has no recorded status{then}."),
        });
    };
    let stated = values.text("stated_status").filter(|word| !word.to_lowercase().starts_with(&status));
    let says = phrases::aside([stated.as_ref().map(|word| format!("its own word is \"{word}\""))]);
    let (on, since) = (dated(values, "on", "since"), dated(values, "since", "since"));
    w.say(match status.as_str() {
        _ if record.kind.is_event() => format!("{subject} {be} {}{then}.{}", status.to_lowercase(), cited()),
        "superseded" if finding.has("successor") => {
            let successors = links(w, finding, "successor");
let unmarked = stated.filter(|word| !is_an_ending(word));
let unmarked = unmarked.map(|word| format!(" Its own status still {} \"{word}\".{}", w.tense("reads", "read"), cited()));
            format!("{subject} {be} no longer in force{then}: it was superseded by {successors}.{}", unmarked.unwrap_or_default())
        }
        "superseded" | "deprecated" => format!(
            "{subject} {be} no longer in force{then}: it was marked {status}{on}{says}, and no successor is recorded.{}",
            cited()
        ),
        "accepted" if record.kind == Kind::Document => format!("{subject} {be} current{then}{}.{}", since.replacen(" ", ", ", 1), cited()),
        "accepted" if stated.as_ref().is_some_and(|word| is_an_ending(word)) => {
            format!("{subject} {be} still in force{then}; it ended only later.{}", cited())
        }
        "accepted" => format!("{subject} {be} in force{then}: accepted{since}{says}.{}", cited()),
        "proposed" if record.kind == Kind::Document => format!("{subject} {be} not yet in force{then}{says}.{}", cited()),
        "proposed" => format!("{subject} {be} not in force{then}: it {be} only proposed{says}.{}", cited()),
        "rejected" => format!("{subject} {be} not in force{then}: it was rejected{says}.{}", cited()),
        _ if stated.is_none() => format!("{subject} gives no status, and nothing is recorded as replacing it{then}.{}", cited()),
_ => format!("{subject} gives no status that is understood{says}, and nothing is recorded as replacing it{then}.{}", cited()),
    });
    if finding.has("successor") && status != "superseded" {
        w.say(format!("It gave way to {}.", links(w, finding, "successor")));
    }
}

/// A record with no history says only how it ended, whatever the date in view.
fn is_an_ending(word: &str) -> bool {
    ["supers", "superc", "deprec", "replac", "obsol"].iter().any(|start| word.to_lowercase().contains(start))
}

fn links(w: &Writer, finding: &Finding, role: &str) -> String {
    w.some_untyped(finding, role, 6, |item| {
        let state = records::state(w, item)
            .filter(|_| role == "successor" && item.text("status").is_some_and(|s| s != "superseded"));
        let undefined = (item.entity.defined == Some(false)).then(|| "not among the sources".into());
        let aside = phrases::aside([state, undefined]);
        format!(
            "{}{aside}{}{}{}",
            phrases::name(&item.entity),
            w.hedge(item),
            dated(item, "on", "since"),
            w.cite_last(item)
        )
    })
}

fn amendments(w: &Writer, finding: &Finding, subject: &str) {
    let each = |item: &Item| {
        let aside =
            phrases::aside([item.is("partly").then(|| "a partial replacement".into()), records::state(w, item)]);
        format!("{}{aside}{}", phrases::name(&item.entity), w.cite_last(item))
    };
    if finding.has("amended_by") {
        w.say(format!("{subject} {} amended by {}.", w.be(1), w.some_untyped(finding, "amended_by", 5, each)));
    }
    if finding.has("amends") {
        w.say(format!("{subject} {} {}.", w.verb(1, "amend"), w.some_untyped(finding, "amends", 5, each)));
    }
}
