//! One client's socket, which the server can also look at while hyper holds it.

use std::future::poll_fn;
use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use crate::lazy::lock;

#[derive(Clone)]
pub(super) struct Connection(Arc<Mutex<State>>);

struct State {
    stream: TcpStream,
    /// When a byte last moved, unless it is the server that is being waited for.
    active: Option<Instant>,
}

impl Connection {
    pub(super) fn new(stream: TcpStream) -> Self {
        let _ = stream.set_nodelay(true);
        Self(Arc::new(Mutex::new(State { stream, active: Some(Instant::now()) })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    /// How long the client has kept the server waiting.
    pub(super) fn silence(&self) -> Duration {
        self.state().active.map_or(Duration::ZERO, |active| active.elapsed())
    }

    pub(super) fn set_working(&self, is_working: bool) {
        self.state().active = (!is_working).then(Instant::now);
    }

    /// Returns once the client is gone. One that has only closed its own half looks the same, and still wants its
    /// answer. So, if it `takes_interim` replies, it is sent one: only a closed socket resets at that.
    pub(super) async fn departure(&self, takes_interim: bool) {
        const TICK: Duration = Duration::from_millis(100);
        let mut is_probed = !takes_interim;
        loop {
            tokio::time::sleep(TICK).await;
            let peek = |context: &mut Context| {
                Poll::Ready(self.state().stream.poll_peek(context, &mut ReadBuf::new(&mut [0])))
            };
            let (peeked, state) = (poll_fn(peek).await, self.state());
            if matches!(peeked, Poll::Ready(Err(_))) || !matches!(state.stream.take_error(), Ok(None)) {
                return;
            }
            if matches!(peeked, Poll::Ready(Ok(0))) && !is_probed {
                match state.stream.try_write(b"HTTP/1.1 100 Continue\r\n\r\n") {
                    Err(error) if error.kind() != ErrorKind::WouldBlock => return,
                    written => is_probed = written.is_ok(),
                }
            }
        }
    }

    fn moving<T>(&self, step: impl FnOnce(Pin<&mut TcpStream>) -> Poll<T>) -> Poll<T> {
        let state = &mut *self.state();
        let outcome = ready!(step(Pin::new(&mut state.stream)));
        state.active = state.active.map(|_| Instant::now());
        Poll::Ready(outcome)
    }
}

impl AsyncRead for Connection {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.moving(|stream| stream.poll_read(context, buffer))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.moving(|stream| stream.poll_write(context, bytes))
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.moving(|stream| stream.poll_write_vectored(context, slices))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.moving(|stream| stream.poll_shutdown(context))
    }
}
