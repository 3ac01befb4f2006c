//! `incidents` and `pull_requests`.

use wherefore_tools::Outcome::{Answered, NotRecorded};

use super::{ask, company::company};

#[test]
fn incidents_are_found_by_service_topic_and_resolver() {
    company().on_each_store(|w| {
        ask(w, "incidents subject=checkout-web").gives("incident", &["INC-3", "INC-2", "INC-1"]);
        ask(w, "incidents subject=checkout-web, as_of=2025-06-02").gives("incident", &["INC-1"]);
        ask(w, "incidents subject=checkout-web, focus=caused").is(NotRecorded);
        ask(w, "incidents subject=ledger-api, focus=caused").is(Answered).gives("incident", &["INC-1"]);
        ask(w, "incidents subject=Bo Lind").gives("incident", &["INC-1"]);
        ask(w, "incidents topic=certificate, focus=date").value("date", "2025-06-03");
        ask(w, "incidents subject=mail-relay").is(NotRecorded);
    });
}

#[test]
fn a_stated_cause_a_hinted_one_and_none_are_kept_apart() {
    company().on_each_store(|w| {
        ask(w, "incidents subject=INC-1")
            .gives("cause", &["ledger-api"])
            .gives("resolver", &["Bo Lind"])
            .gives("affected", &["checkout-web", "ledger-api"]);
        ask(w, "incidents subject=INC-2, focus=cause").is(Answered).says("A certificate expired");
        ask(w, "incidents subject=INC-3, focus=cause").lacks("cause").details(
            "lead",
            "quote",
            &["Pages were slow because a disk filled up."],
        );
        ask(w, "incidents subject=INC-3, focus=resolver").lacks("resolver");
    });
}

#[test]
fn pull_requests_close_issues_and_are_reverted() {
    company().on_each_store(|w| {
        ask(w, "pull_requests subject=example/ledger-api#10")
            .gives("pull_request", &["example/ledger-api#11"])
            .gives("author", &["Ada Obi"])
            .gives("reviewer", &["Cy Park"])
            .gives("reverted_by", &["example/ledger-api#12"]);
        ask(w, "pull_requests subject=example/ledger-api#10, as_of=2026-01-31").is(NotRecorded);
        ask(w, "pull_requests subject=example/ledger-api#11, focus=reverted_by, as_of=2026-02-15").is(NotRecorded);
        ask(w, "pull_requests subject=Cy Park, focus=reviewer")
            .is(Answered)
            .gives("pull_request", &["example/ledger-api#11"]);
        ask(w, "pull_requests topic=retry refunds").gives("pull_request", &["example/ledger-api#11"]);
        ask(w, "pull_requests subject=ENG-7").is(NotRecorded);
    });
}
