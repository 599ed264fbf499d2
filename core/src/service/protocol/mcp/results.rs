//! The results of MCP's methods, as JSON text.

use serde_json::{Map, Value, json};

use super::era::{Era, VERSIONS};
use crate::service::tool::schema;
use crate::service::{Entry, Failure, Function};

/// The tools change only with a deployment.
const CACHE_MILLISECONDS: u32 = 3_600_000;

fn server_info(function: &Function) -> Value {
    json!({"name": function.name, "version": env!("CARGO_PKG_VERSION")})
}

pub(super) fn initialize(function: &Function, instructions: &str, version: &str) -> String {
    json!({
        "protocolVersion": version,
        "capabilities": {"tools": {}},
        "serverInfo": server_info(function),
        "instructions": instructions,
    })
    .to_string()
}

pub(super) fn discover(function: &Function, instructions: &str, cache_scope: &str) -> String {
    let found =
        json!({"supportedVersions": VERSIONS, "capabilities": {"tools": {}}, "instructions": instructions});
    cacheable(function, Era::Stateless, cache_scope, found)
}

pub(super) fn tool_list(function: &Function, era: Era, has_output_root: bool) -> String {
    let input_of = |tool: &Entry| {
        let mut input_schema = tool.input_schema(function.defaults);
        if function.defaults.is_readable {
            schema::keep_commonest_forms(&mut input_schema);
        }
        input_schema
    };
    let inputs = Vec::from_iter(function.tools.iter().map(|tool| (tool, input_of(tool))));
    let describer =
        inputs.iter().find(|(_, input)| schema::can_describe_mesh(input)).map(|(tool, _)| tool.name);
    let describe = |(tool, mut input_schema): (&Entry, Value)| {
        if let Some(other) = describer.filter(|&name| name != tool.name) {
            schema::shorten_meshes(&mut input_schema, other);
        }
        if let Some(required) =
            input_schema.get_mut("required").and_then(Value::as_array_mut).filter(|_| tool.writes_files)
        {
            required.push("path".into());
        }
        let mut listed = json!({
            "name": tool.name,
            "title": tool.title,
            "description": tool.description(function.defaults),
            "inputSchema": input_schema,
            "annotations": {
                "title": tool.title,
                "readOnlyHint": !tool.writes_files,
                "idempotentHint": true,
                "destructiveHint": false,
                "openWorldHint": false,
            },
        });
        // Some hosts drop the picture of a result that has structured content.
        if !tool.draws {
            listed["outputSchema"] = tool.output_schema();
        }
        listed
    };
    let tools = inputs.into_iter().filter(|(tool, _)| has_output_root || !tool.writes_files);
    cacheable(function, era, "public", json!({"tools": tools.map(describe).collect::<Value>()}))
}

fn cacheable(function: &Function, era: Era, scope: &str, mut result: Value) -> String {
    if era == Era::Stateless {
        result["ttlMs"] = CACHE_MILLISECONDS.into();
        result["cacheScope"] = scope.into();
    }
    complete(function, era, result.to_string())
}

pub(super) fn tool_success(function: &Function, era: Era, result: &str) -> String {
    let text = serde_json::to_string(result).unwrap_or_default();
    let parts = [
        r#"{"content":[{"type":"text","text":"#,
        &text,
        r#"}],"structuredContent":"#,
        result,
        r#","isError":false}"#,
    ];
    complete(function, era, parts.concat())
}

pub(super) fn picture(function: &Function, era: Era, result: &str) -> String {
    let mut rest: Map<String, Value> = serde_json::from_str(result).unwrap_or_default();
    let image = json!({"type": "image", "mimeType": "image/png", "data": rest.shift_remove("png_base64")});
    let text = json!({"type": "text", "text": Value::from(rest).to_string()});
    complete(function, era, json!({"content": [text, image], "isError": false}).to_string())
}

/// Text only, as some clients check `structuredContent` against the output schema even on an error.
pub(super) fn tool_failure(function: &Function, era: Era, failure: &Failure) -> String {
    let text = format!("{}: {failure}", failure.code().name());
    complete(function, era, json!({"content": [{"type": "text", "text": text}], "isError": true}).to_string())
}

/// Adds the members that every result of the stateless era has.
fn complete(function: &Function, era: Era, mut object: String) -> String {
    if era == Era::Stateless {
        let meta = json!({"io.modelcontextprotocol/serverInfo": server_info(function)});
        object.pop();
        object += &format!(r#","resultType":"complete","_meta":{meta}}}"#);
    }
    object
}
