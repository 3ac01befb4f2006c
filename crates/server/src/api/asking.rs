//! Questions and tools.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wherefore_ask::Answer;
use wherefore_tools::{CATALOGUE, Tool};

use super::layout::LaidOut;
use crate::{Inquiry, Question, Result, app::App, route::Call};

pub fn ask(call: &Call, question: Question) -> Result<LaidOut<Answer>> {
    LaidOut::new(call, call.visit.answer(Inquiry::Question(question), call.request.on_step.as_deref())?, |answer| {
        answer
    })
}

pub fn tool(call: &Call, args: Map<String, Value>) -> Result<LaidOut<Answer>> {
    LaidOut::new(call, call.visit.answer(Inquiry::of_tool(&call.request.item, args)?, None)?, |answer| answer)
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
    Ok(Examples { questions: wherefore_ask::examples(&call.visit.view(as_of, None)?, limit.unwrap_or(8).min(20))? })
}
