//! The OpenAPI 3.1 document, made from the route table.

use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};
use wherefore_schema::Relation;
use wherefore_tools::{CATALOGUE, typed, wording::Verbs};

use crate::{
    error::ErrorBody,
    inquiry::tool_schema,
    route::{Describe, Gives, Needs, Route, Takes},
};

const STREAM: &str = "With `Accept: text/event-stream`: a `step` event as each step ends, then one `answer` or `error` \
    event. Steps are increments; the last event is the whole answer.";

pub fn document(routes: &[Route]) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|s| s.definitions_path = "/components/schemas".into());
    let mut outputs = settings.for_serialize().into_generator();
    let error = json!({
        "description": "An error. 503 is worth trying again.",
        "content": {"application/json": {"schema": outputs.subschema_for::<ErrorBody>()}},
    });
    let mut paths = json!({});
    for route in routes {
        let (method, path) = (route.method.as_str().to_lowercase(), route.path.replace("{*", "{"));
        let Takes::ToolArguments = route.takes else {
            paths[&path][method] = operation(route, &path, &mut outputs);
            continue;
        };
        for tool in CATALOGUE.iter() {
            let path = path.replace("{name}", tool.name);
            let mut operation = operation(route, &path, &mut outputs);
            operation["operationId"] = format!("tool_{}", tool.name).into();
            operation["description"] = tool.description.into();
            operation["requestBody"] = json_body(tool_schema(tool).into());
            paths[&path][&method] = operation;
        }
    }
    let mut schemas = outputs.take_definitions(true);
    schemas.extend(vocabulary());
    schemas["Relation"]["x-verbs"] =
        Relation::between_entities().map(|relation| (relation.as_str(), json!(Verbs::of(relation)))).collect();
    schemas.sort_keys();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Wherefore",
            "version": "1",
            "description": "Cited answers from the files that an organisation already has. A refusal to answer is a \
                200. `x-right` is what a key must be allowed. A server with no keys needs none.",
        },
        "security": [{"bearer": []}, {"header": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
            },
            "responses": {"Error": error},
            "schemas": schemas,
        },
    })
}

/// The names that tools use in findings, for clients that check their own spelling.
fn vocabulary() -> [(String, Value); 2] {
    let mut answers: Vec<&str> = CATALOGUE.iter().flat_map(|tool| tool.answers).copied().collect();
    answers.sort_unstable();
    answers.dedup();
    let details: Map<_, _> =
        typed::detail_types().into_iter().map(|(name, types)| (name.into(), json!({"type": types}))).collect();
    [
        (
            "Focus".into(),
            json!({"description": "The roles and values that `focus` may name.", "type": "string", "enum": answers}),
        ),
        (
            "Details".into(),
            json!({"description": "The details that a result may have.", "type": "object", "properties": details}),
        ),
    ]
}

fn operation(route: &Route, path: &str, outputs: &mut SchemaGenerator) -> Value {
    let mut operation = json!({"operationId": route.id, "description": route.about});
    match route.needs {
        Needs::Nothing => operation["security"] = json!([]),
        Needs::Key => operation["x-right"] = "read".into(),
        Needs::Right(right) => operation["x-right"] = right.as_str().into(),
    }
    let named = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<Value> =
        named.map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}})).collect();
    match route.takes {
        Takes::Query(describe) => parameters.extend(query_parameters(&input(describe))),
        Takes::Json(describe) => operation["requestBody"] = json_body(input(describe)),
        Takes::File => {
            let bytes = json!({"schema": {"type": "string", "format": "binary"}});
            operation["requestBody"] = json!({"required": true, "content": {"application/octet-stream": bytes}});
        }
        Takes::ToolArguments => {}
    }
    parameters.extend(route.query.iter().flat_map(|describe| query_parameters(&input(*describe))));
    operation["parameters"] = parameters.into();
    let content = match route.gives {
        Gives::Json(describe) => json!({"application/json": {"schema": describe(outputs)}}),
        Gives::Streamable(describe) => json!({
            "application/json": {"schema": describe(outputs)},
            "text/event-stream": {"schema": {"description": STREAM}},
        }),
        Gives::Text => json!({"text/plain": {"schema": {"type": "string"}}}),
    };
    let error = json!({"$ref": "#/components/responses/Error"});
    operation["responses"] = json!({
        route.status.as_str(): {"description": route.status.canonical_reason(), "content": content},
        "4XX": error,
        "5XX": error,
    });
    operation
}

/// Inputs are small, and written out in place.
pub fn input(describe: Describe) -> Value {
    let mut generator = SchemaSettings::draft2020_12().with(|s| s.inline_subschemas = true).into_generator();
    let mut schema = describe(&mut generator).to_value();
    // What is optional is left out rather than null, which a query can't say and some clients can't read.
    for property in schema["properties"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        if let Some([only, _null]) = property["type"].as_array().map(Vec::as_slice) {
            property["type"] = only.clone();
        }
    }
    without_nulls(&mut schema);
    schema
}

fn without_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(without_nulls);
        }
        Value::Array(items) => items.retain(|item| !item.is_null()),
        _ => {}
    }
}

fn json_body(schema: Value) -> Value {
    json!({"required": schema.get("required").is_some(), "content": {"application/json": {"schema": schema}}})
}

fn query_parameters(schema: &Value) -> Vec<Value> {
    let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let parameter = |(name, property): (&String, &Value)| json!({"name": name, "in": "query", "required": is_required(name), "schema": property});
    schema["properties"].as_object().into_iter().flatten().map(parameter).collect()
}
