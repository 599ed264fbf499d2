//! MCP over stdin and stdout, one message to a line.
//!
//! Calls run in order on one thread. The other goes on reading, so it can answer a `ping` or cancel a call.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Cancellation;
use crate::runtime::lock::lock;
use crate::service::Failure;
use crate::service::protocol::log::Record;
use crate::service::protocol::mcp;
use crate::service::tool::app::App;

/// Reading waits while this many bytes of calls do.
const MOST_WAITING_BYTES: usize = 32 << 20;
/// What a waiting call takes beside its text.
const OVERHEAD: usize = 8 << 10;
/// How long another message waits for the calls before it, so that quick ones are answered in order.
const COURTESY: Duration = Duration::from_millis(50);

/// As much of a message as says where it goes.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<Box<RawValue>>,
    method: Option<String>,
    params: Option<Params>,
}

#[derive(Deserialize)]
struct Params {
    #[serde(rename = "requestId")]
    request_id: Option<Box<RawValue>>,
}

struct Call {
    id: Option<Box<RawValue>>,
    message: Vec<u8>,
    cancellation: Cancellation,
}

/// The first call is the running one.
#[derive(Default)]
struct Calls {
    waiting: VecDeque<Arc<Call>>,
    is_closed: bool,
}

#[derive(Default)]
struct Queue {
    calls: Mutex<Calls>,
    changed: Condvar,
}

impl Queue {
    fn when(&self, is_ready: impl Fn(&Calls) -> bool, patience: Duration) -> MutexGuard<'_, Calls> {
        let calls = lock(&self.calls);
        self.changed
            .wait_timeout_while(calls, patience, |calls| !is_ready(calls))
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }

    fn change(&self, is_ready: impl Fn(&Calls) -> bool, change: impl FnOnce(&mut Calls)) {
        change(&mut self.when(is_ready, Duration::MAX));
        self.changed.notify_all();
    }
}

pub(super) fn run(app: &App) -> io::Result<()> {
    let queue = Queue::default();
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || work(app, &queue))?;
        let read = read(app, &queue);
        queue.change(|_| true, |calls| calls.is_closed = true);
        worker.join().unwrap_or(Ok(())).and(read)
    })
}

fn work(app: &App, queue: &Queue) -> io::Result<()> {
    loop {
        let next = queue
            .when(|calls| calls.is_closed || !calls.waiting.is_empty(), Duration::MAX)
            .waiting
            .front()
            .cloned();
        let Some(call) = next else { return Ok(()) };
        let written = answer(app, &call.message, &call.cancellation);
        queue.change(
            |_| true,
            |calls| {
                calls.waiting.pop_front();
                calls.is_closed |= written.is_err();
            },
        );
        written?;
    }
}

fn read(app: &App, queue: &Queue) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let limit = app.settings.max_request_bytes;
    while !queue.when(|_| true, Duration::ZERO).is_closed {
        let mut line = Vec::new();
        if input.by_ref().take((limit as u64).saturating_add(2)).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let mut rest =
            RestOfLine { is_ended: line.ends_with(b"\n") || line.len() <= limit, input: &mut input };
        if !rest.is_ended || line.trim_ascii_end().len() > limit {
            // The id may come last. The parser passes over the rest without keeping it.
            let mut parser = serde_json::Deserializer::from_reader(io::BufReader::new(
                line.chain(rest.by_ref().take(1 << 28)),
            ));
            let envelope = Envelope::deserialize(&mut parser).unwrap_or_default();
            drop(parser);
            io::copy(&mut rest, &mut io::sink())?;
            drop(queue.when(|calls| calls.waiting.is_empty(), COURTESY));
            let id = envelope
                .id
                .as_deref()
                .map(RawValue::get)
                .filter(|id| mcp::is_readable_id(id) && id.len() <= limit);
            refuse(&Failure::request_too_large(limit), id, Record::start(Some("mcp")))?;
        } else if !line.trim_ascii().is_empty() {
            dispatch(app, queue, line)?;
        }
    }
    Ok(())
}

fn dispatch(app: &App, queue: &Queue, message: Vec<u8>) -> io::Result<()> {
    let Envelope { id, method, params } = serde_json::from_slice(&message).unwrap_or_default();
    match method.as_deref() {
        // A batch, or whatever else has no plain envelope, may hold calls too.
        Some("tools/call") | None => {
            let has_room = |calls: &Calls| {
                calls.is_closed
                    || calls.waiting.iter().map(|call| call.message.len() + OVERHEAD).sum::<usize>()
                        < MOST_WAITING_BYTES
            };
            queue.change(has_room, |calls| {
                calls.waiting.push_back(Arc::new(Call { id, message, cancellation: Cancellation::new() }))
            });
            return Ok(());
        }
        Some("notifications/cancelled") => {
            // One id can be spelt in several ways.
            let plain = |id: &RawValue| {
                serde_json::from_str::<String>(id.get())
                    .map_or_else(|_| id.get().into(), |it| Value::from(it).to_string())
            };
            let cancelled = params.and_then(|it| it.request_id).as_deref().map(plain);
            let calls = queue.when(|_| true, Duration::ZERO);
            let is_meant =
                |call: &&Arc<Call>| cancelled.is_some() && call.id.as_deref().map(plain) == cancelled;
            calls.waiting.iter().filter(is_meant).for_each(|call| call.cancellation.cancel());
        }
        Some(_) => drop(queue.when(|calls| calls.waiting.is_empty(), COURTESY)),
    }
    answer(app, &message, &Cancellation::new())
}

fn answer(app: &App, message: &[u8], cancellation: &Cancellation) -> io::Result<()> {
    let mut record = Record::start(Some("mcp"));
    let mut limits = app.limits(None);
    limits.context = limits.context.with_cancellation(cancellation);
    match Failure::catching_panics(|| Ok(mcp::answer(&app.function, message, None, limits, &mut record))) {
        Err(failure) => refuse(
            &failure,
            serde_json::from_slice::<Envelope>(message)
                .ok()
                .and_then(|it| it.id)
                .as_deref()
                .map(RawValue::get),
            record,
        ),
        Ok((status, reply)) => {
            record.finish(status.as_u16());
            if reply.is_empty() || cancellation.is_cancelled() { Ok(()) } else { send(&reply) }
        }
    }
}

fn refuse(failure: &Failure, id: Option<&str>, mut record: Record) -> io::Result<()> {
    record.error = Some(failure.code());
    record.finish(failure.code().status().as_u16());
    send(&mcp::refusal(failure, id))
}

fn send(reply: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{reply}").and_then(|()| output.flush())
}

struct RestOfLine<R> {
    input: R,
    is_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ready = if self.is_ended { &[] } else { self.input.fill_buf()? };
        let ready = &ready[..ready.len().min(buffer.len())];
        let line_end = ready.iter().position(|&byte| byte == b'\n');
        let length = line_end.map_or(ready.len(), |end| end + 1);
        buffer[..length].copy_from_slice(&ready[..length]);
        self.input.consume(length);
        self.is_ended |= line_end.is_some();
        Ok(length)
    }
}
