//! Commit messages, a few to a fact, so that they can be searched. Commits are too many to be a fact each.

use std::collections::BTreeMap;

use wherefore_schema::{
    Claim, Evidence, Id, Relation,
    activity::{COMMIT_DIGITS, Change, Edit, Touch},
    detail, passage,
};

use super::Accounts;
use crate::git::{Commit, Log};

/// A fact takes messages until it holds this many bytes of them.
const FULL: usize = 700;
/// "wip" and "fix typo" answer nothing.
const SHORTEST: usize = 12;
const MOST_FILES: usize = 3;

/// The claims of each unit, by its name. A new commit changes only the last claim of its quarter.
pub fn messages(source: &str, log: &Log, accounts: &Accounts) -> BTreeMap<String, Vec<Claim>> {
    let mut quarters: BTreeMap<(i16, i8), (Vec<Claim>, usize)> = BTreeMap::new();
    for commit in log.work().filter(|commit| !commit.files.is_empty()) {
        let (authors, message) = (accounts.authors(commit), message(commit));
        if authors.is_empty() || message.len() < SHORTEST {
            continue;
        }
        let day = commit.written().civil();
        let (claims, held) = quarters.entry((day.year(), (day.month() + 2) / 3)).or_insert((Vec::new(), FULL));
        if *held >= FULL {
            let evidence = Evidence::at_commit(&commit.id.to_string(), "", "git.message");
            let claim = Claim::value(&Id::repository(source), Relation::Logged, commit.id.hex(COMMIT_DIGITS), evidence);
            claims.push_mut(claim).during(Some(commit.written()), None);
            *held = 0;
        }
        *held += message.len();
        let touch = Touch { at: commit.written(), commit: commit.id.hex(COMMIT_DIGITS), light: false };
        let files = commit.files.iter().take(MOST_FILES).map(|file| (Edit::Modified, log.path(file.path).into()));
        let packed = claims.last_mut().expect("it has one").details.entry(detail::CHANGES.into()).or_default();
        Change { touch, authors, subject: message, files: files.collect() }.pack_onto(packed);
    }
    quarters
        .into_iter()
        .map(|((year, quarter), (claims, _))| (format!("/messages/{year}-Q{quarter}"), claims))
        .collect()
}

fn message(commit: &Commit) -> String {
    let lines = [commit.subject.as_str()].into_iter().chain(commit.body.lines());
    lines.collect::<Vec<_>>().join(passage::LINE_BREAK)
}
