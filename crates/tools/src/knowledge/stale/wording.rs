//! A finding of `stale` in words.

use super::*;
use crate::knowledge::wording::{MOST_LINES, about, dated, labelled, named, title};

pub(super) fn word(w: &Writer, finding: &Finding) {
    let asked = finding.asked_or(STALE);
    let which = format!("{}{}", about(w, finding, "connected with"), w.filter(finding));
    role(w, finding, asked, &which, MOST_LINES);
    for other in [STALE.any(), OUTDATED.any(), TO_REVIEW.any(), UNVERIFIED.any()]
        .into_iter()
        .filter(|role| *role != asked && finding.holds(*role))
    {
        w.newline();
        role(w, finding, other, "", 0);
    }
}

/// One role: its count, and a line each for the first `most`.
fn role(w: &Writer, finding: &Finding, role: Name, which: &str, most: usize) {
    let total = w.total(finding, role);
    let count = |noun: &str| {
        if total == 0 { format!("No {noun}{which}") } else { format!("{}{which}", phrases::count(total, noun)) }
    };
    let (n, then) = (total.max(1), if most > 0 { w.then() } else { String::new() });
    let is_contradicted = finding.rows(OUTDATED).any(|item| item.details.contradicted_by.is_some());
    let contradicted = if is_contradicted { format!(", or {} contradicted", w.be(n)) } else { String::new() };
    let sentence = match role {
        _ if role.is(STALE) => {
            format!("{} {} in force on a basis that was replaced or contradicted", count("decision"), w.be(n))
        }
        _ if role.is(OUTDATED) => {
            let texts = count("document or thread").replace("document or threads", "documents or threads");
            format!("{texts} stood behind a decision since superseded{contradicted}")
        }
        _ if role.is(TO_REVIEW) => {
            format!("{} {} a service with a stale one, a weaker signal", count("other decision"), w.verb(n, "share"))
        }
        _ => format!("{} {} gone 90 days without an edit or a review", count("record"), w.have(n)),
    };
    if total == 0 || most == 0 {
        return w.say(format!("{sentence}{then}."));
    }
    w.say(format!("{sentence}{then}:"));
    match role {
        _ if role.is(STALE) => w.lines(finding, STALE, most, |item| stale(w, item)),
        _ if role.is(OUTDATED) => w.lines(finding, OUTDATED, most, |item| outdated(w, item)),
        _ if role.is(TO_REVIEW) => w.lines(finding, TO_REVIEW, most, |item| to_review(w, item)),
        _ => w.lines(finding, UNVERIFIED, most, |item| unverified(w, item)),
    }
}

fn stale(w: &Writer, item: &Row<StaleDecision>) -> String {
    let (details, name) = (&item.details, phrases::name(&item.entity));
    let by = named(w, &details.by).map(|by| format!(" by {by}")).unwrap_or_default();
    let undone = format!("{}{by}{}", details.reason, dated("on", item.details.effective_at));
    let through = labelled(w, &details.through).map(|other| format!(", through {other},")).unwrap_or_default();
    let mut entry = match details.basis.as_ref() == Some(&item.entity.id) {
        true => format!("{name} was {undone}."),
        false => format!(
            "{name} {}{through} on {}, which was {undone}.",
            w.verb(1, "rest"),
            named(w, &details.basis).unwrap_or_default()
        ),
    };
    entry.push_str(&w.cite(&item.path));
    if let Some(seen) = details.detected_at {
        let lag = details
            .lag_days
            .and_then(|days| usize::try_from(days).ok())
            .filter(|days| *days > 0)
            .map(|days| format!(", {} later", phrases::count(days, "day")));
        entry.push_str(&format!(" A sync first saw that on {}{}.", seen.date(), lag.unwrap_or_default()));
    }
    if let Some(services) = details.affects.as_ref().filter(|services| !services.is_empty()) {
        let further = details.reach.checked_sub(services.len()).filter(|further| *further > 0);
        let further = further.map(|n| format!(", and {} downstream", phrases::count(n, "service")));
        entry.push_str(&format!(" It concerns {}{}.", phrases::list(services), further.unwrap_or_default()));
    }
    if let Some(ticket) = labelled(w, &details.remediation) {
        entry.push_str(&format!(" {ticket} is meant to put it right.{}", w.cite(item.support.first())));
    } else if let Some(date) = item.details.reviewed_at.clone() {
        entry.push_str(&format!(" It was reviewed afterwards, on {date}.{}", w.cite(item.support.first())));
    } else {
        entry.push_str(" It has no ticket and no later review.");
    }
    entry
}

fn outdated(w: &Writer, item: &Row<Outdated>) -> String {
    if let Some(by) = named(w, &item.details.contradicted_by) {
        return format!(
            "{}, contradicted by {by}{}",
            phrases::capitalised(&title(item, &item.details.channel)),
            w.cite(&item.path)
        );
    }
    let by = labelled(w, &item.details.successor).map(|successor| format!(" by {successor}")).unwrap_or_default();
    let decision = labelled(w, &item.details.decision).unwrap_or_default();
    let name = phrases::capitalised(&title(item, &item.details.channel));
    format!(
        "{name}, behind {decision}, which was superseded{by}{}{}",
        dated("on", item.details.since),
        w.cite(&item.path)
    )
}

fn to_review(w: &Writer, item: &Row<ToReview>) -> String {
    let [service, stale] = [&item.details.service, &item.details.beside].map(|id| labelled(w, id).unwrap_or_default());
    format!("{}, about {service} as {stale} is{}", phrases::name(&item.entity), w.cite_last(item))
}

fn unverified(w: &Writer, item: &Row<Unverified>) -> String {
    format!("{}, {}{}", phrases::name(&item.entity), item.details.age.aside().unwrap_or_default(), w.cite_last(item))
}
