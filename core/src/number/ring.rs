//! What a predicate needs of its numbers, so that one text runs in floats, integers and rationals.

use std::cmp::Ordering;

use super::Number;

pub(crate) trait Ring: Clone {
    const ZERO: Self;

    fn plus(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
}

macro_rules! ring_by_operators {
    ($($type:ty = $zero:expr),*) => {$(
        impl Ring for $type {
            const ZERO: Self = $zero;

            #[inline]
            fn plus(&self, other: &Self) -> Self {
                self + other
            }

            #[inline]
            fn minus(&self, other: &Self) -> Self {
                self - other
            }

            #[inline]
            fn times(&self, other: &Self) -> Self {
                self * other
            }
        }
    )*};
}

ring_by_operators!(Number = Number::ZERO, i128 = 0, f64 = 0.0);

/// A ring whose signs can be asked for.
pub(crate) trait Signed: Ring {
    const ONE: Self;

    /// `None` if rounding leaves it open.
    fn known_sign(&self) -> Option<Ordering>;
}

/// Takes a float at its word, so it serves only for guesses.
impl Signed for f64 {
    const ONE: Self = 1.0;

    #[inline(always)]
    fn known_sign(&self) -> Option<Ordering> {
        self.partial_cmp(&0.0)
    }
}

impl Signed for Number {
    const ONE: Self = Self::ONE;

    fn known_sign(&self) -> Option<Ordering> {
        Some(self.sign())
    }
}

impl Signed for i128 {
    const ONE: Self = 1;

    #[inline(always)]
    fn known_sign(&self) -> Option<Ordering> {
        Some(self.cmp(&0))
    }
}
