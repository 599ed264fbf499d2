//! A value that is built on first use, by one thread, and that may fail to be.

use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};

use super::context::Context;
use crate::error::Result;

#[derive(Debug)]
pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    builder: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), builder: Mutex::new(()) }
    }
}

impl<T> Lazy<T> {
    pub(crate) fn get(&self) -> Option<&T> {
        self.value.get()
    }

    /// A failure, such as one caller's time running out, leaves the value for the next to build.
    #[inline]
    pub(crate) fn get_or_build(&self, context: Context, build: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let _turn = lock_by(&self.builder, context)?;
        match self.value.get() {
            Some(value) => Ok(value),
            None => build().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

/// Waits for a lock, but not past the deadline.
pub(crate) fn lock_by<'a, T>(lock: &'a Mutex<T>, context: Context) -> Result<MutexGuard<'a, T>> {
    context.wait_for(|| match lock.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    })
}
