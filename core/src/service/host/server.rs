//! The local HTTP server. One thread moves bytes; each call runs on a thread of its own.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_io_timeout::TimeoutWriter;

use super::Fatal;
use crate::service::app::App;
use crate::service::failure::{Code, Failure};
use crate::service::http::{Head, Step};

const MOST_CALLS: usize = 64;

/// Bounds the memory that unfinished uploads can hold.
const MOST_CONNECTIONS: usize = 512;

/// How long a client may keep us waiting: for a head, for more of a body, or to take more of a response.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long a body may take in all, so that a trickle is dropped too.
const LONGEST_UPLOAD: Duration = Duration::from_secs(30);

static CALLS: Semaphore = Semaphore::const_new(MOST_CALLS);

/// One emptied body buffer. The allocator would give a very large one back, and the next request fault it in again.
static SPARE_BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn swap_spare_buffer(mut buffer: Vec<u8>) -> Vec<u8> {
    buffer.clear();
    SPARE_BUFFER.lock().map(|mut spare| std::mem::replace(&mut *spare, buffer)).unwrap_or_default()
}

pub(super) async fn run(app: &'static App, listen: Option<String>) -> Result<(), Fatal> {
    let wanted = listen.unwrap_or_else(|| format!("127.0.0.1:{}", app.function.default_port));
    let listener = TcpListener::bind(&wanted).await.map_err(|error| {
        format!(
            "cannot listen on \"{wanted}\": {error}; choose another address, like --listen 127.0.0.1:9100"
        )
    })?;
    let address = listener.local_addr()?;
    // The server is of use even if nobody reads this.
    let _ = writeln!(
        io::stdout(),
        "page     http://{address}/\ncall     http://{address}/call\nmcp      http://{address}/mcp\n\
         openapi  http://{address}/openapi.json"
    );
    let connections = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        let place = Arc::clone(&connections).acquire_owned().await?;
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(async move {
                converse(app, stream, address.ip().to_canonical().is_loopback()).await;
                drop(place);
            })),
            // Out of file descriptors, most likely, until some connection ends.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}

async fn converse(app: &'static App, stream: TcpStream, is_local: bool) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(PATIENCE));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE).half_close(true);
    let service = service_fn(|request| respond(app, request, is_local));
    // A broken connection is the client's to report.
    let _ = builder.serve_connection(TokioIo::new(Box::pin(stream)), service).await;
}

/// An error closes the connection.
async fn respond(
    app: &'static App,
    request: Request<Incoming>,
    is_local: bool,
) -> Result<Response<String>, Fatal> {
    let (parts, mut incoming) = request.into_parts();
    let head = Head { method: parts.method, path: parts.uri.path().into(), headers: parts.headers, is_local };
    let response = match app.receive(head) {
        Step::Done(response) => response,
        Step::NeedsBody(exchange) => match read_body(&mut incoming, app.settings.max_request_bytes).await {
            Err(error) => {
                exchange.abandon();
                return Err(error);
            }
            Ok(None) => exchange.refuse(&Failure::request_too_large(app.settings.max_request_bytes)),
            Ok(Some(body)) => match CALLS.try_acquire() {
                Ok(place) => {
                    let call = move || {
                        let response = exchange.answer(&body, None);
                        drop((swap_spare_buffer(body), place));
                        response
                    };
                    tokio::task::spawn_blocking(call).await?
                }
                Err(_) => {
                    let message = format_args!(
                        "the server is already running {MOST_CALLS} calls; try again in a second"
                    );
                    exchange.refuse(&Failure::new(Code::Busy, message))
                }
            },
        },
    };
    // Closing on unread bytes would reset the connection, and the client might never see its refusal.
    if !incoming.is_end_stream() {
        tokio::spawn(timeout(PATIENCE, async move { while let Some(Ok(_)) = incoming.frame().await {} }));
    }
    Ok(response)
}

/// `None` if the body is longer than `limit`.
async fn read_body(incoming: &mut Incoming, limit: usize) -> Result<Option<Vec<u8>>, Fatal> {
    let declared = usize::try_from(incoming.size_hint().lower()).unwrap_or(usize::MAX);
    let mut body = swap_spare_buffer(Vec::new());
    if declared > limit || body.try_reserve_exact(declared).is_err() {
        return Ok(None);
    }
    let end = Instant::now() + LONGEST_UPLOAD;
    while let Some(frame) = timeout_at(end.min(Instant::now() + PATIENCE), incoming.frame()).await? {
        let data = frame?.into_data().unwrap_or_default();
        if data.len() > limit - body.len() {
            return Ok(None);
        }
        body.extend_from_slice(&data);
    }
    Ok(Some(body))
}
