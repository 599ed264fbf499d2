//! When more calls are heavy than there are CPUs, the earliest go first.
//!
//! Nothing tells a heavy call beforehand. So each starts at once, and joins the queue when it has computed for a moment.
//! From then on it pauses, wherever it checks its context, while enough earlier ones are at work.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::lock::lock;
use crate::error::Result;

/// The CPU time that a light call takes at most. Time on the clock would count the others' too.
const LIGHT: Duration = Duration::from_millis(15);

/// How often a call that waits looks at its deadline and its cancellation.
const GLANCE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(crate) struct Queue {
    places: usize,
    arrivals: AtomicU64,
    /// The heavy calls by their numbers, each with how many of its threads wait for something else.
    heavy: Mutex<BTreeMap<u64, usize>>,
    /// Heavy calls up to this number may work.
    last_admitted: AtomicU64,
    changed: Condvar,
}

/// One call's place, until it is dropped.
#[derive(Debug)]
pub(crate) struct Ticket {
    queue: &'static Queue,
    number: u64,
    owner: ThreadId,
    cpu_time_at_start: Duration,
    start: Instant,
    /// It cannot be heavy before this many microseconds have passed.
    next_look: AtomicU64,
    is_heavy: AtomicBool,
}

/// While this lives, a call's place goes to the next.
pub(crate) struct Aside<'a>(&'a Ticket);

fn cpu_time() -> Duration {
    ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

impl Queue {
    pub(crate) fn new(places: usize) -> Self {
        Self {
            places,
            arrivals: 0.into(),
            heavy: Mutex::default(),
            last_admitted: u64::MAX.into(),
            changed: Condvar::new(),
        }
    }

    pub(crate) fn next_number(&self) -> u64 {
        self.arrivals.fetch_add(1, Relaxed)
    }

    /// For the call that this thread is about to run.
    pub(crate) fn ticket(&'static self, number: u64) -> Ticket {
        Ticket {
            queue: self,
            number,
            owner: thread::current().id(),
            cpu_time_at_start: cpu_time(),
            start: Instant::now(),
            next_look: (LIGHT.as_micros() as u64).into(),
            is_heavy: false.into(),
        }
    }

    fn change(&self, change: impl FnOnce(&mut BTreeMap<u64, usize>)) {
        let mut heavy = lock(&self.heavy);
        change(&mut heavy);
        let last = heavy.iter().filter(|&(_, &aside)| aside == 0).nth(self.places - 1);
        self.last_admitted.store(last.map_or(u64::MAX, |(&number, _)| number), Relaxed);
        self.changed.notify_all();
    }
}

impl Ticket {
    /// Returns once the call may go on, or `check` fails.
    pub(crate) fn wait_for_turn(&self, check: impl Fn() -> Result<()>) -> Result<()> {
        if !self.is_heavy.load(Relaxed) && !self.has_become_heavy() {
            return Ok(());
        }
        let must_wait = || self.number > self.queue.last_admitted.load(Relaxed);
        while must_wait() {
            check()?;
            let heavy = lock(&self.queue.heavy);
            if must_wait() {
                drop(self.queue.changed.wait_timeout(heavy, GLANCE));
            }
        }
        Ok(())
    }

    fn has_become_heavy(&self) -> bool {
        let elapsed = self.start.elapsed();
        if (elapsed.as_micros() as u64) < self.next_look.load(Relaxed) || thread::current().id() != self.owner
        {
            return false;
        }
        let left = (self.cpu_time_at_start + LIGHT).saturating_sub(cpu_time());
        self.next_look.store((elapsed + left).as_micros() as u64, Relaxed);
        if left.is_zero() {
            self.is_heavy.store(true, Relaxed);
            self.queue.change(|heavy| _ = heavy.insert(self.number, 0));
        }
        left.is_zero()
    }

    /// For a wait on what a later call may hold. A light call has no place to give up.
    pub(crate) fn step_aside(&self) -> Option<Aside<'_>> {
        self.is_heavy.load(Relaxed).then(|| {
            self.queue.change(|heavy| *heavy.entry(self.number).or_default() += 1);
            Aside(self)
        })
    }
}

impl Drop for Aside<'_> {
    fn drop(&mut self) {
        self.0.queue.change(|heavy| *heavy.entry(self.0.number).or_insert(1) -= 1);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if self.is_heavy.load(Relaxed) {
            self.queue.change(|heavy| _ = heavy.remove(&self.number));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn a_later_heavy_call_waits_unless_the_earlier_steps_aside_or_ends_and_a_light_one_never_does() {
        let queue: &Queue = Box::leak(Box::new(Queue::new(1)));
        let may_work =
            |ticket: &Ticket| ticket.wait_for_turn(|| Err(Error::invalid("", "it would wait"))).is_ok();
        let [first, second] = [(); 2].map(|()| queue.ticket(queue.next_number()));
        while !second.is_heavy.load(Relaxed) {
            assert!(may_work(&second));
        }
        while !first.is_heavy.load(Relaxed) {
            assert!(may_work(&first));
        }
        let light = queue.ticket(queue.next_number());
        assert_eq!([&first, &second, &light].map(may_work), [true, false, true]);
        let aside = first.step_aside();
        assert!(may_work(&second));
        drop(aside);
        assert!(!may_work(&second));
        drop(first);
        assert!(may_work(&second));
    }
}
