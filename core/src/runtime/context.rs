//! What one call may use: time, memory and CPUs.

use std::time::Duration;

use super::cancellation::Cancellation;
use super::cpus;
use super::cpus::CpuBudget;
use super::deadline::Deadline;
#[cfg(feature = "service")]
use super::queue::Ticket;
use crate::error::{Error, ErrorKind, Result};
use crate::number::Number;

/// The limits of a call. Every operation on a whole mesh takes one, or a [`Deadline`], which converts into one.
/// The default has no limit.
///
/// ```
/// use std::time::Duration;
///
/// use exact_geometry_core::{Context, Deadline, ErrorKind, Mesh};
///
/// let mesh = Mesh::from_f32(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
/// assert_eq!(mesh.area(9, Context::default())?.to_f64(), 0.5);
/// let late = Context::from(Deadline::after(Duration::ZERO));
/// assert_eq!(mesh.area(9, late).unwrap_err().kind(), ErrorKind::TimeLimit);
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub(crate) deadline: Deadline,
    cancellation: Option<&'a Cancellation>,
    /// The most memory that one growing list may take. Long numbers can exhaust that before the time.
    most_bytes: usize,
    pub(crate) cpus: &'a CpuBudget,
    #[cfg(feature = "service")]
    ticket: Option<&'a Ticket>,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Self::UNLIMITED
    }
}

impl From<Deadline> for Context<'_> {
    fn from(deadline: Deadline) -> Self {
        Self { deadline, ..Self::UNLIMITED }
    }
}

impl<'a> Context<'a> {
    pub(crate) const UNLIMITED: Self = Self {
        deadline: Deadline::NEVER,
        cancellation: None,
        most_bytes: usize::MAX,
        cpus: &cpus::OF_PROCESS,
        #[cfg(feature = "service")]
        ticket: None,
    };

    /// The same limits, for calls that also stop once `cancellation` is set.
    pub fn with_cancellation(self, cancellation: &'a Cancellation) -> Self {
        Self { cancellation: Some(cancellation), ..self }
    }

    #[cfg(feature = "service")]
    pub(crate) fn with_memory(self, most_bytes: usize) -> Self {
        Self { most_bytes, ..self }
    }

    #[cfg(feature = "service")]
    pub(crate) fn sooner(self, time: Duration) -> Self {
        Self { deadline: self.deadline.sooner(time), ..self }
    }

    pub(crate) fn has_idle_cpu(self) -> bool {
        self.cpus.has_idle()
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

    /// Fails if the call is cancelled or out of time.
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

    #[cfg(feature = "service")]
    pub(crate) fn with_ticket(self, ticket: &'a Ticket) -> Self {
        Self { ticket: Some(ticket), ..self }
    }

    /// Tries something every half millisecond until it works, and meanwhile holds up no other call.
    pub(crate) fn wait_for<T>(self, mut attempt: impl FnMut() -> Option<T>) -> Result<T> {
        if let Some(value) = attempt() {
            return Ok(value);
        }
        #[cfg(feature = "service")]
        let _aside = self.ticket.and_then(Ticket::step_aside);
        loop {
            self.check_time(Duration::ZERO)?;
            std::thread::sleep(Duration::from_micros(500));
            if let Some(value) = attempt() {
                return Ok(value);
            }
        }
    }

    fn check_ahead(self, step: Duration) -> Result<()> {
        #[cfg(feature = "service")]
        if let Some(ticket) = self.ticket {
            ticket.wait_for_turn(|| self.check_time(step))?;
        }
        self.check_time(step)
    }

    fn check_time(self, step: Duration) -> Result<()> {
        if self.cancellation.is_some_and(Cancellation::is_cancelled) {
            return Err(Error::new(ErrorKind::Cancelled, "", "the call was cancelled"));
        }
        match self.deadline.time_left() {
            Some(left) if left <= step => {
                Err(Error::new(ErrorKind::TimeLimit, "", "the time limit was reached"))
            }
            _ => Ok(()),
        }
    }
}
