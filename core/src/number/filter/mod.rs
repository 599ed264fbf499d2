//! Floats with a proven error, which settle most signs without exact arithmetic.

mod approx;
mod static_bound;
mod tagged;

pub(crate) use approx::Approx;
pub(crate) use static_bound::StaticBound;
pub(crate) use tagged::Tagged;
