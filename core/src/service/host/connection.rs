//! One client's socket, which the server can also look at while hyper holds it.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};

use crate::runtime::lock::lock;

#[derive(Clone)]
pub(super) struct Connection {
    reader: Arc<OwnedReadHalf>,
    state: Arc<Mutex<State>>,
}

struct State {
    writer: OwnedWriteHalf,
    /// When a byte last moved, unless it is the server that is being waited for.
    active: Option<Instant>,
}

impl Connection {
    pub(super) fn new(stream: TcpStream) -> Self {
        let _ = stream.set_nodelay(true);
        let (reader, writer) = stream.into_split();
        Self {
            reader: Arc::new(reader),
            state: Arc::new(Mutex::new(State { writer, active: Some(Instant::now()) })),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// How long the client has kept the server waiting.
    pub(super) fn silence(&self) -> Duration {
        self.state().active.map_or(Duration::ZERO, |active| active.elapsed())
    }

    pub(super) fn set_working(&self, is_working: bool) {
        self.state().active = (!is_working).then(Instant::now);
    }

    fn socket(&self) -> &TcpStream {
        (*self.reader).as_ref()
    }

    /// Returns once the client is gone. One that has only closed its own half looks the same, and still wants its
    /// answer. So, if it `takes_interim` replies, it is sent one: only a closed socket resets at that. hyper has no
    /// way to send an interim reply, or to tell the two apart.
    pub(super) async fn departure(&self, takes_interim: bool) {
        // A quick call is answered before this, and so never with an interim reply.
        const GRACE: Duration = Duration::from_millis(100);
        tokio::time::sleep(GRACE).await;
        match self.socket().peek(&mut [0]).await {
            Err(_) => return,
            Ok(0) if takes_interim => {
                let probe = || self.socket().try_write(b"HTTP/1.1 100 Continue\r\n\r\n");
                if self.socket().async_io(Interest::WRITABLE, probe).await.is_err() {
                    return;
                }
            }
            Ok(_) => {}
        }
        _ = self.socket().ready(Interest::ERROR).await;
    }

    fn moving<T>(&self, step: impl FnOnce(Pin<&mut OwnedWriteHalf>) -> Poll<T>) -> Poll<T> {
        let state = &mut *self.state();
        let outcome = ready!(step(Pin::new(&mut state.writer)));
        state.note_activity();
        Poll::Ready(outcome)
    }
}

impl State {
    fn note_activity(&mut self) {
        self.active = self.active.map(|_| Instant::now());
    }
}

impl AsyncRead for Connection {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        loop {
            ready!(self.socket().poll_read_ready(context))?;
            match self.socket().try_read_buf(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                read => {
                    self.state().note_activity();
                    return Poll::Ready(read.map(drop));
                }
            }
        }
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
