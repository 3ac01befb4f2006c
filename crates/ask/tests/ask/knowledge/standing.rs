//! The rules that give a record its status on a date.

use wherefore_store::Workspace;
use wherefore_testkit::Company;
use wherefore_tools::Outcome::NotRecorded;

use super::{
    ask,
    company::{commit, record},
};

fn adr(number: u32, head: &str) -> String {
    record(number, &format!("Choice {number}"), head, "Costs grew.", "We will do it.")
}

/// ADR 1, accepted on 2024-01-10, then a commit for each further version of a record.
fn history(later: &[(&str, u32, &str)]) -> Company {
    let first = [("2024-01-10", 1, "Date: 2024-01-10\nStatus: Accepted")];
    let commits = first.iter().chain(later).map(|(day, number, head)| commit(day, &[adr(*number, head)]));
    Company::new(&commits.collect::<String>())
}

fn without_history(records: &[(u32, &str)]) -> Company {
    Company::new(&records.iter().fold("=== records\n".to_owned(), |all, (number, head)| all + &adr(*number, head)))
}

#[track_caller]
fn status(w: &dyn Workspace, number: u32, days: &[(&str, &str)]) {
    for (day, status) in days {
        ask(w, &format!("lineage subject=ADR {number}, as_of={day}")).value("status", *status);
    }
}

const REPLACES: &str = "Date: 2025-01-10\nStatus: Accepted\nSupersedes [ADR 1](0001-record.md)";
const WOULD_REPLACE: &str = "Date: 2025-01-10\nStatus: Proposed\nSupersedes [ADR 1](0001-record.md)";
const REPLACED: &str = "Date: 2024-01-10\nStatus: Superseded by [ADR 2](0002-record.md)";

#[test]
fn a_record_that_says_it_is_superseded_is_whatever_its_successor_is() {
    history(&[("2025-01-10", 2, "Date: 2025-01-10\nStatus: Proposed"), ("2025-02-01", 1, REPLACED)]).on_each_store(
        |w| {
            status(w, 1, &[("2025-01-31", "accepted"), ("2025-02-01", "superseded")]);
            ask(w, "lineage subject=ADR 1").gives("successor", &["ADR 2"]).says("only proposed");
        },
    );
}

#[test]
fn a_successor_replaces_it_even_when_superseded_in_turn() {
    let third = "Date: 2026-01-10\nStatus: Accepted\nSupersedes [ADR 2](0002-record.md)";
    history(&[("2025-01-10", 2, REPLACES), ("2026-01-10", 3, third)]).on_each_store(|w| {
        status(w, 1, &[("2025-01-09", "accepted"), ("2025-01-10", "superseded")]);
        ask(w, "lineage subject=ADR 1")
            .value("status", "superseded")
            .gives("successor", &["ADR 2"])
            .gives("current", &["ADR 3"]);
        ask(w, "lineage subject=ADR 1, as_of=2025-06-01").gives("current", &["ADR 2"]);
    });
}

#[test]
fn a_stated_date_comes_first() {
    let replaced = "Date: 2024-01-10\nStatus: Superseded by [ADR 2](0002-record.md) on 2025-03-01";
    history(&[("2025-01-10", 2, "Date: 2025-01-10\nStatus: Accepted"), ("2025-06-01", 1, replaced)])
        .on_each_store(|w| status(w, 1, &[("2025-02-28", "accepted"), ("2025-03-01", "superseded")]));
}

#[test]
fn a_link_written_later_counts_from_when_the_successor_came_into_force() {
    for (number, head) in [(1, REPLACED), (2, REPLACES)] {
        history(&[("2025-01-10", 2, "Date: 2025-01-10\nStatus: Accepted"), ("2026-05-01", number, head)])
            .on_each_store(|w| status(w, 1, &[("2025-01-09", "accepted"), ("2025-01-10", "superseded")]));
    }
}

#[test]
fn it_ends_no_later_than_the_commit_that_marked_it() {
    history(&[("2024-11-01", 1, "Date: 2024-01-10\nStatus: Superseded"), ("2025-01-10", 2, REPLACES)]).on_each_store(
        |w| {
            status(w, 1, &[("2024-10-31", "accepted"), ("2024-11-01", "superseded")]);
            ask(w, "lineage subject=ADR 1").value("since", "2024-11-01");
            ask(w, "lineage subject=ADR 1, as_of=2024-12-01").gives("successor", &[]).says("no successor");
        },
    );
}

