//! What a predicate needs of its numbers, so that one text runs in floats, integers and rationals.

use std::cmp::Ordering;

use dashu_int::Word;

use super::{Approx, Integer, Number};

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

impl Ring for Integer {
    const ZERO: Self = Self::ZERO;

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    /// The library allocates for any factor of two words, even if the product has no more.
    fn times(&self, other: &Self) -> Self {
        let short = |integer: &Self| match *integer.as_sign_words().1 {
            [] => Some(0),
            [low] => Some(u128::from(low)),
            [low, high] => Some(u128::from(high) << Word::BITS | u128::from(low)),
            _ => None,
        };
        match short(self).zip(short(other)).and_then(|(a, b)| a.checked_mul(b)) {
            Some(size) => Self::from_parts(self.sign() * other.sign(), size.into()),
            None => self * other,
        }
    }
}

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

impl Signed for Approx {
    const ONE: Self = Self::EXACTLY_ONE;

    #[inline(always)]
    fn known_sign(&self) -> Option<Ordering> {
        self.certain_sign()
    }
}

impl Signed for Integer {
    const ONE: Self = Self::ONE;

    #[inline]
    fn known_sign(&self) -> Option<Ordering> {
        Some(Exact::signum(self))
    }
}

impl Signed for i128 {
    const ONE: Self = 1;

    #[inline(always)]
    fn known_sign(&self) -> Option<Ordering> {
        Some(self.cmp(&0))
    }
}

/// A ring without rounding.
pub(crate) trait Exact: Ring {
    fn signum(&self) -> Ordering;
    fn exact(&self) -> Number;
    fn approx(&self) -> Approx;

    #[inline]
    fn magnitude(&self) -> Self {
        if self.signum().is_lt() { Self::ZERO.minus(self) } else { self.clone() }
    }
}

impl Exact for Number {
    fn signum(&self) -> Ordering {
        self.sign()
    }

    fn exact(&self) -> Number {
        self.clone()
    }

    fn approx(&self) -> Approx {
        self.into()
    }
}

impl Exact for i128 {
    fn signum(&self) -> Ordering {
        self.cmp(&0)
    }

    fn exact(&self) -> Number {
        Number::integer(*self)
    }

    fn approx(&self) -> Approx {
        self.exact().approx()
    }
}
