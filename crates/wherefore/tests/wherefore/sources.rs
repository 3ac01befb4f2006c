use std::fs;

use crate::sealed::{LEDGER, Sealed, names};

fn owners(sealed: &Sealed, more: &[&str]) -> Vec<String> {
    names(&sealed.json(&[&["tool", "owners", "subject=ledger"], more].concat()), "owner")
}

fn source_names(sealed: &Sealed) -> Vec<String> {
    let listed = sealed.json(&["sources"]);
    listed["sources"].as_array().unwrap().iter().map(|source| source["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_missing_source_is_an_error_and_a_moved_one_is_the_same_source() {
    let sealed = Sealed::new(LEDGER);
    sealed.run(&["sync", "platform"]).exits(0);
    fs::rename(sealed.path("platform"), sealed.path("elsewhere")).unwrap();
    sealed.run(&["sync"]).fails_with("is no longer there");
    assert_eq!(owners(&sealed, &[]), ["borealis"]);
    sealed.run(&["status"]).prints("failed");
    sealed.run(&["sync", "elsewhere"]).exits(0).prints("no fact added or retracted");
    assert_eq!(source_names(&sealed), ["platform"]);
}

#[test]
fn two_folders_with_one_name_are_two_sources() {
    let sealed = Sealed::new("=== a/docs\n--- one.md\n# One\n=== b/docs\n--- two.md\n# Two");
    sealed.run(&["sync", "a/docs", "b/docs"]).exits(0);
    assert_eq!(source_names(&sealed), ["b-docs", "docs"]);
    sealed.run(&["sources", "rename", "docs", "b-docs"]).fails_with("already called");
    sealed.run(&["sources", "rename", "docs", "first"]).exits(0);
    sealed.run(&["sync", "first"]).exits(0).prints("first  1 document");
}

#[test]
fn a_removed_source_stays_removed_and_is_still_known_at_its_time() {
    let sealed = Sealed::synced(LEDGER);
    sealed.run(&["sources", "remove", "platfrom"]).fails_with("no source called");
    sealed.run(&["sources", "remove", "platform"]).exits(0);
    sealed.run(&["sync"]).exits(0);
    assert_eq!(source_names(&sealed), ["company"]);
    assert_eq!(sealed.json(&["tool", "owners", "subject=ledger"])["status"], "unknown_entity");
    assert_eq!(owners(&sealed, &["--known-at", "r1"]), ["borealis"]);
    sealed.run(&["sync", "platform"]).exits(0);
    assert_eq!(owners(&sealed, &[]), ["borealis"]);
}

#[test]
fn an_export_fills_another_workspace_which_then_syncs_without_change() {
    let sealed = Sealed::synced(LEDGER);
    let dump = sealed.run(&["export"]).exits(0).out;
    sealed.run_with_input(&["import", "--workspace", "copy"], &dump[..dump.len() / 2]).exits(2);
    assert!(!sealed.run(&["workspaces"]).out.contains("copy"));
    sealed.run_with_input(&["import", "--workspace", "copy"], &dump).exits(0);
    assert_eq!(owners(&sealed, &["--workspace", "copy", "--as-of", "2025-06-01"]), ["atlas"]);
    let report = sealed.json(&["sync", "--workspace", "copy"]);
    assert_eq!((&report["facts_added"], &report["facts_retracted"]), (&0.into(), &0.into()));
    sealed.run(&["status", "--check", "--workspace", "copy"]).exits(0).prints("No damage");
    sealed.run(&["workspaces", "delete", "copy"]).fails_with("--yes");
    sealed.run(&["workspaces", "delete", "copy", "--yes"]).exits(0);
    sealed.run(&["status", "--workspace", "copy"]).fails_with("no workspace");
}

#[cfg(unix)]
#[test]
fn a_missing_file_is_called_one_by_every_command() {
    let sealed = Sealed::synced(LEDGER);
    for command in ["sync", "import", "verify", "eval", "check", "ask --batch", "sources move platform"] {
        let args: Vec<&str> = command.split(' ').chain(["absent.json"]).collect();
        sealed.run(&args).fails_with("absent.json").fails_with("No such file");
    }
}
