//! `decisions`, `why`, `lineage` and `search`.

use wherefore_ask::{Options, Session};
use wherefore_testkit::NOW;

use super::{
    call::{Called, call},
    company::company,
};

#[test]
fn decisions_in_force_are_kept_apart_from_former_ones() {
    company().on_each_store(|w| {
        call(w, "decisions; subject=ledger-api")
            .answered()
            .role("decision", &["ADR 4", "ADR 2"])
            .role("former_decision", &["ADR 1"])
            .says("because it has transactional schema changes")
            .says("It may be out of date");
        call(w, "decisions; subject=ledger-api; as_of=2024-12-01")
            .role("decision", &["ADR 1"])
            .role("former_decision", &[]);
        call(w, "decisions; topic=MySQL").not_recorded().role("former_decision", &["ADR 1"]);
        call(w, "decisions; subject=mail-relay").not_recorded().role("decision", &[]);
        call(w, "decisions; topic=Redis").not_recorded().role("lead", &["Maybe Redis would help mail-relay."]);
    });
}

#[test]
fn why_goes_back_to_the_first_message() {
    company().on_each_store(|w| {
        call(w, "why; subject=ADR 2")
            .role("decider", &["Cy Park"])
            .role("author", &["Ada Obi"])
            .role("basis", &["ENG-7", "Rate limit policy, version 1"])
            .role("origin", &["Has anyone tried Postgres?"])
            .role("originator", &["Bo Lind"])
            .details("originator", "departed", &["true"])
            .value("date", "2025-03-01");
        call(w, "why; subject=ADR 2; focus=originator; as_of=2025-06-01").details("originator", "departed", &[""]);
        call(w, "why; subject=ADR 2; as_of=2025-01-01").not_recorded().role("decider", &[]);
        call(w, "why; subject=ADR 3").not_recorded().gap("decider").role("lead", &["Ada Obi"]);
        call(w, "why; subject=ADR 3; focus=origin").not_recorded();
        call(w, "why; topic=Postgres; focus=rationale").answered().says("transactional");
    });
}

#[test]
fn lineage_says_what_is_current() {
    company().on_each_store(|w| {
        call(w, "lineage; subject=ADR 1")
            .value("status", "superseded")
            .role("successor", &["ADR 2"])
            .role("current", &["ADR 2"]);
        call(w, "lineage; subject=ADR 2; focus=predecessor").answered().role("predecessor", &["ADR 1"]);
        call(w, "lineage; subject=ADR 2; focus=successor").not_recorded().value("status", "accepted");
        call(w, "lineage; subject=ADR 1; as_of=2025-02-28").value("status", "accepted").role("successor", &[]);
        call(w, "lineage; topic=rate limit policy; focus=current").answered().says("version 2");
        call(w, "lineage; topic=teleportation").not_recorded();
    });
}

#[test]
fn search_finds_by_words_author_and_channel() {
    company().on_each_store(|w| {
        call(w, "search; text=MySQL").role("match", &["ADR 1"]).details("match", "outdated", &["true"]);
        call(w, "search; text=MySQL; as_of=2024-12-01").details("match", "outdated", &[""]);
        call(w, "search; text=Postgres; author=Bo Lind; channel=#architecture")
            .role("match", &["Has anyone tried Postgres?"]);
        call(w, "search; mentions=mail-relay; kind=message").role("match", &["Maybe Redis would help mail-relay."]);
        call(w, "search; text=Postgres; as_of=2025-01-01").not_recorded();
        call(w, "search; text=teleportation").not_recorded();
    });
}

#[test]
fn a_record_is_asked_what_it_says_and_why() {
    company().on_each_store(|w| {
        for (question, words) in [
            ("What was decided in ADR 3?", "We will cache prices"),
            ("Why was ADR 2 accepted?", "transactional schema changes"),
            ("What does ADR 2 say about Oracle?", "rather than Oracle"),
        ] {
            let answer = Session::new(w, NOW).ask(question, None, &Options::default(), &mut |_| {}).unwrap();
            Called(answer).answered().says(words).role("match", &[]);
        }
    });
}
