//! A download that fails if it stalls, and stops when its call does.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use crate::Context;

pub(super) const LONGEST_STALL: Duration = Duration::from_secs(30);

/// A blocked read cannot be interrupted, so another thread makes it.
pub(super) struct Patient<'a> {
    pieces: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
    longest_stall: Duration,
    context: Context<'a>,
}

impl<'a> Patient<'a> {
    pub(super) fn new(
        mut source: impl Read + Send + 'static,
        longest_stall: Duration,
        context: Context<'a>,
    ) -> io::Result<Self> {
        let (sender, pieces) = sync_channel(8);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 1 << 17];
            loop {
                let piece = source.read(&mut buffer).map(|length| buffer[..length].to_vec());
                let goes_on = piece.as_ref().is_ok_and(|piece| !piece.is_empty());
                if sender.send(piece).is_err() || !goes_on {
                    break;
                }
            }
        })?;
        Ok(Self { pieces, piece: Cursor::default(), longest_stall, context })
    }
}

impl Read for Patient<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = Instant::now();
        while self.piece.position() == self.piece.get_ref().len() as u64 {
            match self.pieces.recv_timeout(Duration::from_millis(50)) {
                Ok(piece) => self.piece = Cursor::new(piece?),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout)
                    if start.elapsed() < self.longest_stall && self.context.check().is_ok() => {}
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
            }
        }
        self.piece.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn what_came_is_read_and_then_a_stall_fails() {
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(b"solid").unwrap();
        let mut bytes = Vec::new();
        let outcome = Patient::new(reader, Duration::from_millis(900), Context::UNLIMITED)
            .unwrap()
            .read_to_end(&mut bytes);
        assert_eq!((outcome.unwrap_err().kind(), &bytes[..]), (io::ErrorKind::TimedOut, &b"solid"[..]));
    }
}
