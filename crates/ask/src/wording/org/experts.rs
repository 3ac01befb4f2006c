//! Who knows something, what somebody has worked on, and who should review it.

use wherefore_schema::Kind;
use wherefore_tools::{Finding, Item};

use super::{IN_A_LIST, IN_A_SECTION, after, entry, flag, leads, reasoned};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

/// `34 commits, last on 2026-03-01, left on 2026-04-01`.
pub(super) fn figures(item: &Item) -> [Option<String>; 3] {
    let commits = match item.number("commits") {
        Some(0) => Some("stated by a source, no commits".into()),
        commits => commits.map(|n| phrases::count(n, "commit")),
    };
    [
        commits,
        after("last on", item, "last_active"),
        after("left on", item, "left").or(flag(item, "departed", "has left")),
    ]
}

pub(super) fn experts(w: &Writer, finding: &Finding) {
    let subject = match finding.subjects.len() {
        2 => format!("both {}", w.subject(finding)),
        3.. => format!("all of {}", w.subject(finding)),
        _ => w.subject(finding),
    };
    match finding.focus() {
        Some("recommended") if finding.has("recommended") || finding.has("expert") => {
            recommendation(w, finding, &subject);
            if finding
                .role("top_contributor")
                .any(|top| finding.role("recommended").all(|one| one.entity != top.entity))
            {
                most_commits(w, finding, "it");
            }
        }
        Some("top_contributor") if finding.has("top_contributor") => {
            most_commits(w, finding, &subject);
            if finding.role("top_contributor").all(|top| top.is("departed") || top.is("stale")) {
                recommendation(w, finding, "it");
            }
        }
        Some("top_contributor") if finding.has("expert") => {
            w.say(format!("No commits to {subject} are recorded{}.", w.then()))
        }
        _ if finding.has("expert") => {
            let total = w.total(finding, "expert");
            let (people, have) = (phrases::count(total, "person"), if w.is_past() { "had" } else { w.have(total) });
            let when =
                if w.answer.basis.period_from.is_some() { w.then() } else { w.then().replacen(" on ", " by ", 1) };
            w.say(format!("{people}{} {have} worked on {subject}{when}:", w.filter(finding)));
            w.lines(finding, "expert", IN_A_SECTION + 2, |item| entry(w, item, figures(item)));
            if total > 1 && w.filter(finding).is_empty() {
                recommendation(w, finding, "it");
            }
        }
        _ => w.say(format!("Nobody{} is recorded as having worked on {subject}{}.", w.filter(finding), w.then())),
    }
    leads(w, finding);
}

fn recommendation(w: &Writer, finding: &Finding, subject: &str) {
    let Some(best) = finding.role("recommended").next() else {
        return w.say(format!("Nobody who knows {subject} {} still here{}.", w.be(1), w.then()));
    };
    let why = match (best.number("recent_commits"), best.text("last_active")) {
        (Some(recent @ 1..), Some(last)) => {
            format!("{} in the last 90 days, the latest on {last}", phrases::count(recent, "commit"))
        }
        (_, Some(last)) => format!("the last of those still here to work on it, on {last}"),
        _ => "recorded as having worked on it".into(),
    };
    let (name, cited) = (phrases::name(&best.entity), w.cite(&best.path));
    match w.is_past() {
        true => w.say(format!("The person to ask about {subject}{} was {name}: {why}.{cited}", w.then())),
        false => w.say(format!("Ask {name} about {subject}: {why}.{cited}")),
    }
}

fn most_commits(w: &Writer, finding: &Finding, subject: &str) {
    let tops: Vec<&Item> = finding.role("top_contributor").collect();
    let Some(first) = tops.first() else { return };
    let (names, commits) =
        (phrases::list(tops.iter().map(|top| phrases::name(&top.entity))), first.number("commits").unwrap_or(0));
    let but = match tops[..] {
        [only] if only.is("departed") => after(", but left on", only, "left").unwrap_or(", but has left".into()),
        [only] if only.is("stale") => after(", but none since", only, "last_active").unwrap_or_default(),
        _ => String::new(),
    };
    let cited = w.cite(tops.iter().flat_map(|top| top.path.iter().chain(&top.support)));
    let (have, each) = (w.have(tops.len()), phrases::agree(tops.len(), "", " each"));
    w.say(format!(
        "{names} {have} the most commits in {subject}{} ({}{each}){but}.{cited}",
        w.then(),
        phrases::number(commits)
    ));
}

pub(super) fn work(w: &Writer, finding: &Finding) {
    let (person, filter) = (w.subject(finding), w.filter(finding));
    if !finding.has("worked_on") {
        return w.say(format!("No work by {person}{filter} is recorded{}.", w.then()));
    }
    let when = if w.answer.basis.period_from.is_some() { w.then() } else { w.then().replacen(" on ", " by ", 1) };
    w.say(format!("{person} {} worked on these{filter}{when}:", w.have(1)));
    w.lines(finding, "worked_on", IN_A_LIST, |item| {
        let kind = (item.entity.kind != Kind::Service).then(|| item.entity.kind.to_string());
        entry(w, item, [kind].into_iter().chain(figures(item)).chain([flag(item, "removed", "since removed")]))
    });
}

pub(super) fn reviewers(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    if !finding.has("reviewer") {
        return w.say(format!("Nobody{} is recorded who could review {subject}{}: it has no owner, and nobody still here has worked on it.", w.filter(finding), w.then()));
    }
    w.say(format!("A change to {subject}{} should be reviewed by:", w.then()));
    w.lines(finding, "reviewer", IN_A_LIST, |item| reasoned(w, item));
    if finding.gaps.iter().any(|gap| gap.missing == "owner") {
        w.say("It has no recorded owner to sign it off.");
    }
}
