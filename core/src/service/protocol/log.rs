//! One line of JSON on stderr for each request. Its fields are static text, so nothing a caller sent can reach it.
//!
//! A thread of its own does the writing, so that a stderr which nobody reads holds up no answer.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::runtime::lock::lock;
use crate::service::failure::Code;

/// Past this, lines are counted and dropped, except on Lambda.
const MOST_WAITING_BYTES: usize = 1 << 20;

struct Queue {
    waiting: String,
    dropped: usize,
    is_writing: bool,
    /// Whether the last wait for it ran out, with nothing written since.
    is_stalled: bool,
    /// The id that Lambda gave the running request.
    request_id: Option<String>,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    waiting: String::new(),
    dropped: 0,
    is_writing: false,
    is_stalled: false,
    request_id: None,
});
static CHANGED: Condvar = Condvar::new();

fn queue() -> MutexGuard<'static, Queue> {
    lock(&QUEUE)
}

pub(crate) struct Record {
    started: Instant,
    pub(crate) route: Option<&'static str>,
    pub(crate) tool: Option<&'static str>,
    pub(crate) error: Option<Code>,
}

impl Record {
    pub(crate) fn start(route: Option<&'static str>) -> Self {
        Self { started: Instant::now(), route, tool: None, error: None }
    }

    pub(crate) fn finish(self, status: u16) {
        let level = match self.error.map_or(status, |code| code.status().as_u16()) {
            500.. => "ERROR",
            400.. => "WARN",
            _ => "INFO",
        };
        let fields = json!({
            "route": self.route,
            "tool": self.tool,
            "status": status,
            "error": self.error.map(Code::name),
            "duration_ms": self.started.elapsed().as_micros() as f64 / 1000.0,
        });
        write_fields(level, fields);
    }
}

/// From now on, lines have what Lambda's log filters go by.
pub(crate) fn start_lambda_request(id: &str) {
    queue().request_id = Some(id.into());
}

fn write_fields(level: &str, mut fields: Value) {
    if let Some(id) = queue().request_id.clone() {
        fields["timestamp"] = jiff::Timestamp::now().to_string().into();
        fields["level"] = level.into();
        fields["requestId"] = id.into();
    }
    write_line(&fields);
}

/// The standard hook would print the panic's message, which may quote an argument.
pub(crate) fn log_panics_by_place() {
    std::panic::set_hook(Box::new(|panic| {
        write_fields("ERROR", json!({"panic": panic.location().map(ToString::to_string)}))
    }));
}

pub(crate) fn write_line(line: &dyn Display) {
    static WRITER: Once = Once::new();
    WRITER.call_once(|| drop(std::thread::Builder::new().stack_size(64 << 10).spawn(write_for_ever)));
    let line = format!("{line}\n");
    let mut queue = queue();
    if queue.waiting.len() < MOST_WAITING_BYTES || queue.request_id.is_some() {
        queue.waiting += &line;
    } else {
        queue.dropped += 1;
    }
    CHANGED.notify_all();
}

fn write_for_ever() {
    loop {
        let mut idle = queue();
        idle.is_writing = false;
        idle.is_stalled = false;
        CHANGED.notify_all();
        let mut queue = CHANGED
            .wait_while(idle, |queue| queue.waiting.is_empty())
            .unwrap_or_else(PoisonError::into_inner);
        let mut lines = std::mem::take(&mut queue.waiting);
        let dropped = std::mem::take(&mut queue.dropped);
        queue.is_writing = true;
        drop(queue);
        lines.extend((dropped > 0).then(|| format!("{}\n", json!({"dropped_lines": dropped}))));
        // A closed stderr is no reason to fail.
        let _ = std::io::stderr().write_all(lines.as_bytes());
    }
}

/// Waits a moment for the lines so far, before the process ends or Lambda freezes it. A stalled stderr costs one
/// such wait, and keeps its lines.
pub(crate) fn flush() {
    const PATIENCE: Duration = Duration::from_millis(500);
    let is_behind = |queue: &mut Queue| !queue.is_stalled && (queue.is_writing || !queue.waiting.is_empty());
    let (mut queue, wait) =
        CHANGED.wait_timeout_while(queue(), PATIENCE, is_behind).unwrap_or_else(PoisonError::into_inner);
    queue.is_stalled |= wait.timed_out();
}
