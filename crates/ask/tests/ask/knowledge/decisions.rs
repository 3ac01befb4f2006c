//! `decisions`, `why`, `lineage` and `search`.

use wherefore_tools::Outcome::{Answered, NotRecorded};

use super::{ask, company::company, put};

#[test]
fn decisions_in_force_are_kept_apart_from_former_ones() {
    company().on_each_store(|w| {
        ask(w, "decisions subject=ledger-api")
            .is(Answered)
            .gives("decision", &["ADR 4", "ADR 2"])
            .gives("former_decision", &["ADR 1"])
            .says("because it has transactional schema changes")
            .says("It may be out of date");
        ask(w, "decisions subject=ledger-api, as_of=2024-12-01")
            .gives("decision", &["ADR 1"])
            .gives("former_decision", &[]);
        ask(w, "decisions topic=MySQL").is(NotRecorded).gives("former_decision", &["ADR 1"]);
        ask(w, "decisions subject=mail-relay").is(NotRecorded).gives("decision", &[]);
        ask(w, "decisions topic=Redis").is(NotRecorded).gives("lead", &["Maybe Redis would help mail-relay."]);
    });
}

#[test]
fn why_goes_back_to_the_first_message() {
    company().on_each_store(|w| {
        ask(w, "why subject=ADR 2")
            .gives("decider", &["Cy Park"])
            .gives("author", &["Ada Obi"])
            .gives("basis", &["ENG-7", "Rate limit policy, version 1"])
            .gives("origin", &["Has anyone tried Postgres?"])
            .gives("originator", &["Bo Lind"])
            .details("originator", "departed", &["true"])
            .value("date", "2025-03-01");
        ask(w, "why subject=ADR 2, focus=originator, as_of=2025-06-01").details("originator", "departed", &[""]);
        ask(w, "why subject=ADR 2, as_of=2025-01-01").is(NotRecorded).gives("decider", &[]);
        ask(w, "why subject=ADR 3").lacks("decider").gives("lead", &["Ada Obi"]);
        ask(w, "why subject=ADR 3, focus=origin").is(NotRecorded);
        ask(w, "why topic=Postgres, focus=rationale").is(Answered).says("transactional");
    });
}

#[test]
fn lineage_says_what_is_current() {
    company().on_each_store(|w| {
        ask(w, "lineage subject=ADR 1")
            .value("status", "superseded")
            .gives("successor", &["ADR 2"])
            .gives("current", &["ADR 2"]);
        ask(w, "lineage subject=ADR 2, focus=predecessor").is(Answered).gives("predecessor", &["ADR 1"]);
        ask(w, "lineage subject=ADR 2, focus=successor").is(NotRecorded).value("status", "accepted");
        ask(w, "lineage subject=ADR 1, as_of=2025-02-28").value("status", "accepted").gives("successor", &[]);
        ask(w, "lineage topic=rate limit policy, focus=current").is(Answered).says("version 2");
        ask(w, "lineage topic=teleportation").is(NotRecorded);
    });
}

#[test]
fn search_finds_by_words_author_and_channel() {
    company().on_each_store(|w| {
        ask(w, "search text=MySQL").gives("match", &["ADR 1"]).details("match", "outdated", &["true"]);
        ask(w, "search text=MySQL, as_of=2024-12-01").details("match", "outdated", &[""]);
        ask(w, "search text=Postgres, author=Bo Lind, channel=#architecture")
            .gives("match", &["Has anyone tried Postgres?"]);
        ask(w, "search mentions=mail-relay, kind=message").gives("match", &["Maybe Redis would help mail-relay."]);
        ask(w, "search text=Postgres, as_of=2025-01-01").is(NotRecorded);
        ask(w, "search text=teleportation").is(NotRecorded);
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
            put(w, question).is(Answered).says(words).gives("match", &[]);
        }
    });
}
