//! `review_queue`.

use wherefore_tools::Finding;

use super::{Writer, phrases};

const MOST_LINES: usize = 20;

pub(super) fn word(w: &Writer, finding: &Finding) {
    let about = if finding.subjects.is_empty() { String::new() } else { format!(" about {}", w.subject(finding)) };
    let kind = finding.args.get("kind").and_then(|kind| kind.as_str()).map(|kind| format!("{kind} "));
    let noun = format!("{}candidate", kind.unwrap_or_default());
    let total = w.total(finding, "candidate");
    if total == 0 {
        return w.say(format!("No {noun}{about} {} for review{}.", w.verb(1, "wait"), w.then()));
    }
    w.say(format!("{}{about} {} for review{}:", phrases::count(total, &noun), w.verb(total, "wait"), w.then()));
    w.lines(finding, "candidate", MOST_LINES, |item| {
        format!("{} ({}){}", item.entity.name, item.entity.id.slug(), w.cite(&item.path))
    });
    w.newline();
    w.say("A candidate changes no answer until a person confirms it.");
}
