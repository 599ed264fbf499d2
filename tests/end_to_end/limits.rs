use std::sync::mpsc::channel;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

/// Points with long, unrelated denominators, so close together that floats can tell nothing apart.
fn slow_points(count: usize) -> Vec<[String; 3]> {
    let mut rng = Rng::with_seed(1);
    let mut digits = || format!("1{}{}", "0".repeat(30), (0..900).map(|_| rng.digit(10)).collect::<String>());
    (0..count).map(|_| [(); 3].map(|()| format!("{}/{}", digits(), digits()))).collect()
}

/// A closed mesh that takes many minutes, and other arguments for every tool.
fn slow_arguments(tool: &str, faces: usize) -> Value {
    let points = slow_points(40);
    let mut rng = Rng::with_seed(2);
    let cells: Vec<[u8; 4]> =
        (0..faces / 2).map(|_| [0, 10, 20, 30].map(|first| first + rng.u8(..10))).collect();
    let triangles: Vec<[u8; 3]> = cells.iter().flat_map(|&[a, b, c, _]| [[a, b, c], [a, c, b]]).collect();
    let ray = json!({"origin": points[0], "direction": [1, 2, 3], "t_min": "1e-20"});
    let mesh = json!({"vertices": points, "triangles": triangles});
    let rays = vec![&ray; 20];
    let transform: Vec<Vec<&String>> =
        (0..3).map(|row| points[..4].iter().map(|point| &point[row]).collect()).collect();
    let boxes = vec![with(block([0; 3], [1; 3]), json!({"transform": transform})); 100];
    let arguments = match tool {
        "intersect_ray_mesh" => with(mesh, ray),
        "cast_rays_at_mesh" => json!({"mesh": mesh, "rays": rays, "mode": "all"}),
        "locate_points" => json!({"mesh": mesh, "points": points}),
        "cast_rays_at_boxes" => json!({"boxes": boxes, "rays": rays, "mode": "all"}),
        "measure_tetrahedra" => json!({"vertices": points, "tetrahedra": cells}),
        _ => json!({"mesh": mesh}),
    };
    with(arguments, json!({"significant_digits": 1}))
}

#[test]
fn an_oversized_request_is_refused_before_it_is_read() {
    let server = Server::start("ray-box");
    let promise =
        format!("POST /call HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n", (6 << 20) + 1);
    Server::reply_on(server.open(promise.as_bytes())).unwrap().refused(413, "request_too_large");
    server.post("/mcp", " ".repeat(20 << 20)).refused(413, -32600);

    let body = box_example().to_string();
    let settings = [("MAX_REQUEST_BYTES", "100")];
    let server = Server::with_settings("ray-box", &settings);
    let mut function = Lambda::start("ray-box", &settings);
    for (length, status) in [(100, 200), (101, 413)] {
        let head = "POST /call HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked";
        let chunked = format!("{head}\r\n\r\n{length:x}\r\n{body:length$}\r\n0\r\n\r\n");
        assert_eq!(Server::reply_on(server.open(chunked.as_bytes())).unwrap().status, status);
        assert_eq!(function.invoke(http_event("/call", format!("{body:length$}"))).status, status);
    }
}

#[test]
fn a_result_is_measured_as_lambda_counts_it() {
    const LIMIT: usize = 12_000;
    let mut function = Lambda::start("ray-mesh", &[("MAX_RESULT_BYTES", &LIMIT.to_string())]);
    fn call(faces: usize) -> Value {
        tool_call("intersect_ray_mesh", stacked_triangles(faces))
    }
    let batch: fn(usize) -> Value = |faces| json!([call(faces), call(faces), rpc("ping", json!({}))]);
    for (path, body, slack) in [("/mcp", batch, 4000), ("/mcp", call, 600), ("/call", stacked_triangles, 400)]
    {
        let mut largest = 0;
        for faces in 1.. {
            let reply = function.invoke(http_event(path, body(faces)));
            assert!(function.payload_size <= LIMIT, "{path} sent {} bytes", function.payload_size);
            if reply.body.contains("result_too_large") {
                assert_eq!(reply.status, if path == "/call" { 422 } else { 200 });
                assert!(reply.body.contains("significant_digits"));
                break;
            }
            largest = function.payload_size;
        }
        assert!(largest > LIMIT - slack, "{path} gave up after {largest} bytes");
    }
}

#[test]
fn every_tool_that_can_be_slow_stops_itself() {
    let tools = [
        "intersect_ray_mesh",
        "cast_rays_at_mesh",
        "locate_points",
        "cast_rays_at_boxes",
        "measure_solid",
        "measure_tetrahedra",
    ];
    for tool in tools {
        let server = Server::with_settings(function_of(tool), &[("TIME_LIMIT_MS", "700")]);
        assert!(
            server
                .call(tool, slow_arguments(tool, 60_000))
                .refused(422, "time_limit")
                .contains("TIME_LIMIT_MS")
        );
    }
}

#[test]
fn reading_counts_against_the_time_limit() {
    // Without the limit, the missing keys would be the refusal.
    let arguments = json!({"vertices": vec![["1e400/3"; 3]; 150_000]});
    Server::with_settings("ray-mesh", &[("TIME_LIMIT_MS", "20")])
        .post("/call", arguments)
        .refused(422, "time_limit");
}

#[test]
fn lambdas_deadline_counts_if_it_comes_first() {
    let mut function = Lambda::start("ray-mesh", &[("TIME_LIMIT_MS", "3600000")]);
    function.timeout = Duration::from_millis(1500);
    let result = function
        .invoke(http_event(
            "/mcp",
            tool_call("intersect_ray_mesh", slow_arguments("intersect_ray_mesh", 60_000)),
        ))
        .ok();
    assert!(result["result"]["content"][0]["text"].as_str().unwrap().starts_with("time_limit"));
}

#[test]
fn slow_calls_hold_up_nothing_until_there_are_64() {
    let server = Server::with_settings("ray-mesh", &[("TIME_LIMIT_MS", "3600000")]);
    let slow = slow_arguments("intersect_ray_mesh", 20_000).to_string();
    let (sender, replies) = channel();
    let begin = |count| {
        for _ in 0..count {
            let stream = server.begin("POST", "/call", &[], slow.as_bytes());
            let sender = sender.clone();
            std::thread::spawn(move || Server::reply_on(stream).map(|reply| sender.send(reply)));
        }
    };
    begin(4);
    assert_eq!(server.post("/call", stacked_triangles(1)).ok()["hit_count"], 1);
    begin(61);
    let busy = replies.recv_timeout(Duration::from_secs(100)).unwrap();
    busy.refused(503, "busy");
    assert_eq!(busy.headers["retry-after"], "1");
    server.post("/mcp", rpc("ping", json!({}))).refused(503, -32603);
    assert!(replies.try_recv().is_err(), "fewer than 64 calls were let in");
}

#[test]
fn clients_that_stall_block_nobody_and_are_dropped() {
    let server = Server::start("ray-box");
    let stalls =
        ["", "POST /call HT", "POST /call HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"];
    let streams: Vec<_> = stalls.repeat(30).iter().map(|sent| server.open(sent.as_bytes())).collect();
    assert_eq!(server.post("/call", box_example()).ok()["hit"], true);
    for mut stream in streams {
        std::io::Read::read_to_end(&mut stream, &mut Vec::new()).expect("the server to close the connection");
    }
}
