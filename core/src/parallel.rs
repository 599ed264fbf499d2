//! Spreads a large job over the CPUs that are idle.
//!
//! The calling thread always works on its own job, and borrows helpers only while some are free. So no call queues
//! behind another, as it would in a shared pool. Results come in the order of the work, whoever did it.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope, ScopedJoinHandle};

static IDLE_HELPERS: LazyLock<AtomicUsize> =
    LazyLock::new(|| AtomicUsize::new(thread::available_parallelism().map_or(0, |cpus| cpus.get() - 1)));

struct Helper;

impl Drop for Helper {
    fn drop(&mut self) {
        IDLE_HELPERS.fetch_add(1, Relaxed);
    }
}

pub(crate) fn has_idle_helper() -> bool {
    IDLE_HELPERS.load(Relaxed) > 0
}

fn lend<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: &'scope (impl Fn() -> T + Sync),
) -> Option<ScopedJoinHandle<'scope, T>> {
    IDLE_HELPERS.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).ok()?;
    let helper = Helper;
    let work = move || {
        let _until_done = helper;
        work()
    };
    thread::Builder::new().spawn_scoped(scope, work).ok()
}

fn finish<T>(helper: ScopedJoinHandle<T>) -> T {
    helper.join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// Runs both, at the same time if the job `is_large`.
pub(crate) fn join<A, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A,
    second: impl Fn() -> B + Sync,
) -> (A, B) {
    thread::scope(|scope| {
        let helper = is_large.then(|| lend(scope, &second)).flatten();
        (first(), helper.map_or_else(&second, finish))
    })
}

/// Does `work` on each run of up to `run` indices below `count`. The earliest error wins.
pub(crate) fn map_runs<T: Send, E: Send>(
    count: usize,
    run: usize,
    work: impl Fn(Range<usize>) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let (runs, next) = (count.div_ceil(run), AtomicUsize::new(0));
    let take_turns = || {
        let mut done = Vec::new();
        while let Some(turn) = Some(next.fetch_add(1, Relaxed)).filter(|&turn| turn < runs) {
            let outcome = work(turn * run..count.min((turn + 1) * run));
            if outcome.is_err() {
                next.store(runs, Relaxed);
            }
            done.push((turn, outcome));
        }
        done
    };
    let mut done = thread::scope(|scope| {
        let helpers: Vec<_> = (1..runs).map_while(|_| lend(scope, &take_turns)).collect();
        let mut done = take_turns();
        done.extend(helpers.into_iter().flat_map(finish));
        done
    });
    done.sort_unstable_by_key(|(turn, _)| *turn);
    done.into_iter().map(|(_, outcome)| outcome).collect()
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
