use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_sample_event_gets_its_answer() {
    let answers = parse(include_bytes!("event_answers.json"));
    let root = in_project("examples");
    let mut functions =
        FUNCTIONS.map(|function| Lambda::start(function, &[("MESH_ROOTS", root.to_str().unwrap())]));
    let files: Vec<_> =
        fs::read_dir(in_project("events")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), answers.as_object().unwrap().len());
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let function = FUNCTIONS.iter().position(|function| name.starts_with(function)).unwrap();
        let event = fs::read_to_string(&file).unwrap();
        if let Some(result) = answers[name].get("result") {
            assert_has(&functions[function].call(event).unwrap(), result.clone());
            continue;
        }
        let reply = functions[function].invoke(event);
        assert_has(&json!({"status": reply.status, "body": reply.json()}), answers[name].clone());
        assert_eq!(reply.headers["content-type"], "application/json");
    }
}

#[test]
fn strange_events_get_a_response_and_the_next_one_is_served() {
    let mut function = Lambda::start("ray-box", &[]);
    let sound = http_event("/prod/ray-box/call", box_example());
    for event in
        [json!({"hello": 1}), json!([1]), json!("text"), json!(null), with(sound.clone(), json!({"body": 5}))]
    {
        assert_eq!(function.call(event).unwrap_err()["errorType"], "invalid_argument");
    }
    function.invoke(with(sound.clone(), json!({"isBase64Encoded": true}))).refused(400, "invalid_json");
    function.invoke(with(sound.clone(), json!({"body": null}))).refused(400, "invalid_json");
    function
        .invoke(with(sound.clone(), json!({"headers": {"origin": "https://a\nb"}})))
        .refused(403, "forbidden_origin");
    function.invoke(with(sound.clone(), json!({"httpMethod": "GET"}))).ok();
    let own_page = json!({"rawQueryString": "a=\"b c\"", "headers": {"Host": "any.example", "Origin": "https://any.example"}});
    assert_eq!(function.invoke(with(sound, own_page)).ok()["hit"], true);
}

#[test]
fn each_request_logs_one_line_and_nothing_that_it_held() {
    let mut function = Lambda::start("ray-box", &[]);
    function
        .invoke(http_event("/call", with(box_example(), json!({"secret": 1}))))
        .invalid("secret", "unknown");
    function.invoke(http_event("/mcp", tool_call("intersect_ray_box", json!({"origin": ["secret"]})))).ok();
    function.invoke(http_event("/call/secret", "{}"));
    function.call(json!("secret")).unwrap_err();
    let log = function.into_log();
    assert!(!log.contains("secret"), "{log}");
    let lines: Vec<_> = log.lines().map(|line| parse(line.as_bytes())).collect();
    assert!(lines.iter().all(|line| line["duration_ms"].is_number()
        && line["requestId"] == "1"
        && line["level"].is_string()));
    let want = json!([
        {"route": "call", "tool": "intersect_ray_box", "status": 400, "error": "invalid_argument"},
        {"route": "mcp", "tool": "intersect_ray_box", "status": 200, "error": "invalid_argument"},
        {"tool": null, "status": 404},
        {"route": "direct", "status": 400},
    ]);
    assert_has(&lines.into(), want);
}

#[test]
fn an_event_that_is_not_http_is_a_direct_call() {
    let mut function = Lambda::start("ray-box", &[]);
    assert_eq!(function.call(box_example()).unwrap()["hit"], true);
    assert_eq!(
        function.call(json!({"tool": "intersect_ray_box", "arguments": box_example()})).unwrap()["hit"],
        true
    );
    assert_eq!(function.call(json!({"tool": "other"})).unwrap_err()["errorType"], "not_found");
    let boxes =
        json!({"boxes": [block([0; 3], [2; 3])], "rays": [{"origin": [-2, 1, 1], "direction": [1, 0, 0]}]});
    function.client_context =
        json!({"custom": {"bedrockAgentCoreToolName": "geometry___cast_rays_at_boxes"}});
    assert_eq!(function.call(boxes).unwrap()["results"][0]["hit"], true);
}

#[test]
fn each_front_door_gets_what_it_needs() {
    let mut function = Lambda::start("ray-box", &[]);
    let fronted =
        json!({"host": "a.example", "origin": "https://cdn.example", "sec-fetch-site": "same-origin"});
    function.invoke(with(http_event("/call", box_example()), json!({"headers": fronted}))).ok();
    let get = |path: &str, more: Value| with(json!({"httpMethod": "GET", "path": path}), more);
    assert!(
        function.invoke(get("/prod/", json!({"requestContext": {"stage": "prod"}}))).body.contains("<title>")
    );
    let balanced = get("/openapi.json", json!({"requestContext": {"elb": {}}, "multiValueHeaders": {}}));
    assert_eq!(
        function.call(balanced).unwrap()["multiValueHeaders"]["content-type"],
        json!(["application/json"])
    );

    let accepting = json!({"headers": {"accept-encoding": "gzip"}});
    function.invoke(get("/openapi.json", accepting.clone())).ok();
    let packed = function.invoke(with(http_event("/mcp", rpc("tools/list", json!({}))), accepting));
    assert_eq!(packed.headers["content-encoding"], "gzip");
    let unpacked = std::io::read_to_string(GzDecoder::new(&BASE64_STANDARD.decode(packed.body).unwrap()[..]));
    assert!(parse(unpacked.unwrap().as_bytes())["result"]["tools"].is_array());
}

#[test]
fn a_load_balancer_gets_no_more_than_it_takes() {
    let mut function = Lambda::start("ray-box", &[]);
    let rays = vec![json!({"origin": [-1, 0, 0], "direction": [1, 0, 0]}); 8_000];
    let body = json!({"rays": rays, "boxes": [{"box_min": [0, 0, 0], "box_max": [1, 1, 1]}]}).to_string();
    let event = json!({"httpMethod": "POST", "path": "/call/cast_rays_at_boxes", "body": body});
    assert!(function.invoke(event.clone()).body.len() > 1_000_000);
    let refusal = function.call(with(event, json!({"requestContext": {"elb": {}}}))).unwrap();
    assert_eq!(refusal["statusCode"], 422);
    assert!(refusal["body"].as_str().unwrap().contains("load balancer"));
}