#[test]
fn a_redated_record_was_in_force_from_its_first_version() {
    history(&[("2025-06-01", 1, "Date: 2025-06-01\nStatus: Accepted")])
        .on_each_store(|w| status(w, 1, &[("2024-06-01", "accepted")]));
}

#[test]
fn a_proposal_replaces_nothing_until_it_is_accepted() {
    history(&[("2025-01-10", 2, WOULD_REPLACE), ("2025-05-01", 2, REPLACES)]).on_each_store(|w| {
        status(w, 2, &[("2025-04-30", "proposed"), ("2025-05-01", "accepted")]);
        status(w, 1, &[("2025-04-30", "accepted"), ("2025-05-01", "superseded")]);
        ask(w, "lineage subject=ADR 1, as_of=2025-03-01")
            .gives("successor", &[])
            .gives("claimed_successor", &["ADR 2"]);
    });
}

#[test]
fn with_no_history_it_was_accepted_until_its_successor() {
    without_history(&[(1, REPLACED), (2, "Date: 2025-01-10\nStatus: Accepted")])
        .on_each_store(|w| status(w, 1, &[("2025-01-09", "accepted"), ("2025-01-10", "superseded")]));
}

#[test]
fn a_date_that_would_end_it_before_it_began_is_unknown() {
    without_history(&[(1, REPLACED), (2, "Date: 2023-01-10\nStatus: Accepted")]).on_each_store(|w| {
        ask(w, "lineage subject=ADR 1").value("status", "superseded").omits("since");
        ask(w, "lineage subject=ADR 1, as_of=2024-06-01").says("nothing says when");
    });
}

#[test]
fn amendments_and_rejected_claims_leave_it_in_force() {
    without_history(&[
        (1, "Date: 2024-01-10\nStatus: Accepted"),
        (2, "Date: 2025-01-10\nStatus: Accepted\nAmends [ADR 1](0001-record.md)"),
        (3, "Date: 2025-02-10\nStatus: Accepted\nPartly supersedes [ADR 1](0001-record.md)"),
        (4, "Date: 2025-03-10\nStatus: Rejected\nSupersedes [ADR 1](0001-record.md)"),
    ])
    .on_each_store(|w| {
        ask(w, "lineage subject=ADR 1")
            .value("status", "accepted")
            .gives("amended_by", &["ADR 2", "ADR 3"])
            .details("amended_by", "partly", &["", "true"])
            .gives("claimed_successor", &["ADR 4"]);
    });
}

#[test]
fn a_rejected_record_stays_rejected_and_one_with_no_status_is_unknown() {
    without_history(&[(1, "Date: 2024-01-10\nStatus: Rejected"), (2, REPLACES), (3, "Date: 2025-03-10")])
        .on_each_store(|w| {
            ask(w, "lineage subject=ADR 1").value("status", "rejected");
            ask(w, "lineage subject=ADR 3").value("status", "unknown");
            ask(w, "decisions").gives("decision", &["ADR 3", "ADR 2"]).says("no status recorded");
        });
}

#[test]
fn a_status_ends_at_the_commit_that_changed_it() {
    history(&[("2025-06-01", 1, "Date: 2024-01-10\nStatus: Obsolete")]).on_each_store(|w| {
        status(w, 1, &[("2025-05-31", "accepted"), ("2025-06-01", "deprecated")]);
        ask(w, "lineage subject=ADR 1, focus=successor").lacks("successor").value("stated_status", "Obsolete");
    });
}

#[test]
fn fields_win_over_prose_and_the_answer_mentions_it() {
    let company = history(&[]);
    let prose = "Costs grew over the year. This record was superseded by [ADR 2](0002-record.md). They may grow again.";
    let first = record(1, "Choice 1", "Date: 2024-01-10\nStatus: Accepted", prose, "We will do it.");
    company.apply(&commit("2025-01-10", &[first, adr(2, "Date: 2025-01-10\nStatus: Accepted")]));
    company.on_each_store(|w| {
        ask(w, "lineage subject=ADR 1")
            .value("status", "accepted")
            .gives("claimed_successor", &["ADR 2"])
            .says("Prose");
    });
}

#[test]
fn records_that_replace_each_other_end_no_chain() {
    let first = "Date: 2025-01-10\nStatus: Accepted\nSupersedes [ADR 2](0002-record.md)";
    without_history(&[(1, first), (2, REPLACES)]).on_each_store(|w| {
        ask(w, "lineage subject=ADR 1, focus=current").is(NotRecorded).gives("current", &[]);
    });
}
