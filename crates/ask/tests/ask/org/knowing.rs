//! `experts`, `work` and `reviewers`.

use wherefore_testkit::Company;
use wherefore_tools::Outcome;

use super::{company::*, support::*};

#[test]
fn the_top_committer_has_left_so_somebody_else_is_recommended() {
    company().on_each_store(|w| {
        ask(w, "experts ledger, focus=recommended")
            .opens("Ask Ada Obi about ledger")
            .gives("expert", &["Bo Lind", "Ada Obi", "Cy Park"])
            .detail("top_contributor", "Bo Lind", "commits", 4)
            .detail("top_contributor", "Bo Lind", "departed", true)
            .detail("expert", "Cy Park", "stale", true);
        ask(w, "experts ledger, focus=top_contributor")
            .opens("Bo Lind has the most commits in ledger (4), but left on");
        ask(w, "experts ledger, as_of=2025-02-01")
            .gives("recommended", &["Bo Lind"])
            .detail("expert", "Bo Lind", "departed", false);
        ask(w, "experts storefront").lacks("expert").gives("lead", &["Borealis"]);
        ask(w, "experts reports, focus=recommended").lacks("expert").opens("Nobody who knows reports is still here");
        ask(w, "experts ledger + checkout, shared=true").gives("expert", &["Cy Park"]).says("both ledger and checkout");
        ask(w, "experts ledger + books + mailer, shared=true").is(Outcome::NotRecorded);
    });
}

#[test]
fn a_files_experts_follow_it_through_renames_and_cite_its_commits() {
    let history = [
        edit("Ada Obi", "2026-01-10", "cart", "old"),
        by("Bo Lind", "2026-02-10", "--- services/cart/new.py renamed from services/cart/old.py\n"),
        edit("Cy Park", "2026-03-10", "cart", "other"),
        edit("Ada Obi", "2026-04-10", "cart", "other"),
    ];
    Company::new(&history.concat()).on_each_store(|w| {
        let asked = ask(w, "experts services/cart/new.py");
        asked.gives("expert", &["Bo Lind", "Ada Obi"]).detail("expert", "Ada Obi", "last_active", "2026-01-10");
        assert!(asked.0.facts.values().all(|fact| fact.evidence_total == Some(1)));
    });
}

#[test]
fn a_build_account_or_a_change_to_lock_files_makes_nobody_the_person_to_ask() {
    let history = [
        by_bot("2026-01-01", &[component("cart", "atlas", &[], "")]),
        edit("Ada Obi", "2026-01-10", "cart", "main"),
        edit("platform-ci", "2026-09-10", "cart", "generated"),
        by("Bo Lind", "2026-10-01", "--- services/cart/poetry.lock\npinned\n"),
    ];
    Company::new(&history.concat()).on_each_store(|w| {
        ask(w, "experts cart").gives("recommended", &["Ada Obi"]).gives("expert", &["Bo Lind", "Ada Obi"]);
        ask(w, "departure Ada Obi").gives("at_risk", &["cart"]);
    });
}

#[test]
fn what_somebody_has_worked_on() {
    company().on_each_store(|w| {
        ask(w, "work Bo Lind").gives("worked_on", &["ledger", "reports", "platform"]).says("Bo Lind left on");
        ask(w, "work Cy Park, as_of=2025-01-01").gives("worked_on", &["mailer", "platform"]);
        ask(w, "work Eli Stone").is(Outcome::NotRecorded);
    });
}

#[test]
fn reviewers_have_reasons_and_have_not_left() {
    company().on_each_store(|w| {
        ask(w, "reviewers ledger")
            .gives("reviewer", &["Atlas", "Ada Obi", "Borealis", "Zoe Hart"])
            .detail("reviewer", "Atlas", "reason", "owns it; owns reports, which depends on it")
            .detail("reviewer", "Zoe Hart", "reason", "resolved INC-2");
        ask(w, "reviewers ledger, as_of=2025-05-01").gives("reviewer", &["Borealis", "Bo Lind", "Atlas"]);
        ask(w, "reviewers infra/dns/zones.tf").gives("reviewer", &["Borealis", "Di Roy"]);
        ask(w, "reviewers infra/scratch/try.tf").is(Outcome::NotRecorded);
    });
}
