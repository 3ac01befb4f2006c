//! `changes`.

use super::{call::call, company::company};

#[test]
fn each_kind_of_change_is_dated() {
    company().on_each_store(|w| {
        call(w, "changes; from=2026-02-01; to=2026-03-31")
            .role("changed", &["Bo Lind", "ledger-api", "ledger-api"])
            .details("changed", "what", &["left", "dependencies", "owner"])
            .says("ledger-api passed from atlas to borealis");
        call(w, "changes; from=2025-03-01; to=2025-03-01")
            .says("was superseded by ADR 2")
            .role("changed", &["ADR 2", "ADR 1"]);
        call(w, "changes; as_of=2025-04-15").role("changed", &["ADR 3", "ADR 4"]);
        call(w, "changes; from=2026-02-01; to=2026-03-31; as_of=2026-02-15")
            .role("changed", &["ledger-api", "ledger-api"]);
        call(w, "changes; from=2026-08-01; to=2026-08-31").answered().role("changed", &[]);
    });
}

#[test]
fn a_subject_changes_with_what_it_depends_on() {
    company().on_each_store(|w| {
        call(w, "changes; subject=checkout-web; from=2026-02-03T06:00:00Z; to=2026-02-03T12:00:00Z")
            .role("changed", &["mail-relay"])
            .details("changed", "what", &["commit"])
            .details("changed", "depth", &["2"]);
        call(w, "changes; subject=example/ledger-api; from=2026-02-02; to=2026-02-02")
            .role("changed", &["example/ledger-api#11"]);
        call(w, "changes; subject=atlas; from=2026-02-01; to=2026-02-01").says("passed from atlas to borealis");
        call(w, "changes; subject=mail-relay; from=2026-09-01").answered().role("changed", &[]);
    });
}
