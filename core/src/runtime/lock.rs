//! A lock that outlives a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Waits for a lock. A holder's panic does not spoil it.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
