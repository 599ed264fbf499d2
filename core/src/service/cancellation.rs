//! Stops a call whose caller no longer wants it.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::Deadline;
use crate::lazy::lock;

/// A `Deadline` is `Copy` and has no lifetime, so its flag must last for ever. Flags are therefore used again, and
/// there are never more than the most calls that ran at once.
static SPARE_FLAGS: Mutex<Vec<&'static AtomicBool>> = Mutex::new(Vec::new());

/// It must outlive the call that it is attached to.
pub(super) struct Cancellation(&'static AtomicBool);

impl Cancellation {
    pub(super) fn new() -> Self {
        let spare = lock(&SPARE_FLAGS).pop();
        Self(spare.unwrap_or_else(|| Box::leak(Box::default())))
    }

    pub(super) fn attach(&self, deadline: Deadline) -> Deadline {
        deadline.unless(self.0)
    }

    pub(super) fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Drop for Cancellation {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
        lock(&SPARE_FLAGS).push(self.0);
    }
}
