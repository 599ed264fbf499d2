//! A number as it was read: the usual spellings need no allocation and no arithmetic.

use std::sync::Arc;

use num_traits::Float;

use crate::error::{Error, Result};
use crate::number::{Number, Repr};

#[derive(Clone, Debug)]
pub enum Compact {
    /// `digits * 10^exponent`, with at most `MOST_DIGITS` digits.
    Decimal {
        digits: i64,
        exponent: i16,
    },
    /// `odd * 2^exponent`, or 0 and 0, with at most 53 bits in `odd`: a float.
    Binary {
        odd: i64,
        exponent: i16,
    },
    Other(Arc<Number>),
}

/// Equal for equal numbers, however they were spelt: the first of these forms that can hold the number.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Decimal(i64, i32),
    Binary(i64, i16),
    Other(Arc<Number>),
}

impl Compact {
    pub(crate) const ZERO: Self = Self::Decimal { digits: 0, exponent: 0 };
    pub(in crate::number) const MOST_DIGITS: usize = 18;

    /// The exact value of a float, if it is finite.
    pub(crate) fn binary(float: f64) -> Option<Self> {
        let (mantissa, exponent, sign) = float.integer_decode();
        float.is_finite().then(|| Self::dyadic(mantissa as i64 * i64::from(sign), exponent))
    }

    /// [`Self::binary`], with a refusal.
    pub(crate) fn finite(float: f64) -> Result<Self> {
        Self::binary(float).ok_or_else(|| {
            Error::invalid("", format_args!("{float} has no exact value; give a finite number"))
        })
    }

    /// `factor * 2^exponent`.
    #[inline]
    pub(in crate::number) fn dyadic(factor: i64, exponent: i16) -> Self {
        match factor.trailing_zeros() {
            i64::BITS => Self::Binary { odd: 0, exponent: 0 },
            zeros => Self::Binary { odd: factor >> zeros, exponent: exponent + zeros as i16 },
        }
    }

    /// The number as a decimal, if it is a short one.
    pub(crate) fn decimal(number: &Number) -> Option<Self> {
        let (digits, exponent) = number.as_short_decimal().map(without_zeros)?;
        Some(Self::Decimal { digits, exponent: exponent.try_into().ok()? })
    }

    pub(crate) fn exact(&self) -> Number {
        match self {
            Self::Decimal { digits, exponent } => Number::scaled((*digits).into(), 10, (*exponent).into()),
            Self::Binary { odd, exponent } => Number::scaled((*odd).into(), 2, (*exponent).into()),
            Self::Other(number) => (**number).clone(),
        }
    }

    /// Whether both are held as decimals, and are equal.
    pub(crate) fn is_same_decimal(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Decimal { .. }, Self::Decimal { .. }))
            && self.identity() == other.identity()
    }

    #[inline]
    pub(crate) fn identity(&self) -> Identity {
        let decimal = |digits: i64, exponent: i32| {
            let (digits, exponent) = without_zeros((digits, exponent));
            Identity::Decimal(digits, exponent)
        };
        match self {
            Self::Decimal { digits, exponent } => decimal(*digits, (*exponent).into()),
            Self::Binary { odd, exponent } => match as_decimal(*odd, *exponent) {
                Some((digits, exponent)) => decimal(digits, exponent),
                None => Identity::Binary(*odd, *exponent),
            },
            Self::Other(number) => match number.as_short_decimal() {
                Some((digits, exponent)) => decimal(digits, exponent),
                None => match as_float(&number.lowest_terms()) {
                    Some(Self::Binary { odd, exponent }) => Identity::Binary(odd, exponent),
                    _ => Identity::Other(Arc::clone(number)),
                },
            },
        }
    }
}

#[inline]
fn without_zeros((mut digits, mut exponent): (i64, i32)) -> (i64, i32) {
    while digits != 0 && digits % 10 == 0 {
        digits /= 10;
        exponent += 1;
    }
    (digits, if digits == 0 { 0 } else { exponent })
}

/// The digits and the exponent of a float that is also a short decimal.
#[inline]
fn as_decimal(mut odd: i64, twos: i16) -> Option<(i64, i32)> {
    let (digits, exponent) = if twos < 0 {
        (odd.checked_mul(5_i64.checked_pow(twos.unsigned_abs().into())?)?, twos)
    } else {
        let mut tens = 0;
        while tens < twos && odd % 5 == 0 {
            odd /= 5;
            tens += 1;
        }
        (odd.checked_mul(2_i64.checked_pow((twos - tens) as u32)?)?, tens)
    };
    (digits.unsigned_abs() < 10_u64.pow(Compact::MOST_DIGITS as u32)).then_some((digits, exponent.into()))
}

/// The number as a float with any exponent, if it is held as a short integer times a power of two.
fn as_float(number: &Number) -> Option<Compact> {
    let (numerator, denominator) = number.fraction();
    let raised = numerator.trailing_zeros()?;
    let lowered = denominator.trailing_zeros()?;
    let odd = i64::try_from(numerator >> raised).ok().filter(|odd| odd.unsigned_abs() >> 53 == 0)?;
    let exponent = i16::try_from(raised as i64 - lowered as i64).ok()?;
    (denominator >> lowered).is_one().then_some(Compact::Binary { odd, exponent })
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
        as_float(&number).unwrap_or_else(|| Self::Other(Arc::new(number)))
    }
}
