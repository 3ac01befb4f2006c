//! `pull_requests`.

use crate::{Finding, Item};
use wherefore_schema::Kind;

use super::records::{self, MOST_LINES, about, party};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

/// Each role, with the words before its results and the words for its absence.
const ROLES: &[(&str, &str, &str)] = &[
    ("author", "was written by", "has no recorded author"),
    ("reviewer", "was reviewed by", "has no recorded review"),
    ("closes", "closed", "is not recorded as closing any issue"),
    ("reverts", "reverted", "is not recorded as reverting anything"),
    ("reverted_by", "was reverted by", "is not recorded as reverted"),
];

pub fn word(w: &Writer, finding: &Finding) {
    let (kind, total) = (
        finding.subjects.first().map(|subject| subject.kind),
        w.total(finding, crate::typed::Name::given("pull_request")),
    );
    let asked = finding.focus().filter(|focus| *focus != "pull_request" && kind != Some(Kind::Person));
    let preposition = match kind {
        Some(Kind::Ticket) => "closing",
        Some(Kind::Person) if finding.focus() == Some("reviewer") => "reviewed by",
        Some(Kind::Person) => "by",
        Some(Kind::Service | Kind::Repository | Kind::Project) => "to",
        _ => "connected with",
    };
    let which = format!("{}{}", about(w, finding, preposition), w.filter(finding));
    let first = finding.role("pull_request").next();
    match (first, kind) {
        (None, _) if asked.is_some_and(|role| finding.has(role)) => roles(w, finding, &w.subject(finding), asked),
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
            w.lines_untyped(finding, "pull_request", MOST_LINES, |pull| {
                let by = pull.text("author").map(|author| format!(", by {author},")).unwrap_or_default();
                let reverted = if pull.is("reverted") { " and later reverted" } else { "" };
                format!("{}{by} {}{reverted}{}", phrases::name(&pull.entity), progress(w, pull), w.cite_last(pull))
            });
            if asked.is_some() {
                roles(w, finding, "That work", asked);
            }
        }
    }
    records::leads(w, finding, "These mention it:");
}

fn progress(w: &Writer, pull: &Item) -> String {
    match (pull.text("merged_at"), pull.text("status").as_deref()) {
        (Some(date), _) => format!("was merged on {date}"),
        (None, Some("merged")) => "was merged".into(),
        (None, Some("closed")) => "was closed without merging".into(),
        (None, Some(status)) => format!("{} {status}{}", w.be(1), records::dated(pull, "since", "date")),
        (None, None) => "has no recorded state".into(),
    }
}

/// The role that was asked for, there or not; or all that are there.
fn roles(w: &Writer, finding: &Finding, subject: &str, asked: Option<&str>) {
    let is_issues = finding.subjects.iter().any(|subject| subject.kind == Kind::Ticket);
    for (role, before, absence) in ROLES.iter().filter(|(role, ..)| asked.is_none_or(|asked| asked == *role)) {
        if !finding.has(role) && asked.is_some() {
            w.say(format!("{subject} {absence}{}.", w.then()));
        } else if finding.has(role) && !(*role == "closes" && is_issues && asked.is_none()) {
            let each = |item: &Item| match item.text("review") {
                Some(review) => format!("{} ({review}){}", phrases::name(&item.entity), w.cite_last(item)),
                None => party(w, item),
            };
            w.say(format!("{subject} {before} {}.", w.some_untyped(finding, role, 8, each)));
        }
    }
}
