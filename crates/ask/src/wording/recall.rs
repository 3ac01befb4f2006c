//! `recall`.

use wherefore_tools::Finding;

use super::{Writer, phrases};

const MOST_LINES: usize = 20;

pub(super) fn word(w: &Writer, finding: &Finding) {
    let topic = finding.args.get("topic").and_then(|topic| topic.as_str());
    let topic = topic.map(|topic| format!(" about {}", phrases::quoted(topic, 80))).unwrap_or_default();
    let about = if finding.subjects.is_empty() { topic } else { format!("{topic} that cited {}", w.subject(finding)) };
    let total = w.total(finding, "investigation");
    if total == 0 {
        w.say(format!("No investigation{about} {} been saved{}.", w.have(1), w.then()));
        return w.say("`wherefore ask --save` keeps an answer as one.");
    }
    w.say(format!("{}{about} {} been saved{}:", phrases::count(total, "investigation"), w.have(total), w.then()));
    w.lines(finding, "investigation", MOST_LINES, |item| {
        let detail = |name: &str| item.details.get(name).and_then(|value| value.as_str());
        let by = detail("by").map(|by| format!(" by {by}")).unwrap_or_default();
        let standing = match item.details.get("still_holds").and_then(|holds| holds.as_bool()) {
            Some(true) => ": its answer still holds",
            Some(false) => ": its answer has changed since",
            None => "",
        };
        let (question, date) = (phrases::name(&item.entity), detail("date").unwrap_or_default());
        format!("{question} ({}), saved{by} on {date}{standing}{}", item.entity.id.slug(), w.cite(&item.path))
    });
}
