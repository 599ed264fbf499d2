//! The local HTTP server. One thread moves bytes; each call runs on a thread of its own.

use std::io::{self, Write};
use std::pin::pin;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, Version};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep, timeout};

use super::connection::Connection;
use crate::Cancellation;
use crate::runtime::cpus;
use crate::runtime::queue::Queue;
use crate::service::failure::{Code, Failure, Fatal};
use crate::service::protocol::http::{Endpoint, Exchange, Head, Step};
use crate::service::source::budget::{Budget, Share};
use crate::service::tool::app::App;
use crate::service::web::gzip;

const MOST_CALLS: usize = 64;
const MOST_CONNECTIONS: u32 = 512;

/// The room for the bodies and replies in flight, unless the limits on single ones call for more.
const BYTES_IN_FLIGHT: usize = 160 << 20;
/// What each connection may hold beside that, so that large calls never crowd out a small one.
const SMALL_BYTES: usize = 128 << 10;

/// How long a client may keep us waiting: for a head, for more of a body, or to take more of a response.
const PATIENCE: Duration = Duration::from_secs(10);
/// The same, while others wait for its place or the server is stopping.
const PATIENCE_IN_A_CROWD: Duration = Duration::from_millis(500);
/// How long a body may take in all, so that a trickle is dropped too.
const LONGEST_UPLOAD: Duration = Duration::from_secs(30);

/// How long to stop accepting when the system has no room for another connection.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// How much the server needs the places of its quiet connections.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pressure {
    Calm,
    Crowded,
    Stopping,
}

struct Server {
    app: &'static App,
    endpoint: Endpoint,
    calls: Semaphore,
    heavy_calls: Queue,
    connections: Semaphore,
    bytes: Budget,
    /// The same for the page's files, which would crowd out every other call.
    dropped_bytes: Budget,
    pressure: watch::Sender<Pressure>,
    /// One emptied body buffer. The allocator would give a very large one back, and the next request fault it in again.
    spare_buffer: Mutex<Vec<u8>>,
}

pub(super) async fn run(app: &'static App, listen: Option<String>) -> Result<(), Fatal> {
    let wanted = listen.unwrap_or_else(|| format!("127.0.0.1:{}", app.function.default_port));
    let stop = termination()?;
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
    let largest = app.settings.max_request_bytes.max(app.settings.max_result_bytes);
    let server: &Server = Box::leak(Box::new(Server {
        app,
        endpoint: if address.ip().to_canonical().is_loopback() {
            Endpoint::Loopback
        } else {
            Endpoint::Network
        },
        calls: Semaphore::new(MOST_CALLS),
        heavy_calls: Queue::new(cpus::OF_PROCESS.total()),
        connections: Semaphore::new(MOST_CONNECTIONS as usize),
        bytes: Budget::new(BYTES_IN_FLIGHT.max(largest.saturating_mul(4))),
        dropped_bytes: Budget::new(app.room_for_dropped_files().saturating_add(largest).saturating_mul(2)),
        pressure: watch::Sender::new(Pressure::Calm),
        spare_buffer: Mutex::default(),
    }));
    tokio::select! {
        failure = server.accept(listener) => return failure,
        () = stop => server.announce(Pressure::Stopping),
    }
    Ok(server.connections.acquire_many(MOST_CONNECTIONS).await.map(drop)?)
}

#[cfg(unix)]
fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut signals = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    Ok(async move { _ = signals.recv().await })
}

#[cfg(not(unix))]
fn termination() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}

/// A reply's text, which keeps its share of the budget until it has been sent.
struct Outgoing {
    text: String,
    _share: Share<'static>,
}

impl AsRef<[u8]> for Outgoing {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

/// Raises a share to cover `bytes`, if there is room.
fn cover(share: &mut Share, bytes: usize) -> bool {
    bytes <= SMALL_BYTES || share.resize(bytes)
}

fn no_room() -> Failure {
    Failure::new(
        Code::Busy,
        "the server is holding all the large requests and results that it may; try again in a second",
    )
}

impl Server {
    fn announce(&self, pressure: Pressure) {
        self.pressure.send_if_modified(|old| std::mem::replace(old, pressure) != pressure);
    }

    async fn accept(&'static self, listener: TcpListener) -> Result<(), Fatal> {
        loop {
            let accepted = listener.accept().await;
            // A failure most likely means no file descriptors, until some connection ends.
            if accepted.is_err() || self.connections.available_permits() == 0 {
                self.announce(Pressure::Crowded);
            }
            let Ok((stream, _)) = accepted else {
                sleep(ACCEPT_BACKOFF).await;
                continue;
            };
            let place = self.connections.acquire().await?;
            self.announce(Pressure::Calm);
            tokio::spawn(async move {
                self.converse(Connection::new(stream)).await;
                drop(place);
            });
        }
    }

    async fn converse(&'static self, connection: Connection) {
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE).half_close(true);
        let service = service_fn(|request| self.respond(request, connection.clone()));
        let mut conversation = pin!(builder.serve_connection(TokioIo::new(connection.clone()), service));
        let mut announcements = self.pressure.subscribe();
        loop {
            let pressure = *announcements.borrow_and_update();
            if pressure == Pressure::Stopping {
                conversation.as_mut().graceful_shutdown();
            }
            let patience = if pressure == Pressure::Calm { PATIENCE } else { PATIENCE_IN_A_CROWD };
            tokio::select! {
                biased;
                // A broken connection is the client's to report.
                _ = conversation.as_mut() => return,
                _ = announcements.changed() => {}
                () = sleep(patience.saturating_sub(connection.silence())) => {
                    if connection.silence() >= patience {
                        return;
                    }
                }
            }
        }
    }

