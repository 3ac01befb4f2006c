//! `review`, `merge`, `split` and `alias`.

use crate::sealed::{Sealed, names};

const COMPANY: &str = "
=== platform 2025-09-01 Ada Obi <ada@example.com>
--- docs/adr/0001-audit.md
# 1. Audit trail

Date: 2025-01-10

## Status

Accepted

## Decision

Audit logs are kept for 90 days.
=== platform 2025-10-01 Bo Lind <bo@example.com>
--- policies/audit.md
# Audit policy

The audit log retention period is 1 year.
";

#[test]
fn a_candidate_is_shown_confirmed_remedied_and_undone() {
    let sealed = Sealed::synced(COMPANY);
    sealed.run(&["review"]).exits(0).prints("ADR 1 says 90 days");
    let queue = sealed.json(&["review", "list", "--kind", "value"]);
    let id = queue["candidates"][0]["id"].as_str().unwrap();
    sealed.run(&["review", "show", id]).prints("> Audit logs are kept for 90 days.").prints("policies/audit.md:3");
    sealed.run(&["review", "confirm", id, "--why", "legal said so"]).exits(0).prints("Now stale: ADR 1");
    sealed.run(&["review", "reject", id]).fails_with("already confirmed (r2, by tester");
    sealed.run(&["tool", "stale"]).prints("no ticket");
    let ticket = sealed.run(&["review", "ticket", "ADR 1", "--tracker", "https://github.com/acme/ops"]);
    ticket.exits(0).prints("Assigned to Ada Obi").prints("https://github.com/acme/ops/issues/new?title=");
    sealed.run(&["review", "undo", "r3", "--by", "bo"]).exits(0);
    sealed.run(&["review", "still-valid", "ADR 1"]).exits(0);
    sealed.run(&["review", "log"]).prints("Why: legal said so").prints("[undone in r4]");
    sealed.run(&["review"]).exits(0).prints("Nothing waits");
    sealed.run(&["review", "show", "value-1"]).fails_with("there is no candidate");
}

#[test]
fn people_are_merged_split_and_given_other_names() {
    let sealed = Sealed::synced(COMPANY);
    let experts = || names(&sealed.json(&["tool", "experts", "subject=platform"]), "expert").len();
    sealed.run(&["merge", "Ada Obi", "Bo Lind"]).exits(0).prints("review undo r2");
    assert_eq!(experts(), 1);
    sealed.run(&["split", "bo@example.com"]).exits(0);
    assert_eq!(experts(), 2);
    sealed.run(&["alias", "Bo Lind", "Bosse"]).exits(0);
    sealed.run(&["tool", "describe", "subject=bosse"]).exits(0).prints("Bo Lind");
    sealed.run(&["merge", "Ada Obi", "Nobody Known"]).fails_with("is called \"Nobody Known\"");
}

#[test]
fn a_verdict_that_is_killed_is_there_whole_or_not_at_all() {
    let sealed = Sealed::new(COMPANY);
    for place in wherefore_testkit::Place::on_each_store() {
        let at = ["--store", &place.spec, "--workspace", place.name()];
        let json = |args: &[&str]| sealed.json(&[args, &at].concat());
        json(&["sync", "."]);
        let id = json(&["review", "list"])["candidates"][0]["id"].as_str().unwrap().to_owned();
        // Ever later, until one gets through.
        for milliseconds in std::iter::successors(Some(5), |wait| Some(wait * 5 / 4 + 1)).take(45) {
            let mut reviewer = sealed.command(&[&["review", "confirm", &id], &at[..]].concat());
            let mut reviewer =
                reviewer.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
            reviewer.kill().unwrap();
            reviewer.wait().unwrap();
            // A commit that was already on its way may land between two looks, so both are of one revision.
            let revision = format!("r{}", place.head().unwrap().unwrap().number);
            let look = |tool: &str, role: &str| names(&json(&["tool", tool, "--known-at", &revision]), role).len();
            let (waiting, stale) = (look("review_queue", "candidate"), look("stale", "stale"));
            assert_eq!((waiting, stale), if revision == "r1" { (1, 0) } else { (0, 1) });
            if stale == 1 {
                break;
            }
        }
        assert_eq!(place.head().unwrap().unwrap().number, 2);
        sealed.run(&[&["status", "--check"], &at[..]].concat()).exits(0);
    }
}
