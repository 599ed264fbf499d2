//! What a call may use, and how it shares that: time, memory and CPUs.

pub(crate) mod cancellation;
pub(crate) mod context;
pub(crate) mod cpus;
pub(crate) mod deadline;
pub(crate) mod lazy;
pub(crate) mod lock;
pub(crate) mod parallel;
#[cfg(feature = "service")]
pub(crate) mod queue;
pub(crate) mod sort;
