//! `list`.

use wherefore_tools::Outcome;

use super::{company::*, support::*};

#[test]
fn services_by_what_they_have_and_lack() {
    company().on_each_store(|w| {
        ask(w, "list kind=service, lacks=owner")
            .gives("match", &["mailer"])
            .opens("There is 1 service with no recorded owner, out of 6");
        ask(w, "list lacks=dependents").gives("match", &["books", "reports", "storefront"]);
        ask(w, "list lacks=dependents, as_of=2025-01-01").gives("match", &["checkout", "reports", "storefront"]);
        ask(w, "list lacks=recent_contributor").gives("match", &["reports", "storefront"]);
        ask(w, "list has=runbook").gives("match", &["ledger"]);
        ask(w, "list has=on_call, lacks=sla").gives("match", &["books", "reports"]);
        ask(w, "list owner=Atlas, attribute=tier, value=tier-1").gives("match", &["ledger", "reports"]);
        ask(w, "list order=dependents, limit=1")
            .gives("match", &["mailer"])
            .value("count", 6)
            .opens("mailer has the most dependents: 4");
    });
}

#[test]
fn records_and_people_by_status_and_party() {
    company().on_each_store(|w| {
        ask(w, "list kind=decision, type=adr, decider=Bo Lind").gives("match", &["ADR 1"]);
        ask(w, "list kind=document, status=superseded").gives("match", &["Retention policy, version 1"]);
        ask(w, "list kind=document, status=superseded, as_of=2026-01-01").is(Outcome::Answered).value("count", 0);
        ask(w, "list kind=incident").gives("match", &["INC-2", "INC-1"]);
        ask(w, "list kind=incident, lacks=cause").gives("match", &["INC-2"]);
        ask(w, "list kind=incident, assignee=Bo Lind").gives("match", &["INC-1"]);
        ask(w, "list kind=person, status=departed").gives("match", &["Bo Lind"]);
    });
}

#[test]
fn what_no_source_covers_is_not_an_empty_list() {
    company().on_each_store(|w| {
        ask(w, "list kind=ticket").is(Outcome::NotRecorded);
        ask(w, "list attribute=encryption, value=aes").is(Outcome::NotRecorded);
        ask(w, "list lacks=encryption").says("the sources may not cover it");
        ask(w, "list owner=Nobody Known").is(Outcome::UnknownEntity);
        for mistake in ["list value=1", "list order=tier", "list order=beauty", "list kind=planet"] {
            assert!(try_ask(w, mistake).is_err(), "{mistake}");
        }
    });
}
