//! The rings whose values are exact.

use std::cmp::Ordering;

use super::{Approx, Number, Ring};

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
