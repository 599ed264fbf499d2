use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn every_sample_event_gets_its_answer() {
    let answers = parse(include_bytes!("event_answers.json"));
    let mut functions = FUNCTIONS.map(|function| Lambda::start(function, &[]));
    let files: Vec<_> =
        fs::read_dir(in_project("events")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), answers.as_object().unwrap().len());
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let function = FUNCTIONS.iter().position(|function| name.starts_with(function)).unwrap();
        let reply = functions[function].invoke(fs::read_to_string(&file).unwrap());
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
        assert!(function.invoke(event).refused(400, "invalid_argument").contains("no HTTP event"));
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
    function.invoke(http_event("/call", with(box_example(), json!({"secret": 1})))).ok();
    function.invoke(http_event("/mcp", tool_call("intersect_ray_box", json!({"origin": ["secret"]})))).ok();
    function.invoke(http_event("/call/secret", "{}"));
    function.invoke(json!("secret"));
    let log = function.into_log();
    assert!(!log.contains("secret"), "{log}");
    let lines: Vec<_> = log.lines().map(|line| parse(line.as_bytes())).collect();
    assert!(lines.iter().all(|line| line["duration_ms"].is_number()));
    let want = json!([
        {"route": "call", "tool": "intersect_ray_box", "status": 200, "error": null},
        {"route": "mcp", "tool": "intersect_ray_box", "status": 200, "error": "invalid_argument"},
        {"tool": null, "status": 404},
        {"tool": null, "status": 400},
    ]);
    assert_has(&lines.into(), want);
}
