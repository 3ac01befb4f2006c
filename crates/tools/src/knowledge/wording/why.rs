//! `why`.

use crate::Finding;
use wherefore_schema::{Kind, Relation};

use super::records::{self, cite_words, dated, facts_of, party, quote, record};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

/// Words one part of the answer about `subject`. Whether there was anything to say.
type Part = fn(&Writer, &Finding, &str) -> bool;

pub fn word(w: &Writer, finding: &Finding) {
    if records::no_record(w, finding) {
        return;
    }
    let is_decision = finding.subjects.iter().any(|subject| subject.kind == Kind::Decision);
    let subject = w.subject(finding);
    let (asked, absence): (Part, String) =
        match finding.focus().unwrap_or(if is_decision { "decider" } else { "author" }) {
            "decider" => (decider, format!("Nothing records who decided {subject}.")),
            "author" => (author, format!("Nothing records who wrote {subject}.")),
            "basis" => (basis, format!("{subject} cites no document, ticket or other decision as its basis.")),
            "affected" => (affected, format!("Nothing records which services {subject} affects.")),
            "date" => (date, format!("Nothing records the date of {subject}.")),
            "quote" => (words, format!("No passage of {subject} states a decision.")),
            "rationale" => (rationale, format!("{subject} gives no reason.")),
            "originator" if finding.has("origin") && !finding.has("originator") => {
                w.say(format!("Nothing records who first raised {subject}."));
                origin(w, finding, "it");
                return;
            }
            _ => (origin, format!("No earlier message or ticket is linked to {subject}.")),
        };
    let is_answered = asked(w, finding, &subject);
    if !is_answered {
        w.say(absence);
    }
    // With no focus, all of it; otherwise only what a colleague would add unasked.
    let further: &[Part] = match finding.focus() {
        None if is_decision => &[author, date, rationale, basis, affected, origin],
        None => &[date, affected],
        Some("decider") if is_answered => &[date],
        Some("decider" | "origin" | "originator") if !is_answered => &[author],
        Some("rationale") => &[decider],
        Some("basis") if !is_answered => &[rationale],
        _ => &[],
    };
    for part in further {
        part(w, finding, "it");
    }
    let status = finding.values.text("status").filter(|status| !matches!(status.as_str(), "accepted" | "unknown"));
    if let Some(status) = status {
        let cited = w.cite(facts_of(w, &finding.support, &[Relation::Status, Relation::Supersedes]).last().copied());
        w.say(match status.as_str() {
            "proposed" => format!("It {} only proposed{}.{cited}", w.be(1), w.then()),
            "rejected" => format!("It was rejected.{cited}"),
            _ => format!("It {} been {status}.{cited}", w.tense("has since", "had")),
        });
    }
}

fn decider(w: &Writer, finding: &Finding, subject: &str) -> bool {
    let is_pending = finding.values.text("status").is_some_and(|status| status == "proposed");
    let people = || w.some_untyped(finding, "decider", 10, |item| party(w, item));
    match finding.has("decider") {
        true if is_pending => w.say(format!(
            "{} {} named to decide {subject}.",
            people(),
            w.be(w.total(finding, crate::typed::Name::given("decider")))
        )),
        true => w.say(format!("{} decided {subject}.", people())),
        false => return false,
    }
    true
}

fn author(w: &Writer, finding: &Finding, subject: &str) -> bool {
    let Some(first) = finding.role("author").next() else { return false };
    let people = w.some_untyped(finding, "author", 10, |item| party(w, item));
    w.say(match first.is("committer") {
        true => format!("{people} committed {subject}; it names no author."),
        false => format!("{people} wrote {subject}."),
    });
    true
}

fn date(w: &Writer, finding: &Finding, subject: &str) -> bool {
    let Some(date) = finding.values.text("date") else { return false };
    let subject = phrases::capitalised(subject);
    let cited = w.cite(facts_of(w, &finding.support, &[Relation::Dated, Relation::Defined]).first().copied());
    w.say(match finding.values.is("date_inferred") {
        true => format!("{subject} gives no date; it first appears on {date}.{cited}"),
        false => format!("{subject} is dated {date}.{cited}"),
    });
    if let Some(from) = finding.values.text("in_force_from") {
        let cited = w.cite(facts_of(w, &finding.support, &[Relation::Status]));
        w.say(format!("It came into force on {from}.{cited}"));
    }
    true
}

fn rationale(w: &Writer, finding: &Finding, subject: &str) -> bool {
    let (values, subject) = (&finding.values, phrases::capitalised(subject));
    let (name, opening) = match finding.has("rationale") {
        true => ("rationale", "gives as its reason"),
        false => ("context", "gives no reason as such; its background is"),
    };
    let Some(words) = quote(values, name, 400) else { return false };
    let decided = quote(values, "quote", 400).filter(|_| name == "context");
    let subject = decided.map_or(subject.clone(), |decided| {
        w.say(format!("{subject} says: {decided}{}", cite_words(w, &finding.support, values.get("quote"))));
        "It".into()
    });
    w.say(format!("{subject} {opening}: {words}{}", cite_words(w, &finding.support, values.get(name))));
    true
}

fn words(w: &Writer, finding: &Finding, subject: &str) -> bool {
    let Some(words) = quote(&finding.values, "quote", 500) else { return rationale(w, finding, subject) };
    w.say(format!("{subject} says: {words}{}", cite_words(w, &finding.support, finding.values.get("quote"))));
    true
}

fn basis(w: &Writer, finding: &Finding, subject: &str) -> bool {
    if finding.has("basis") {
        let bases = w.some_untyped(finding, "basis", 6, |item| format!("{}{}", record(w, item), w.cite_last(item)));
        w.say(format!("{} cites {bases}.", phrases::capitalised(subject)));
    }
    finding.has("basis")
}

fn affected(w: &Writer, finding: &Finding, subject: &str) -> bool {
    if finding.has("affected") {
        w.say(format!(
            "{} concerns {}.",
            phrases::capitalised(subject),
            w.cited_names(finding, crate::typed::Name::given("affected"), 8)
        ));
    }
    finding.has("affected")
}

fn origin(w: &Writer, finding: &Finding, subject: &str) -> bool {
    let Some(origin) = finding.role("origin").next() else { return false };
    let place = format!("{}{}", records::title(origin), dated(origin, "on", "date"));
    let words = quote(&origin.details, "quote", 240).map_or(".".into(), |words| format!(": {words}"));
    w.say(match finding.has("originator") {
        true => {
            let people = w.some_untyped(finding, "originator", 3, |item| party(w, item));
            format!("The earliest trace of {subject} is from {people}, in {place}{words}{}", w.cite_last(origin))
        }
        false => format!("The earliest trace of {subject} is {place}{words}{}", w.cite_last(origin)),
    });
    let links = || origin.path.iter().filter(|id| w.facts.get(id).is_some_and(|fact| fact.to.is_some()));
    let ends = links().flat_map(|id| w.facts[id].to.as_ref());
    let mut tickets: Vec<_> = ends.filter(|id| matches!(id.kind(), Kind::Ticket | Kind::PullRequest)).collect();
    tickets.retain(|id| **id != origin.entity.id);
    if let Some(ticket) = tickets.first() {
        w.say(format!("That led to {}, which the record cites.{}", w.name_of(ticket), w.cite(links())));
    }
    true
}
