//! MCP's tool list and text. The command line's tests drive it with real clients.

use serde_json::{Value, json};

use crate::support::*;

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

#[test]
fn the_tool_list_is_flat_and_read_only_and_changes_only_on_purpose() {
    let mut list = Site::empty().serve().rpc("tools/list", json!({})).ok()["result"]["tools"].take();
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

#[test]
fn the_text_keeps_to_its_budget_and_says_what_was_cut() {
    let site = Site::empty();
    let entry = |n| {
        let head = "apiVersion: backstage.io/v1alpha1\nkind: Component";
        format!(
            "--- s{n}/catalog-info.yaml\n{head}\nmetadata: {{name: søk-{n}}}\nspec: {{dependsOn: [\"component:ledger\"]}}\n"
        )
    };
    site.company.apply(&format!("=== many\n{}", (0..150).map(entry).collect::<String>()));
    let site = site.synced(&["platform", "many"]);
    let client = site.serve();
    for tokens in [200, 300, 700, 2_000] {
        let result = client.call("impact", json!({"subject": "ledger", "max_tokens": tokens}));
        let text = text(&result);
        assert!(text.len() <= 3 * tokens && (tokens > 300 || text.contains("dependent 151")), "{text}");
        let marks = (1..200).map(|n| format!("[{n}]")).filter(|mark| text.contains(mark));
        assert!(marks.into_iter().all(|mark| text.contains(&format!("\n{mark} "))), "{text}");
        assert_eq!(result["structuredContent"]["findings"][0]["totals"]["dependent"], 151);
    }
    assert!(!text(&client.call("impact", json!({"subject": "ledger", "max_tokens": 100_000}))).contains("Cut here"));
}
