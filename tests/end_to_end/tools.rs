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
    let over_mcp = &server.post("/mcp", tool_call(name, arguments.clone())).ok()["result"];
    if name == "draw_mesh" {
        let picture = json!({"png_base64": over_mcp["content"][1]["data"]});
        assert_eq!(with(parse(over_mcp["content"][0]["text"].as_str().unwrap().as_bytes()), picture), result);
        assert_eq!([tool.get("outputSchema"), over_mcp.get("structuredContent")], [None; 2]);
        return result;
    }
    jsonschema::validate(&closed(tool["outputSchema"].clone()), &result).unwrap();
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
                let rounded = with(example["value"].clone(), json!({"significant_digits": 3}));
                let mistyped = with(rounded.clone(), json!({"typo": 1}));
                checked_call(server, name, &rounded);
                server.call(name, mistyped).invalid("typo", "unknown");
            }
            tools += 1;
        }
    }
    assert_eq!(tools, 19);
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
        assert_has(&tool, json!({"annotations": hints, "inputSchema": {"type": "object"}}));
        assert_portable(&tool["inputSchema"], true, true);
        if tool["name"] != "draw_mesh" {
            assert_eq!(tool["outputSchema"]["type"], "object");
            assert_portable(&tool["outputSchema"], false, true);
        }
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

#[test]
fn float32_and_hexadecimal_floats_are_taken_at_their_exact_values() {
    let server = Server::start("tetrahedron");
    let determinant = |x: Value, floats: &str| {
        server.post(
            "/call",
            json!({"vertices": [[0, 0, 0], [x, 0, 0], [0, 1, 0], [0, 0, 1]], "floats": floats}),
        )
    };
    assert_eq!(determinant(json!(0.1), "float32").ok()["determinant"], "13421773/134217728");
    assert_eq!(determinant(json!("-0x1.8p-3"), "float32").ok()["determinant"], "-3/16");
    assert_eq!(determinant(json!("0X.Ap+4"), "decimal").ok()["determinant"], "10");
    determinant(json!(1e39), "float32").invalid("vertices[1][0]", "float32");
    determinant(json!(0.1), "float16").invalid("floats", "float32");
    for bad in ["0x10", "0x1p", "0xp1", "0x-1p1", "0x1p99999"] {
        determinant(json!(bad), "decimal").invalid("vertices[1][0]", bad);
    }
}

#[test]
fn a_tetrahedron_s_details_are_null_where_it_is_flat() {
    let server = Server::start("tetrahedron");
    let details = |height: i32| {
        let vertices = json!([[0, 0, 0], [3, 0, 0], [0, 4, 0], [0, 0, height]]);
        server.post("/call", json!({"vertices": vertices, "details": true, "significant_digits": 5})).ok()
    };
    let want = json!({
        "edge_lengths": ["3", "4", "12", "5", "12.369", "12.649"], "face_areas": ["30.594", "24", "18", "6"],
        "dihedral_degrees": ["90", "90", "90", "78.69", "53.96", "38.329"], "inradius": "0.9161",
        "circumradius": "6.5", "circumcenter": ["1.5", "2", "6"],
    });
    assert_has(&details(12), want);
    assert_has(
        &details(0),
        json!({"face_areas": ["6", "0", "0", "6"], "inradius": null, "circumcenter": null}),
    );
}
