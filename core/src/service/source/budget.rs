//! A bound on the bytes that many calls hold at once.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) struct Budget {
    most: usize,
    taken: AtomicUsize,
}

/// Bytes that go back to their budget when this is dropped.
pub(crate) struct Share<'a> {
    budget: &'a Budget,
    bytes: usize,
}

impl Budget {
    pub(crate) fn new(most: usize) -> Self {
        Self { most, taken: AtomicUsize::new(0) }
    }

    pub(crate) fn share(&self) -> Share<'_> {
        Share { budget: self, bytes: 0 }
    }
}

impl Share<'_> {
    /// Returns false, and changes nothing, if there is no room now.
    pub(crate) fn resize(&mut self, bytes: usize) -> bool {
        let total =
            |taken: usize| (taken - self.bytes).checked_add(bytes).filter(|&total| total <= self.budget.most);
        let has_room = self.budget.taken.fetch_update(Relaxed, Relaxed, total).is_ok();
        self.bytes = if has_room { bytes } else { self.bytes };
        has_room
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.budget.taken.fetch_sub(self.bytes, Relaxed);
    }
}
