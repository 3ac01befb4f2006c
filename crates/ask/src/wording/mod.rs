//! Findings in plain English: the answer first, and nothing that the findings don't say.

mod endings;
mod knowledge;
mod org;
pub mod phrases;
mod recall;
mod refusals;
mod review;
mod writer;

use wherefore_schema::FactId;
use wherefore_tools::{Finding, Outcome};
pub use writer::Writer;

use crate::Answer;

/// The text of an answer, after `opening`, and the facts that its `[1]`, `[2]` stand for.
pub fn word(answer: &Answer, opening: Option<&str>) -> (String, Vec<FactId>) {
    let w = Writer::new(answer);
    w.say(opening.unwrap_or_default());
    let (on_the_way, findings): (Vec<_>, Vec<_>) = answer.findings.iter().partition(|finding| finding.is_on_the_way());
    for (place, finding) in findings.iter().enumerate() {
        if place > 0 {
            w.next_finding();
        }
        word_finding(&w, finding);
    }
    if !on_the_way.is_empty() {
        w.next_finding();
        on_the_way.into_iter().for_each(|finding| word_step(&w, finding));
    }
    endings::write(&w);
    w.finish()
}

/// An answer's text from sentences that were written elsewhere, each with its facts. `more` follows them, and then
/// all that every answer ends with.
pub(crate) fn reword(answer: &Answer, sentences: &[(String, Vec<FactId>)], more: &[String]) -> (String, Vec<FactId>) {
    let w = Writer::new(answer);
    sentences.iter().for_each(|(sentence, facts)| w.say(format!("{sentence}{}", w.cite(facts))));
    more.iter().for_each(|sentence| w.say(sentence));
    endings::write(&w);
    w.finish()
}

fn word_finding(w: &Writer, finding: &Finding) {
    match finding.status {
        Outcome::UnknownEntity | Outcome::Ambiguous if finding.values.contains_key("unresolved") => {
            refusals::unresolved(w, finding);
        }
        Outcome::NotRecorded if refusals::absent(w, finding) => {}
        // Past the last page, there is nothing to word but the totals.
        _ if finding.results.is_empty() && !finding.totals.is_empty() => {}
        _ if finding.tool == "recall" => recall::word(w, finding),
        _ if finding.tool == "review_queue" => review::word(w, finding),
        _ if org::word(w, finding) || knowledge::word(w, finding) => {}
        _ => word_plainly(w, finding),
    }
}

/// A step of a chain gets one short clause.
fn word_step(w: &Writer, finding: &Finding) {
    let found = w.cited_names(finding, "via", 4);
    match finding.subjects.is_empty() {
        true => w.say(format!("Found by way of {found}.")),
        false => w.say(format!("{} leads to {found}.", w.subject(finding))),
    }
}

/// Values and roles as they are, for a finding that no tool's wording takes.
fn word_plainly(w: &Writer, finding: &Finding) {
    if finding.results.is_empty() && finding.values.is_empty() {
        w.say(format!("Nothing is recorded about {}{}.", w.subject(finding), w.then()));
    }
    for (name, value) in &finding.values {
        w.line(format!("{}: {}{}", phrases::spaced(name), phrases::plain(value), w.cite(&finding.support)));
    }
    for role in finding.totals.keys() {
        w.line(format!("{}: {}", phrases::spaced(role), w.cited_names(finding, role, 10)));
    }
}
