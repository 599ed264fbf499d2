//! The OpenAPI 3.1 document of a function.

use serde_json::{Map, Value, json};

use crate::Context;
use crate::service::Entry;
use crate::service::failure::Code;
use crate::service::tool::app::App;
use crate::service::tool::call::Limits;

pub(crate) fn document(app: &App, has_last_slash: bool) -> String {
    let function = &app.function;
    let main = &function.tools[0];
    let operations: Vec<Value> = function.tools.iter().map(|tool| operation(tool, app)).collect();
    let mut shortcut = operations[0].clone();
    shortcut["post"]["operationId"] = "call".into();
    let mut paths = Map::from_iter([("/call".into(), shortcut)]);
    paths.extend(function.tools.iter().map(|tool| format!("/call/{}", tool.name)).zip(operations));
    let schemas = function.tools.iter().flat_map(|tool| {
        [
            (format!("{}_arguments", tool.name), tool.input_schema(function.defaults)),
            (format!("{}_result", tool.name), tool.output_schema()),
        ]
    });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": function.name,
            "version": env!("CARGO_PKG_VERSION"),
            "description": format!("{} The same tools are at /mcp. /call is short for /call/{}.", function.summary, main.name),
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        // Relative to this document: a proxy may have cut a prefix from the path that we see.
        "servers": [{"url": if has_last_slash { ".." } else { "." }}],
        "paths": paths,
        "components": {"schemas": schemas.chain([("failure".into(), failure_schema())]).collect::<Map<_, _>>()},
    })
    .to_string()
}

fn operation(tool: &Entry, app: &App) -> Value {
    let parsed = |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default();
    let run = |arguments: &str| {
        tool.call(
            arguments.as_bytes(),
            Limits {
                context: Context::UNLIMITED,
                room: usize::MAX,
                time_limit: std::time::Duration::MAX,
                store: &app.store,
                is_for_agent: false,
                defaults: app.function.defaults,
            },
        )
    };
    let mut requests = Map::new();
    let mut results = Map::new();
    for example in tool.examples {
        let name = example.title.to_lowercase().replace(' ', "_");
        let result = run(example.arguments).unwrap_or_default();
        requests.insert(name.clone(), json!({"summary": example.title, "value": parsed(example.arguments)}));
        results.insert(name, json!({"summary": example.title, "value": parsed(&result)}));
    }

    let mut responses = Map::new();
    let success = content(&format!("{}_result", tool.name), results);
    responses.insert("200".into(), json!({"description": "The result.", "content": success}));
    let missing_key = run("{}").err();
    for rows in Code::TABLE.chunk_by(|a, b| a.2 == b.2) {
        let meanings: Vec<String> =
            rows.iter().map(|(_, name, _, meaning)| format!("`{name}`: {meaning}.")).collect();
        let refusal = missing_key.as_ref().filter(|failure| failure.code().status() == rows[0].2);
        let examples =
            refusal.map(|failure| ("missing_key".into(), json!({"value": parsed(&failure.to_json())})));
        let content = content("failure", examples.into_iter().collect());
        responses
            .insert(rows[0].2.to_string(), json!({"description": meanings.join(" "), "content": content}));
    }
    json!({"post": {
        "operationId": tool.name,
        "summary": tool.title,
        "description": tool.description(app.function.defaults),
        "requestBody": {"required": true, "content": content(&format!("{}_arguments", tool.name), requests)},
        "responses": responses,
    }})
}

fn content(schema: &str, examples: Map<String, Value>) -> Value {
    let mut media = json!({"schema": {"$ref": format!("#/components/schemas/{schema}")}});
    if !examples.is_empty() {
        media["examples"] = examples.into();
    }
    json!({"application/json": media})
}

fn failure_schema() -> Value {
    json!({
        "type": "object",
        "required": ["error"],
        "properties": {"error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {
                "code": {"type": "string", "enum": Code::TABLE.map(|(_, name, ..)| name)},
                "message": {"type": "string", "description": "What is wrong, and how to put it right."},
                "path": {"type": "string", "description": "The argument at fault, like mesh.triangles[7][2]."},
            },
        }},
    })
}
