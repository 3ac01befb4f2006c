//! `decisions`.

use crate::{Finding, Item};
use wherefore_schema::{Grade, Kind, Relation, text};

use super::records::{self, MOST_LINES, about, cite_words, facts_of, quote, record};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

/// Each role, as in "no decision is in force" and as in "1 decision in force".
const ROLES: &[(&str, &str)] = &[
    ("decision", "in force"),
    ("former_decision", "no longer in force"),
    ("proposed", "only proposed"),
    ("rejected", "rejected"),
];
const MOST_QUOTED: usize = 3;

pub fn word(w: &Writer, finding: &Finding) {
    let asked = finding.focus().filter(|focus| *focus != "rationale").unwrap_or("decision");
    let is_theirs = finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Person);
    let about = format!("{}{}", about(w, finding, if is_theirs { "by" } else { "about" }), w.filter(finding));
    let state = ROLES.iter().find(|(role, _)| *role == asked).map_or("", |(_, state)| *state);
    let (total, first) = (w.total(finding, crate::typed::Name::given(asked)), finding.role(asked).next());
    match first {
        None if ROLES.iter().all(|(role, _)| !finding.has(role)) => {
            w.say(format!("No decision{about} is recorded{}.", w.then()));
        }
        None => w.say(format!("No decision{about} {} {state}{}.", w.be(1), w.then())),
        Some(first) if total == 1 => {
            let lead_in = format!("One decision{about} {} {state}{}", w.be(1), w.then());
            w.say(format!("{lead_in}: {}", entry(w, finding, first, true)));
        }
        Some(_) => {
            w.say(format!("{}{about} {} {state}{}:", phrases::count(total, "decision"), w.be(total), w.then()));
            let mut place = 0;
            w.lines_untyped(finding, asked, MOST_LINES, |item| {
                place += 1;
                entry(w, finding, item, place <= MOST_QUOTED)
            });
        }
    }
    for (role, state) in ROLES.iter().filter(|(role, _)| *role != asked && finding.has(role)) {
        w.newline();
        let others = w.some_untyped(finding, role, 3, |item| {
            let when = records::state(w, item).filter(|_| *role == "former_decision");
            let cited = w.cite(item.path.first().into_iter().chain(item.support.first()));
            format!("{}{}{cited}", phrases::name(&item.entity), phrases::aside([when]))
        });
        w.say(format!("{}: {others}.", phrases::capitalised(state)));
    }
    if finding.focus() == Some("rationale") && total > 0 && !finding.status.is_answer() {
        w.say("No decision in force chooses it.");
    }
    records::leads(w, finding, "These speak of it, without deciding it:");
}

fn entry(w: &Writer, finding: &Finding, item: &Item, is_quoted: bool) -> String {
    let links = facts_of(w, &item.path, &[Relation::Affects, Relation::Decided, Relation::BasedOn, Relation::Defined]);
    let is_in_title =
        finding.subjects.iter().any(|subject| text::key(&item.entity.name).contains(&text::key(&subject.name)));
    let is_only_named = w.grade(item) == Grade::Mentioned && item.text("stance").is_none() && !is_in_title;
    let mut entry = match item.text("stance").as_deref() {
        Some("gives_up") => format!("{}, which gives it up.", record(w, item)),
        _ if is_only_named => format!("{}, which only mentions it.", record(w, item)),
        _ => format!("{}.", record(w, item)),
    };
    entry.push_str(&w.cite(if links.is_empty() && !is_quoted { item.path.first() } else { links.last().copied() }));
    let (decided, reason) = (item.details.get("quote"), item.details.get("rationale"));
    let holds_reason = decided.is_some() && decided == reason;
    let parts = [("quote", "It says"), ("rationale", "Its reason"), ("context", "Its background")];
    for (name, opening) in parts.into_iter().filter(|(name, _)| is_quoted && !(holds_reason && *name == "rationale")) {
        if let Some(words) = quote(&item.details, name, 360) {
            let opening = if name == "context" && decided.is_none() { "It begins" } else { opening };
            entry.push_str(&format!(" {opening}: {words}{}", cite_words(w, &item.path, item.details.get(name))));
        }
    }
    if let Some(staleness) = records::staleness(w, &item.details, &item.entity) {
        entry.push_str(&format!(" It may be out of date: {staleness}.{}", w.cite(&item.support)));
    }
    entry
}
