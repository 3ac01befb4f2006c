use wherefore_schema::Relation;
use wherefore_sources::Reading;

use super::Said;
use crate::support::read;

fn record(head: &str, prose: &str) -> Reading<'static> {
    read("a/adr/0007-queue.md", format!("# 7. Queue\n\n{head}\n\n## Context\n\n{prose}\n\n## Decision\n\nQueue.\n"))
}

#[test]
fn replacements_are_read_from_either_side_with_any_kind_of_target() {
    let cases: &[(&str, &[&str])] = &[
        ("Supersedes [3. Poll](0003-poll.md)", &["this > a/adr/0003-poll.md"]),
        ("Supercedes ADR-3 and ADR-4", &["this > adr 3", "this > adr 4"]),
        ("Replaces:\n\n- [Poll](0003-poll.md)\n- ADR 4", &["this > a/adr/0003-poll.md", "this > adr 4"]),
        ("Superseded by 0009", &["adr 9 > this"]),
        ("Superseeded [ADR 9](./0009-stream.md#why)", &["a/adr/0009-stream.md > this"]),
        ("Deprecated by [streams][next]\n\n[next]: 0009-stream.md", &["a/adr/0009-stream.md > this"]),
        ("Replaced by [streams](../../b/adr/0001-stream.md)", &["b/adr/0001-stream.md > this"]),
    ];
    for (status, ties) in cases {
        assert_eq!(record(&format!("## Status\n\n{status}"), "").ties(Relation::Supersedes), *ties, "{status}");
    }
}

#[test]
fn an_unquoted_link_in_front_matter_is_read() {
    let read = read("adr/0002-poll.md", "---\nstatus: superseded by [0006](0006-x.md)\n---\n# Poll\n");
    assert_eq!(read.status(), Some("superseded"));
    assert_eq!(read.ties(Relation::Supersedes), ["adr/0006-x.md > this"]);
}

#[test]
fn what_only_looks_like_a_replacement_is_none() {
    for prose in [
        "Cron was replaced by Airflow, see ADR 3.",
        "This should be superseded by ADR 9 one day.",
        "ADR 4 supersedes ADR 3.",
        "This does not replace ADR 3.",
        "If a later record replaces this one, mark it as superseded.",
        "```\nSuperseded by ADR 9\n```",
    ] {
        let read = record("| | |\n|-|-|\n| Status | Accepted |\n| Supersedes | N/A |\n| Superseded by | none |", prose);
        assert_eq!((read.status(), read.ties(Relation::Supersedes)), (Some("accepted"), vec![]), "{prose}");
    }
}

#[test]
fn amendments_and_partial_replacements_leave_a_record_in_force() {
    for line in ["Amended by ADR 9", "Partly superseded by ADR 9", "Superseded in part by ADR 9"] {
        let read = record(&format!("## Status\n\nAccepted\n\n{line}"), "");
        assert_eq!((read.status(), read.ties(Relation::Supersedes)), (Some("accepted"), vec![]), "{line}");
        assert_eq!(read.ties(Relation::Amends), ["adr 9 > this"], "{line}");
    }
}

#[test]
fn a_rejected_record_has_a_successor_only_if_a_field_names_one() {
    let passed_over = record("Status: Rejected in favour of ADR 9", "");
    assert_eq!((passed_over.status(), passed_over.ties(Relation::Supersedes)), (Some("rejected"), vec![]));
    let withdrawn =
        read("peps/pep-0012.rst", "PEP: 12\nTitle: Queues\nStatus: Withdrawn\nRequires: 3, 4\nSuperseded-By: 20\n");
    assert_eq!(
        (withdrawn.status(), withdrawn.ties(Relation::Supersedes)),
        (Some("rejected"), vec!["pep 20 > this".into()])
    );
    assert_eq!(withdrawn.ties(Relation::DependsOn), ["this > pep 3", "this > pep 4"]);
}

#[test]
fn the_basis_is_what_a_record_links_to_outside_its_lineage() {
    let prose =
        "Unlike [ADR 3](0003-poll.md), and as [the policy](../policy.md) and https://x.example/browse/ENG-12 ask.";
    let read = record("Status: Accepted\nSupersedes: [ADR 3](0003-poll.md)", prose);
    assert_eq!(read.of(Relation::BasedOn).len(), 2);
    assert!(read.ties(Relation::BasedOn).contains(&"this > a/policy.md".into()));
    assert!(read.of(Relation::BasedOn).iter().any(|claim| claim.to().unwrap().as_str() == "ticket:eng-12"));
}
