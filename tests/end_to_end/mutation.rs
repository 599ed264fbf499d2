//! Damaged requests always get a well-formed answer, and never a panic.

use fastrand::Rng;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::seed::seeded;
use crate::support::*;

const PIECES: [&str; 24] = [
    "",
    "",
    "0",
    "-1",
    "7",
    "1e400",
    "\"1e-400\"",
    "\"1/0\"",
    "null",
    "true",
    "[]",
    "{}",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "\\",
    " ",
    "\0",
    "é",
    "99999999999999999999",
];

fn mutate(sound: &Value, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_string().into_bytes();
    for _ in 0..rng.u8(1..3) {
        let digits: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        // Replacing a digit often leaves valid JSON, which gets further.
        let (at, length) = match rng.choice(digits).filter(|_| rng.bool()) {
            Some(at) => (at, 1),
            None => (rng.usize(..=bytes.len()), rng.choice([0, 1, 1, 5, 9999]).unwrap()),
        };
        bytes.splice(at..bytes.len().min(at + length), rng.choice(PIECES).unwrap().bytes());
    }
    bytes
}

fn is_json(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok())
}

/// Runs `check` on each tool's sound arguments, many times.
fn for_each_tool(mut check: impl FnMut(&Server, &str, &Value, &mut Rng)) {
    let mut rng = seeded(1);
    for server in FUNCTIONS.map(Server::start) {
        for (path, item) in server.get("/openapi.json").ok()["paths"].as_object().unwrap() {
            let Some(tool) = path.strip_prefix("/call/") else { continue };
            for example in item["post"]["requestBody"]["content"]["application/json"]["examples"]
                .as_object()
                .unwrap()
                .values()
            {
                (0..100).for_each(|_| check(&server, tool, &example["value"], &mut rng));
            }
        }
    }
}

#[test]
fn call_tells_bad_json_from_bad_arguments_as_serde_json_does() {
    let mut served = 0;
    for_each_tool(|server, tool, arguments, rng| {
        let body = mutate(arguments, rng);
        let reply = server.send("POST", &format!("/call/{tool}"), &[], &body);
        println!("{}", String::from_utf8_lossy(&body));
        match (is_json(&body), reply.status) {
            (true, 200) => served += usize::from(reply.json().is_object()),
            (true, _) => drop(reply.refused(400, "invalid_argument")),
            (false, _) => drop(reply.refused(400, "invalid_json")),
        }
    });
    assert!(served > 100, "{served}");
}

#[test]
fn mcp_always_answers_in_json_rpc() {
    for_each_tool(|server, tool, arguments, rng| {
        let call = tool_call(tool, arguments.clone());
        let body = mutate(&if rng.u8(..4) == 0 { json!([call]) } else { call }, rng);
        let reply = server.send("POST", "/mcp", &[], &body);
        println!("{}", String::from_utf8_lossy(&body));
        if !is_json(&body) {
            reply.refused(400, -32700);
        } else if reply.status != 202 {
            let answer = reply.json();
            assert!([200, 400].contains(&reply.status), "{answer}");
            for message in answer.as_array().unwrap_or(&vec![answer.clone()]) {
                assert!(
                    message["jsonrpc"] == "2.0"
                        && message["result"].is_object() != message["error"].is_object()
                );
            }
        }
    });
}
