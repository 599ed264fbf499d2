//! A time limit.

use std::time::{Duration, Instant};

/// When to give up. Exact arithmetic on long numbers can take any amount of time, so every
/// operation on a whole mesh takes one of these or a [`Context`](crate::Context), and fails with
/// [`ErrorKind::TimeLimit`](crate::ErrorKind::TimeLimit) once it has passed.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    end: Option<Instant>,
}

impl Deadline {
    /// No limit.
    pub const NEVER: Self = Self { end: None };

    /// A limit that counts from now.
    pub fn after(time: Duration) -> Self {
        Self { end: Instant::now().checked_add(time) }
    }

    #[cfg(feature = "service")]
    pub(crate) fn sooner(self, time: Duration) -> Self {
        Self { end: Self::after(time).end.into_iter().chain(self.end).min() }
    }

    pub(crate) fn time_left(self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }
}
