//! `stale`, `lookup` and `documents`.

use wherefore_testkit::{Company, Place, time};
use wherefore_tools::Outcome::{Answered, NotRecorded};

use super::{
    ask,
    company::{commit, company, file, record},
};

#[test]
fn staleness_spreads_through_decisions() {
    company().on_each_store(|w| {
        ask(w, "stale")
            .gives("stale", &["ADR 2", "ADR 3"])
            .details("stale", "effective_at", &["2026-06-01", "2026-06-01"])
            .details("stale", "lag_days", &["138", "138"])
            .gives("outdated", &["Storage notes"])
            .gives("to_review", &["ADR 4"]);
        ask(w, "stale subject=checkout-web").gives("stale", &["ADR 3"]);
        ask(w, "stale subject=ledger-api, focus=unverified").gives("unverified", &["ADR 2", "ADR 4"]);
        ask(w, "stale as_of=2026-05-31").is(Answered).gives("stale", &[]);
        ask(w, "stale subject=mail-relay").is(Answered).gives("stale", &[]).says("none to check");
    });
}

#[test]
fn staleness_is_detected_by_the_sync_that_first_held_all_its_facts() {
    for place in Place::on_each_store() {
        let cites =
            |number, context| record(number, "Retry", "Date: 2025-01-10\nStatus: Accepted", context, "We will retry.");
        let old = file("policies/old.md", "# Old policy\n\nRetry once.");
        let company = Company::new(&commit("2025-01-10", &[old, cites(1, "See [it](../../policies/old.md).")]));
        company.sync_at(&*place, time("2025-02-01"));
        let new = file("policies/new.md", "# New policy\n\nSupersedes: old.md\n\n## Rule\n\nRetry twice.");
        let knowing = cites(2, "See [it](../../policies/old.md) and [this](../../policies/new.md).");
        company.apply(&commit("2025-03-01", &[new, knowing]));
        company.sync_at(&*place, time("2025-03-11"));
        company.apply(&commit("2025-04-01", &[cites(1, "Moved.\n\nSee [it](../../policies/old.md).")]));
        company.sync(&*place);
        ask(&*place, "stale")
            .gives("stale", &["ADR 1"])
            .details("stale", "detected_at", &["2025-03-11T00:00:00Z"])
            .details("stale", "lag_days", &["10"]);
        ask(&*place, "stale known_at=2025-03-05").gives("stale", &[]);
        ask(&*place, "stale as_of=2025-03-05").gives("stale", &["ADR 1"]);
    }
}

#[test]
fn lookup_quotes_what_is_in_force() {
    company().on_each_store(|w| {
        ask(w, "lookup topic=rate limit")
            .details("passage", "quote", &["The rate limit is 250 requests a minute."])
            .gives("outdated", &["Rate limit policy, version 1", "ADR 2"]);
        ask(w, "lookup topic=rate limit, as_of=2026-01-01")
            .gives("passage", &["Rate limit policy, version 1", "ADR 2"])
            .gives("outdated", &[]);
        ask(w, "lookup topic=upload limit").is(NotRecorded).gives("passage", &[]);
    });
}

#[test]
fn a_text_that_repeats_a_replaced_figure_is_outdated_without_a_link() {
    let company = company();
    company.apply(&commit(
        "2026-07-01",
        &[file("docs/faq.md", "# Questions\n\nOur rate limit is 100 requests a minute.")],
    ));
    company.on_each_store(|w| {
        ask(w, "lookup topic=rate limit")
            .gives("passage", &["Rate limit policy, version 2"])
            .says("still gives the old figure");
    });
}

#[test]
fn documents_have_a_type_an_age_and_a_status() {
    company().on_each_store(|w| {
        ask(w, "documents subject=ledger-api, type=runbook").gives("document", &["Restarting"]).details(
            "document",
            "age",
            &["16"],
        );
        ask(w, "documents subject=ledger-api, as_of=2024-01-20").details("document", "age", &["10"]);
        ask(w, "documents subject=ledger-api, type=policy").is(NotRecorded).gives("lead", &["Restarting"]);
        ask(w, "documents subject=mail-relay").is(NotRecorded);
        ask(w, "documents subject=document:platform/policies/rate-limit-v1.md")
            .details("document", "status", &["superseded"])
            .details("document", "cited_by", &["1"]);
    });
}

#[test]
fn citing_an_ended_or_a_later_decision_makes_nothing_stale() {
    let adr = |number, head: &str, context| {
        record(number, "Choice", &format!("Status: Accepted\n{head}"), context, "We will do it.")
    };
    let cites = "See [ADR 2](0002-record.md).";
    let files = [
        adr(1, "Date: 2024-01-01", cites),
        adr(2, "Date: 2024-02-01", "Costs grew."),
        adr(3, "Date: 2024-03-01", cites),
        adr(4, "Date: 2024-04-01\nSupersedes [ADR 2](0002-record.md)", "Costs grew."),
        adr(5, "Date: 2024-05-01", cites),
    ];
    Company::new(&commit("2024-06-01", &files)).on_each_store(|w| _ = ask(w, "stale").gives("stale", &["ADR 3"]));
}

#[test]
fn lookup_reads_one_record_and_finds_the_words_of_an_identifier() {
    let company = company();
    let notes = "# Notes\n\nSet `backup_retention_days` to 7.\n\nIn 2024 the audit of logs skipped retention.";
    company.apply(&commit("2026-07-01", &[file("docs/notes.md", notes)]));
    company.on_each_store(|w| {
        ask(w, "lookup topic=backup retention").gives("passage", &["Notes"]).says("backup_retention_days");
        ask(w, "lookup topic=invoice retention period").is(NotRecorded).gives("passage", &[]);
        ask(w, "lookup topic=rate limit, subject=ADR 2").gives("passage", &["ADR 2"]);
        ask(w, "lookup topic=rate limit, subject=ADR 1").is(NotRecorded);
    });
}
