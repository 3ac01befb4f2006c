//! A finding of `decisions` in words.

use wherefore_schema::{Grade, text};

use super::*;
use crate::knowledge::wording::{MOST_LINES, about, cite_words, facts_of, leads, record, staleness, state};

/// Each role, as in "no decision is in force" and as in "1 decision in force".
const ROLES: &[(Role<Decided>, &str)] = &[
    (DECISION, "in force"),
    (FORMER_DECISION, "no longer in force"),
    (PROPOSED, "only proposed"),
    (REJECTED, "rejected"),
];
const MOST_QUOTED: usize = 3;

pub(super) fn word(w: &Writer, finding: &Finding) {
    let (asked, standing) = *ROLES.iter().find(|(role, _)| finding.asks_for(*role)).unwrap_or(&ROLES[0]);
    let is_theirs = finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Person);
    let about = format!("{}{}", about(w, finding, if is_theirs { "by" } else { "about" }), w.filter(finding));

    let (total, first) = (w.total(finding, asked), finding.rows(asked).next());
    match first {
        None if ROLES.iter().all(|(role, _)| !finding.holds(*role)) => {
            w.say(format!("No decision{about} is recorded{}.", w.then()));
        }
        None => w.say(format!("No decision{about} {} {standing}{}.", w.be(1), w.then())),
        Some(first) if total == 1 => {
            let lead_in = format!("One decision{about} {} {standing}{}", w.be(1), w.then());
            w.say(format!("{lead_in}: {}", entry(w, finding, &first, true)));
        }
        Some(_) => {
            w.say(format!("{}{about} {} {standing}{}:", phrases::count(total, "decision"), w.be(total), w.then()));
            let mut place = 0;
            w.lines(finding, asked, MOST_LINES, |item| {
                place += 1;
                entry(w, finding, item, place <= MOST_QUOTED)
            });
        }
    }
    for (role, standing) in ROLES.iter().filter(|(role, _)| *role != asked && finding.holds(*role)) {
        w.newline();
        if let Some(former) = former_choice(finding).filter(|_| *role == FORMER_DECISION && total == 0) {
            w.say(format!("It was once chosen by {}", entry(w, finding, &former, true)));
            if w.total(finding, FORMER_DECISION) == 1 {
                continue;
            }
        }
        let others = w.some(finding, *role, 3, |item| {
            let when = state(w, item, &item.details.record).filter(|_| *role == FORMER_DECISION);
            let cited = w.cite(item.path.first().into_iter().chain(item.support.first()));
            format!("{}{}{cited}", phrases::name(&item.entity), phrases::aside([when]))
        });
        w.say(format!("{}: {others}.", phrases::capitalised(standing)));
    }
    if finding.asks_for(RATIONALE) && total > 0 && !finding.status.is_answer() {
        w.say("No decision in force chooses it.");
    }
    leads(w, finding, "These speak of it, without deciding it:");
}

fn entry(w: &Writer, finding: &Finding, item: &Row<Decided>, is_quoted: bool) -> String {
    let Decided { record: details, words, stance, staleness: why_stale } = &item.details;
    let links = facts_of(w, &item.path, &[Relation::Affects, Relation::Decided, Relation::BasedOn, Relation::Defined]);
    let is_in_title =
        finding.subjects.iter().any(|subject| text::key(&item.entity.name).contains(&text::key(&subject.name)));
    let is_only_named = w.grade(item) == Grade::Mentioned && stance.is_none() && !is_in_title;
    let mut entry = match stance {
        Some(Stance::GivesUp) => format!("{}, which gives it up.", record(w, item, details)),
        _ if is_only_named => format!("{}, which only mentions it.", record(w, item, details)),
        _ => format!("{}.", record(w, item, details)),
    };
    entry.push_str(&w.cite(if links.is_empty() && !is_quoted { item.path.first() } else { links.last().copied() }));
    let reason = words.rationale.as_ref().filter(|reason| words.quote.as_ref() != Some(reason));
    let background = if words.quote.is_none() { "It begins" } else { "Its background" };
    for (quote, opening) in
        [(words.quote.as_ref(), "It says"), (reason, "Its reason"), (words.context.as_ref(), background)]
    {
        if let Some(quote) = quote.filter(|_| is_quoted) {
            entry.push_str(&format!(" {opening}: {}{}", quote.within(360), cite_words(w, &item.path, quote)));
        }
    }
    if let Some(staleness) = staleness(w, why_stale, &item.entity) {
        entry.push_str(&format!(" It may be out of date: {staleness}.{}", w.cite(&item.support)));
    }
    entry
}
