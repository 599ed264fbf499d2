//! Floats with a proven error, which settle most signs without exact arithmetic.

mod rough;

pub(crate) use rough::{Rough, Worst};
