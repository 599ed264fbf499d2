//! Starting the binaries, and talking to them.

mod http;
mod runtime_api;
mod server;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

pub use http::Reply;
pub use runtime_api::{Lambda, http_event};
use serde_json::{Value, json};
pub use server::Server;

pub const FUNCTIONS: [&str; 3] = ["ray-box", "ray-mesh", "tetrahedron"];

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn binary(function: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_ray-box"))
        .with_file_name(function)
        .with_extension(std::env::consts::EXE_EXTENSION)
}

/// A binary, with none of the settings that the tests' own environment may have.
pub fn command(function: &str) -> Command {
    let mut command = Command::new(binary(function));
    command.env_clear().current_dir(in_project(""));
    command
}

/// Ends its process when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn run(command: &mut Command, input: &str) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

pub fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

pub fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes)
        .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(bytes)))
}

/// Like `assert_eq!`, but objects in `got` may have more keys.
#[track_caller]
pub fn assert_has(got: &Value, want: Value) {
    fn has(got: &Value, want: &Value) -> bool {
        match (got, want) {
            (Value::Object(got), Value::Object(want)) => {
                want.iter().all(|(key, it)| got.get(key).is_some_and(|got| has(got, it)))
            }
            (Value::Array(got), Value::Array(want)) => {
                got.len() == want.len() && got.iter().zip(want).all(|(a, b)| has(a, b))
            }
            _ => got == want,
        }
    }
    assert!(has(got, &want), "wanted {want}\n   got {got}");
}

/// `base` with the keys of `changes` set.
pub fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

pub fn block(min: [i32; 3], max: [i32; 3]) -> Value {
    json!({"box_min": min, "box_max": max})
}

pub fn box_example() -> Value {
    json!({"origin": [-2, 1, 1], "direction": [2, 0, 0], "box_min": [0, 0, 0], "box_max": [3, 2, 2]})
}

/// One triangle, that many times, and a ray that hits it.
pub fn stacked_triangles(count: usize) -> Value {
    let vertices = json!([[0, 0, 0], [2, 0, 0], [0, 2, 0]]);
    json!({"vertices": vertices, "triangles": vec![[0, 1, 2]; count], "origin": ["1/2", "1/2", 2], "direction": [0, 0, -2]})
}

pub fn tetrahedron_mesh() -> Value {
    json!({"vertices": [[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4]], "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]})
}

/// A tetrahedron whose volume is its height.
pub fn wedge_obj(height: u32) -> String {
    format!("v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 {height}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
}

pub fn rpc(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

pub fn tool_call(tool: &str, arguments: Value) -> Value {
    rpc("tools/call", json!({"name": tool, "arguments": arguments}))
}

pub fn function_of(tool: &str) -> &'static str {
    FUNCTIONS[if tool.contains("box") {
        0
    } else if tool.contains("tetrahedr") || tool == "measure_solid" {
        2
    } else {
        1
    }]
}
