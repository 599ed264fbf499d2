//! Exact numbers: reading, arithmetic, writing, and floats with a proven error.

mod arithmetic;
mod digits;
mod exact;
mod filter;
mod gcd;
mod integer;
mod parse;
mod ring;
mod root_sum;
mod rounding;
mod storage;
#[cfg(test)]
mod tests;
mod wide;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroI128;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed as _, ToPrimitive, Zero};

#[cfg(feature = "service")]
pub(crate) use digits::{append_digits, leading_digits};
pub(crate) use exact::Exact;
pub(crate) use filter::{Approx, StaticBound, Tagged};
pub(crate) use integer::{Integer, approx_after_shift, over_one_denominator};
pub(crate) use ring::{Ring, Signed};
pub(crate) use root_sum::RootSum;
pub(crate) use storage::{Compact, Grid, PackedNumbers, on_small_lattice};
pub(crate) use wide::Wide;

use crate::error::Error;

/// An exact rational number.
///
/// It reads decimals and fractions as written, and prints in lowest terms. The operators work on
/// values and on references; like the integers', `/` panics on a zero divisor.
///
/// ```
/// use exact_geometry_core::Number;
///
/// let (tenth, third): (Number, Number) = ("0.1".parse()?, "1/3".parse()?);
/// let sum = tenth + third;
/// assert_eq!(sum.to_string(), "13/30");
/// assert_eq!(sum.to_decimal(4), "0.4333");
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Number(Repr);

/// Both forms have a positive denominator. Neither is reduced: the gcd waits until a number is written.
#[derive(Clone)]
enum Repr {
    Short(Short),
    Long(Arc<BigRational>),
}

#[derive(Clone, Copy)]
struct Short {
    numerator: i128,
    denominator: NonZeroI128,
}

impl Short {
    fn new(numerator: i128, denominator: i128) -> Option<Self> {
        Some(Self { numerator, denominator: NonZeroI128::new(denominator)? })
    }

    fn parts(self) -> (i128, i128) {
        (self.numerator, self.denominator.get())
    }
}

impl Number {
    pub(crate) const ZERO: Self = Self::integer(0);
    pub(crate) const ONE: Self = Self::integer(1);

    pub(crate) const fn integer(numerator: i128) -> Self {
        Self(Repr::Short(Short { numerator, denominator: NonZeroI128::new(1).unwrap() }))
    }

    fn ratio(numerator: BigInt, denominator: BigInt) -> Self {
        assert!(!denominator.is_zero(), "division by zero");
        if numerator.is_zero() {
            return Self::ZERO;
        }
        let (numerator, denominator) =
            if denominator.is_negative() { (-numerator, -denominator) } else { (numerator, denominator) };
        match numerator.to_i128().zip(denominator.to_i128()).and_then(|(n, d)| Short::new(n, d)) {
            Some(short) => Self(Repr::Short(short)),
            None => Self(Repr::Long(Arc::new(BigRational::new_raw(numerator, denominator)))),
        }
    }

    pub(crate) fn from_integer(integer: BigInt) -> Self {
        Self::ratio(integer, 1.into())
    }

    /// `factor * base^exponent`.
    pub(crate) fn scaled(factor: i128, base: u8, exponent: i32) -> Self {
        let size = exponent.unsigned_abs();
        let short = short_power(base, size).and_then(|power| {
            if exponent < 0 { Short::new(factor, power) } else { Short::new(factor.checked_mul(power)?, 1) }
        });
        match short {
            Some(short) => Self(Repr::Short(short)),
            None if exponent < 0 => Self::ratio(factor.into(), BigInt::from(base).pow(size)),
            None => Self::from_integer(BigInt::from(base).pow(size) * factor),
        }
    }

    fn long(&self) -> Cow<'_, BigRational> {
        match &self.0 {
            Repr::Short(short) => {
                Cow::Owned(BigRational::new_raw(short.numerator.into(), short.denominator.get().into()))
            }
            Repr::Long(long) => Cow::Borrowed(long),
        }
    }

    /// How the number compares with zero.
    pub(crate) fn sign(&self) -> Ordering {
        match &self.0 {
            Repr::Short(short) => short.numerator.cmp(&0),
            Repr::Long(long) => long.numer().sign().cmp(&num_bigint::Sign::NoSign),
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    /// The number without its sign.
    pub fn abs(&self) -> Self {
        if self.sign().is_lt() { -self } else { self.clone() }
    }

    pub(crate) fn lowest_terms(&self) -> Self {
        match &self.0 {
            Repr::Short(short) => {
                let (numerator, denominator) = short.parts();
                let factor = gcd::of_short(numerator, denominator);
                Short::new(numerator / factor, denominator / factor)
                    .map_or_else(|| self.clone(), |short| Self(Repr::Short(short)))
            }
            Repr::Long(long) => {
                let (numerator, denominator) = gcd::cancel(long.numer(), long.denom());
                Self::ratio(numerator, denominator)
            }
        }
    }

    /// The memory that it takes beside its own size.
    pub(crate) fn bytes(&self) -> usize {
        match &self.0 {
            Repr::Short(_) => 0,
            Repr::Long(long) => {
                2 * size_of::<BigRational>() + (long.numer().bits() + long.denom().bits()) as usize / 8
            }
        }
    }

    /// The length of the longer of the numerator and the denominator, as they are held.
    pub(crate) fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Short(short) => {
                let either = short.numerator.unsigned_abs() | short.denominator.unsigned_abs().get();
                (u128::BITS - either.leading_zeros()).into()
            }
            Repr::Long(long) => long.numer().bits().max(long.denom().bits()),
        }
    }
}

#[inline]
fn short_power(base: u8, exponent: u32) -> Option<i128> {
    const TENS: [i128; 39] = {
        let mut powers = [1; 39];
        let mut next = 1;
        while next < powers.len() {
            powers[next] = 10 * powers[next - 1];
            next += 1;
        }
        powers
    };
    match base {
        2 => (exponent < 127).then(|| 1 << exponent),
        10 => TENS.get(exponent as usize).copied(),
        _ => i128::from(base).checked_pow(exponent),
    }
}

/// Zero.
impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::integer(integer.into())
    }
}

/// The float's exact value. NaN and the infinities are refused.
impl TryFrom<f64> for Number {
    type Error = Error;

    fn try_from(float: f64) -> Result<Self, Error> {
        Compact::finite(float).map(|float| float.exact())
    }
}

impl From<BigRational> for Number {
    fn from(rational: BigRational) -> Self {
        let (numerator, denominator) = rational.into_raw();
        Self::ratio(numerator, denominator)
    }
}

impl From<&Number> for BigRational {
    fn from(number: &Number) -> Self {
        number.lowest_terms().long().into_owned()
    }
}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Short(short) if short.denominator.get() == 1 => short.parts().hash(state),
            _ => match self.lowest_terms().0 {
                Repr::Short(short) => short.parts().hash(state),
                Repr::Long(long) => (long.numer(), long.denom()).hash(state),
            },
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lowest_terms().0 {
            Repr::Short(short) => {
                let mut digits = itoa::Buffer::new();
                f.write_str(digits.format(short.numerator))?;
                if short.denominator.get() != 1 {
                    f.write_str("/")?;
                    f.write_str(digits.format(short.denominator.get()))?;
                }
                Ok(())
            }
            Repr::Long(long) => write!(f, "{long}"),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
