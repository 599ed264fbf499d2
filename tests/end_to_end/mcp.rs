use serde_json::{Value, json};

use crate::support::*;

const VERSION: &str = "MCP-Protocol-Version";
const STATELESS: &str = "2026-07-28";

fn ping(id: impl Into<Value>) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": "ping"})
}

fn stateless(mut message: Value, version: &str) -> Vec<u8> {
    message["params"]["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}});
    message.to_string().into_bytes()
}

#[test]
fn the_handshake_agrees_on_a_version() {
    let server = Server::start("ray-box");
    for (offered, agreed) in [
        ("2024-11-05", "2024-11-05"),
        ("2025-06-18", "2025-06-18"),
        (STATELESS, "2025-11-25"),
        ("1", "2025-11-25"),
    ] {
        let reply = server.post("/mcp", rpc("initialize", json!({"protocolVersion": offered})));
        assert_has(
            &reply.ok(),
            json!({"result": {"protocolVersion": agreed, "serverInfo": {"name": "ray-box"}}}),
        );
        assert!(!reply.headers.contains_key("mcp-session-id"));
    }
    server
        .send("POST", "/mcp", &[(VERSION, "1999-01-01")], ping(1).to_string().as_bytes())
        .refused(400, -32022);
    server.post("/mcp", rpc("server/discover", json!({}))).refused(200, -32601);
    server.post("/mcp", tool_call("other", json!({}))).refused(200, -32602);
}

#[test]
fn ids_are_echoed_as_sent_or_left_out() {
    let server = Server::start("ray-box");
    for id in ["0", "-7", "1180591620717411303424", r#""a\u0062""#] {
        let reply = server.post("/mcp", format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"ping"}}"#));
        assert_eq!(reply.body, format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{}}}}"#));
    }
    let unreadable =
        [ping(Value::Null), ping(1.5), ping(true), json!(5), json!([])].map(|it| (it.to_string(), -32600));
    for (body, code) in
        unreadable.into_iter().chain([("{".into(), -32700), (r#"{"id":1,"params":{"#.into(), -32700)])
    {
        let reply = server.post("/mcp", body);
        reply.refused(400, code);
        assert_eq!(reply.json().get("id"), None);
    }
    for change in [json!({"jsonrpc": "1.0"}), json!({"method": 5}), json!({"params": [1]})] {
        let reply = server.post("/mcp", with(ping(9), change));
        reply.refused(400, -32600);
        assert_eq!(reply.json()["id"], 9);
    }
}

#[test]
fn notifications_and_responses_get_an_empty_202() {
    let server = Server::start("ray-box");
    let note = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    for body in [json!([note, note]), note, json!({"jsonrpc": "2.0", "id": 1, "result": {}})] {
        let reply = server.post("/mcp", body);
        assert_eq!((reply.status, &*reply.body), (202, ""));
    }
}

#[test]
fn only_one_revision_has_batches() {
    let server = Server::start("ray-box");
    let batch =
        json!([tool_call("intersect_ray_box", box_example()), {"jsonrpc": "2.0", "method": "n"}, 5, ping(2)]);
    let want = json!([{"id": 1, "result": {"structuredContent": {"hit": true}}}, {"error": {"code": -32600}}, {"id": 2}]);
    assert_has(&server.post("/mcp", &batch).ok(), want);
    server
        .send("POST", "/mcp", &[(VERSION, "2025-06-18")], batch.to_string().as_bytes())
        .refused(400, -32600);
    assert_eq!(server.post("/mcp", json!(vec![ping(1); 100])).ok().as_array().unwrap().len(), 100);
    server.post("/mcp", json!(vec![ping(1); 101])).refused(400, -32600);
}

#[test]
fn the_stateless_era_checks_meta_and_headers() {
    let server = Server::start("ray-box");
    let send = |method, version| {
        server.send(
            "POST",
            "/mcp",
            &[(VERSION, version), ("Mcp-Method", method)],
            &stateless(rpc(method, json!({})), version),
        )
    };
    let meta = json!({"io.modelcontextprotocol/serverInfo": {"name": "ray-box"}});
    for method in ["server/discover", "tools/list"] {
        let want =
            json!({"resultType": "complete", "cacheScope": "public", "ttlMs": 3_600_000, "_meta": meta});
        assert_has(&send(method, STATELESS).ok()["result"], want);
    }
    send("ping", STATELESS).refused(404, -32601);
    send("initialize", STATELESS).refused(404, -32601);
    let unsupported = send("tools/list", "2099-01-01");
    unsupported.refused(400, -32022);
    let supported = &send("server/discover", STATELESS).ok()["result"]["supportedVersions"];
    assert_eq!(
        unsupported.json()["error"]["data"],
        json!({"supported": supported, "requested": "2099-01-01"})
    );

    let call = stateless(tool_call("intersect_ray_box", box_example()), STATELESS);
    let headers = |name| [(VERSION, STATELESS), ("Mcp-Method", "tools/call"), ("Mcp-Name", name)];
    for name in ["intersect_ray_box", "=?base64?aW50ZXJzZWN0X3JheV9ib3g=?="] {
        let want = json!({"resultType": "complete", "structuredContent": {"hit": true}, "_meta": meta});
        assert_has(&server.send("POST", "/mcp", &headers(name), &call).ok()["result"], want);
    }
    let sound = headers("intersect_ray_box");
    for wrong in
        [&headers("other")[..], &headers("=?base64?*?="), &sound[..2], &sound[1..], &[sound[0], sound[2]]]
    {
        server.send("POST", "/mcp", wrong, &call).refused(400, -32020);
    }
    server.send("POST", "/mcp", &sound, ping(1).to_string().as_bytes()).refused(400, -32602);
}

#[test]
fn arguments_may_come_before_the_name_and_fail_as_text() {
    let server = Server::start("tetrahedron");
    for (literal, want) in [
        ("60000000000000000000000006", "\"volume\":\"10000000000000000000000001\""),
        ("0.5", "vertices[1][0]"),
    ] {
        let arguments = format!(r#""arguments":{{"vertices":[[0,0,0],[{literal},0,0],[0,1,0],[0,0,1]]}}"#);
        let name = r#""name":"measure_tetrahedron""#;
        for params in [format!("{name},{arguments}"), format!("{arguments},{name}")] {
            let body = format!(r#"{{"params":{{{params}}},"method":"tools/call","id":1,"jsonrpc":"2.0"}}"#);
            let result = &server.post("/mcp", body).ok()["result"];
            assert!(result["content"][0]["text"].as_str().unwrap().contains(want), "{result}");
            assert_eq!(
                (result["isError"] == true, result.get("structuredContent").is_none()),
                (literal == "0.5", literal == "0.5")
            );
        }
    }
}
