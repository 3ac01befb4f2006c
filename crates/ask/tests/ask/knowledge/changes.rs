//! `changes`.

use wherefore_tools::Outcome::Answered;

use super::{ask, company::company};

#[test]
fn each_kind_of_change_is_dated() {
    company().on_each_store(|w| {
        ask(w, "changes from=2026-02-01, to=2026-03-31")
            .gives("changed", &["Bo Lind", "ledger-api", "ledger-api"])
            .details("changed", "what", &["left", "dependencies", "owner"])
            .says("ledger-api passed from atlas to borealis");
        ask(w, "changes from=2025-03-01, to=2025-03-01")
            .says("was superseded by ADR 2")
            .gives("changed", &["ADR 2", "ADR 1"]);
        ask(w, "changes as_of=2025-04-15").gives("changed", &["ADR 3", "ADR 4"]);
        ask(w, "changes from=2026-02-01, to=2026-03-31, as_of=2026-02-15")
            .gives("changed", &["ledger-api", "ledger-api"]);
        ask(w, "changes from=2026-08-01, to=2026-08-31").is(Answered).gives("changed", &[]);
    });
}

#[test]
fn a_subject_changes_with_what_it_depends_on() {
    company().on_each_store(|w| {
        ask(w, "changes subject=checkout-web, from=2026-02-03T06:00:00Z, to=2026-02-03T12:00:00Z")
            .gives("changed", &["mail-relay"])
            .details("changed", "what", &["commit"])
            .details("changed", "depth", &["2"]);
        ask(w, "changes subject=example/ledger-api, from=2026-02-02, to=2026-02-02")
            .gives("changed", &["example/ledger-api#11"]);
        ask(w, "changes subject=atlas, from=2026-02-01, to=2026-02-01").says("passed from atlas to borealis");
        ask(w, "changes subject=mail-relay, from=2026-09-01").is(Answered).gives("changed", &[]);
    });
}
