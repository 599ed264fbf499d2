use serde_json::json;

use crate::support::*;

#[test]
fn routes_match_on_the_end_of_the_path() {
    let server = Server::start("ray-box");
    for path in ["/call", "/call/", "/Prod/ray-box/call?x=1", "/sites/agent-ray-box/call/intersect_ray_box/"]
    {
        assert_eq!(server.post(path, box_example()).ok()["hit"], true);
    }
    for path in ["/", "/ray-box", "/Prod/ray-box/", "/sites/agent-ray-box"] {
        let page = server.get(path);
        assert_eq!((page.status, &*page.headers["content-type"]), (200, "text/html; charset=utf-8"));
        assert!(
            page.headers["content-security-policy"].starts_with("default-src 'none'; script-src 'sha256-")
        );
        assert!(!page.body.contains("{{name}}") && page.body.contains("cast_rays_at_boxes"));
    }
    for path in ["/recall", "/call/call/x", "/ray-mesh", "/mcp/x"] {
        server.post(path, "{}").refused(404, "not_found");
    }
    assert!(
        server.post("/call/locate_points", "{}").refused(404, "not_found").contains("cast_rays_at_boxes")
    );
}

#[test]
fn a_wrong_method_is_told_the_right_ones() {
    let server = Server::start("ray-box");
    for (method, path, allowed) in
        [("GET", "/call", "POST"), ("GET", "/mcp", "POST"), ("DELETE", "/mcp", "POST"), ("POST", "/", "GET")]
    {
        let reply = server.send(method, path, &[], b"");
        reply.refused(405, "method_not_allowed");
        assert!(reply.headers["allow"].contains(allowed));
    }
    let head = server.send("HEAD", "/", &[], b"");
    assert_eq!((head.status, &*head.body), (200, ""));
}

#[test]
fn the_openapi_document_is_right_under_any_prefix() {
    let server = Server::start("ray-box");
    assert_has(
        &server.get("/Prod/ray-box/openapi.json").ok(),
        json!({"openapi": "3.1.0", "servers": [{"url": "."}]}),
    );
    let spec = server.get("/openapi.json/").ok();
    assert_eq!(spec["servers"][0]["url"], "..");
    let paths: Vec<&String> = spec["paths"].as_object().unwrap().keys().collect();
    assert_eq!(paths, ["/call", "/call/intersect_ray_box", "/call/cast_rays_at_boxes"]);
    jsonschema::validate(&spec["components"]["schemas"]["failure"], &server.post("/call", "{}").json())
        .unwrap();
}

#[test]
fn only_listed_origins_and_the_pages_own_may_call() {
    let server = Server::with_settings(
        "ray-box",
        &[("ALLOWED_ORIGINS", "https://other.example, https://App.example:443/")],
    );
    let from = |origin: &str, path| {
        server.send("POST", path, &[("Origin", origin)], box_example().to_string().as_bytes())
    };
    for origin in ["https://app.example", &format!("http://{}", server.address)] {
        let served = from(origin, "/call");
        let refused = from(origin, "/nowhere");
        assert_eq!((served.status, &*served.headers["access-control-allow-origin"]), (200, origin));
        assert_eq!((refused.status, &*refused.headers["access-control-allow-origin"]), (404, origin));
    }
    for origin in ["http://app.example", "https://app.example.evil.example", "http://127.0.0.1:1", "null"] {
        let reply = from(origin, "/call");
        reply.refused(403, "forbidden_origin");
        assert!(!reply.headers.contains_key("access-control-allow-origin"));
        from(origin, "/mcp").refused(403, -32600);
    }
}

#[test]
fn a_preflight_allows_the_headers_that_mcp_needs() {
    let server = Server::with_settings("ray-box", &[("ALLOWED_ORIGINS", "*")]);
    let asking =
        [("Origin", "https://app.example"), ("Access-Control-Request-Headers", "content-type,mcp-name")];
    let reply = server.send("OPTIONS", "/mcp", &asking, b"");
    assert_eq!(
        (reply.status, &*reply.headers["access-control-allow-headers"]),
        (204, "content-type,mcp-name")
    );
    assert!(reply.headers["access-control-allow-methods"].contains("POST"));
}

#[test]
fn a_loopback_server_answers_only_for_loopback_hosts() {
    let server = Server::with_settings("ray-box", &[("ALLOWED_ORIGINS", "*")]);
    for (host, status) in [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("127.0.0.2", 200),
        ("app.example", 403),
        ("127.0.0.1.example", 403),
    ] {
        assert_eq!(server.send("GET", "/", &[("Host", host)], b"").status, status, "{host}");
    }
}
