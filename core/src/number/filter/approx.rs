//! Floats that carry a bound on their own error.
//!
//! An [`Approx`] stands for an exact number within `error` of `value`. Each operation adds to the bound
//! what its operands' errors can contribute, `EPSILON * |value|` for its own rounding (twice what IEEE 754
//! allows), and `UNDERFLOW` where a product could vanish. The bounds are computed in floats as well, and so
//! can fall short by a factor of `1 + 2^-50` for each operation. That stays below 1.01 for any formula of
//! under 2^40 operations, and every use of a bound doubles it first.
//!
//! An overflow makes the error infinite or NaN, and then nothing is certain.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Signed;

use crate::number::{Number, Repr, Ring};

/// More than any underflow can lose, yet large enough that its square is no slow subnormal.
const UNDERFLOW: f64 = 1e-150;

/// Bounds past this count as infinite, so that the product of two finite ones cannot overflow.
const LARGEST_BOUND: f64 = 1e150;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Approx {
    pub(super) value: f64,
    pub(super) error: f64,
}

impl Approx {
    pub(in crate::number) const EXACTLY_ONE: Self = Self { value: 1.0, error: 0.0 };

    /// From the result of an `approximate` method.
    #[inline]
    pub(crate) fn near(value: f64) -> Self {
        Self { value, error: 2.0 * f64::EPSILON * value.abs() + UNDERFLOW }
    }

    /// For a number that was itself only within this share of the true one.
    pub(crate) fn with_share_of_error(self, share: f64) -> Self {
        Self { error: self.error + share * self.value.abs(), ..self }
    }

    #[inline(always)]
    pub(crate) fn value(self) -> f64 {
        self.value
    }

    /// How far the exact number can be from [`Self::value`].
    #[inline(always)]
    pub(crate) fn error_bound(self) -> f64 {
        2.0 * self.error
    }

    /// The quotient. A divisor that may be zero makes the error infinite.
    #[inline]
    pub(crate) fn over(self, divisor: Self) -> Self {
        let value = self.value / divisor.value;
        let least = divisor.value.abs() - 2.0 * divisor.error;
        let inherited = (self.error + value.abs() * divisor.error) / least;
        let is_safe = least > 2.0 * divisor.error;
        Self {
            value,
            error: if is_safe { inherited + (f64::EPSILON * value.abs() + UNDERFLOW) } else { f64::INFINITY },
        }
    }

    /// The square root of the magnitude, as `|√x - √v| = |x - v| / (√x + √v)`, which is also at most `√|x - v|`.
    pub(crate) fn sqrt(self) -> Self {
        let value = self.value.abs().sqrt();
        Self { value, error: (self.error / value).min(self.error.sqrt()) + f64::EPSILON * value }
    }

    /// `factors · point + shift` with a third of the work of its steps. The factors and the shift must be results of
    /// [`Self::near`], and so off by two `EPSILON` of themselves and by `UNDERFLOW`. Four roundings add two more.
    #[inline(always)]
    pub(crate) fn affine(factors: &[Self; 3], point: &[Self; 3], shift: Self) -> Self {
        let mut sum = Self { value: shift.value, error: 2.0 * shift.error + UNDERFLOW };
        for (factor, coordinate) in factors.iter().zip(point) {
            let spread = coordinate.error + 4.0 * f64::EPSILON * coordinate.value.abs();
            sum.value += factor.value * coordinate.value;
            sum.error += (factor.value.abs() + UNDERFLOW / f64::EPSILON) * spread;
        }
        // This makes an overflow infinite.
        Self { error: sum.error + f64::EPSILON * sum.value.abs(), ..sum }
    }

    /// The lesser of two. Neither's error can move it by more than its own size.
    #[inline]
    pub(crate) fn min(self, other: Self) -> Self {
        Self { value: self.value.min(other.value), error: self.error + other.error }
    }

    #[inline]
    pub(crate) fn certainly_positive(self) -> bool {
        self.value > 2.0 * self.error
    }

    #[inline]
    pub(crate) fn certainly_negative(self) -> bool {
        -self.value > 2.0 * self.error
    }

    #[inline]
    pub(crate) fn certainly_nonzero(self) -> bool {
        self.value.abs() > 2.0 * self.error
    }

    /// The exact number's sign, if the bound settles it. Zero is never certain.
    #[inline]
    pub(crate) fn certain_sign(self) -> Option<Ordering> {
        self.certainly_nonzero().then(|| self.value.total_cmp(&0.0))
    }

    pub(crate) fn certain_order(self, other: Self) -> Option<Ordering> {
        self.minus(&other).certain_sign()
    }

    /// A float at or below the exact number: `-inf`, or within `±1e150`.
    #[inline]
    pub(crate) fn lower(self) -> f64 {
        // The last term pays for the rounding of this subtraction.
        let bound = self.value - (2.0 * self.error + f64::EPSILON * self.value.abs());
        if bound.abs() <= LARGEST_BOUND { bound } else { f64::NEG_INFINITY }
    }

    /// A float at or above the exact number: `inf`, or within `±1e150`.
    #[inline]
    pub(crate) fn upper(self) -> f64 {
        -Self { value: -self.value, error: self.error }.lower()
    }
}

impl Ring for Approx {
    const ZERO: Self = Self { value: 0.0, error: 0.0 };

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let value = self.value + other.value;
        Self { value, error: self.error + other.error + f64::EPSILON * value.abs() }
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&Self { value: -other.value, error: other.error })
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let value = self.value * other.value;
        let inherited = (self.value.abs() + self.error) * other.error + other.value.abs() * self.error;
        Self { value, error: inherited + (f64::EPSILON * value.abs() + UNDERFLOW) }
    }
}

impl From<&Number> for Approx {
    fn from(number: &Number) -> Self {
        Self::near(number.approximate())
    }
}

impl Number {
    /// A float that is three roundings from the number, or within `UNDERFLOW` of it, or infinite.
    pub(crate) fn approximate(&self) -> f64 {
        let long = match &self.0 {
            Repr::Short(short) => return to_float(short.numerator) / to_float(short.denominator.get()),
            Repr::Long(long) => long,
        };
        let (numerator, raised) = leading_bits(long.numer());
        let (denominator, lowered) = leading_bits(long.denom());
        // The quotient lies within 2^±64, so these powers of two scale it without rounding.
        let size = match raised - lowered {
            ..-900 => 0.0,
            power @ -900..=900 => numerator / denominator * f64::from_bits(((1023 + power) as u64) << 52),
            _ => f64::INFINITY,
        };
        if long.numer().is_negative() { -size } else { size }
    }
}

/// The same as `as f64`, which for 128 bits is a slow library call.
fn to_float(integer: i128) -> f64 {
    #[inline(never)]
    fn wide(integer: i128) -> f64 {
        integer as f64
    }
    i64::try_from(integer).map_or_else(|_| wide(integer), |narrow| narrow as f64)
}

/// The first 64 bits of the magnitude, and how many follow them.
fn leading_bits(integer: &BigInt) -> (f64, i64) {
    let dropped = integer.bits().saturating_sub(64);
    let mut words = integer.iter_u64_digits().rev();
    let top = u128::from(words.next().unwrap_or(0));
    let leading = words.next().map_or(top, |next| (top << 64 | u128::from(next)) >> (top.ilog2() + 1));
    (leading as u64 as f64, dropped as i64)
}

impl crate::number::Signed for Approx {
    const ONE: Self = Self::EXACTLY_ONE;

    #[inline(always)]
    fn known_sign(&self) -> Option<Ordering> {
        self.certain_sign()
    }
}
