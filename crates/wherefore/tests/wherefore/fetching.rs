//! Archives, git URLs and GitHub, from the command line to the answer.

use std::{
    fs,
    io::{Cursor, Write},
};

use serde_json::{Value, json};
use wherefore_test_server::github::{GitHub, TOKEN};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::sealed::{Ran, Sealed, names};

const CATALOGUE: &str =
    "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: ledger}\nspec: {owner: atlas}\n";

fn zip(entries: &[(&str, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn slack_export() -> Vec<(&'static str, String)> {
    let message = |text: &str| json!([{"type": "message", "user": "U1", "ts": "1741000000.000100", "text": text}]);
    let files = [
        ("users.json", json!([{"id": "U1", "name": "ada", "real_name": "Ada Obi", "deleted": false, "profile": {}}])),
        ("channels.json", json!([{"id": "C1", "name": "café"}])),
        ("groups.json", json!([{"id": "G1", "name": "leads"}])),
        ("café/2025-03-03.json", message("Shall we try sharding?")),
        ("leads/2025-03-03.json", message("Sharding is over budget.")),
    ];
    files.map(|(name, content)| (name, content.to_string())).into()
}

fn tool(sealed: &Sealed, arguments: &[&str], role: &str) -> Vec<String> {
    names(&sealed.json(&[&["tool"], arguments].concat()), role)
}

fn evidence(answer: &Value) -> Vec<&Value> {
    answer["facts"].as_object().unwrap().values().flat_map(|fact| fact["evidence"].as_array().unwrap()).collect()
}

fn sync(sealed: &Sealed, github: &GitHub, arguments: &[&str]) -> Ran {
    let mut command = sealed.command(&[&["sync"], arguments].concat());
    Ran::of(command.env("GITHUB_API_URL", &github.url).env("GITHUB_TOKEN", TOKEN), "")
}

fn shop() -> GitHub {
    let github = GitHub::start();
    github.repository("shop", json!({}));
    github.commit("shop", "ledger/catalog-info.yaml", CATALOGUE);
    github.commit("shop", "ledger/main.py", "pass\n");
    github.issue("shop", 1, 2, "Totals are rounded twice");
    github.pull_request("shop", 2, 3, "Fixes #1", &["ledger/main.py"]);
    github.comment("shop", 1, 70, 2, "Seen on refunds too");
    github
}

#[test]
fn a_zipped_slack_export_is_searched_without_its_private_channels() {
    let sealed = Sealed::new("");
    let mut entries = slack_export();
    entries.push(("../escaped.md", "Out".into()));
    fs::write(sealed.path("slack.zip"), zip(&entries)).unwrap();
    sealed.run(&["sync", "slack.zip"]).exits(0).prints("1 message").prints("points outside the archive");
    let answer = sealed.json(&["tool", "search", "text=sharding", "author=Ada Obi"]);
    assert_eq!(names(&answer, "match"), ["Shall we try sharding?"]);
    assert!(evidence(&answer).iter().all(|cited| cited["path"] == "slack.zip" && cited["locator"].is_string()));
}

#[test]
fn a_damaged_zip_or_pdf_costs_only_itself_and_loses_nothing_stored() {
    let sealed = Sealed::new("=== docs\n--- limits.md\n# Limits\n\nUploads stop at ten megabytes.");
    let whole = zip(&slack_export());
    fs::write(sealed.path("docs/slack.zip"), &whole).unwrap();
    sealed.run(&["sync", "docs"]).exits(0);
    fs::write(sealed.path("docs/slack.zip"), &whole[..whole.len() / 2]).unwrap();
    fs::write(sealed.path("docs/scan.pdf"), "%PDF-1.4\n1 0 obj\n<</Type/Catalog").unwrap();
    let ran = sealed.run(&["sync"]).exits(0).prints("2 problems");
    ran.prints("slack.zip: this zip is damaged").prints("scan.pdf: this PDF can't be read");
    assert_eq!(tool(&sealed, &["search", "text=sharding"], "match"), ["Shall we try sharding?"]);
    assert_eq!(tool(&sealed, &["search", "text=uploads"], "match"), ["Limits"]);
}

#[test]
fn a_git_url_is_cloned_and_later_fetched() {
    let (sealed, github) = (Sealed::new(""), shop());
    sealed.run(&["sync", &format!("{}/acme/shop.git", github.url)]).exits(0).prints("shop  1 service");
    assert_eq!(tool(&sealed, &["owners", "subject=ledger"], "owner"), ["atlas"]);
    github.commit("shop", "ledger/catalog-info.yaml", &CATALOGUE.replace("atlas", "borealis"));
    sealed.run(&["sync"]).exits(0);
    github.state().private = true;
    sealed.run(&["sync"]).fails_with("could not be fetched");
    assert_eq!(tool(&sealed, &["owners", "subject=ledger"], "owner"), ["borealis"]);
}

#[test]
fn a_password_in_a_url_is_refused_and_not_repeated() {
    let (sealed, github) = (Sealed::new(""), shop());
    let url = github.url.replace("://", "://ada:s3cret@") + "/acme/shop.git";
    let ran = sealed.run(&["sync", &url]).fails_with("credential helper");
    assert!(!format!("{ran:?}").contains("s3cret"), "{ran:?}");
}

#[test]
fn a_repository_on_github_brings_its_pull_requests() {
    let (sealed, github) = (Sealed::new(""), shop());
    github.state().private = true;
    sync(&sealed, &github, &["github:acme/shop", "--strict"]).exits(0).prints("1 pull request");
    assert_eq!(tool(&sealed, &["pull_requests", "subject=acme/shop#1"], "pull_request"), ["Change 2"]);
    assert_eq!(tool(&sealed, &["pull_requests", "subject=acme/shop#2"], "reviewer"), ["@bo"]);
    assert_eq!(tool(&sealed, &["pull_requests", "subject=ledger"], "pull_request"), ["Change 2"]);
    let answer = sealed.json(&["tool", "search", "text=refunds"]);
    assert!(evidence(&answer).iter().any(|cited| cited["url"].as_str().is_some_and(|url| url.ends_with("-70"))));
    sync(&sealed, &github, &[]).exits(0).prints("no fact added or retracted");
}

#[test]
fn an_organisation_brings_its_teams_and_survives_a_rate_limit() {
    let (sealed, github) = (Sealed::new(""), shop());
    for (name, fields) in [("copy", json!({"fork": true})), ("till", json!({"archived": true}))] {
        github.repository(name, fields);
        github.commit(name, "main.py", "pass\n");
    }
    github.team("atlas", &["ada", "bo", "cy"]);
    github.state().allowance = Some(6);
    sync(&sealed, &github, &["github:acme"]).exits(0).prints("rate limit is used up");
    assert_eq!(tool(&sealed, &["members", "subject=atlas"], "member").len(), 3);

    github.state().allowance = None;
    github.repository("cart", json!({}));
    github.commit("cart", "main.py", "pass\n");
    sync(&sealed, &github, &["--strict"]).exits(0);
    assert_eq!(tool(&sealed, &["list", "kind=repository"], "match"), ["cart", "shop", "till"]);
    assert_eq!(tool(&sealed, &["pull_requests", "subject=acme/shop#2"], "reviewer").len(), 1);
    assert_eq!(
        sealed.json(&["tool", "attribute", "subject=till", "name=archived"])["findings"][0]["values"]["value"],
        "true"
    );

    github.state().allowance = Some(0);
    sync(&sealed, &github, &[]).exits(0).prints("no fact added or retracted").prints("rate limit is used up");
}
