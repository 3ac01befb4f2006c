//! MCP's tool list and text. The command line's tests drive it with real clients.

use serde_json::{Value, json};
use wherefore_ask::Answer;

use crate::support::*;

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

#[test]
fn the_tool_list_is_flat_and_read_only_and_changes_only_on_purpose() {
    let mut list = Site::empty().serve().rpc("tools/list", json!({})).ok()["result"]["tools"].take();
    let (bytes, tools) = (list.to_string().len(), list.as_array().unwrap().len());
    assert!(bytes < 1_000 * tools, "{bytes} bytes for {tools} tools");
    let mut lines = vec![format!("every output: {}", list[0]["outputSchema"])];
    for tool in list.as_array_mut().unwrap() {
        assert_eq!(
            (&tool["annotations"]["readOnlyHint"], &tool["outputSchema"]["type"]),
            (&json!(true), &json!("object"))
        );
        for property in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            assert!(["string", "integer", "boolean"].iter().any(|plain| property["type"] == *plain), "{property}");
        }
        lines.push(format!("{} {}\n  {}", tool["name"], tool["description"], tool["inputSchema"]));
    }
    insta::assert_snapshot!("mcp_tools", lines.join("\n"));
}

#[test]
fn the_text_cites_its_sources_and_mistakes_come_back_to_the_model() {
    let site = Site::new();
    let client = site.serve();
    let result = client.call("ask", json!({"question": "who owns ledger?"}));
    for words in ["answered, as of 2026-10-17", "[1] platform/ledger/catalog-info.yaml:5 @", "team:borealis"] {
        assert!(text(&result).contains(words), "{}", text(&result));
    }
    for (tool, args, words) in [("ask", json!({}), "`question`"), ("owners", json!({"name": "x"}), "`name`")] {
        let result = client.call(tool, args);
        assert!(result["isError"] == true && text(&result).contains(words), "{result}");
    }
    assert!(client.rpc("tools/call", json!({"name": "confirm"})).text.contains("no tool called"));
}

/// `ledger`, with 150 more dependents and one very long description.
fn crowded() -> Site {
    let site = Site::empty();
    let entry = |n| {
        let head = "apiVersion: backstage.io/v1alpha1\nkind: Component";
        let labels: String =
            (0..if n == 0 { 80 } else { 0 }).map(|at| format!("l{at}: {}, ", "lång text ".repeat(30))).collect();
        let spec = "spec: {dependsOn: [\"component:ledger\"]}";
        format!("--- s{n}/catalog-info.yaml\n{head}\nmetadata: {{name: søk-{n}, labels: {{{labels}}}}}\n{spec}\n")
    };
    site.company.apply(&format!("=== many\n{}", (0..150).map(entry).collect::<String>()));
    site.synced(&["platform", "many"])
}

/// It is within the budget, has an answer's shape, and holds every fact that it refers to.
#[track_caller]
fn sound(result: &Value, tokens: usize) -> Answer {
    let (text, answer) = (text(result), &result["structuredContent"]);
    assert!(text.len() + answer.to_string().len() <= 3 * tokens, "over {tokens} tokens: {text}");
    let answer: Answer = serde_json::from_value(answer.clone()).unwrap_or_else(|error| panic!("{error}: {text}"));
    let results = answer.findings.iter().flat_map(|finding| &finding.results);
    for id in results.flat_map(|item| item.path.iter().chain(&item.support)).chain(&answer.citations) {
        assert!(answer.entities.contains_key(&answer.facts[id].from), "{text}");
    }
    let marks = (1..200).map(|n| format!("[{n}]")).filter(|mark| text.contains(mark));
    assert!(marks.into_iter().all(|mark| text.contains(&format!("\n{mark} "))), "{text}");
    answer
}

#[test]
fn paging_within_a_budget_gives_every_result_once() {
    let site = crowded();
    let client = site.serve();
    let ids =
        |answer: Answer| answer.findings[0].role("dependent").map(|item| item.entity.id.clone()).collect::<Vec<_>>();
    let whole = client.call("impact", json!({"subject": "ledger", "max_tokens": 500_000}));
    assert_eq!(whole["structuredContent"], client.post("/tools/impact", json!({"subject": "ledger"})));
    let (mut paged, mut offset) = (Vec::new(), Some(0));
    while let Some(at) = offset {
        let result = client.call("impact", json!({"subject": "ledger", "offset": at}));
        offset = result["structuredContent"]["cut"]["next_offset"].as_u64();
        assert!(offset.is_none_or(|next| text(&result).contains(&format!("offset={next}"))));
        let answer = sound(&result, 8_000);
        assert_eq!(answer.findings[0].totals["dependent"], 151);
        paged.extend(ids(answer));
    }
    assert_eq!(paged, ids(sound(&whole, 500_000)));
}

#[test]
fn any_answer_keeps_to_any_budget_and_says_that_it_was_cut() {
    let site = crowded();
    let client = site.serve();
    let calls = [
        ("impact", json!({"subject": "ledger"})),
        ("describe", json!({"subject": "søk-0"})),
        ("replace", json!({"subject": "ledger", "with": "mailer"})),
        ("health", json!({})),
        ("dependencies", json!({"subject": (0..150).map(|n| format!("søk-{n}")).collect::<Vec<_>>()})),
        ("ask", json!({"question": "what depends on ledger?"})),
    ];
    for ((tool, args), tokens) in calls.iter().flat_map(|call| [1, 1_500, 3_000, 8_000].map(|tokens| (call, tokens))) {
        let mut args = args.clone();
        args["max_tokens"] = tokens.into();
        let result = client.call(tool, args);
        assert_eq!(result["isError"], false, "{tool} in {tokens} tokens");
        assert!(sound(&result, tokens.max(1_500)).status.is_answer(), "{tool}");
        assert!(text(&result).contains(result["structuredContent"]["cut"]["note"].as_str().unwrap()), "{tool}");
    }
}
