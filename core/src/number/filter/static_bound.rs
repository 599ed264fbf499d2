//! Static filters: one margin for a formula, found before any of its inputs are seen.

use super::approx::Approx;
use crate::number::Ring;

/// Bounds the size and the error of an [`Approx`] for all inputs up to some size, as both only grow with those of the
/// operands. A loop can then run a formula in plain floats, and compare with one margin that was found beforehand.
///
/// Rounding keeps order, so each plain float in that run is no larger than the size that was found for it here. If
/// the run could overflow at any step, that size is therefore infinite, and so is the error, which includes a
/// multiple of it. Later steps keep an infinite error infinite or make it NaN. No float compares as beyond such a
/// margin, so an overflow certifies nothing.
#[derive(Clone, Copy)]
pub(crate) struct StaticBound(Approx);

impl StaticBound {
    /// For results of `approximate` that are no larger than this one.
    #[inline(always)]
    pub(crate) fn up_to(near: f64) -> Self {
        Self(Approx::near(near.abs()))
    }

    /// Covers the results of two formulas, once these are known to be no larger than `size`.
    #[inline(always)]
    pub(crate) fn of_both([a, b]: [Self; 2], size: f64) -> Self {
        Self(Approx { value: size, error: a.0.error + b.0.error })
    }

    /// A plain float of that run, with this error.
    #[inline(always)]
    pub(crate) fn around(self, value: f64) -> Approx {
        Approx { value, error: self.0.error }
    }

    /// A plain float beyond this has the exact number's sign.
    pub(crate) fn margin(self) -> f64 {
        2.0 * self.0.error
    }
}

impl Ring for StaticBound {
    const ZERO: Self = Self(Approx::ZERO);

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self(self.0.plus(&other.0))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        self.plus(other)
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        Self(self.0.times(&other.0))
    }
}
