//! The list of tools, as a model reads it. Every word of it is paid for in each conversation.

use std::sync::{Arc, LazyLock};

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use wherefore_tools::CATALOGUE;

use crate::{Question, inquiry::tool_schema, openapi};

pub const ASK: &str = "ask";
pub const BUDGET: &str = "max_tokens";

const ABOUT_ASK: &str = "Ask about this organisation in plain English: owners, experts, on-call, dependencies and \
    impact, incidents, decisions and their reasons, what is stale, what a policy says, today or on a past date. It \
    chains the other tools, cites its sources, and says so where nothing is recorded. Try it first.";

/// What every tool takes. Only `ask` describes these.
const OPTIONS: [(&str, &str); 6] = [
    ("as_of", "What was true on this date (YYYY-MM-DD)."),
    ("known_at", "What had been synced by this time."),
    ("limit", "Results per role (200)."),
    ("offset", "Results to skip per role."),
    (BUDGET, "Size of the whole result (8000). One that was cut says how to page."),
    ("focus", ""),
];

pub static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    // The answer's fields are in the OpenAPI document. Here they would be paid for once for each tool.
    let output = Arc::new(Map::from_iter([("type".into(), "object".into())]));
    let tool = |name: &'static str, description: &'static str, input: Map<String, Value>| {
        let hints = ToolAnnotations::new().read_only(true).open_world(false);
        Tool::new(name, description, flat(input, name == ASK))
            .with_raw_output_schema(output.clone())
            .with_annotations(hints)
    };
    let question = openapi::input(Question::json_schema).as_object().cloned().unwrap_or_default();
    let named = CATALOGUE.iter().map(|one| tool(one.name, one.description, tool_schema(one)));
    [tool(ASK, ABOUT_ASK, question)].into_iter().chain(named).collect()
});

/// Keeps to what every client and model reads: one type a property, and no formats or alternatives.
fn flat(mut schema: Map<String, Value>, describes_options: bool) -> Map<String, Value> {
    schema.shift_remove("description");
    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else { return schema };
    properties.shift_remove("explain");
    properties.insert(BUDGET.into(), json!({"type": "integer"}));
    for (name, property) in properties.iter_mut() {
        let Some(fields) = property.as_object_mut() else { continue };
        fields.retain(|keyword, _| !matches!(keyword.as_str(), "format" | "minimum"));
        // A name or a list of names. A list is still accepted.
        if fields.shift_remove("anyOf").is_some() {
            fields.insert("type".into(), "string".into());
            let about = fields.get("description").and_then(Value::as_str).unwrap_or("A name or id.");
            fields.insert("description".into(), about.replace(", or several", "").replace('\n', " ").into());
        }
        match OPTIONS.iter().find(|(option, _)| option == name) {
            Some((_, about)) if describes_options => _ = fields.insert("description".into(), (*about).into()),
            Some(_) => _ = fields.shift_remove("description"),
            None => {}
        }
    }
    schema
}
