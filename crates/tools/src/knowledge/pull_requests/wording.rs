//! A finding of `pull_requests` in words.

use super::*;
use crate::knowledge::wording::{MOST_LINES, about, dated, leads, party};

/// Each role, with the words before its results and the words for its absence.
const ROLES: &[(Role<LinkedToPull>, &str, &str)] = &[
    (AUTHOR, "was written by", "has no recorded author"),
    (REVIEWER, "was reviewed by", "has no recorded review"),
    (CLOSES, "closed", "is not recorded as closing any issue"),
    (REVERTS, "reverted", "is not recorded as reverting anything"),
    (REVERTED_BY, "was reverted by", "is not recorded as reverted"),
];

pub(super) fn word(w: &Writer, finding: &Finding) {
    let (kind, total) = (finding.subjects.first().map(|subject| subject.kind), w.total(finding, PULL_REQUEST));
    let asked = finding.asked().filter(|focus| !focus.is(PULL_REQUEST) && kind != Some(Kind::Person));
    let preposition = match kind {
        Some(Kind::Ticket) => "closing",
        Some(Kind::Person) if finding.asks_for(REVIEWER) => "reviewed by",
        Some(Kind::Person) => "by",
        Some(Kind::Service | Kind::Repository | Kind::Project) => "to",
        _ => "connected with",
    };
    let which = format!("{}{}", about(w, finding, preposition), w.filter(finding));
    let first = finding.rows(PULL_REQUEST).next();
    match (&first, kind) {
        (None, _) if asked.is_some_and(|role| finding.holds(role)) => roles(w, finding, &w.subject(finding), asked),
        (None, _) => w.say(format!("No pull request{which} is recorded{}.", w.then())),
        (Some(_), Some(Kind::PullRequest)) if asked.is_some() => roles(w, finding, &w.subject(finding), asked),
        (Some(pull), Some(Kind::PullRequest)) => {
            w.say(format!(
                "{} {}.{}",
                w.subject(finding),
                progress(w, pull),
                w.cite(pull.support.first().or(pull.path.last()))
            ));
            roles(w, finding, "It", None);
        }
        (Some(pull), Some(Kind::Ticket)) if total == 1 => {
            let name = phrases::name(&pull.entity);
            w.say(format!("{name} closed {}; it {}.{}", w.subject(finding), progress(w, pull), w.cite_last(pull)));
            roles(w, finding, "It", asked);
        }
        (Some(_), _) => {
            let pulls = format!("{}{which}", phrases::count(total, "pull request"));
            w.say(format!("{pulls} {} recorded{}:", phrases::agree(total, "is", "are"), w.then()));
            w.lines(finding, PULL_REQUEST, MOST_LINES, |pull| {
                let by =
                    pull.details.record.author.as_ref().map(|author| format!(", by {author},")).unwrap_or_default();
                let reverted = if pull.details.reverted { " and later reverted" } else { "" };
                format!("{}{by} {}{reverted}{}", phrases::name(&pull.entity), progress(w, pull), w.cite_last(pull))
            });
            if asked.is_some() {
                roles(w, finding, "That work", asked);
            }
        }
    }
    leads(w, finding, "These mention it:");
}

fn progress(w: &Writer, pull: &Row<PullRequest>) -> String {
    match (pull.details.merged_at, pull.details.record.status.as_deref()) {
        (Some(date), _) => format!("was merged on {date}"),
        (None, Some("merged")) => "was merged".into(),
        (None, Some("closed")) => "was closed without merging".into(),
        (None, Some(status)) => format!("{} {status}{}", w.be(1), dated("since", pull.details.record.date)),
        (None, None) => "has no recorded state".into(),
    }
}

/// The role that was asked for, there or not; or all that are there.
fn roles(w: &Writer, finding: &Finding, subject: &str, asked: Option<Name>) {
    let is_issues = finding.subjects.iter().any(|subject| subject.kind == Kind::Ticket);
    for &(role, before, absence) in ROLES.iter().filter(|(role, ..)| asked.is_none_or(|asked| asked.is(*role))) {
        if !finding.holds(role) && asked.is_some() {
            w.say(format!("{subject} {absence}{}.", w.then()));
        } else if finding.holds(role) && !(role == CLOSES && is_issues && asked.is_none()) {
            let each = |item: &Row<LinkedToPull>| match &item.details.review {
                Some(review) => format!("{} ({review}){}", phrases::name(&item.entity), w.cite_last(item)),
                None => party(w, item, item.details.departed),
            };
            w.say(format!("{subject} {before} {}.", w.some(finding, role, 8, each)));
        }
    }
}
