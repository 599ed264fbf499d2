//! One line of JSON on stderr for each request. Its fields are static text, so nothing a caller sent can reach it.

use std::io::Write;
use std::time::Instant;

use serde_json::json;

use super::failure::Code;

pub(super) struct Record {
    started: Instant,
    pub(super) route: Option<&'static str>,
    pub(super) tool: Option<&'static str>,
    pub(super) error: Option<Code>,
}

impl Record {
    pub(super) fn start(route: Option<&'static str>) -> Self {
        Self { started: Instant::now(), route, tool: None, error: None }
    }

    pub(super) fn finish(self, status: u16) {
        write_line(&json!({
            "route": self.route,
            "tool": self.tool,
            "status": status,
            "error": self.error.map(Code::name),
            "duration_ms": self.started.elapsed().as_micros() as f64 / 1000.0,
        }));
    }
}

/// The standard hook would print the panic's message, which may quote an argument.
pub(super) fn log_panics_by_place() {
    std::panic::set_hook(Box::new(|panic| {
        write_line(&json!({"panic": panic.location().map(ToString::to_string)}))
    }));
}

pub(super) fn write_line(line: &dyn std::fmt::Display) {
    // One write keeps lines whole, and a closed stderr is no reason to fail a request.
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
