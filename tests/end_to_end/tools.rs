use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::*;

fn servers() -> HashMap<&'static str, Server> {
    FUNCTIONS.map(|function| (function, Server::start(function))).into()
}

/// Each tool of a server, as MCP lists it.
fn listed(server: &Server) -> Vec<Value> {
    server.post("/mcp", rpc("tools/list", json!({}))).ok()["result"]["tools"].as_array().unwrap().clone()
}

/// Forbids every field that `schema` does not name.
fn closed(mut schema: Value) -> Value {
    match &mut schema {
        Value::Array(items) => items.iter_mut().for_each(|item| *item = closed(item.take())),
        Value::Object(members) => {
            members.values_mut().for_each(|member| *member = closed(member.take()));
            members.extend(
                members.contains_key("properties").then(|| ("additionalProperties".into(), false.into())),
            );
        }
        _ => {}
    }
    schema
}

/// Calls the tool both ways, checks both schemas, and returns the result.
fn checked_call(server: &Server, name: &str, arguments: &Value) -> Value {
    let tool = listed(server).into_iter().find(|tool| tool["name"] == name).unwrap();
    let result = server.call(name, arguments).ok();
    jsonschema::validate(&tool["inputSchema"], arguments).unwrap();
    jsonschema::validate(&closed(tool["outputSchema"].clone()), &result).unwrap();
    let over_mcp = &server.post("/mcp", tool_call(name, arguments.clone())).ok()["result"];
    assert_eq!(over_mcp["structuredContent"], result);
    assert_eq!(parse(over_mcp["content"][0]["text"].as_str().unwrap().as_bytes()), result);
    result
}

#[test]
fn cases_that_floats_get_wrong_come_out_right() {
    let servers = servers();
    for case in include_str!("hard_cases.jsonl").lines().map(|line| parse(line.as_bytes())) {
        let tool = case["tool"].as_str().unwrap();
        assert_eq!(
            checked_call(&servers[function_of(tool)], tool, &case["arguments"]),
            case["result"],
            "{}",
            case["case"]
        );
    }
}

#[test]
fn every_published_example_runs_and_fits_its_schemas() {
    let mut tools = 0;
    for server in servers().values() {
        let spec = server.get("/openapi.json").ok();
        for tool in listed(server) {
            let name = tool["name"].as_str().unwrap();
            let operation = &spec["paths"][format!("/call/{name}")]["post"];
            let examples =
                |part: &Value| part["content"]["application/json"]["examples"].as_object().unwrap().clone();
            for (title, example) in examples(&operation["requestBody"]) {
                let result = checked_call(server, name, &example["value"]);
                assert_eq!(result, examples(&operation["responses"]["200"])[&title]["value"]);
                assert_eq!(result.get("ignored_arguments"), None);
                let rounded = with(example["value"].clone(), json!({"significant_digits": 3}));
                let mistyped = with(rounded.clone(), json!({"typo": 1}));
                if tool["description"].as_str().unwrap().contains("have 9 significant_digits") {
                    checked_call(server, name, &rounded);
                    server.call(name, mistyped).invalid("typo", "unknown");
                } else {
                    checked_call(server, name, &mistyped);
                }
            }
            tools += 1;
        }
    }
    assert_eq!(tools, 17);
}

/// A list of tools describes the keys of a mesh only once.
fn assert_portable(schema: &Value, is_input: bool, is_described: bool) {
    let banned = ["$ref", "prefixItems", "const", "oneOf", "allOf", "format"];
    assert!(banned.iter().all(|keyword| schema.get(keyword).is_none()), "{schema}");
    assert!(schema["type"].is_string() || schema["anyOf"].is_array(), "{schema}");
    assert_eq!(schema["type"] == "array", schema.get("items").is_some(), "{schema}");
    assert!(!is_input || schema["type"] != "null");
    let properties = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    let is_described =
        is_described && !schema["description"].as_str().unwrap_or_default().contains("Keys as in");
    assert!(
        !is_described || properties.clone().all(|property| property["description"].is_string()),
        "{schema}"
    );
    let choices = schema["anyOf"].as_array().into_iter().flatten();
    assert_ne!(choices.clone().count(), 1, "{schema}");
    properties
        .chain(choices)
        .chain(schema.get("items"))
        .for_each(|part| assert_portable(part, is_input, is_described));
}

#[test]
fn schemas_keep_to_what_every_host_loads() {
    for tool in servers().values().flat_map(listed) {
        let hints = json!({"readOnlyHint": true, "idempotentHint": true, "destructiveHint": false, "openWorldHint": false});
        assert_has(
            &tool,
            json!({"annotations": hints, "inputSchema": {"type": "object"}, "outputSchema": {"type": "object"}}),
        );
        assert_portable(&tool["inputSchema"], true, true);
        assert_portable(&tool["outputSchema"], false, true);
        assert!(tool["title"].is_string() && tool["inputSchema"].to_string().contains("2^53"));
        assert!(tool["description"].as_str().unwrap().contains("significant_digits"));
    }
}

#[test]
fn rounding_changes_no_decision() {
    let arguments = with(box_example(), json!({"box_min": ["2.9999999", 0, 0], "significant_digits": 3}));
    let want =
        json!({"interval": {"start": "2.5", "end": "2.5"}, "single_point": false, "entry_faces": ["x_min"]});
    assert_has(&Server::start("ray-box").post("/call", arguments).ok(), want);
}

#[test]
fn distances_are_euclidean_and_lists_are_cut() {
    let mut mesh = tetrahedron_mesh();
    mesh["triangles"].as_array_mut().unwrap().extend([json!([0, 0, 1]), json!([2, 2, 2])]);
    let rays = json!([{"origin": [-1, -1, 2], "direction": [2, 2, 0]}]);
    let arguments = json!({"mesh": mesh, "rays": rays, "solid": true, "distances": true, "max_listed": 1});
    let inside = json!([{"start": "1/2", "end": "4/5", "length": "0.84852813742385703"}]);
    let want = json!({
        "results": [{"hits": [{"t": "1/2", "faces": [1, 2], "distance": "1.414213562373095"}], "inside": inside}],
        "degenerate_faces": {"count": 2, "indices": [4]},
    });
    assert_has(&Server::start("ray-mesh").call("cast_rays_at_mesh", arguments).ok(), want);
}
