//! A question or a tool call, whichever way it came and wherever it is answered.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wherefore_ask::{Answer, Options, Session, Step};
use wherefore_tools::Tool;

use crate::{Code, Result, openapi};

const OPTIONS: [&str; 5] = ["as_of", "known_at", "limit", "offset", "explain"];

#[derive(Clone)]
pub enum Inquiry {
    Question(Question),
    Tool { name: String, args: Map<String, Value>, options: Options },
}

/// A question, and how it is to be answered.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// In plain English. It may carry its own date.
    pub question: String,
    /// The `context` of the answer that this question follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// Let be, so that a batch's line can be sent as it is. Here only `context` says what it follows.
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub follow_up: bool,
    #[serde(flatten)]
    pub options: Options,
}

impl Inquiry {
    /// From one flat object of a tool's own arguments and the options that all take.
    pub(crate) fn of_tool(name: &str, mut args: Map<String, Value>) -> Result<Inquiry> {
        let mut options = Options::default();
        for (name, value) in OPTIONS.iter().filter_map(|name| args.shift_remove_entry(*name)) {
            let one = serde_json::from_value(Map::from_iter([(name.clone(), value)]).into());
            options = options.or(&one.map_err(|error| Code::BadRequest.says(format!("{name}: {error}")))?);
        }
        Ok(Inquiry::Tool { name: name.into(), args, options })
    }

    pub(crate) fn with_limit(mut self, limit: usize) -> Inquiry {
        let (Inquiry::Question(Question { options, .. }) | Inquiry::Tool { options, .. }) = &mut self;
        options.limit = Some(limit);
        self
    }

    pub fn put_to(self, session: &Session, on_step: &mut dyn FnMut(&Step)) -> Result<Answer> {
        Ok(match self {
            Inquiry::Question(Question { question, context, options, .. }) => {
                session.ask(&question, context.as_deref(), &options, on_step)?
            }
            Inquiry::Tool { name, args, options } => session.tool(&name, args, &options)?,
        })
    }
}

/// The schema of what [`Inquiry::of_tool`] takes.
pub(crate) fn tool_schema(tool: &Tool) -> Map<String, Value> {
    let (mut schema, options) = (tool.input_schema(), openapi::input(Options::json_schema));
    for name in OPTIONS {
        schema["properties"][name] = options["properties"][name].clone();
    }
    schema
}
