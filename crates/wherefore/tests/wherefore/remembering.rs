//! `ask --save`, `investigations`, `verify`, `check` and `erase`.

use std::fs;

use wherefore_testkit::git;

use crate::sealed::{LEDGER, Sealed};

#[test]
fn an_answer_is_saved_mentioned_counted_and_verified() {
    let sealed = Sealed::synced(LEDGER);
    sealed.run(&["ask", "--save", "who owns ledger?"]).exits(0).prints("Saved as inv-2");
    sealed.run(&["ask", "--save", "who owns zzyzx?"]).exits(1);
    sealed.run(&["ask", "who knows ledger?"]).prints("inv-2 \"who owns ledger?\", saved by tester");
    sealed.run(&["investigations"]).prints("holds");
    sealed.run(&["investigations", "show", "inv-2"]).prints("borealis");
    let status = sealed.json(&["status"]);
    assert_eq!((&status["investigations"], status["counts"].get("investigation")), (&1.into(), None));
    sealed.run(&["verify", "inv-2"]).exits(0).prints("Holds");
    sealed.run(&["verify", "inv-9"]).fails_with("there is no investigation");

    let answer = sealed.run(&["ask", "--json", "who owns ledger?"]).out;
    sealed.run_with_input(&["verify", "-"], &answer).exits(0);
    sealed
        .run_with_input(&["verify", "-"], &answer.replace("owner: borealis", "owner: atlas"))
        .exits(1)
        .prints("quote is");
    sealed.run_with_input(&["verify", "-"], "{}").fails_with("is not an answer");
    sealed.run(&["verify", "missing.json"]).fails_with("missing.json");
}

#[test]
fn check_compares_a_branch_with_where_it_parted() {
    let sealed = Sealed::synced(LEDGER);
    let entry = sealed.path("platform/ledger/catalog-info.yaml");
    sealed.run(&["check", "platform"]).exits(0).prints("No problems");
    git(&sealed.path("platform"), &["checkout", "-qb", "topic"]);
    fs::write(&entry, fs::read_to_string(&entry).unwrap().replace("owner: borealis", "type: service")).unwrap();
    git(
        &sealed.path("platform"),
        &["-c", "user.name=Bo", "-c", "user.email=bo@example.com", "commit", "-qam", "Disown"],
    );

    let check = |format| sealed.run(&["check", "platform/ledger", "--format", format]).exits(1);
    check("text").prints("error[no-owner] ledger/catalog-info.yaml:");
    check("markdown").prints("- **no-owner**");
    check("github").prints("::error file=ledger/catalog-info.yaml,line=");
    assert_eq!(check("json").json()["violations"][0]["about"], "service:ledger");
    sealed.run(&["check", "platform", "--base", "topic"]).exits(0);
    sealed.run(&["check", "platform", "--base", "nowhere"]).fails_with("has no \"nowhere\"");
    sealed.run(&["check", "platform", "--source", "nowhere"]).fails_with("no source called");
    sealed.run(&["check"]).fails_with("not in a git repository");
    assert_eq!(sealed.json(&["status"])["revision"], 1);
}

#[test]
fn erase_shows_what_will_go_and_asks_first() {
    let sealed = Sealed::synced(LEDGER);
    sealed.run(&["erase", "person", "Ada Obi"]).prints("ada@example.com").fails_with("--yes");
    assert_eq!(sealed.json(&["erase", "source", "platform", "--dry-run"])["erased"], false);
    sealed.run(&["erase", "person", "Ada Obu", "--yes"]).fails_with("no person is called");
    sealed.run(&["export"]).prints("Ada Obi");
    sealed.run(&["erase", "person", "Ada Obi", "--yes"]).exits(0).prints("Erased");
    sealed.run(&["sync"]).exits(0);
    assert!(!sealed.run(&["export"]).exits(0).out.contains("Obi"));
}
