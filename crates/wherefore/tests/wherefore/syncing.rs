use std::fs;

use wherefore_testkit::git;

use crate::sealed::{LEDGER, Ran, Sealed, names};

#[test]
fn a_sync_reports_what_it_found_and_what_it_could_not_read() {
    let sealed = Sealed::new(LEDGER);
    sealed.company.apply("=== docs\n--- adr/0001-use-queues.md\n# 1. Use queues\n\nDate: 2025-13-45\n\n## Status\n\nAccepted\n\n## Decision\n\nQueues.");
    let ran = sealed.run(&["sync", "."]).exits(0).prints("platform  1 service, 2 commits").prints("1 decision");
    ran.prints("company: docs/adr/0001-use-queues.md:3: ");
    sealed.run(&["sync", "--strict"]).exits(1).prints("no fact added or retracted").prints("1 problem");
    sealed.run(&["sources", "problems"]).exits(0).prints("0001-use-queues.md:3");
}

#[test]
fn each_mistake_gets_a_message_that_says_what_to_do() {
    let sealed = Sealed::new(LEDGER);
    fs::create_dir(sealed.path("empty")).unwrap();
    sealed.run(&["sync"]).fails_with("name one: `wherefore sync FOLDER`");
    sealed.run(&["sync", "nowhere"]).fails_with("nowhere can't be read");
    sealed.run(&["sync", "empty"]).fails_with("holds nothing that Wherefore reads");
    Ran::of(sealed.command(&["sync", "platform"]).env("PATH", "/nonexistent"), "").fails_with("install git");
    sealed.run(&["sync", "platform", "--ref", "v9"]).fails_with("no ref called \"v9\"");
    sealed.run(&["status"]).fails_with("there is no workspace called \"default\"");
    sealed.run(&["sync", "platform"]).exits(0);
    sealed.run(&["tool", "owners", "subject=ledger", "--as-of", "2025-02-30"]).fails_with("2025-02-30");
    sealed.run(&["sync", "--now", "soon"]).fails_with("--now");
    sealed.run(&["sync", "--now", "2020-01-01"]).fails_with("2020-01-01");
}

#[test]
fn a_shallow_clone_is_read_with_a_warning_and_invents_no_dates() {
    let sealed = Sealed::new(LEDGER);
    git(
        sealed.company.folder(),
        &["clone", "-q", "--depth=1", &format!("file://{}", sealed.path("platform").display()), "shallow"],
    );
    sealed.run(&["sync", "shallow"]).exits(0).prints("git fetch --unshallow");
    let answer = sealed.json(&["tool", "owners", "subject=ledger"]);
    assert_eq!(names(&answer, "owner"), ["borealis"]);
    assert!(answer["findings"][0]["results"][0]["details"]["since"].is_null());
    git(&sealed.path("shallow"), &["fetch", "-q", "--unshallow"]);
    sealed.run(&["sync", "--strict"]).exits(0);
    assert_eq!(names(&sealed.json(&["tool", "owners", "subject=ledger"]), "former_owner"), ["atlas"]);
}

#[test]
fn the_default_branch_is_read_and_other_work_is_mentioned() {
    let sealed = Sealed::new(LEDGER);
    fs::write(sealed.path("platform/notes.md"), "# Notes").unwrap();
    sealed.run(&["sync", "platform"]).exits(0).prints("not the changes to notes.md");
    git(&sealed.path("platform"), &["checkout", "-q", "-b", "old", "HEAD~1"]);
    sealed.run(&["sync"]).exits(0).prints("read main, not the branch old");
    assert_eq!(names(&sealed.json(&["tool", "owners", "subject=ledger"]), "owner"), ["borealis"]);
    sealed.run(&["sync", "platform", "--ref", "old"]).exits(0);
    sealed.run(&["sync"]).exits(0);
    assert_eq!(names(&sealed.json(&["tool", "owners", "subject=ledger"]), "owner"), ["atlas"]);
}

#[test]
fn settings_come_from_flags_then_variables_then_the_file() {
    let sealed = Sealed::new(LEDGER);
    fs::write(sealed.path("wherefore.toml"), "workspace = \"filed\"\nstore = \"kept\"\n").unwrap();
    let workspace = |args: &[&str], variable: &str| {
        let mut command = sealed.command(&[&["sync", "platform", "--json"], args].concat());
        Ran::of(command.env("WHEREFORE_WORKSPACE", variable), "").json()["workspace"].clone()
    };
    assert_eq!(workspace(&[], ""), "filed");
    assert_eq!(workspace(&[], "set"), "set");
    assert_eq!(workspace(&["--workspace", "flagged"], "set"), "flagged");
    assert!(sealed.path("kept").is_dir());
    fs::write(sealed.path("wherefore.toml"), "\nstor = \"falkor://:s3cret@localhost\"\n").unwrap();
    let ran = sealed.run(&["status"]).fails_with("wherefore.toml:2: unknown field `stor`");
    assert!(!ran.err.contains("s3cret"));
}

#[test]
fn what_is_defined_twice_counts_once() {
    let compose = "--- compose.yaml\nservices:\n  ledger: {image: postgres}\n  web: {build: ., depends_on: [ledger]}\n";
    let sealed = Sealed::new(&format!("{LEDGER}{compose}"));
    let listed = || sealed.json(&["tool", "list", "kind=service"])["findings"][0]["totals"]["match"].clone();
    assert_eq!(sealed.json(&["sync", "platform"])["sources"][0]["counts"]["service"], 2);
    assert_eq!(listed(), 2);
    sealed.company.apply("=== sheets\n--- services.csv\nservice,owner,tier\nledger,borealis,1\nmailer,atlas,2");
    sealed.run(&["sync", "sheets"]).exits(0).prints("2 services");
    assert_eq!(sealed.json(&["status"])["counts"]["service"], 3);
    assert_eq!(listed(), 3);
}

#[test]
fn a_file_that_was_only_found_nearby_names_no_network_address() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let (sealed, address) = (Sealed::synced(LEDGER), listener.local_addr().unwrap());
    let below = |args: &[&str]| Ran::of(sealed.command(args).current_dir(sealed.path("platform")), "");
    for (setting, scheme, commands) in [
        ("store", "falkor", [&["sync", "."][..], &["ask", "who owns ledger?"], &["status"]]),
        ("store", "FALKORS", [&["export"][..], &["mcp"], &["serve"]]),
        ("server", "http", [&["check"][..], &["ask", "who owns ledger?"], &["mcp"]]),
    ] {
        fs::write(sealed.path("wherefore.toml"), format!("{setting} = \"{scheme}://:s3cret@{address}\"")).unwrap();
        for args in commands {
            assert!(!below(args).fails_with(&format!("sets `{setting}` to a network address")).err.contains("s3cret"));
        }
        below(&["ask", "who owns ledger?", "--from", ".", "--store", "../kept"]).exits(0);
    }
    assert!(listener.accept().is_err());

    // A sort of store that doesn't exist shows that the address was used, without connecting.
    fs::write(sealed.path("wherefore.toml"), "store = \"other://host\"").unwrap();
    below(&["status", "--config", "../wherefore.toml"]).fails_with("no store of the sort");
    below(&["status", "--store", "other://host"]).fails_with("no store of the sort");
    let own = sealed.home().join(".config/wherefore");
    fs::create_dir_all(&own).unwrap();
    fs::rename(sealed.path("wherefore.toml"), own.join("wherefore.toml")).unwrap();
    below(&["status"]).fails_with("no store of the sort");
}
