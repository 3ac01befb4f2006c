//! Teams, reporting lines and on-call.

use wherefore_schema::Kind;
use wherefore_tools::{Finding, Item};

use super::{IN_A_LIST, IN_A_SECTION, after, entry, flag, leads, mention};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn members(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    let is_person = finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Person);
    let formerly = |role| w.some(finding, role, IN_A_SECTION, |item| entry(w, item, [after("until", item, "until")]));
    match finding.focus() {
        Some(role @ ("former_member" | "former_team" | "subteam" | "parent" | "project")) if !finding.has(role) => {
            let what = if role == "parent" { "parent team".into() } else { phrases::spaced(role) };
            w.say(format!("No {what} of {subject} is recorded{}.", w.then()));
        }
        Some(role @ "former_member") => w.say(format!("{subject} used to include {}.", formerly(role))),
        Some(role @ "former_team") => w.say(format!("{subject} used to be on {}.", formerly(role))),
        Some(role @ "subteam") => {
            mention(w, finding, role, &format!("Under {subject} {}", w.be(w.total(finding, role))))
        }
        Some(role @ "parent") => mention(w, finding, role, &format!("{subject} {} part of", w.be(1))),
        Some(role @ "project") => mention(w, finding, role, &format!("{subject} {} a member of", w.be(1))),
        _ if is_person => {
            let each = |item: &Item| entry(w, item, [item.text("role"), after("since", item, "since")]);
            match finding.has("team") {
                true => {
                    w.say(format!("{subject} {} on {}{}.", w.be(1), w.some(finding, "team", IN_A_LIST, each), w.then()))
                }
                false => w.say(format!("No team is recorded for {subject}{}.", w.then())),
            }
            if finding.has("former_team") {
                w.say(format!("Earlier they were on {}.", formerly("former_team")));
            }
            mention(w, finding, "project", "Projects:");
        }
        _ => {
            let (total, filter) = (w.total(finding, "member"), w.filter(finding));
            let each = |item: &Item| entry(w, item, [item.text("role"), after("in", item, "through")]);
            match total {
                0 => w.say(format!("No member of {subject}{filter} is recorded{}.", w.then())),
                _ => {
                    let (count, names) =
                        (phrases::count(total, "member"), w.some(finding, "member", 2 * IN_A_LIST, each));
                    w.say(format!("{subject} {} {count}{filter}{}: {names}.", w.have(1), w.then()));
                }
            }
            if finding.has("former_member") && filter.is_empty() {
                w.newline();
                w.say(format!("Formerly: {}.", formerly("former_member")));
            }
            mention(w, finding, "subteam", "Teams under it:");
        }
    }
}

pub(super) fn reporting(w: &Writer, finding: &Finding) {
    let (subject, then) = (w.subject(finding), w.then());
    let names =
        |role| w.some(finding, role, IN_A_LIST, |item| entry(w, item, [flag(item, "departed", "who has left")]));
    let reports = |whom: &str| match w.total(finding, "report") {
        0 => w.say(format!("Nobody{} is recorded as reporting to {whom}{then}.", w.filter(finding))),
        n => w.say(format!(
            "{}{} {} to {whom}{then}: {}.",
            phrases::count(n, "person"),
            w.filter(finding),
            w.verb(n, "report"),
            names("report")
        )),
    };
    let is_team = finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Team);
    match finding.focus() {
        _ if is_team => team_head(w, finding),
        Some("report") => reports(&subject),
        Some("below") => match w.total(finding, "below") {
            0 => reports(&subject),
            n => w.say(format!(
                "{} {} under {subject}{then}, at any level: {}.",
                phrases::count(n, "person"),
                w.be(n),
                names("below")
            )),
        },
        Some("above") if finding.has("above") => {
            w.say(format!("Above {subject}{then}, from the nearest up: {}.", names("above")))
        }
        focus => {
            match finding.has("manager") {
                true => w.say(format!("{subject} {} to {}{then}.", w.verb(1, "report"), names("manager"))),
                false => w.say(format!("No manager of {subject} is recorded{then}.")),
            }
            if focus.is_none() && finding.has("report") {
                reports("them");
            }
        }
    }
}

fn team_head(w: &Writer, finding: &Finding) {
    let (team, then) = (w.subject(finding), w.then());
    if !finding.has("manager") {
        w.say(format!("Nobody is recorded as leading {team}{then}."));
    }
    for head in finding.role("manager") {
        let (name, cited) = (phrases::name(&head.entity), w.cite(&head.path));
        match (head.number("reports"), head.number("members")) {
            (Some(some), Some(all)) => w.say(format!(
                "{some} of the {all} members of {team} {} to {name}{then}.{cited}",
                w.verb(some, "report")
            )),
            _ => w.say(format!("{name} {} {} of {team}{then}.{cited}", w.be(1), head.text("role").unwrap_or_default())),
        }
    }
}

/// `2026-10-19 09:00 UTC` for a detail in RFC 3339; the day alone at midnight.
fn moment(item: &Item, detail: &str) -> Option<String> {
    let text = item.text(detail)?;
    let (day, time) = text.split_once('T')?;
    Some(if time.starts_with("00:00") { day.into() } else { format!("{day} {} UTC", time.get(..5)?) })
}

pub(super) fn on_call(w: &Writer, finding: &Finding) {
    let (subject, then) = (w.subject(finding), w.then());
    let shift = |item: &Item| {
        let until = moment(item, "until").map(|until| format!("until {until}"));
        let aside = phrases::aside([
            item.text("role"),
            after("for its owner", item, "team"),
            until,
            flag(item, "departed", "who has left"),
        ]);
        format!("{}{aside}{}{}", phrases::name(&item.entity), w.hedge(item), w.cite(&item.path))
    };
    if finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Person) {
        match finding.has("on_call_for") {
            true => w.say(format!(
                "{subject} {} on call{then} for {}.",
                w.be(1),
                w.some(finding, "on_call_for", IN_A_SECTION, shift)
            )),
            false => w.say(format!(
                "{subject} {} no recorded shift{}.",
                w.have(1),
                if then.is_empty() { " now" } else { &then }
            )),
        }
        if let Some(next) = finding.role("next_shift").next() {
            w.say(format!(
                "The next is for {}.",
                entry(w, next, [moment(next, "from").map(|from| format!("from {from}"))])
            ));
        }
        return;
    }
    match w.total(finding, "on_call") {
        0 => w.say(format!("Nobody is recorded as on call for {subject}{then}.")),
        _ => w.say(format!("On call for {subject}{then}: {}.", w.some(finding, "on_call", IN_A_LIST, shift))),
    }
    if finding.has("on_rotation")
        && (w.answer.findings.len() <= 2 || finding.focus().is_some_and(|f| f == "on_rotation"))
    {
        let opening = if finding.has("on_call") { "Also on" } else { "On" };
        w.say(format!("{opening} the rotation: {}.", w.cited_names(finding, "on_rotation", IN_A_SECTION)));
    }
    leads(w, finding);
}
