//! What depends on what.

use wherefore_schema::Kind;
use wherefore_tools::{Finding, Item};

use super::{IN_A_LIST, after, entry, flag, mention};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

/// `checkout (through cart, tier 1, owner Atlas, on call Ada Obi)`.
pub(super) fn dependent(w: &Writer, item: &Item) -> String {
    let tier = item
        .text("tier")
        .map(|tier| if tier.to_lowercase().starts_with("tier") { tier } else { format!("tier {tier}") });
    let owner =
        after("owner", item, "owner").or((item.entity.kind == Kind::Service).then(|| "no recorded owner".into()));
    entry(
        w,
        item,
        [after("through", item, "through"), item.text("status"), tier, owner, after("on call", item, "on_call")],
    )
}

fn subjects(w: &Writer, finding: &Finding) -> String {
    match finding.subjects.len() {
        2 => format!("both {}", w.subject(finding)),
        3.. => format!("all of {}", w.subject(finding)),
        _ => w.subject(finding),
    }
}

/// `, 2 of them directly`; nothing if the page doesn't hold enough to count.
pub(super) fn how_directly(w: &Writer, finding: &Finding, role: &str) -> String {
    let (total, direct) =
        (w.total(finding, role), finding.role(role).filter(|item| item.number("depth") == Some(1)).count());
    match direct {
        _ if finding.role(role).count() < total => String::new(),
        0 => " indirectly".into(),
        _ if direct == total => " directly".into(),
        _ => format!(", {direct} of them directly"),
    }
}

pub(super) fn impact(w: &Writer, finding: &Finding) {
    let (subject, then, filter) = (subjects(w, finding), w.then(), w.filter(finding));
    let is_written =
        finding.subjects.first().is_some_and(|subject| matches!(subject.kind, Kind::Decision | Kind::Document));
    let (noun, verb) = if is_written { ("record", "rest") } else { ("service", "depend") };
    let others = [
        ("project", "Projects affected:", "project that uses it or its dependents"),
        ("to_review", "Decisions to review if it changes:", "decision in force about it"),
        ("affected", "Services that this governs:", "service that this governs"),
    ];
    if let Some((role, opening, noun)) = others.iter().find(|(role, ..)| finding.focus() == Some(role)) {
        return match finding.has(role) {
            true => mention(w, finding, role, &format!("{subject}{then}. {opening}")),
            false => w.say(format!("For {subject}, no {noun} is recorded{then}.")),
        };
    }
    match w.total(finding, "dependent") {
        0 => w.say(format!("No {noun}{filter} is recorded as {verb}ing on {subject}{then}.")),
        n => {
            let directly = how_directly(w, finding, "dependent");
            w.say(format!("{}{filter} {} on {subject}{then}{directly}:", phrases::count(n, noun), w.verb(n, verb)));
            w.lines(finding, "dependent", IN_A_LIST, |item| dependent(w, item));
        }
    }
    others.iter().filter(|_| filter.is_empty()).for_each(|(role, opening, _)| mention(w, finding, role, opening));
}

pub(super) fn dependencies(w: &Writer, finding: &Finding) {
    let (subject, then, filter) = (subjects(w, finding), w.then(), w.filter(finding));
    let total = w.total(finding, "dependency");
    if total == 0 {
        return match finding.subjects.len() {
            1 => w.say(format!("No dependency of {subject}{filter} is recorded{then}.")),
            _ => w.say(format!("No dependency{filter} is recorded that {} share{then}.", w.subject(finding))),
        };
    }
    let is_all_services = finding.role("dependency").all(|item| item.entity.kind == Kind::Service);
    let count = phrases::count(total, if is_all_services { "service" } else { "record" });
    let (verb, directly) = (w.verb(finding.subjects.len(), "depend"), how_directly(w, finding, "dependency"));
    let subject = if finding.subjects.len() > 1 { phrases::capitalised(&subject) } else { subject };
    w.say(format!("{subject} {verb} on {count}{filter}{then}{directly}:"));
    w.lines(finding, "dependency", IN_A_LIST, |item| {
        let undefined = (item.entity.defined == Some(false)).then(|| "defined nowhere".into());
        entry(
            w,
            item,
            [
                after("through", item, "through"),
                after("owner", item, "owner"),
                undefined,
                flag(item, "removed", "since removed"),
            ],
        )
    });
}
