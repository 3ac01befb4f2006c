//! Names that are unknown or ambiguous, and subjects that didn't exist at the time.

use serde_json::Value;
use wherefore_tools::{Finding, Outcome};

use super::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn unresolved(w: &Writer, finding: &Finding) {
    let name = phrases::quoted(&finding.values.text("unresolved").unwrap_or_default(), 200);
    let texts = |value: &str| -> Vec<String> {
        finding.values.get(value).and_then(Value::as_array).into_iter().flatten().map(phrases::plain).collect()
    };
    let (kinds, candidates) = (texts("kinds"), texts("candidates"));
    if finding.status == Outcome::Ambiguous {
        let total = finding.values.number("candidates_total").unwrap_or(candidates.len());
        w.say(format!("{name} could mean {} things. Which do you mean?", phrases::number(total)));
        candidates.iter().for_each(|candidate| w.line(candidate));
        if total > candidates.len() {
            w.line(format!("and {} more", phrases::number(total - candidates.len())));
        }
        return;
    }
    match kinds.len() {
        1..=4 => {
            let kinds = phrases::joined(kinds.iter().map(|kind| phrases::spaced(kind)), "or");
            w.say(format!("No {kinds} called {name} is recorded."));
        }
        0 => w.say(format!("Nothing called {name} is recorded.")),
        _ => w.say(format!("Nothing that this can be asked about is called {name}.")),
    }
    if !candidates.is_empty() {
        w.say(format!("Did you mean {}?", phrases::joined(candidates.into_iter().take(4), "or")));
    }
}

/// Words a finding whose subject didn't exist yet, or any more. Whether it was one.
pub(super) fn absent(w: &Writer, finding: &Finding) -> bool {
    let subject = w.subject(finding);
    if let Some(date) = finding.values.text("first_recorded") {
        let cited = w.cite(finding.support.last());
        w.say(format!("Nothing is recorded of {subject}{}: it first appears on {date}.{cited}", w.then()));
    } else if let Some(date) = finding.values.text("removed") {
        let cited = w.cite(finding.support.last());
        w.say(format!("{subject} was removed on {date}.{cited} Ask about an earlier date to see it as it was."));
    } else {
        return false;
    }
    true
}
