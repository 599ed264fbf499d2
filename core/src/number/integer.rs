//! Integers of any length. Formulas with many products run in these, over one denominator, as that saves the
//! arithmetic on denominators and most allocations.

use std::array::from_fn;
use std::cmp::Ordering;

use dashu_int::ops::Gcd;
use dashu_int::{IBig, Sign, UBig, Word};
use num_bigint::BigInt;

use super::{Approx, Exact, Number, Repr, Ring, Short, Signed};

pub(crate) type Integer = IBig;

pub(super) fn from_big(integer: &BigInt) -> Integer {
    let bytes: Vec<[u8; 8]> = integer.iter_u64_digits().map(u64::to_le_bytes).collect();
    let sign = if integer.sign() == num_bigint::Sign::Minus { Sign::Negative } else { Sign::Positive };
    Integer::from_parts(sign, UBig::from_le_bytes(bytes.as_flattened()))
}

pub(super) fn to_big(integer: &Integer) -> BigInt {
    let (sign, words) = integer.as_sign_words();
    let mut halves = Vec::with_capacity(2 * words.len());
    for word in words {
        halves.extend(word.to_le_bytes().as_chunks().0.iter().map(|&half| u32::from_le_bytes(half)));
    }
    BigInt::new(if sign == Sign::Negative { num_bigint::Sign::Minus } else { num_bigint::Sign::Plus }, halves)
}

impl Number {
    /// A numerator and a positive denominator, not reduced.
    pub(crate) fn fraction(&self) -> (Integer, Integer) {
        match &self.0 {
            Repr::Short(short) => (short.numerator.into(), short.denominator.get().into()),
            Repr::Long(long) => (from_big(long.numer()), from_big(long.denom())),
        }
    }

    /// The denominator must not be zero.
    pub(crate) fn quotient(numerator: &Integer, denominator: &Integer) -> Self {
        let Some(twos) = numerator.trailing_zeros().min(denominator.trailing_zeros()) else {
            assert!(!denominator.is_zero(), "division by zero");
            return Self::ZERO;
        };
        if let (Ok(numerator), Ok(denominator @ 1..)) =
            (i128::try_from(numerator), i128::try_from(denominator))
        {
            return Short::new(numerator >> twos, denominator >> twos)
                .map_or(Self::ZERO, |short| Self(Repr::Short(short)));
        }
        // Binary coordinates leave long runs of twos, which cost nothing to cancel.
        let numerator = (numerator >> twos) * denominator.sign();
        let denominator = (denominator >> twos) * denominator.sign();
        let short = i128::try_from(&numerator).ok().zip(i128::try_from(&denominator).ok());
        match short.and_then(|(numerator, denominator)| Short::new(numerator, denominator)) {
            Some(short) => Self(Repr::Short(short)),
            None => Self::ratio(to_big(&numerator), to_big(&denominator)),
        }
    }
}

/// Rows of numbers as integers, and their common positive denominator.
pub(crate) fn over_one_denominator<const N: usize, const M: usize>(
    rows: [&[Number; M]; N],
) -> ([[Integer; M]; N], Integer) {
    if let Some((rows, denominator)) = over_one_short_denominator(rows) {
        return (from_fn(|row| from_fn(|column| rows[row][column].into())), denominator.into());
    }
    // With the twos counted apart, binary floats need no division and decimals a short one.
    let mut common_odd = Integer::ONE;
    let mut common_twos = 0;
    let mut split = |number: &Number| {
        let (numerator, denominator) = number.fraction();
        let twos = denominator.trailing_zeros().unwrap_or(0);
        let odd = denominator >> twos;
        if !odd.is_one() && odd != common_odd && !(&common_odd % &odd).is_zero() {
            common_odd = &common_odd / (&common_odd).gcd(&odd) * &odd;
        }
        common_twos = common_twos.max(twos);
        (numerator, odd, twos)
    };
    let parts: [[_; M]; N] = from_fn(|row| from_fn(|column| split(&rows[row][column])));
    let scaled = |(numerator, odd, twos): (Integer, Integer, usize)| {
        (if odd == common_odd { numerator } else { numerator * (&common_odd / odd) }) << (common_twos - twos)
    };
    (parts.map(|row| row.map(scaled)), common_odd << common_twos)
}

/// The same in machine integers, if all of it fits them.
#[inline]
fn over_one_short_denominator<const N: usize, const M: usize>(
    rows: [&[Number; M]; N],
) -> Option<([[i128; M]; N], i128)> {
    let split = |number: &Number| {
        let Repr::Short(short) = number.0 else { return None };
        let twos = short.denominator.trailing_zeros();
        Some((
            i64::try_from(short.numerator).ok()?,
            u64::try_from(short.denominator.get() >> twos).ok()?,
            twos,
        ))
    };
    let mut common_odd = 1_u64;
    let mut common_twos = 0;
    for number in rows.iter().copied().flatten() {
        let (_, odd, twos) = split(number)?;
        if odd != 1 && odd != common_odd {
            common_odd = common_odd.checked_mul(odd / common_odd.gcd(odd))?;
        }
        common_twos = common_twos.max(twos);
    }
    let raised = |value: i128, twos: u32| Some(value << twos).filter(|raised| raised >> twos == value);
    let mut scaled = [[0; M]; N];
    for (own, number) in scaled.as_flattened_mut().iter_mut().zip(rows.iter().copied().flatten()) {
        let (numerator, odd, twos) = split(number)?;
        let factor = if odd == 1 { common_odd } else { common_odd / odd };
        *own = raised(i128::from(numerator) * i128::from(factor), common_twos - twos)?;
    }
    Some((scaled, raised(common_odd.into(), common_twos)?))
}

/// `integer / 2^shift`.
#[inline]
pub(crate) fn approx_after_shift(integer: &Integer, shift: usize) -> Approx {
    let (sign, words) = integer.as_sign_words();
    let top = words.iter().rev().take(128 / Word::BITS as usize);
    let below = (words.len() - top.len()) * Word::BITS as usize;
    let top = top.fold(0, |top: u128, &word| top << Word::BITS | u128::from(word));
    // A signed integer is quicker to convert.
    let cut = 65_u32.saturating_sub(top.leading_zeros());
    let (leading, dropped) = ((top >> cut) as i64 as f64, below + cut as usize);
    // Dropping the low bits and converting are two roundings, and these powers of two scale without one.
    let size = match dropped as i64 - shift as i64 {
        ..-900 => 0.0,
        power @ -900..=900 => leading * f64::from_bits(((1023 + power) as u64) << 52),
        _ => f64::INFINITY,
    };
    Approx::near(if sign == Sign::Negative { -size } else { size })
}

impl Exact for Integer {
    #[inline]
    fn signum(&self) -> Ordering {
        self.cmp(&<Self as Ring>::ZERO)
    }

    fn exact(&self) -> Number {
        Number::quotient(self, &Self::ONE)
    }

    fn approx(&self) -> Approx {
        approx_after_shift(self, 0)
    }
}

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

impl Signed for Integer {
    const ONE: Self = Self::ONE;

    #[inline]
    fn known_sign(&self) -> Option<Ordering> {
        Some(Exact::signum(self))
    }
}
