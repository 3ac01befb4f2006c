//! `stale`.

use crate::{Finding, Item};
use wherefore_schema::Time;

use super::records::{self, MOST_LINES, about, dated, labelled, named};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub fn word(w: &Writer, finding: &Finding) {
    let asked = finding.focus().unwrap_or("stale");
    let which = format!("{}{}", about(w, finding, "connected with"), w.filter(finding));
    role(w, finding, asked, &which, MOST_LINES);
    for other in
        ["stale", "outdated", "to_review", "unverified"].into_iter().filter(|role| *role != asked && finding.has(role))
    {
        w.newline();
        role(w, finding, other, "", 0);
    }
}

/// One role: its count, and a line each for the first `most`.
fn role(w: &Writer, finding: &Finding, role: &str, which: &str, most: usize) {
    let total = w.total(finding, crate::typed::Name::given(role));
    let count = |noun: &str| {
        if total == 0 { format!("No {noun}{which}") } else { format!("{}{which}", phrases::count(total, noun)) }
    };
    let (n, then) = (total.max(1), if most > 0 { w.then() } else { String::new() });
    let is_contradicted = finding.role(role).any(|item| item.text("contradicted_by").is_some());
    let contradicted = if is_contradicted { format!(", or {} contradicted", w.be(n)) } else { String::new() };
    let (sentence, entry): (String, fn(&Writer, &Item) -> String) = match role {
        "stale" => {
            (format!("{} {} in force on a basis that was replaced or contradicted", count("decision"), w.be(n)), stale)
        }
        "outdated" => (
            format!(
                "{} stood behind a decision since superseded{contradicted}",
                count("document or thread").replace("document or threads", "documents or threads")
            ),
            outdated,
        ),
        "to_review" => (
            format!("{} {} a service with a stale one, a weaker signal", count("other decision"), w.verb(n, "share")),
            to_review,
        ),
        _ => (format!("{} {} gone 90 days without an edit or a review", count("record"), w.have(n)), unverified),
    };
    if total == 0 || most == 0 {
        return w.say(format!("{sentence}{then}."));
    }
    w.say(format!("{sentence}{then}:"));
    w.lines_untyped(finding, role, most, |item| entry(w, item));
}

fn stale(w: &Writer, item: &Item) -> String {
    let (details, name) = (&item.details, phrases::name(&item.entity));
    let by = named(w, details, "by").map(|by| format!(" by {by}")).unwrap_or_default();
    let undone = format!("{}{by}{}", item.text("reason").unwrap_or_default(), dated(item, "on", "effective_at"));
    let through = labelled(w, details, "through").map(|other| format!(", through {other},")).unwrap_or_default();
    let mut entry = match item.text("basis").is_some_and(|basis| basis == item.entity.id.as_str()) {
        true => format!("{name} was {undone}."),
        false => format!(
            "{name} {}{through} on {}, which was {undone}.",
            w.verb(1, "rest"),
            named(w, details, "basis").unwrap_or_default()
        ),
    };
    entry.push_str(&w.cite(&item.path));
    if let Some(seen) = item.text("detected_at").and_then(|at| at.parse::<Time>().ok()) {
        let lag = item
            .number("lag_days")
            .filter(|days| *days > 0)
            .map(|days| format!(", {} later", phrases::count(days, "day")));
        entry.push_str(&format!(" A sync first saw that on {}{}.", seen.date(), lag.unwrap_or_default()));
    }
    if let Some(services) = item.text("affects") {
        let direct = details.get("affects").and_then(|names| names.as_array()).map_or(0, Vec::len);
        let further = item.number("reach").and_then(|reach| reach.checked_sub(direct)).filter(|further| *further > 0);
        let further = further.map(|n| format!(", and {} downstream", phrases::count(n, "service")));
        entry.push_str(&format!(" It concerns {services}{}.", further.unwrap_or_default()));
    }
    if let Some(ticket) = labelled(w, details, "remediation") {
        entry.push_str(&format!(" {ticket} is meant to put it right.{}", w.cite(item.support.first())));
    } else if let Some(date) = item.text("reviewed_at") {
        entry.push_str(&format!(" It was reviewed afterwards, on {date}.{}", w.cite(item.support.first())));
    } else {
        entry.push_str(" It has no ticket and no later review.");
    }
    entry
}

fn outdated(w: &Writer, item: &Item) -> String {
    if let Some(by) = named(w, &item.details, "contradicted_by") {
        return format!("{}, contradicted by {by}{}", phrases::capitalised(&records::title(item)), w.cite(&item.path));
    }
    let by = labelled(w, &item.details, "successor").map(|successor| format!(" by {successor}")).unwrap_or_default();
    let decision = labelled(w, &item.details, "decision").unwrap_or_default();
    let name = phrases::capitalised(&records::title(item));
    format!("{name}, behind {decision}, which was superseded{by}{}{}", dated(item, "on", "since"), w.cite(&item.path))
}

fn to_review(w: &Writer, item: &Item) -> String {
    let [service, stale] = ["service", "beside"].map(|name| labelled(w, &item.details, name).unwrap_or_default());
    format!("{}, about {service} as {stale} is{}", phrases::name(&item.entity), w.cite_last(item))
}

fn unverified(w: &Writer, item: &Item) -> String {
    format!("{}, {}{}", phrases::name(&item.entity), last_touched(item).unwrap_or_default(), w.cite_last(item))
}

/// `last edited on 2025-01-10`.
pub fn last_touched(item: &Item) -> Option<String> {
    let (how, date) = (item.text("touched_how")?, item.text("last_touched")?);
    Some(if how == "written" { format!("unchanged since {date}") } else { format!("last {how} on {date}") })
}
