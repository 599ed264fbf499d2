//! Lets long computations stop themselves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};
use crate::number::Number;

/// When to give up. Exact arithmetic on long numbers can take any amount of time, so every
/// operation on a whole mesh takes one, and fails with [`ErrorKind::TimeLimit`] once it has passed.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    end: Option<Instant>,
    /// Once this is set, no time is left.
    is_cancelled: Option<&'static AtomicBool>,
    /// The most memory that one growing list may take. Long numbers can exhaust that before the time.
    most_bytes: usize,
}

impl Deadline {
    /// No limit.
    pub const NEVER: Self = Self { end: None, is_cancelled: None, most_bytes: usize::MAX };

    /// A limit that counts from now.
    pub fn after(time: Duration) -> Self {
        Self { end: Instant::now().checked_add(time), ..Self::NEVER }
    }

    #[cfg(feature = "service")]
    pub(crate) fn with_memory(self, most_bytes: usize) -> Self {
        Self { most_bytes, ..self }
    }

    #[cfg(feature = "service")]
    pub(crate) fn sooner(self, time: Duration) -> Self {
        Self { end: Self::after(time).end.into_iter().chain(self.end).min(), ..self }
    }

    #[cfg(feature = "service")]
    pub(crate) fn unless(self, is_cancelled: &'static AtomicBool) -> Self {
        Self { is_cancelled: Some(is_cancelled), ..self }
    }

    pub(crate) fn time_left(self) -> Option<Duration> {
        if self.is_cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Some(Duration::ZERO);
        }
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Fails if a list that has grown to `bytes` is too large to go on with.
    pub(crate) fn check_memory(self, bytes: usize) -> Result<()> {
        if bytes <= self.most_bytes {
            return Ok(());
        }
        Err(Error::too_large(
            "the work would take more memory than one call may; round long numbers, or split the work into smaller calls",
        ))
    }

    pub(crate) fn check(self) -> Result<()> {
        self.check_ahead(Duration::ZERO)
    }

    /// For loops whose turns cost less than a look at the clock.
    pub(crate) fn check_turn(self, turn: usize) -> Result<()> {
        if turn.is_multiple_of(32) { self.check() } else { Ok(()) }
    }

    /// Fails early if `number` is too long to reduce and write in the time that is left. That work is
    /// quadratic in its length, and cannot stop once it starts.
    pub(crate) fn check_room_for(self, number: &Number) -> Result<()> {
        const GENEROUS_NANOS_PER_WORD_PAIR: u64 = 8;
        match number.bits() / 64 {
            0..=2 => Ok(()),
            words => self.check_ahead(Duration::from_nanos(
                words.saturating_pow(2).saturating_mul(GENEROUS_NANOS_PER_WORD_PAIR),
            )),
        }
    }

    fn check_ahead(self, step: Duration) -> Result<()> {
        match self.time_left() {
            Some(left) if left <= step => {
                Err(Error::new(ErrorKind::TimeLimit, "", "the time limit was reached"))
            }
            _ => Ok(()),
        }
    }

    /// A stable sort. It uses a heap, which unlike the standard sort can stop between comparisons.
    pub(crate) fn sort_by_key<K: Ord, T>(self, items: impl IntoIterator<Item = (K, T)>) -> Result<Vec<T>> {
        let (mut heap, mut values) = (BinaryHeap::new(), Vec::new());
        for (key, value) in items {
            heap.push(Reverse((key, values.len())));
            values.push(Some(value));
            self.check_turn(values.len())?;
        }
        let mut sorted = Vec::with_capacity(values.len());
        while let Some(Reverse((_, index))) = heap.pop() {
            sorted.extend(values[index].take());
            self.check_turn(sorted.len())?;
        }
        Ok(sorted)
    }
}
