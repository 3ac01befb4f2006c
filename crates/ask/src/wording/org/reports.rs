//! The tools that answer with a report in several parts.

use serde_json::Value;
use wherefore_tools::{Finding, Item, Outcome};

use super::{
    after, entry, flag, focus_first, mention, reasoned, section,
    services::{dependent, how_directly},
};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn onboarding(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    if finding.results.is_empty() {
        return w.say(format!("No people, decisions or documents are recorded for {subject}{}.", w.then()));
    }
    match finding.focus().filter(|role| !finding.has(role)) {
        Some(role) => w.say(format!(
            "No {} is recorded for {subject}{}. What there is:",
            role.replace("reading", "document"),
            w.then()
        )),
        None => w.say(format!("To get up to speed on {subject}{}:", w.then())),
    }
    focus_first(finding, &["contact", "decision", "reading", "risk"], |role| match role {
        "contact" => section(w, finding, role, "Talk to", |item| reasoned(w, item)),
        "decision" => section(w, finding, role, "Learn what was decided", |item| entry(w, item, [item.text("date")])),
        "reading" => section(w, finding, role, "Read", |item| {
            format!(
                "{}{}{}",
                phrases::name(&item.entity),
                phrases::aside([item.entity.path.clone()]),
                w.cite_last(item)
            )
        }),
        _ => section(w, finding, role, "Watch for", |item| reasoned(w, item)),
    });
    w.paragraph();
    mention(w, finding, "service", "Its services:");
    mention(w, finding, "dependency", "It needs");
    mention(w, finding, "dependent", "It is needed by");
    if !finding.gaps.is_empty() {
        w.newline();
        w.say(format!("It has no recorded {}.", phrases::joined(finding.gaps.iter().map(|gap| &gap.missing), "or")));
    }
}

pub(super) fn replace(w: &Writer, finding: &Finding) {
    let (old, replacement) = (w.subject(finding), finding.role("replacement").next());
    let new = replacement.map(|item| phrases::name(&item.entity)).or(finding.args.text("with")).unwrap_or_default();
    let reach = match w.total(finding, "dependent") {
        0 => format!("Nothing is recorded as depending on {old}"),
        n => format!(
            "{} {} on {old}{}",
            phrases::count(n, "service"),
            w.verb(n, "depend"),
            how_directly(w, finding, "dependent")
        ),
    };
    let (decisions, incidents) = (w.total(finding, "decision"), w.total(finding, "incident"));
    let some = |n: usize, noun: &str| if n == 0 { format!("no {noun}") } else { phrases::count(n, noun) };
    let record = format!(
        "it {} {} in force and {} on record",
        w.have(1),
        some(decisions, "decision"),
        some(incidents, "incident")
    );
    w.say(format!("The record can't say whether {new} can replace {old}, but shows what the change would involve. {reach}{}; {record}.", w.then()));
    let incident = |item: &Item| entry(w, item, [item.text("date"), flag(item, "caused", "which it caused")]);
    focus_first(finding, &["dependent", "reviewer", "decision", "incident"], |role| match role {
        "dependent" => section(w, finding, role, "What could break", |item| dependent(w, item)),
        "reviewer" => section(w, finding, role, "Who should review it", |item| reasoned(w, item)),
        "decision" => section(w, finding, role, &format!("Why {old} is as it is"), |item| {
            let name = entry(w, item, [item.text("date"), flag(item, "stale", "its basis has changed")]);
            let quote = item.text("rationale").or(item.text("quote"));
            quote.map_or(name.clone(), |quote| {
                format!("{name}: {}{}", phrases::quoted(&quote, 300), w.cite(item.support.iter().take(2)))
            })
        }),
        _ => section(w, finding, role, &format!("Incidents of {old}"), incident),
    });
    if let Some(item) = replacement {
        let active =
            item.number("active_people").map(|n| format!("{} active in the last year", phrases::count(n, "person")));
        w.paragraph();
        w.say(format!("The replacement is {}.", entry(w, item, [after("owner", item, "owner"), active])));
    }
    mention(w, finding, "shared_dependency", "Both depend on");
    mention(w, finding, "new_dependency", &format!("{new} brings in"));
    mention(w, finding, "replacement_incident", &format!("Incidents of {new}:"));
    for (value, heading) in [("unknowns", "What is unknown:"), ("next_steps", "Next steps:")] {
        w.paragraph();
        w.say(heading);
        finding
            .values
            .get(value)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .for_each(|line| w.line(phrases::plain(line)));
    }
}

/// Each check, with its noun and what is wrong with one and with several.
const CHECKS: &[(&str, &str, &str, &str)] = &[
    ("unowned", "service", "has no owner", "have no owner"),
    (
        "owner_left",
        "service",
        "is owned by someone who has left or a team with no members",
        "are owned by people who have left or teams with no members",
    ),
    (
        "owner_differs",
        "service",
        "is mostly worked on by another team than its owner",
        "are mostly worked on by another team than their owner",
    ),
    (
        "stale_unremedied",
        "decision",
        "is stale, with no ticket or review since",
        "are stale, with no ticket or review since",
    ),
    ("incident_without_cause", "incident", "has no stated cause", "have no stated cause"),
    ("dangling_reference", "name", "is referred to and not defined", "are referred to and not defined"),
    (
        "deciders_left",
        "decision",
        "in force was made by people who have left",
        "in force were made by people who have left",
    ),
    ("service_without_decision", "service", "has no decision in force", "have no decision in force"),
    ("decision_without_basis", "decision", "in force cites no basis", "in force cite no basis"),
    ("document_without_author", "document", "has no author", "have no author"),
];
const EXAMPLES: usize = 4;

pub(super) fn health(w: &Writer, finding: &Finding) {
    let of = if finding.subjects.is_empty() { String::new() } else { format!(" of {}", w.subject(finding)) };
    match w.total(finding, "finding") {
        _ if finding.status == Outcome::NotRecorded => {
            w.say(format!("No services, decisions, documents or incidents{of} are recorded{}.", w.then()))
        }
        0 if finding.args.contains_key("check") => {
            w.say(format!("The check found no such weak spot in the record{of}{}.", w.then()))
        }
        0 => w.say(format!("None of the {} checks found a weak spot in the record{of}{}.", CHECKS.len(), w.then())),
        n => w.say(format!(
            "The record{of} {} {}{}{}:",
            w.have(1),
            phrases::count(n, "weak spot"),
            w.then(),
            if finding.args.contains_key("check") { " of this kind" } else { ", the most pressing first" }
        )),
    }
    for (check, noun, one, many) in CHECKS {
        let Some(n) = finding.values.number(check).filter(|n| *n > 0) else { continue };
        let found = finding.role("finding").filter(|item| item.text("check").as_deref() == Some(check));
        let examples: Vec<String> = found
            .take(if finding.args.contains_key("check") { usize::MAX } else { EXAMPLES })
            .map(|item| {
                format!(
                    "{}{}{}",
                    phrases::short_name(&item.entity),
                    phrases::aside([item.text("note")]),
                    w.cite_last(item)
                )
            })
            .collect();
        let examples = if examples.is_empty() { String::new() } else { format!(": {}", phrases::list_of(examples, n)) };
        w.line(format!("{} {}{examples}", phrases::count(n, noun), phrases::agree(n, one, many)));
    }
}
