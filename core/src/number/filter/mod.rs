//! Floats with a proven error, which settle most signs without exact arithmetic.

mod rough;
mod worst;

pub(crate) use rough::Rough;
pub(crate) use worst::Worst;
