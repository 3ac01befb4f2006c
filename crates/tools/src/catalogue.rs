//! Each tool, written once. The CLI, REST, OpenAPI, MCP, the model's tool list and the reference all derive from this.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wherefore_store::View;

use crate::{Error, Finding, Result, knowledge, org};

pub struct Tool {
    pub name: &'static str,
    /// What it answers and when to choose it, for people and models.
    pub description: &'static str,
    /// Its roles and values, which `focus` may name. The first is what it answers by default.
    pub answers: &'static [&'static str],
    pub(crate) schema: fn() -> Map<String, Value>,
    pub(crate) run: fn(&View, Map<String, Value>) -> Result<Vec<Finding>>,
}

/// Declares a tool from its function, which takes the view and typed arguments and gives a finding a subject.
macro_rules! tool {
    ($name:literal, $args:ty, $run:path, [$($answer:literal),+], $description:literal) => {
        $crate::Tool {
            name: $name,
            description: $description,
            answers: &[$($answer),+],
            schema: $crate::catalogue::schema_of::<$args>,
            run: |view, args| $run(view, &$crate::catalogue::parse::<$args>($name, args)?),
        }
    };
}
pub(crate) use tool as declare;

pub struct Catalogue;
pub const CATALOGUE: Catalogue = Catalogue;

impl Catalogue {
    pub fn iter(&self) -> impl Iterator<Item = &'static Tool> {
        org::TOOLS.iter().chain(knowledge::TOOLS).chain(crate::recall::TOOLS).chain(crate::review::TOOLS)
    }
}

pub fn tool(name: &str) -> Result<&'static Tool> {
    CATALOGUE.iter().find(|tool| tool.name == name).ok_or_else(|| Error::UnknownTool(name.chars().take(80).collect()))
}

impl Tool {
    /// The JSON Schema of its arguments: one flat object, with no references.
    pub fn input_schema(&self) -> Map<String, Value> {
        let mut schema = (self.schema)();
        if let Some(focus) = schema.get_mut("properties").and_then(|properties| properties.get_mut("focus")) {
            focus["enum"] = self.answers.into();
        }
        schema
    }

    /// Gives at least one finding. Each holds `args`, with its own subjects as ids.
    pub fn run(&self, view: &View, mut args: Map<String, Value>) -> Result<Vec<Finding>> {
        args.retain(|_, value| !value.is_null());
        if let Some(focus) =
            args.get("focus").filter(|focus| !focus.as_str().is_some_and(|f| self.answers.contains(&f)))
        {
            let (name, answers) = (self.name, self.answers.join(", "));
            return Err(Error::BadArguments(format!("{name} has no focus {focus}; it has {answers}")));
        }
        let mut findings = (self.run)(view, args.clone())?;
        for finding in &mut findings {
            let mut understood = args.clone();
            let mut ids: Vec<Value> = finding.subjects.iter().map(|subject| subject.id.as_str().into()).collect();
            if understood.contains_key("subject") && !ids.is_empty() {
                understood["subject"] = if ids.len() == 1 { ids.remove(0) } else { ids.into() };
            }
            understood.append(&mut finding.args);
            (finding.tool, finding.args) = (self.name.into(), understood);
        }
        Ok(findings)
    }
}

pub(crate) fn parse<A: DeserializeOwned>(tool: &str, args: Map<String, Value>) -> Result<A> {
    serde_json::from_value(args.into()).map_err(|error| Error::BadArguments(format!("{tool}: {error}")))
}

pub(crate) fn schema_of<A: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<A>().as_object().cloned().unwrap_or_default();
    schema.retain(|key, _| !matches!(key.as_str(), "$schema" | "title" | "description"));
    // An optional argument is left out, not null: some clients can't read a list of types.
    for property in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut) {
        for key in ["type", "enum", "anyOf"] {
            let Some(Value::Array(options)) = property.get_mut(key) else { continue };
            options.retain(|option| !option.is_null() && option != "null" && option["type"] != "null");
            if let ("type", [only]) = (key, &options[..]) {
                property[key] = only.clone();
            }
        }
    }
    schema
}
