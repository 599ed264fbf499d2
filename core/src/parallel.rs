//! Spreads a large job over the CPUs that are idle.
//!
//! The calling thread always works on its own job, and borrows helpers only while some are free. So no call queues
//! behind another, as it would in a shared pool. Results come in the order of the work, whoever did it.

use std::convert::Infallible;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};
use std::sync::{LazyLock, Mutex};
use std::thread;

use crate::lazy::lock;

/// The fewest triangles for which a pass takes much longer than starting a thread.
pub(crate) const WORTH_A_THREAD: usize = 20_000;

/// It is below 0 for a while if a thread stops waiting when its CPU is on loan.
static IDLE_CPUS: LazyLock<AtomicIsize> = LazyLock::new(|| {
    AtomicIsize::new(thread::available_parallelism().map_or(0, |cpus| cpus.get() as isize - 1))
});

/// A change to [`IDLE_CPUS`] that is undone when this is dropped.
struct Loan(isize);

impl Loan {
    fn taken() -> Option<Self> {
        IDLE_CPUS.fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then(|| idle - 1)).ok().map(|_| Self(-1))
    }

    fn given() -> Self {
        IDLE_CPUS.fetch_add(1, Relaxed);
        Self(1)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE_CPUS.fetch_sub(self.0, Relaxed);
    }
}

pub(crate) fn has_idle_cpu() -> bool {
    IDLE_CPUS.load(Relaxed) > 0
}

/// Calls `turn` up to `count` times, until it returns false. A CPU that falls idle meanwhile joins in.
fn take_turns(count: usize, turn: &(dyn Fn() -> bool + Sync)) {
    let left = AtomicUsize::new(count);
    let claim = || left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
    let take = || {
        if !turn() {
            left.store(0, Relaxed);
        }
    };
    let help = |_until_done: Loan| {
        while claim() {
            take();
        }
    };
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        while claim() {
            while helpers.len() < left.load(Relaxed)
                && let Some(loan) = Loan::taken()
                && let Ok(helper) = thread::Builder::new().spawn_scoped(scope, move || help(loan))
            {
                helpers.push(helper);
            }
            take();
        }
        for helper in helpers {
            let _while_waiting = Loan::given();
            helper.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}

/// Does `work` on each of `jobs`. The earliest error wins.
pub(crate) fn map_jobs<J, T: Send, E: Send>(
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let (count, jobs, done) = (jobs.len(), Mutex::new(jobs.enumerate()), Mutex::new(Vec::new()));
    take_turns(count, &|| {
        let Some((turn, job)) = lock(&jobs).next() else { return false };
        let outcome = work(job);
        let (is_ok, mut done) = (outcome.is_ok(), lock(&done));
        let place = done.partition_point(|&(earlier, _)| earlier < turn);
        done.insert(place, (turn, outcome));
        is_ok
    });
    lock(&done).drain(..).map(|(_, outcome)| outcome).collect()
}

/// Runs both, at the same time if the job `is_large`.
pub(crate) fn join<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !is_large {
        return (first(), second());
    }
    let (mut first, mut second, mut a, mut b) = (Some(first), Some(second), None, None);
    let jobs: [&mut (dyn FnMut() + Send); 2] =
        [&mut || a = first.take().map(|job| job()), &mut || b = second.take().map(|job| job())];
    for_each(jobs.into_iter(), |job| job());
    a.zip(b).expect("both have run")
}

/// [`map_jobs`] for work that cannot fail.
fn for_each<J>(jobs: impl ExactSizeIterator<Item = J> + Send, work: impl Fn(J) + Sync) {
    let Ok(_) = map_jobs(jobs, |job| {
        work(job);
        Ok::<_, Infallible>(())
    });
}

/// Does `work` on each run of up to `run` indices below `count`.
pub(crate) fn map_runs<T: Send, E: Send>(
    count: usize,
    run: usize,
    work: impl Fn(Range<usize>) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map_jobs((0..count).step_by(run).map(|start| start..count.min(start + run)), work)
}

/// The result of `work` for each index below `count`, in order.
pub(crate) fn map<T: Send, E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    const RUN: usize = 256;
    let runs = map_runs(count, RUN, |run| run.map(&work).collect::<Result<Vec<T>, E>>())?;
    let mut all = Vec::with_capacity(count);
    runs.into_iter().for_each(|run| all.extend(run));
    Ok(all)
}

/// Does short `work` on each item of a list, which it gets with its index.
pub(crate) fn fill<T: Send>(list: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    for_each(list.chunks_mut(WORTH_A_THREAD).enumerate(), |(run, items)| {
        (run * WORTH_A_THREAD..).zip(items).for_each(|(index, item)| work(index, item));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_earliest_error_wins_in_nested_jobs() {
        let fails_late = |at: usize| if at % 1000 == 777 { Err(at) } else { Ok(at) };
        let (all, failed) = join(true, || map(50_000, Ok::<_, usize>), || map(50_000, fails_late));
        assert_eq!((all, failed), (Ok((0..50_000).collect()), Err(777)));
    }
}
