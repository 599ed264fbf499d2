//! What a predicate needs of its numbers, so that one text runs in floats, integers and rationals.

use bnum::types::{I256, I512};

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

ring_by_operators!(Number = Number::ZERO, i128 = 0, I256 = I256::ZERO, I512 = I512::ZERO);
