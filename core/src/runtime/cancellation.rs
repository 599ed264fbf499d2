//! Stopping a call from another thread.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// A flag that stops every call whose [`Context`](crate::Context) borrows it.
///
/// ```
/// use exact_geometry_core::{Cancellation, Context, ErrorKind, Mesh};
///
/// let mesh = Mesh::from_f32(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
/// let cancellation = Cancellation::new();
/// let context = Context::default().with_cancellation(&cancellation);
/// assert!(mesh.area(9, context).is_ok());
///
/// std::thread::scope(|scope| drop(scope.spawn(|| cancellation.cancel())));
/// assert_eq!(mesh.area(9, context).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Cancellation(AtomicBool);

impl Cancellation {
    /// A flag that is not set.
    pub const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    /// Sets the flag for good. Running calls fail at their next check; a mesh stays fit for later ones.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
