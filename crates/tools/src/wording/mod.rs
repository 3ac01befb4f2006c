//! Findings in plain English: the answer first, and nothing that the findings don't say. Each tool words its own
//! findings with what is here.

pub(crate) mod lists;
pub mod phrases;
mod refusals;
mod verbs;
mod writer;

pub use verbs::{Verbs, verbs};
pub use writer::{Times, Writer};

use crate::{
    Finding, Outcome,
    finding::VIA,
    subject::{ABSENT_FROM, UNRESOLVED},
};

/// Words each of the writer's findings, and then the steps that led to them.
pub fn findings(w: &Writer) {
    let (on_the_way, findings): (Vec<_>, Vec<_>) = w.findings.iter().partition(|finding| finding.is_on_the_way());
    for (place, one) in findings.iter().enumerate() {
        if place > 0 {
            w.next_finding();
        }
        finding(w, one);
    }
    if !on_the_way.is_empty() {
        w.next_finding();
        on_the_way.into_iter().for_each(|finding| step(w, finding));
    }
}

pub fn finding(w: &Writer, finding: &Finding) {
    match finding.status {
        Outcome::UnknownEntity | Outcome::Ambiguous if finding.holds(UNRESOLVED) => refusals::unresolved(w, finding),
        Outcome::NotRecorded if refusals::absent(w, finding) => {}
        // Past the last page, there is nothing to word but the totals.
        _ if finding.results.is_empty() && !finding.totals.is_empty() => {}
        _ if finding.holds(ABSENT_FROM) => refusals::absent_path(w, finding),
        _ => crate::tool(&finding.tool).into_iter().for_each(|tool| (tool.word)(w, finding)),
    }
}

/// A step of a chain gets one short clause.
fn step(w: &Writer, finding: &Finding) {
    let found = w.cited_names(finding, VIA, 4);
    match finding.subjects.is_empty() {
        true => w.say(format!("Found by way of {found}.")),
        false => w.say(format!("{} leads to {found}.", w.subject(finding))),
    }
}
