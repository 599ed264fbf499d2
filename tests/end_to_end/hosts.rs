//! Load, departure and cancellation, under `serve` and `stdio`.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{ChildStdin, Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::*;

/// A call that outlasts any test: millions of exact ties.
fn endless_call() -> Value {
    let mut mesh = stacked_triangles(20_000);
    let ray = json!({"origin": mesh["origin"].take(), "direction": mesh["direction"].take()});
    json!({"mesh": {"vertices": mesh["vertices"], "triangles": mesh["triangles"]}, "rays": vec![ray; 20_000]})
}

const PATIENT: [(&str, &str); 1] = [("TIME_LIMIT_MS", "3600000")];

/// Its stderr is a pipe that nothing reads.
fn stdio(
    function: &str,
    settings: &[(&str, &str)],
) -> (Running, ChildStdin, impl Iterator<Item = Value> + use<>) {
    let mut command = command(function);
    command.arg("stdio").envs(settings.iter().copied());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let input = child.stdin.take().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    (Running(child), input, output.lines().map(|line| parse(line.unwrap().as_bytes())))
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[test]
fn a_gzipped_request_is_read_under_the_limit_once_unpacked() {
    let server = Server::with_settings("ray-box", &[("MAX_REQUEST_BYTES", "2000")]);
    let send = |body: &[u8]| server.send("POST", "/call", &[("Content-Encoding", "gzip")], body);
    assert_eq!(send(&gzipped(box_example().to_string().as_bytes())).ok()["hit"], true);
    send(&gzipped(&[b' '; 2001])).refused(413, "request_too_large");
    send(&gzipped(box_example().to_string().as_bytes())[..30]).refused(400, "invalid_json");
    // A gateway may unpack the body and leave the header.
    assert_eq!(send(box_example().to_string().as_bytes()).ok()["hit"], true);
}

#[test]
fn an_oversized_stdio_call_is_refused_with_its_id() {
    let (_process, mut input, mut replies) = stdio("ray-mesh", &[("MAX_REQUEST_BYTES", "2000")]);
    let params = json!({"name": "intersect_ray_mesh", "arguments": stacked_triangles(900), "id": 3});
    writeln!(input, "{}", json!({"method": "tools/call", "params": params, "jsonrpc": "2.0", "id": "last"}))
        .unwrap();
    assert_eq!(replies.next().unwrap()["id"], "last");
}

#[test]
fn a_ping_passes_a_running_call_and_a_cancelled_call_is_not_answered() {
    let (mut process, mut input, mut replies) = stdio("ray-mesh", &PATIENT);
    writeln!(input, "{}", tool_call("cast_rays_at_mesh", endless_call())).unwrap();
    writeln!(input, "{}", with(rpc("ping", json!({})), json!({"id": 2}))).unwrap();
    assert_eq!(replies.next().unwrap()["id"], 2);
    let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    writeln!(input, "{cancel}").unwrap();
    drop(input);
    assert_eq!(replies.next(), None);
    assert!(process.0.wait().unwrap().success());
}

#[test]
fn a_log_that_nothing_reads_holds_up_no_answer() {
    let (_process, mut input, mut replies) = stdio("ray-box", &[]);
    for _ in 0..3000 {
        writeln!(input, "{}", tool_call("intersect_ray_box", box_example())).unwrap();
        assert_eq!(replies.next().unwrap()["result"]["structuredContent"]["hit"], true);
    }
}

#[test]
fn idle_connections_make_way_for_a_new_client() {
    let server = Server::start("ray-box");
    let idle: Vec<_> = (0..600).map(|_| server.open(b"")).collect();
    assert_eq!(server.post("/call", box_example()).ok()["hit"], true);
    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        !stream.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    };
    assert!(idle.iter().any(is_closed));
}

#[test]
fn work_ends_for_clients_that_have_left() {
    let server = Server::with_settings("ray-mesh", &PATIENT);
    let call = endless_call().to_string();
    for _ in 0..20 {
        server
            .begin("POST", "/call/cast_rays_at_mesh", &[], call.as_bytes())
            .shutdown(Shutdown::Both)
            .unwrap();
    }
    assert_eq!(server.post("/call", stacked_triangles(20_000)).ok()["hit_count"], 20_000);
}

#[test]
fn a_crowd_of_large_requests_each_gets_an_answer_or_a_refusal() {
    let server = Server::start("ray-box");
    let body = format!("{}{}", box_example(), " ".repeat(4_400_000));
    std::thread::scope(|scope| {
        for _ in 0..60 {
            scope.spawn(|| assert!(matches!(server.post("/call", &body).status, 200 | 503)));
        }
    });
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_call_in_flight_finish() {
    let mut server = Server::start("ray-box");
    let body = box_example().to_string();
    let head = format!("Host: {}\r\nExpect: 100-continue\r\nContent-Length: {}", server.address, body.len());
    let mut stream = server.open(format!("POST /call HTTP/1.1\r\n{head}\r\n\r\n").as_bytes());
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    let signal = format!("kill -TERM {}", server.process.0.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    stream.write_all(body.as_bytes()).unwrap();
    assert_eq!(Server::reply_on(stream).unwrap().ok()["hit"], true);
    assert!(server.process.0.wait().unwrap().success());
}

#[test]
fn the_corners_of_mcp_follow_the_specification() {
    let server = Server::start("ray-box");
    let versioned = json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2025-11-25"}});
    assert!(server.post("/mcp", rpc("tools/list", versioned)).ok()["result"]["tools"].is_array());
    let hello = rpc("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}})).to_string();
    let reply = server.send("POST", "/mcp", &[("MCP-Protocol-Version", "2026-07-28")], hello.as_bytes());
    assert_eq!(reply.ok()["result"]["protocolVersion"], "2025-11-25");
    assert_eq!(
        server.post("/mcp", rpc("tools/list", json!({"cursor": "x"}))).json()["error"]["code"],
        -32602
    );
    server.get("/.well-known/oauth-protected-resource/mcp").refused(404, "not_found");
    let huge = with(rpc("tools/list", json!({})), json!({"id": "x".repeat(314_000)}));
    assert!(server.post("/mcp", json!(vec![huge; 20])).body.len() <= 6 << 20);
}

#[test]
fn small_requests_that_would_swell_are_refused() {
    let server = Server::with_settings("ray-mesh", &PATIENT);
    let cube = json!({"box_min": [0, 0, 0], "box_max": [1, 1, 1]});
    server
        .call("measure_clearance", json!({"meshes": vec![&cube; 100_000]}))
        .refused(413, "request_too_large");
    let scaled = json!({"parts": vec![&cube; 20_000], "scale": format!("1.{}", "3".repeat(1900))});
    server.call("inspect_mesh", json!({"mesh": scaled})).refused(413, "request_too_large");
}
