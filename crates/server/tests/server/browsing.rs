//! Asking, and what the page reads.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_openapi_document_changes_only_on_purpose() {
    let document = Site::empty().serve().send("GET", "/api/v1/openapi.json", "").ok();
    // A line a path or schema keeps the snapshot short, and its differences readable.
    let parts = [&document["paths"], &document["components"]["schemas"]].map(|part| part.as_object().unwrap());
    let lines: Vec<String> = parts.into_iter().flatten().map(|(name, value)| format!("{name} {value}")).collect();
    insta::assert_snapshot!("openapi", lines.join("\n"));
}

#[test]
fn a_stream_gives_each_step_and_then_the_whole_answer() {
    let site = Site::new();
    let client = site.serve();
    let question = json!({"question": "who owns the services that depend on ledger?"});
    let streaming = client.with("accept", "text/event-stream");
    let reply = streaming.send("POST", &format!("{W}/ask"), &question.to_string());
    let events: Vec<(&str, &str)> =
        reply.text.trim().split("\n\n").map(|e| e.split_once("\ndata: ").unwrap()).collect();
    let ((last, answer), steps) = events.split_last().unwrap();
    assert!(steps.len() >= 2 && steps.iter().all(|(name, _)| *name == "event: step"), "{events:?}");
    assert_eq!(
        (*last, serde_json::from_str::<Value>(answer).unwrap()),
        ("event: answer", client.post("/ask", question))
    );
    streaming.send("POST", &format!("{W}/ask"), r#"{"question": "x", "as_of": "soon"}"#).refuses(400, "as_of");
}

#[test]
fn a_follow_up_needs_only_the_context_and_a_refusal_is_a_200() {
    let site = Site::new();
    let first = site.serve().post("/ask", json!({"question": "what does mailer depend on?"}));
    let other_server = site.serve();
    let second =
        other_server.post("/ask", json!({"question": "who owns it?", "context": first["context"], "follow_up": true}));
    assert_eq!(second["findings"].as_array().unwrap().last().unwrap()["tool"], "owners");
    assert_eq!(other_server.post("/tools/owners", json!({"subject": "nonesuch"}))["status"], "unknown_entity");
}

#[test]
fn a_small_neighbourhood_has_one_of_each_kind_before_a_second_of_any() {
    let site = Site::new();
    let around = site.serve().post("/neighbourhood", json!({"ids": ["service:ledger"]}));
    let kinds = &each(&around["nodes"], "kind")[1..];
    let turns: Vec<usize> =
        (0..kinds.len()).map(|at| kinds[..at].iter().filter(|k| **k == kinds[at]).count()).collect();
    assert!(turns.is_sorted() && turns.contains(&1), "{kinds:?}");
}

#[test]
fn an_entity_and_its_neighbourhood_are_as_they_were_on_the_day() {
    let site = Site::new();
    let client = site.serve();
    for (as_of, owner, changes) in [("2025-06-01", "team:atlas", 0), ("2026-06-01", "team:borealis", 1)] {
        let profile = client.get(&format!("/entity?id=service:ledger&as_of={as_of}"));
        let owns = profile["links"].as_array().unwrap().iter().find(|links| links["relation"] == "OWNS").unwrap();
        assert_eq!(profile["facts"][owns["facts"][0].as_str().unwrap()]["from"], owner);
        let ended = profile["history"].as_array().unwrap().iter().filter(|event| event["ended"] == true);
        assert_eq!(ended.count(), changes);
        let around =
            client.post("/neighbourhood", json!({"ids": ["service:ledger"], "kinds": ["team"], "as_of": as_of}));
        assert_eq!(each(&around["nodes"], "id"), ["service:ledger", owner]);
        assert_eq!(each(&around["links"], "relation"), ["OWNS"]);
    }
    assert_eq!(client.get("/entity?id=service:mailer&as_of=2020-01-01")["entity"]["state"], "not_yet");
    let bounded = client.post("/neighbourhood", json!({"ids": ["service:ledger"], "depth": 9, "limit": 3}));
    assert!(each(&bounded["nodes"], "id").len() == 3 && bounded["nodes_left_out"].as_u64().unwrap() > 0);
    assert_eq!(client.post("/neighbourhood", json!({"limit": 1}))["nodes"][0]["id"], "service:ledger");
    client.send("GET", &format!("{W}/entity?id=service:nonesuch"), "").refuses(404, "service:nonesuch");
}

#[test]
fn the_workspace_offers_its_dates_names_examples_and_problems() {
    let site = Site::new();
    let client = site.serve();
    assert_eq!(client.get("")["earliest"], "2024-02-01T10:00:00Z");
    for (typed, name) in [("LED", "ledger"), ("lin", "Bo Lind"), ("ADR%202", "Sharding")] {
        assert_eq!(client.get(&format!("/names?text={typed}"))["entities"][0]["name"], name);
    }
    let examples = client.get("/examples?limit=3")["questions"].as_array().unwrap().clone();
    assert_eq!(examples.len(), 3);
    for question in examples {
        assert_eq!(client.post("/ask", json!({"question": question}))["status"], "answered");
    }
    assert_eq!(each(&client.get("/sources")["sources"], "name"), ["platform", "vault"]);
    assert_eq!(each(&client.get("/sources/vault/problems")["problems"], "path"), ["broken/catalog-info.yaml"]);
}

#[test]
fn every_cited_fact_opens_and_no_table_shows_more_than_its_quote() {
    let site = Site::new();
    let client = site.serve();
    let mut facts = serde_json::Map::new();
    let subjects = ["ledger", "ADR 2", "Ada Obi", "ledger/main.py", "platform"];
    let commits = subjects.map(|subject| ("changes", json!({"subject": subject, "from": "2024-01-01"})));
    for (tool, args) in tool_calls(&subjects).into_iter().chain(commits) {
        facts.append(client.post(&format!("/tools/{tool}"), args)["facts"].as_object_mut().unwrap());
    }
    assert!(facts.len() > 20 && facts.values().any(|fact| fact["relation"] == "CHANGE_LOG"));
    for (id, fact) in &facts {
        let quoted = client.get(&evidence_route(id, fact));
        assert_eq!(quoted["fact"]["from"], fact["from"]);
        assert!(!quoted["excerpts"].to_string().contains("9000"), "{quoted}");
    }
    let is_former = |fact: &Value| fact["relation"] == "OWNS" && fact["valid_to"].is_string();
    let (id, former) = facts.iter().find(|(_, fact)| is_former(fact)).unwrap();
    let excerpt = client.get(&evidence_route(id, former))["excerpts"][0].take();
    assert_eq!((&excerpt["quote_from"], &excerpt["lines"][4]), (&json!(5), &json!("  owner: atlas")));
    std::fs::remove_dir_all(site.company.folder().join("platform")).unwrap();
    assert_eq!(client.get(&evidence_route(id, former))["excerpts"], json!([null]));
}

#[cfg(unix)]
#[test]
fn a_file_that_became_a_link_out_of_its_source_is_not_read() {
    let site = Site::empty();
    site.company.apply("=== notes\n--- guide.md\n# Guide\n\nBe kind.\n=== private\n--- guide.md\n# Guide\n\nHidden.\n");
    let site = site.synced(&["notes"]);
    let client = site.serve();
    let profile = client.get(&format!("/entity?id={}", encoded(&client.get("/names?text=guide")["entities"][0]["id"])));
    let id = profile["definition"].as_str().unwrap();
    let route = evidence_route(id, &profile["facts"][id]);
    assert_eq!(client.get(&route)["excerpts"][0]["lines"][2], "Be kind.");
    let file = site.company.folder().join("notes/guide.md");
    std::fs::remove_file(&file).unwrap();
    std::os::unix::fs::symlink("../private/guide.md", file).unwrap();
    assert_eq!(client.get(&route)["excerpts"], json!([null]));
}

#[test]
fn the_lines_around_a_quote_show_no_secret() {
    let site = Site::empty();
    let key = "-----BEGIN PRIVATE KEY-----\nZq7Zq7\n-----END PRIVATE KEY-----";
    site.company.apply(&format!("=== notes\n--- guide.md\n# Guide\n\nSet DB_PASSWORD=Zq7Zq7 and\n  {key}\nBe kind.\n"));
    let site = site.synced(&["notes"]);
    let client = site.serve();
    let profile = client.get(&format!("/entity?id={}", encoded(&client.get("/names?text=guide")["entities"][0]["id"])));
    let id = profile["definition"].as_str().unwrap();
    let quoted = client.get(&evidence_route(id, &profile["facts"][id]));
    assert_eq!(quoted["excerpts"][0]["lines"][6], "Be kind.");
    assert!(!quoted.to_string().contains("Zq7"), "{quoted}");
}

#[test]
fn a_layout_is_the_text_with_its_names_dates_and_citations_marked() {
    let site = Site::new();
    let client = site.serve();
    let owners = json!({"subject": "ledger"});
    assert_eq!(client.post("/tools/owners", owners.clone()).get("layout"), None);
    let answer = client.post("/tools/owners?layout=true", owners);
    let spans = &answer["layout"][0]["spans"];
    assert_eq!(each(spans, "type")[..7], ["entity", "text", "entity", "text", "date", "text", "citation"], "{spans}");
    assert_eq!((&spans[2]["id"], &spans[6]["fact"]), (&json!("service:ledger"), &answer["citations"][0]));

    // Nothing but the marks is lost, whatever the tool.
    let bare = |text: &str| text.replace("Note: ", "").chars().filter(|c| c.is_alphabetic()).collect::<String>();
    fn words(part: &Value) -> String {
        match part {
            Value::Array(parts) => parts.iter().map(words).collect(),
            Value::Object(_) => ["text", "spans", "entries"].map(|field| words(&part[field])).concat(),
            _ => part.as_str().unwrap_or_default().into(),
        }
    }
    for tool in ["impact", "describe", "decisions", "onboarding", "health", "stale", "changes"] {
        let answer = client.post(&format!("/tools/{tool}?layout=true"), json!({"subject": "ledger"}));
        assert_eq!(bare(&words(&answer["layout"])), bare(answer["text"].as_str().unwrap()), "{tool}");
    }
}

#[test]
fn a_passage_is_laid_out_with_its_code_apart() {
    let site = Site::empty();
    let page = "# Reheating\n\nTo reheat the kiln:\n\n```sh\nkiln up\n- [1] <b>\n```\n\nThen wait.";
    site.company.apply(&format!("=== platform 2026-09-01 Ada Obi <ada@example.com>\n--- docs/reheating.md\n{page}\n"));
    let site = site.synced(&["platform"]);
    let answer = site.serve().post("/tools/read?layout=true", json!({"subject": "Reheating"}));
    let parts = &answer["layout"][2]["parts"];
    assert_eq!(each(parts, "text"), ["To reheat the kiln:", "kiln up\n- ⟦1⟧ <b>", "Then wait."], "{answer}");
    assert_eq!([&parts[0]["is_code"], &parts[1]["is_code"]], [false, true]);
}

#[test]
fn the_page_is_compressed_and_not_sent_twice() {
    let client = Site::empty().serve();
    let page = client.send("GET", "/", "");
    assert!(page.text.contains("page.js") && page.headers["content-type"] == "text/html; charset=utf-8");
    let again = client.with("if-none-match", page.headers["etag"].to_str().unwrap());
    assert_eq!([again.send("GET", "/", "").status, again.send("GET", "/page.js", "").status], [304, 200]);
    assert_eq!(client.with("accept-encoding", "gzip").send("HEAD", "/page.js", "").headers["content-encoding"], "gzip");
}
