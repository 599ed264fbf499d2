//! Counts the threads that are computing, callers and helpers alike, so that helpers start only on idle CPUs.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Debug)]
pub(crate) struct CpuBudget {
    total: OnceLock<usize>,
    /// Callers never wait for a CPU, so this may be above the total.
    busy: AtomicUsize,
}

pub(crate) static OF_PROCESS: CpuBudget = CpuBudget { total: OnceLock::new(), busy: AtomicUsize::new(0) };

thread_local! {
    /// Whether this thread is among the busy ones.
    static IS_COUNTED: Cell<bool> = const { Cell::new(false) };
}

/// A CPU that is taken until this is dropped.
pub(crate) struct Reservation<'a>(&'a CpuBudget);

impl CpuBudget {
    #[cfg(test)]
    pub(crate) fn of(total: usize) -> Self {
        Self { total: total.into(), busy: AtomicUsize::new(0) }
    }

    pub(crate) fn total(&self) -> usize {
        *self.total.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Whether a helper could work beside this thread.
    pub(crate) fn has_idle(&self) -> bool {
        self.busy.load(Relaxed) + usize::from(!IS_COUNTED.get()) < self.total()
    }

    /// A CPU for a helper, if one is idle.
    pub(crate) fn reserve(&self) -> Option<Reservation<'_>> {
        let taken = self.busy.fetch_update(Relaxed, Relaxed, |busy| (busy < self.total()).then(|| busy + 1));
        taken.ok().map(|_| Reservation(self))
    }

    /// Does `work` with this thread counted as busy, once however deeply such calls nest.
    pub(crate) fn while_busy<T>(&self, work: impl FnOnce() -> T) -> T {
        let _counted = (!IS_COUNTED.get()).then(|| {
            self.busy.fetch_add(1, Relaxed);
            Reservation(self).occupy()
        });
        work()
    }

    /// Frees the CPU of a busy thread during a `wait` that does not panic.
    pub(crate) fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.busy.fetch_sub(1, Relaxed);
        let outcome = wait();
        self.busy.fetch_add(1, Relaxed);
        outcome
    }
}

/// A reservation that the current thread works on.
pub(crate) struct Occupied<'a> {
    _reservation: Reservation<'a>,
}

impl<'a> Reservation<'a> {
    pub(crate) fn occupy(self) -> Occupied<'a> {
        IS_COUNTED.set(true);
        Occupied { _reservation: self }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
    }
}

impl Drop for Occupied<'_> {
    fn drop(&mut self) {
        IS_COUNTED.set(false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_calling_thread_takes_one_cpu_from_the_helpers() {
        let cpus = CpuBudget::of(2);
        cpus.while_busy(|| {
            cpus.while_busy(|| assert!(cpus.has_idle() && cpus.reserve().is_some()));
            let second_caller = || cpus.while_busy(|| assert!(!cpus.has_idle() && cpus.reserve().is_none()));
            std::thread::scope(|scope| drop(scope.spawn(second_caller)));
            assert!(cpus.has_idle());
        });
        assert_eq!(cpus.busy.load(Relaxed), 0);
    }
}
