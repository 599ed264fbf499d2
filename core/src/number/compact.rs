//! A number as it was read, in 16 bytes: the form in which meshes hold their coordinates.

use num_traits::Float;

use super::{Number, Repr};

/// Every power of ten that a float holds exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
    1e19, 1e20, 1e21, 1e22,
];

#[derive(Clone, Debug)]
pub(crate) enum Compact {
    /// `digits * 10^exponent`, with at most `MOST_DIGITS` digits.
    Decimal {
        digits: i64,
        exponent: i16,
    },
    /// A finite float from a binary file, at its exact value.
    Binary(f64),
    Other(Box<Number>),
}

/// Equal for equal numbers, however they were spelt. A binary float only equals another, as no
/// file mixes them with decimals.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity<'a> {
    Decimal(i64, i32),
    Binary(u64),
    Other(&'a Number),
}

impl Compact {
    pub(crate) const ZERO: Self = Self::Decimal { digits: 0, exponent: 0 };
    pub(super) const MOST_DIGITS: usize = 18;

    pub(crate) fn binary(float: f64) -> Option<Self> {
        // Adding zero turns -0 into 0.
        float.is_finite().then_some(Self::Binary(float + 0.0))
    }

    pub(crate) fn exact(&self) -> Number {
        match self {
            Self::Decimal { digits, exponent } => Number::scaled((*digits).into(), 10, (*exponent).into()),
            Self::Binary(float) => {
                let (odd, exponent) = odd_and_exponent(*float);
                Number::scaled(odd.into(), 2, exponent)
            }
            Self::Other(number) => (**number).clone(),
        }
    }

    /// As close as [`Number::approximate`].
    #[inline(always)]
    pub(crate) fn approximate(&self) -> f64 {
        match *self {
            Self::Decimal { digits, exponent: exponent @ -22..=0 } => {
                digits as f64 / POWERS_OF_TEN[usize::from(exponent.unsigned_abs())]
            }
            Self::Binary(float) => float,
            _ => self.approximate_slowly(),
        }
    }

    #[cold]
    fn approximate_slowly(&self) -> f64 {
        self.exact().approximate()
    }

    /// Whether both are held as decimals, and are equal.
    pub(crate) fn is_same_decimal(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Decimal { .. }, Self::Decimal { .. }))
            && self.identity() == other.identity()
    }

    #[inline]
    pub(crate) fn identity(&self) -> Identity<'_> {
        let decimal = |mut digits: i64, mut exponent: i32| {
            while digits != 0 && digits % 10 == 0 {
                (digits, exponent) = (digits / 10, exponent + 1);
            }
            Identity::Decimal(digits, if digits == 0 { 0 } else { exponent })
        };
        match self {
            Self::Decimal { digits, exponent } => decimal(*digits, (*exponent).into()),
            Self::Binary(float) => Identity::Binary(float.to_bits()),
            Self::Other(number) => match number.as_short_decimal() {
                Some((digits, exponent)) => decimal(digits, exponent),
                None => Identity::Other(number),
            },
        }
    }
}

/// A finite float as `odd * 2^exponent`, or `(0, 0)`.
pub(super) fn odd_and_exponent(float: f64) -> (i64, i32) {
    match float.integer_decode() {
        (0, ..) => (0, 0),
        (mantissa, exponent, sign) => {
            let zeros = mantissa.trailing_zeros();
            ((mantissa >> zeros) as i64 * i64::from(sign), i32::from(exponent) + zeros as i32)
        }
    }
}

impl From<Number> for Compact {
    fn from(number: Number) -> Self {
        if let Repr::Short(short) = number.0 {
            let (numerator, denominator) = short.parts();
            let places = denominator.ilog10();
            if 10_i128.pow(places) == denominator
                && numerator.unsigned_abs() < 10_u128.pow(Self::MOST_DIGITS as u32)
            {
                return Self::Decimal { digits: numerator as i64, exponent: -(places as i16) };
            }
        }
        Self::Other(Box::new(number))
    }
}
