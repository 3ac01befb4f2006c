//! `incidents` and `pull_requests`.

use super::{call::call, company::company};

#[test]
fn incidents_are_found_by_service_topic_and_resolver() {
    company().on_each_store(|w| {
        call(w, "incidents; subject=checkout-web").role("incident", &["INC-3", "INC-2", "INC-1"]);
        call(w, "incidents; subject=checkout-web; as_of=2025-06-02").role("incident", &["INC-1"]);
        call(w, "incidents; subject=checkout-web; focus=caused").not_recorded();
        call(w, "incidents; subject=ledger-api; focus=caused").answered().role("incident", &["INC-1"]);
        call(w, "incidents; subject=Bo Lind").role("incident", &["INC-1"]);
        call(w, "incidents; topic=certificate; focus=date").value("date", "2025-06-03");
        call(w, "incidents; subject=mail-relay").not_recorded();
    });
}

#[test]
fn a_stated_cause_a_hinted_one_and_none_are_kept_apart() {
    company().on_each_store(|w| {
        call(w, "incidents; subject=INC-1")
            .role("cause", &["ledger-api"])
            .role("resolver", &["Bo Lind"])
            .role("affected", &["checkout-web", "ledger-api"]);
        call(w, "incidents; subject=INC-2; focus=cause").answered().says("A certificate expired");
        call(w, "incidents; subject=INC-3; focus=cause").not_recorded().gap("cause").details(
            "lead",
            "quote",
            &["Pages were slow because a disk filled up."],
        );
        call(w, "incidents; subject=INC-3; focus=resolver").not_recorded().gap("resolver");
    });
}

#[test]
fn pull_requests_close_issues_and_are_reverted() {
    company().on_each_store(|w| {
        call(w, "pull_requests; subject=example/ledger-api#10")
            .role("pull_request", &["example/ledger-api#11"])
            .role("author", &["Ada Obi"])
            .role("reviewer", &["Cy Park"])
            .role("reverted_by", &["example/ledger-api#12"]);
        call(w, "pull_requests; subject=example/ledger-api#10; as_of=2026-01-31").not_recorded();
        call(w, "pull_requests; subject=example/ledger-api#11; focus=reverted_by; as_of=2026-02-15").not_recorded();
        call(w, "pull_requests; subject=Cy Park; focus=reviewer")
            .answered()
            .role("pull_request", &["example/ledger-api#11"]);
        call(w, "pull_requests; topic=retry refunds").role("pull_request", &["example/ledger-api#11"]);
        call(w, "pull_requests; subject=ENG-7").not_recorded();
    });
}
