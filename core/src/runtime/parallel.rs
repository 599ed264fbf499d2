//! Spreads a large job over the CPUs that are idle.
//!
//! The calling thread always works on its own job, and borrows helpers only while some are free. So no call queues
//! behind another, as it would in a shared pool. Results come in the order of the work, whoever did it.

use std::convert::Infallible;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::context::Context;
use super::cpus::Reservation;
use super::lock::lock;

/// The fewest triangles for which a pass takes much longer than starting a thread.
pub(crate) const WORTH_A_THREAD: usize = 20_000;

/// Calls `turn` up to `count` times, until it returns false. A CPU that falls idle meanwhile joins in.
fn take_turns(Context { cpus, .. }: Context, count: usize, turn: &(dyn Fn() -> bool + Sync)) {
    let left = AtomicUsize::new(count);
    let claim = || left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
    let take = || {
        if !turn() {
            left.store(0, Relaxed);
        }
    };
    let help = |cpu: Reservation| {
        let _until_done = cpu.occupy();
        while claim() {
            take();
        }
    };
    cpus.while_busy(|| {
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            while claim() {
                while helpers.len() < left.load(Relaxed)
                    && let Some(cpu) = cpus.reserve()
                    && let Ok(helper) = thread::Builder::new().spawn_scoped(scope, move || help(cpu))
                {
                    helpers.push(helper);
                }
                take();
            }
            for helper in helpers {
                cpus.while_waiting(|| helper.join()).unwrap_or_else(|panic| resume_unwind(panic));
            }
        })
    });
}

/// Does `work` on each of `jobs`. The earliest error wins.
pub(crate) fn map_jobs<J, T: Send, E: Send>(
    context: Context,
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let count = jobs.len();
    let jobs = Mutex::new(jobs.enumerate());
    let done = Mutex::new(Vec::new());
    take_turns(context, count, &|| {
        let Some((turn, job)) = lock(&jobs).next() else { return false };
        let outcome = work(job);
        let is_ok = outcome.is_ok();
        let mut done = lock(&done);
        let place = done.partition_point(|&(earlier, _)| earlier < turn);
        done.insert(place, (turn, outcome));
        is_ok
    });
    lock(&done).drain(..).map(|(_, outcome)| outcome).collect()
}

/// Runs both, at the same time if the job `is_large`.
pub(crate) fn join<A: Send, B: Send>(
    context: Context,
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !is_large {
        return (first(), second());
    }
    let mut first = Some(first);
    let mut second = Some(second);
    let mut a = None;
    let mut b = None;
    let jobs: [&mut (dyn FnMut() + Send); 2] =
        [&mut || a = first.take().map(|job| job()), &mut || b = second.take().map(|job| job())];
    for_each(context, jobs.into_iter(), |job| job());
    a.zip(b).expect("both have run")
}

/// [`map_jobs`] for work that cannot fail.
fn for_each<J>(context: Context, jobs: impl ExactSizeIterator<Item = J> + Send, work: impl Fn(J) + Sync) {
    let Ok(_) = map_jobs(context, jobs, |job| {
        work(job);
        Ok::<_, Infallible>(())
    });
}

/// Does `work` on each run of up to `run` indices below `count`.
pub(crate) fn map_runs<T: Send, E: Send>(
    context: Context,
    count: usize,
    run: usize,
    work: impl Fn(Range<usize>) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map_jobs(context, (0..count).step_by(run).map(|start| start..count.min(start + run)), work)
}

/// The result of `work` for each index below `count`, in order.
pub(crate) fn map<T: Send, E: Send>(
    context: Context,
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    const RUN: usize = 256;
    let runs = map_runs(context, count, RUN, |run| run.map(&work).collect::<Result<Vec<T>, E>>())?;
    let mut all = Vec::with_capacity(count);
    runs.into_iter().for_each(|run| all.extend(run));
    Ok(all)
}

/// Does short `work` on each item of a list, which it gets with its index.
pub(crate) fn fill<T: Send>(context: Context, list: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    for_each(context, list.chunks_mut(WORTH_A_THREAD).enumerate(), |(run, items)| {
        (run * WORTH_A_THREAD..).zip(items).for_each(|(index, item)| work(index, item));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_earliest_error_wins_in_nested_jobs() {
        let fails_late = |at: usize| if at % 1000 == 777 { Err(at) } else { Ok(at) };
        let context = Context::UNLIMITED;
        let (all, failed) =
            join(context, true, || map(context, 50_000, Ok::<_, usize>), || map(context, 50_000, fails_late));
        assert_eq!((all, failed), (Ok((0..50_000).collect()), Err(777)));
    }
}
