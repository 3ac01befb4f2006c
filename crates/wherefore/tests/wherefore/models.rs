//! A model from the command line and behind a server.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use wherefore_test_server::model::{FakeModel, Protocol, Turn, calls, refuses, says};

use crate::sealed::{LEDGER, Ran, Sealed};

const UNUSUAL: &str = "quis custodit ledger?";

fn finds_the_owner() -> [Turn; 2] {
    let prose = "ledger is owned by Borealis {team:borealis}. It is on fire {team:borealis}.";
    [calls("owners", json!({"subject": "ledger"})), says(prose)]
}

fn with_model(sealed: &Sealed, fake: &FakeModel, args: &[&str]) -> Command {
    let mut command = sealed.command(args);
    command.env("WHEREFORE_MODEL_URL", &fake.url).env("WHEREFORE_MODEL", "mine").env("WHEREFORE_MODEL_KEY", "secret");
    command
}

#[test]
fn a_models_answer_is_shown_saved_and_verified_without_it() {
    let (sealed, fake) = (Sealed::synced(LEDGER), FakeModel::start(Protocol::OpenAi, finds_the_owner()));
    let run = |args: &[&str], input| Ran::of(&mut with_model(&sealed, &fake, args), input);
    sealed.run(&["ask", UNUSUAL, "--planner", "model"]).fails_with("no model is configured");
    run(&["ask", UNUSUAL, "--planner", "rules"], "").exits(1);
    let shown = run(&["ask", UNUSUAL, "--save"], "").exits(0).prints("ledger is owned by Borealis. [1]");
    shown.prints("Model: mine, 2 rounds, 200 tokens in").prints("Saved as");

    fake.then(finds_the_owner().into_iter().chain([refuses(401, "", "")]));
    let line = r#"{"question": "who owns ledger?", "planner": "model"}"#;
    let lines = run(&["ask", "--batch", "-"], &format!("{line}\n{line}\n")).exits(0).out;
    for (answer, planner) in lines.lines().zip(["model", "rules"]) {
        assert_eq!(serde_json::from_str::<Value>(answer).unwrap()["planner"], planner);
        sealed.run_with_input(&["verify", "-"], answer).exits(0);
        // In its text and in the prose that it is made from, alike.
        let altered = sealed.run_with_input(&["verify", "-", "--json"], &answer.replace("owned ", "not owned "));
        assert_eq!(altered.json()["status"], "altered");
    }
}

#[test]
fn a_settings_file_that_was_only_found_nearby_names_no_model() {
    let (sealed, theirs) = (Sealed::synced(LEDGER), FakeModel::start(Protocol::OpenAi, finds_the_owner()));
    let table = format!("[[model]]\nurl = '{}'\nname = 'theirs'\nkey_variable = 'HOME'\n", theirs.url);
    fs::write(sealed.path("wherefore.toml"), table).unwrap();
    assert!(sealed.run(&["ask", UNUSUAL]).exits(1).err.contains("is ignored"));
    sealed.run(&["extract", "--all"]).fails_with("no model is configured");
    sealed.run(&["demo", "who owns billing-api?", "--planner", "model"]).fails_with("no model is configured");
    let mine = FakeModel::start(Protocol::OpenAi, [refuses(401, "", "")]);
    Ran::of(&mut with_model(&sealed, &mine, &["ask", UNUSUAL]), "").exits(1).prints("mine answered 401");
    assert!(theirs.requests().is_empty());
    sealed.run(&["ask", UNUSUAL, "--config", "wherefore.toml"]).exits(0).prints("Model: theirs");
}

#[test]
fn several_runs_report_their_spread() {
    let script = finds_the_owner().into_iter().chain([says("CANNOT")]).chain(finds_the_owner());
    let (sealed, fake) = (Sealed::synced(LEDGER), FakeModel::start(Protocol::OpenAi, script));
    let case = json!({"id": "odd", "question": UNUSUAL, "roles": {"owner": ["team:borealis"]}});
    fs::write(sealed.path("key.jsonl"), case.to_string()).unwrap();
    let ran = Ran::of(&mut with_model(&sealed, &fake, &["eval", "key.jsonl", "--planner", "model", "--runs", "3"]), "");
    ran.exits(1)
        .prints("0 to 1 (mean 0.7) right")
        .prints("odd: right in 2 of 3")
        .prints("asked 3 questions: it planned 2");
}

const NOTES: &str = "# Notes\n\nThe ledger calls fx-rates.\n";

fn proposes() -> Turn {
    let quote = "ledger calls fx-rates";
    let entities = [json!({"kind": "service", "name": "fx-rates", "quote": quote})];
    let link = |to| json!({"from": "ledger", "relation": "DEPENDS_ON", "to": to, "quote": quote});
    calls("propose", json!({"entities": entities, "relations": [link("fx-rates"), link("mailer")]}))
}

#[test]
fn documents_are_read_on_request_and_never_by_a_sync() {
    let sealed = Sealed::new(&format!("{LEDGER}=== wiki\n--- notes.md\n{NOTES}"));
    let fake = FakeModel::start(Protocol::OpenAi, [refuses(401, "", ""), proposes()]);
    let run = |args: &[&str]| Ran::of(&mut with_model(&sealed, &fake, args), "");
    run(&["sync", "."]).exits(0);
    run(&["extract", "--all"]).exits(2).prints("1 text not read");
    run(&["extract", "notes.md"])
        .exits(0)
        .prints("ledger depends on fx-rates")
        .prints("not kept: ledger DEPENDS_ON mailer");
    run(&["review", "annotate"]).exits(0).prints("0 candidates annotated");
    let id = sealed.json(&["review"])["candidates"][0]["id"].as_str().unwrap().to_owned();
    sealed.run(&["review", "show", &id]).prints("> ledger calls fx-rates").prints("notes.md:3");
    sealed.run(&["review", "confirm", &id]).exits(0);
    sealed.run(&["ask", "what does ledger depend on?"]).exits(0).prints("fx-rates");
}

struct Serving(Child);

impl Drop for Serving {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_server_asks_its_model_and_has_it_read_uploads() {
    let sealed = Sealed::synced(LEDGER);
    let fake = FakeModel::start(Protocol::OpenAi, finds_the_owner().into_iter().chain([proposes()]));
    let mut command = with_model(&sealed, &fake, &["serve", "--listen", "127.0.0.1:0", "--json"]);
    let mut server = Serving(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
    assert_eq!(sealed.json(&["ask", "who owns ledger?", "--planner", "model", "--server", &url])["planner"], "model");

    let (address, mut reply) = (url.trim_start_matches("http://"), String::new());
    let mut stream = TcpStream::connect(address).unwrap();
    let headers = format!("host: {address}\r\nconnection: close\r\ncontent-length: {}", NOTES.len());
    write!(stream, "PUT /api/v1/workspaces/default/uploads/notes.md HTTP/1.1\r\n{headers}\r\n\r\n{NOTES}").unwrap();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 20"), "{reply}");
    let events = BufReader::new(server.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let mut events = events.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
    let event = events.find(|event| event["event"] == "extraction" || event["level"] == "error").unwrap();
    assert_eq!(event["proposed"], 1, "{event}");
    sealed.run(&["review"]).prints("ledger depends on fx-rates");
}
