//! Questions and tools.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wherefore_ask::{Answer, Options, understand};
use wherefore_tools::{CATALOGUE, Tool};

use crate::{Code, Result, app::App, openapi, route::Call};

const OPTIONS: [&str; 5] = ["as_of", "known_at", "limit", "offset", "explain"];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// In plain English. It may carry its own date.
    pub question: String,
    /// The `context` of the answer that this question follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(flatten)]
    pub options: Options,
}

pub fn ask(Call { visit, request, .. }: &Call, asked: Question) -> Result<Answer> {
    let answer = visit.session().ask(&asked.question, asked.context.as_deref(), &asked.options, &mut |step| {
        if let Some(on_step) = &request.on_step {
            let mut step = step.clone();
            visit.trim_step(&mut step);
            on_step(step);
        }
    })?;
    Ok(visit.shown(answer))
}

pub fn tool(Call { visit, request, .. }: &Call, mut args: Map<String, Value>) -> Result<Answer> {
    let options = take_options(&mut args)?;
    Ok(visit.shown(visit.session().tool(&request.item, args, &options)?))
}

/// Leaves the tool's own arguments.
pub fn take_options(args: &mut Map<String, Value>) -> Result<Options> {
    let mut options = Options::default();
    for (name, value) in OPTIONS.iter().filter_map(|name| args.shift_remove_entry(*name)) {
        let one = serde_json::from_value(Map::from_iter([(name.clone(), value)]).into());
        options = options.or(&one.map_err(|error| Code::BadRequest.says(format!("{name}: {error}")))?);
    }
    Ok(options)
}

/// A tool's arguments and the options that all take, as one flat object.
pub fn tool_schema(tool: &Tool) -> Map<String, Value> {
    let (mut schema, options) = (tool.input_schema(), openapi::input(Options::json_schema));
    for name in OPTIONS {
        schema["properties"][name] = options["properties"][name].clone();
    }
    schema
}

#[derive(Serialize, JsonSchema)]
pub struct Tools {
    tools: Vec<ToolInfo>,
}

#[derive(Serialize, JsonSchema)]
struct ToolInfo {
    name: &'static str,
    description: &'static str,
    /// Its roles and values.
    answers: &'static [&'static str],
    /// A JSON Schema of its own arguments. Every tool also takes `as_of`, `known_at`, `limit`, `offset` and `explain`.
    input_schema: Map<String, Value>,
}

pub fn tools(_: &App) -> Result<Tools> {
    let describe = |tool: &Tool| ToolInfo {
        name: tool.name,
        description: tool.description,
        answers: tool.answers,
        input_schema: tool.input_schema(),
    };
    Ok(Tools { tools: CATALOGUE.iter().map(describe).collect() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhichExamples {
    /// 8 by default, 20 at most.
    limit: Option<usize>,
    as_of: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Examples {
    questions: Vec<String>,
}

pub fn examples(call: &Call, WhichExamples { limit, as_of }: WhichExamples) -> Result<Examples> {
    Ok(Examples { questions: understand::examples(&call.visit.view(as_of, None)?, limit.unwrap_or(8).min(20))? })
}
