//! `incidents`.

use crate::{Finding, Item};
use serde_json::Value;
use wherefore_schema::{Id, Kind, Relation};

use super::records::{self, MOST_LINES, about, cite_words, facts_of, party, quote};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

type Part = fn(&Writer, &Finding, &str, bool);

pub fn word(w: &Writer, finding: &Finding) {
    if finding.subjects.first().is_none_or(|subject| subject.kind != Kind::Incident) {
        return several(w, finding);
    }
    let subject = w.subject(finding);
    let (asked, further): (Part, &[Part]) = match finding.focus() {
        Some("cause") => (cause, &[]),
        Some("resolver") => (resolver, &[]),
        Some("affected") => (affected, &[]),
        Some("date") => (date, &[]),
        Some("caused") => (caused, &[]),
        _ => (date, &[affected, cause, resolver, caused]),
    };
    asked(w, finding, &subject, true);
    further.iter().for_each(|part| part(w, finding, "It", false));
    if finding.has("lead") {
        w.say("Its report may give it in passing:");
        w.lines_untyped(finding, "lead", 3, |item| {
            format!("{}{}", quote(&item.details, "quote", 300).unwrap_or_default(), w.cite_last(item))
        });
    }
}

fn date(w: &Writer, finding: &Finding, subject: &str, _is_asked: bool) {
    let severity = finding.role("incident").next().and_then(|item| item.text("severity"));
    let subject = format!("{subject}{}", phrases::aside([severity]));
    let cited = w.cite(facts_of(w, &finding.support, &[Relation::Dated, Relation::Defined]));
    w.say(match finding.values.text("date") {
        Some(date) if finding.values.is("date_inferred") => {
            format!("{subject} gives no date; its report first appears on {date}.{cited}")
        }
        Some(date) => format!("{subject} happened on {date}.{cited}"),
        None => format!("{subject} has no recorded date."),
    });
}

fn affected(w: &Writer, finding: &Finding, subject: &str, is_asked: bool) {
    if finding.has("affected") {
        w.say(format!("{subject} affected {}.", w.cited_names(finding, crate::typed::Name::given("affected"), 10)));
    } else if is_asked {
        w.say(format!("Nothing records which services {subject} affected."));
    }
}

fn cause(w: &Writer, finding: &Finding, subject: &str, is_asked: bool) {
    let is_linked = finding.role("cause").next().is_some();
    if is_linked {
        w.say(format!("{subject} was caused by {}.", w.cited_names(finding, crate::typed::Name::given("cause"), 5)));
    }
    let of = if is_asked && !is_linked { format!(" of {subject}") } else { String::new() };
    match quote(&finding.values, "cause", 440) {
        Some(words) => {
            let cited = cite_words(w, &finding.support, finding.values.get("cause"));
            w.say(format!("The report{of} gives the cause as: {words}{cited}"));
        }
        None if !is_linked => w.say(format!("No cause{of} is stated.")),
        None => {}
    }
}

fn resolver(w: &Writer, finding: &Finding, subject: &str, is_asked: bool) {
    if finding.has("resolver") {
        w.say(format!("{subject} was resolved by {}.", w.some_untyped(finding, "resolver", 6, |item| party(w, item))));
    } else if is_asked {
        w.say(format!("Nothing records who resolved {subject}."));
    }
}

fn caused(w: &Writer, finding: &Finding, subject: &str, is_asked: bool) {
    if finding.has("caused") {
        w.say(format!("{subject} led to {}.", w.cited_names(finding, crate::typed::Name::given("caused"), 5)));
    } else if is_asked {
        w.say(format!("No other incident is recorded as caused by {subject}."));
    }
}

fn several(w: &Writer, finding: &Finding) {
    let (focus, total) =
        (finding.focus().unwrap_or("incident"), w.total(finding, crate::typed::Name::given("incident")));
    let preposition = match finding.subjects.first().map(|subject| subject.kind) {
        _ if focus == "caused" => "caused by",
        Some(Kind::Person) => "handled by",
        _ => "involving",
    };
    let which = format!("{}{}", about(w, finding, preposition), w.filter(finding));
    let then = if w.times.period_from.is_some() { w.then() } else { w.then().replacen(" on ", " up to ", 1) };
    if total == 0 && !finding.has(focus) {
        w.say(format!("No incident{which} is recorded{then}."));
        return records::leads(w, finding, "These reports name it, though not as affected:");
    }
    let incidents = format!("{}{which}", phrases::count(total, "incident"));
    let distinct = || {
        let mut items: Vec<&Item> = Vec::new();
        finding
            .role(focus)
            .for_each(|item| items.extend(items.iter().all(|seen| seen.entity.id != item.entity.id).then_some(item)));
        phrases::list_of(items.iter().take(8).map(|item| party(w, item)), items.len())
    };
    w.say(match (focus, finding.has(focus)) {
        ("date", true) => {
            format!("The latest of {incidents} was on {}{then}:", finding.values.text("date").unwrap_or_default())
        }
        ("resolver", true) => format!("{} resolved incidents{which}{then}:", distinct()),
        ("affected", true) => format!("The incidents{which} affected {}{then}:", distinct()),
        ("cause", true) => format!("The incidents{which} were caused by {}{then}:", distinct()),
        ("cause", false) if !finding.status.is_answer() => format!("No cause is stated for the {incidents}{then}:"),
        ("resolver", false) => format!("Nothing records who resolved the {incidents}{then}:"),
        ("affected", false) => format!("Nothing records which services the {incidents} affected{then}:"),
        _ => format!("{incidents} {} recorded{then}:", phrases::agree(total, "is", "are")),
    });
    w.lines_untyped(finding, "incident", MOST_LINES, |item| entry(w, item));
}

fn entry(w: &Writer, item: &Item) -> String {
    let head = format!(
        "{}{}{}",
        phrases::name(&item.entity),
        phrases::aside([item.text("date"), item.text("severity")]),
        w.hedge(item)
    );
    let ids = item.details.get("caused_by").and_then(Value::as_array).into_iter().flatten();
    let causes: Vec<String> = ids.filter_map(|id| id.as_str()?.parse::<Id>().ok()).map(|id| w.name_of(&id)).collect();
    let cause = match quote(&item.details, "cause", 160) {
        _ if !causes.is_empty() => format!("caused by {}", phrases::list(causes)),
        Some(words) => format!("its cause: {words}"),
        None => match quote(&item.details, "possible_cause", 160) {
            Some(words) => format!("no cause stated, but its report has {words}"),
            None => "no cause stated".into(),
        },
    };
    let resolved = item.text("resolved_by").map(|people| format!("; resolved by {people}")).unwrap_or_default();
    let behind = facts_of(w, &item.support, &[Relation::CausedBy, Relation::Says, Relation::Resolved]);
    format!("{head}: {cause}{resolved}{}", w.cite(item.path.last().into_iter().chain(behind)))
}
