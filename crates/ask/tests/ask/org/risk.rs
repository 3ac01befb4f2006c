//! `bus_factor`, `departure` and `team_risk`.

use wherefore_testkit::Company;
use wherefore_tools::Outcome;

use super::{company::*, support::*};

#[test]
fn a_bus_factor_does_not_count_those_who_left() {
    company().on_each_store(|w| {
        ask(w, "bus_factor books").value("bus_factor", 1).gives("key_person", &["Ada Obi"]);
        ask(w, "bus_factor checkout").value("bus_factor", 2);
        ask(w, "bus_factor reports").value("bus_factor", 0).gives("key_person", &[]).gives("author", &["Bo Lind"]);
        ask(w, "bus_factor ledger, as_of=2025-01-01").value("bus_factor", 1).detail(
            "key_person",
            "Bo Lind",
            "files",
            3,
        );
        ask(w, "bus_factor storefront").is(Outcome::NotRecorded);
    });
}

#[test]
fn authorship_survives_renames_and_ends_with_deletions() {
    let history = [
        edit("Ada Obi", "2026-01-10", "cart", "first"),
        edit("Cy Park", "2026-01-11", "cart", "doomed"),
        by("Bo Lind", "2026-02-10", "--- services/cart/second.py renamed from services/cart/first.py\n"),
        by(
            "Bo Lind",
            "2026-03-10",
            "--- services/cart/doomed.py deleted\n--- services/cart/notes.md\n# Notes\n--- vendor/lib.py\npass\n",
        ),
    ];
    Company::new(&history.concat()).on_each_store(|w| {
        ask(w, "bus_factor platform").value("files", 1).gives("key_person", &["Ada Obi"]).gives("author", &[]);
    });
}

#[test]
fn a_departure_comes_with_a_hand_over_list() {
    company().on_each_store(|w| {
        ask(w, "departure Ada Obi")
            .gives("at_risk", &["books"])
            .gives("weakened", &["ledger"])
            .detail("hand_over", "books", "stand_in", "Eli Stone")
            .detail("hand_over", "ledger", "stand_in", "Cy Park")
            .detail("hand_over", "Atlas", "what", "on_call")
            .detail("hand_over", "Eli Stone", "stand_in", "Zoe Hart")
            .detail("hand_over", "Restarting", "what", "document");
        ask(w, "departure Di Roy").gives("at_risk", &["mailer"]).says("to Cy Park, who has 1 commit in it");
        ask(w, "departure Di Roy + Cy Park").gives("at_risk", &["checkout", "mailer"]);
        ask(w, "departure Bo Lind, as_of=2025-04-01")
            .gives("at_risk", &["ledger", "reports"])
            .gives("decision", &["ADR 1"]);
        ask(w, "departure Cy Park").is(Outcome::Answered).gives("at_risk", &[]);
        ask(w, "departure Eli Stone, as_of=2026-02-01").lacks("work");
    });
}

#[test]
fn the_services_that_hang_on_one_person() {
    company().on_each_store(|w| {
        ask(w, "departure")
            .gives("at_risk", &["books", "mailer"])
            .gives("orphaned", &["reports"])
            .says("only 5 of 6 services");
        ask(w, "departure as_of=2025-03-15").gives("at_risk", &["ledger", "mailer", "reports"]);
        ask(w, "departure as_of=2024-01-15").is(Outcome::NotRecorded);
    });
}

#[test]
fn fragile_teams() {
    company().on_each_store(|w| {
        ask(w, "team_risk")
            .gives("team", &["Atlas"])
            .detail("team", "Atlas", "sole_experts", 1)
            .detail("team", "Atlas", "unstaffed", 1)
            .detail("team", "Atlas", "stale_decisions", 1);
        ask(w, "team_risk Borealis").detail("team", "Borealis", "sole_experts", 0).says("nothing hangs on one person");
        ask(w, "team_risk Borealis, as_of=2025-03-15").detail("team", "Borealis", "sole_expert_services", "ledger");
        ask(w, "team_risk as_of=2024-01-05").is(Outcome::NotRecorded);
        // Without any commits, finding no risk would be no finding.
        ask(w, "team_risk as_of=2024-01-15").lacks("work");
    });
}
