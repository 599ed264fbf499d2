use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

const MEASURE_TANK: [&str; 5] = ["call", "--tool", "measure_solid", "--mesh", "examples/tank.obj"];

#[test]
fn help_lists_the_tools_and_version_names_the_binary() {
    for function in FUNCTIONS {
        let version = run(command(function).arg("--version"), "");
        assert_eq!(text(&version.stdout).trim(), format!("{function} {}", env!("CARGO_PKG_VERSION")));
    }
    let help = run(command("ray-mesh").env("AWS_LAMBDA_RUNTIME_API", "unused").arg("--help"), "");
    assert!(["stdio", "locate_points", "TIME_LIMIT_MS"].iter().all(|word| text(&help.stdout).contains(word)));
}

#[test]
fn call_prints_a_result_or_fails_on_stderr() {
    let served = run(command("ray-box").arg("call"), &box_example().to_string());
    assert_has(&parse(&served.stdout), json!({"interval": {"start": "1", "end": "5/2"}}));
    assert_has(&parse(&served.stderr), json!({"tool": "intersect_ray_box", "status": 200}));

    let failures = [
        (&["call"][..], r#""path":"box_min""#),
        (&["call", "--tool", "other"], "cast_rays_at_boxes"),
        (&["call", "absent.json"], "absent.json"),
        (&["call", "--mesh", "examples/tank.obj"], "takes no mesh"),
        (&["serve", "--listen", "127.0.0.1"], "--listen 127.0.0.1:"),
    ];
    for (arguments, words) in failures {
        let failed = run(command("ray-box").args(arguments), "{}");
        assert_eq!((failed.status.code(), text(&failed.stdout)), (Some(1), ""));
        assert!(text(&failed.stderr).contains(words), "{}", text(&failed.stderr));
    }
}

#[test]
fn a_mesh_file_joins_the_other_arguments() {
    let inputs = [
        ("", "138528/25"),
        (" { } ", "138528/25"),
        (r#"{"density":25,"mesh":{"weld_tolerance":"1e-9"}}"#, "138528"),
    ];
    for (input, mass) in inputs {
        assert_eq!(parse(&run(command("tetrahedron").args(MEASURE_TANK), input).stdout)["mass"], mass);
    }
    let clash =
        run(command("tetrahedron").args(MEASURE_TANK), &json!({"mesh": tetrahedron_mesh()}).to_string());
    assert!(text(&clash.stderr).contains("either vertices and triangles, or a file"));
}

#[test]
fn a_mesh_alone_does_not_wait_for_a_pipe_that_stays_open() {
    let mut command = command("tetrahedron");
    let mut child = command
        .args(MEASURE_TANK)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _still_open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(parse(&output.stdout)["shell_count"], 2);
    assert!(text(&output.stderr).contains("only the mesh is used"));
}

#[test]
fn stdio_answers_each_line_and_outlives_bad_ones() {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let lines = [
        rpc("server/discover", json!({"_meta": meta})).to_string(),
        String::new(),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string(),
        "{".into(),
        rpc("ping", json!({"padding": "x".repeat(900)})).to_string(),
        tool_call("intersect_ray_box", box_example()).to_string(),
    ];
    let output = run(command("ray-box").arg("stdio").env("MAX_REQUEST_BYTES", "500"), &lines.join("\r\n"));
    let replies: Value = text(&output.stdout).lines().map(|line| parse(line.as_bytes())).collect();
    let want = json!([
        {"result": {"resultType": "complete"}},
        {"error": {"code": -32700}},
        {"error": {"data": {"code": "request_too_large"}}},
        {"result": {"structuredContent": {"hit": true}}},
    ]);
    assert_has(&replies, want);
    assert!(output.status.success());
}

#[test]
fn a_bad_setting_fails_at_start_up_with_its_name() {
    let settings = [("MAX_REQUEST_BYTES", "6MB"), ("MAX_RESULT_BYTES", "-1"), ("TIME_LIMIT_MS", "0")];
    let origins =
        ["app.example", "https://app.example/path", "https://*.example"].map(|it| ("ALLOWED_ORIGINS", it));
    for (name, value) in settings.into_iter().chain(origins) {
        let output = run(command("ray-box").arg("stdio").env(name, value), "");
        assert!(!output.status.success() && text(&output.stderr).contains(name), "{name}={value}");
    }
}
