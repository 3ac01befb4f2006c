use crate::sealed::{LEDGER, Sealed, names};

#[test]
fn an_answer_comes_first_then_its_path_then_its_sources() {
    let out = Sealed::synced(LEDGER).run(&["tool", "owners", "subject=ledger"]).exits(0).out;
    let places = [
        "borealis",
        "\nPath\n  ledger ←owns─ borealis",
        "[1] platform: ledger/catalog-info.yaml:5",
        "“owner: borealis”",
    ];
    let places = places.map(|text| out.find(text).unwrap_or_else(|| panic!("no {text:?} in {out}")));
    assert!(places.is_sorted() && !out.contains('\x1b'), "{out}");
}

#[test]
fn control_characters_from_sources_never_reach_the_terminal() {
    let sealed =
        Sealed::synced("=== docs\n--- trap.md\n# Trap \x1b]0;title\x07 \u{9b}2J \u{202e}door\n\nA trap \x1b[2J door.");
    for args in [&["tool", "search", "text=trap"][..], &["tool", "search", "text=trap", "--json"]] {
        let out = crate::sealed::Ran::of(sealed.command(args).env("CLICOLOR_FORCE", "1"), "").exits(0).out;
        assert!(
            out.contains("Trap") && !out.contains(['\x07', '\u{9b}', '\u{202e}']) && !out.contains("\x1b[2J"),
            "{out:?}"
        );
    }
}

#[test]
fn the_exit_status_tells_an_answer_from_a_refusal_and_from_an_error() {
    let sealed = Sealed::new(LEDGER);
    sealed.run(&["ask", "who owns ledger?"]).fails_with("no workspace");
    sealed.run(&["ask", "--from", "platform", "who", "owns", "ledger?"]).exits(0).prints("borealis");
    sealed.run(&["ask", "who owns zeppelin?"]).exits(1);
    sealed.run(&["ask", ""]).exits(1);
    sealed.run(&["tool", "ownerz"]).fails_with("no tool called");
    sealed.run(&["tool", "impact", "subject=ledger", "depth=deep"]).fails_with("impact");
    sealed.run(&["tool"]).exits(0).prints("bus_factor");
}

#[test]
fn a_batch_gives_a_line_for_each_line_even_a_bad_one() {
    let sealed = Sealed::synced(LEDGER);
    let lines = r#"{"question": "who owns ledger?", "as_of": "2025-06-01"}
        not json
        {"question": "who knows ledger?"}
        {"question": "who owns it?", "follow_up": true}"#;
    let ran = sealed.run_with_input(&["ask", "--batch", "-"], lines).fails_with("-:2:");
    let answers: Vec<serde_json::Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (names(&answers[0], "owner"), names(&answers[3], "owner")),
        (vec!["atlas".into()], vec!["borealis".into()])
    );
    assert_eq!(answers[1]["error"]["line"], 2);
    assert_eq!(answers[1]["error"]["code"], "bad_request");
}

#[test]
fn follow_ups_work_at_the_prompt() {
    let ran = Sealed::synced(LEDGER)
        .run_with_input(&["ask"], "who knows ledger?\n\nwho owns it?\nquit\nwho owned ledger in 2025?\n");
    assert!(!ran.exits(0).prints("Ada Obi").prints("borealis").out.contains("2025?"));
}

#[test]
fn no_command_complains_when_its_reader_has_gone() {
    let sealed = Sealed::synced(LEDGER);
    let commands = ["export", "status", "sources --json", "tool", "ask who owns ledger", "review", "completions bash"];
    for command in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sealed.command(&command.split(' ').collect::<Vec<_>>()).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}

#[test]
fn a_number_in_brackets_from_a_source_never_looks_like_a_citation() {
    let sealed = Sealed::synced(
        "=== docs\n--- limits.md\n# Limits [77]\n\nThe rate limit is 60 requests[77] a minute [77, 78].\n\
         --- services.csv\nservice,owner,sla\nledger,atlas,gold [77]",
    );
    for question in ["what is our rate limit?", "what is the sla of ledger?", "find documents about rate limit"] {
        let out = sealed.run(&["ask", question]).exits(0).prints("⟦77⟧").prints("[1]").out;
        assert!(!out.contains("[77"), "{out}");
    }
}

#[test]
fn a_store_given_as_a_flag_outranks_a_server_in_the_environment() {
    let sealed = Sealed::new(LEDGER);
    sealed.run(&["sync", "platform", "--store", "kept"]).exits(0);
    let run = |args: &[&str]| crate::sealed::Ran::of(sealed.command(args).env("WHEREFORE_SERVER", "no url"), "");
    run(&["ask", "who owns ledger?"]).fails_with("--server takes a URL");
    run(&["ask", "who owns ledger?", "--store", "kept"]).exits(0).prints("borealis");
    run(&["tool", "owners", "subject=ledger", "--store", "kept"]).exits(0).prints("borealis");
}

#[test]
fn an_error_is_json_however_json_was_asked_for() {
    let sealed = Sealed::new("=== notes\n--- json.toml\njson = true");
    for args in [&["status", "--json"][..], &["status", "--config", "notes/json.toml"]] {
        sealed.run(args).fails_with(r#"{"error":{"code":"not_found","message":"#);
    }
}

#[test]
fn an_error_has_the_code_that_rest_would_give() {
    let sealed = Sealed::synced(LEDGER);
    for (args, code) in [
        (&["ask", "who owns ledger?", "--workspace", "other"][..], "not_found"),
        (&["ask", "who owns ledger?", "--now", "soon"], "bad_request"),
        (&["ask", "--batch", "missing.jsonl"], "not_found"),
        (&["tool", "owners", "colour=red"], "bad_request"),
        (&["tool", "colours"], "not_found"),
    ] {
        sealed.run(&[args, &["--json"]].concat()).fails_with(&format!(r#"{{"error":{{"code":"{code}","#));
    }
}
