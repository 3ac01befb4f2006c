//! The list of tools, as a model reads it. Every word of it is paid for in each conversation.

use std::sync::{Arc, LazyLock};

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde_json::{Map, Value, json};
use wherefore_ask::Answer;
use wherefore_tools::CATALOGUE;

use crate::{Question, inquiry::tool_schema, openapi};

pub const ASK: &str = "ask";
pub const BUDGET: &str = "max_tokens";
pub const DEFAULT_BUDGET: u64 = 2_000;

const ABOUT_ASK: &str = "Ask about this organisation in plain English: owners, experts, on-call, dependencies and \
    impact, incidents, decisions and their reasons, what is stale, what a policy says, today or on a past date. It \
    chains the other tools, cites its sources, and says so where nothing is recorded. Try it first.";

/// Options are repeated in every tool, so they are said in few words.
const BRIEFLY: [(&str, &str); 5] = [
    ("as_of", "What was true on this date (YYYY-MM-DD)."),
    ("known_at", "What had been synced by this time."),
    ("limit", "Results per role (200)."),
    ("offset", "Results to skip per role."),
    ("focus", "The role or value that is wanted."),
];

pub static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let output = Arc::new(output_schema());
    let tool = |name: &'static str, description: &'static str, input: Map<String, Value>| {
        let hints = ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(false);
        Tool::new(name, description, flat(input)).with_raw_output_schema(output.clone()).with_annotations(hints)
    };
    let question = openapi::input(Question::json_schema).as_object().cloned().unwrap_or_default();
    let named = CATALOGUE.iter().map(|one| tool(one.name, one.description, tool_schema(one)));
    [tool(ASK, ABOUT_ASK, question)].into_iter().chain(named).collect()
});

/// Keeps to what every client and model reads: one type a property, and no formats or alternatives.
fn flat(mut schema: Map<String, Value>) -> Map<String, Value> {
    schema.shift_remove("description");
    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else { return schema };
    properties.shift_remove("explain");
    for (name, property) in properties.iter_mut() {
        let Some(fields) = property.as_object_mut() else { continue };
        fields.shift_remove("format");
        // A name or a list of names. A list is still accepted.
        if fields.shift_remove("anyOf").is_some() {
            fields.insert("type".into(), "string".into());
            let about = fields.get("description").and_then(Value::as_str).unwrap_or("A name or id.");
            fields.insert("description".into(), about.replace(", or several", "").replace('\n', " ").into());
        }
        if let Some((_, about)) = BRIEFLY.iter().find(|(option, _)| option == name) {
            fields.insert("description".into(), (*about).into());
        }
    }
    properties.insert(BUDGET.into(), json!({"type": "integer", "description": "Length of the text (2000)."}));
    schema
}

/// The answer's fields and a finding's. OpenAPI has the rest.
fn output_schema() -> Map<String, Value> {
    fn outline(schema: &Value, depth: u32) -> Value {
        let mut outer = json!({"type": schema.get("type").cloned().unwrap_or("string".into())});
        if let Some(items) = schema.get("items").filter(|_| depth > 0) {
            outer["items"] = outline(items, depth);
        }
        if let Some(properties) = schema["properties"].as_object().filter(|_| depth > 0) {
            let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
            let required = properties.iter().filter(|(name, _)| is_required(name));
            let deeper = |name: &str| if name == "findings" { depth - 1 } else { 0 };
            outer["properties"] = required.map(|(name, field)| (name.clone(), outline(field, deeper(name)))).collect();
        }
        outer
    }
    let whole = openapi::input(Answer::json_schema);
    let mut schema = outline(&whole, 2).as_object().cloned().unwrap_or_default();
    schema.insert("required".into(), whole["required"].clone());
    schema
}