    /// An error closes the connection.
    async fn respond(
        &'static self,
        request: Request<Incoming>,
        connection: Connection,
    ) -> Result<Response<Full<Bytes>>, Fatal> {
        let (parts, mut incoming) = request.into_parts();
        let mut share = self.bytes.share();
        let head = Head {
            method: parts.method,
            path: parts.uri.path().into(),
            headers: parts.headers,
            endpoint: self.endpoint,
        };
        let step = self.app.receive(head);
        if matches!(&step, Step::NeedsBody(exchange) if exchange.has_dropped_files()) {
            share = self.dropped_bytes.share();
        }
        let response = match step {
            Step::Done(response) => response,
            Step::NeedsBody(exchange) => match self.read_body(&mut incoming, &mut share, &exchange).await {
                Err(error) => {
                    exchange.abandon();
                    return Err(error);
                }
                Ok(Err(failure)) => exchange.refuse(&failure),
                Ok(Ok(body)) => {
                    let response;
                    (response, share) = self
                        .call(exchange, body, share, &connection, parts.version == Version::HTTP_11)
                        .await?;
                    response
                }
            },
        };
        // Closing on unread bytes would reset the connection, and the client might never see its refusal.
        if !incoming.is_end_stream() {
            tokio::spawn(timeout(LONGEST_UPLOAD, async move {
                while let Some(Ok(_)) = incoming.frame().await {}
            }));
        }
        Ok(response.map(|text| Full::new(Bytes::from_owner(Outgoing { text, _share: share }))))
    }

    async fn call(
        &'static self,
        exchange: Exchange<'static>,
        body: Vec<u8>,
        mut share: Share<'static>,
        connection: &Connection,
        takes_interim: bool,
    ) -> Result<(Response<String>, Share<'static>), Fatal> {
        let Ok(place) = self.calls.try_acquire() else {
            let message =
                format_args!("the server is already running {MOST_CALLS} calls; try again in a second");
            return Ok((exchange.refuse(&Failure::new(Code::Busy, message)), self.bytes.share()));
        };
        let cancellation = Arc::new(Cancellation::new());
        let attached = Arc::clone(&cancellation);
        let number = self.heavy_calls.next_number();
        let call = tokio::task::spawn_blocking(move || {
            let ticket = self.heavy_calls.ticket(number);
            let mut limits = self.app.limits_with_room(None, exchange.extra_room());
            limits.context = limits.context.with_cancellation(&attached).with_ticket(&ticket);
            let response = exchange.answer_if(&body, limits, |reply| {
                share.resize(0);
                if cover(&mut share, reply.len()) { Ok(()) } else { Err(no_room()) }
            });
            drop((self.swap_spare_buffer(body), place));
            (response, share)
        });
        connection.set_working(true);
        let outcome = tokio::select! {
            outcome = call => outcome.map_err(Into::into),
            () = connection.departure(takes_interim) => {
                cancellation.cancel();
                Err("the client has left".into())
            }
        };
        connection.set_working(false);
        outcome
    }

    fn swap_spare_buffer(&self, mut buffer: Vec<u8>) -> Vec<u8> {
        let worth_keeping = SMALL_BYTES + 1..=self.app.settings.max_request_bytes.saturating_mul(2);
        if buffer.capacity() > 0 && !worth_keeping.contains(&buffer.capacity()) {
            return buffer;
        }
        buffer.clear();
        self.spare_buffer.lock().map(|mut spare| std::mem::replace(&mut *spare, buffer)).unwrap_or_default()
    }

    /// The outer error is a client that broke off.
    async fn read_body(
        &self,
        incoming: &mut Incoming,
        share: &mut Share<'_>,
        exchange: &Exchange<'_>,
    ) -> Result<Result<Vec<u8>, Failure>, Fatal> {
        let limit = exchange.max_request_bytes();
        let end = Instant::now() + LONGEST_UPLOAD;
        let mut admit = |bytes: usize| match bytes {
            _ if bytes > limit => Err(Failure::request_too_large(limit)),
            _ => cover(share, bytes).then_some(()).ok_or_else(no_room),
        };
        let declared = usize::try_from(incoming.size_hint().lower()).unwrap_or(usize::MAX);
        if let Err(failure) = admit(declared) {
            return Ok(Err(failure));
        }
        let mut body = if declared > SMALL_BYTES { self.swap_spare_buffer(Vec::new()) } else { Vec::new() };
        body.try_reserve_exact(declared)?;
        while let Some(frame) = tokio::time::timeout_at(end, incoming.frame()).await? {
            let data = frame?.into_data().unwrap_or_default();
            if let Err(failure) = admit(declared.max(body.len() + data.len())) {
                return Ok(Err(failure));
            }
            body.extend_from_slice(&data);
        }
        Ok(admit(if gzip::is_packed(exchange.headers(), &body) { limit } else { body.len() }).map(|()| body))
    }
}
