//! Correctly rounded decimals, of numbers and of their square roots.

use std::cmp::Ordering;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Compact, Number, Repr};

/// A positive number cut off after some digits: `digits * 10^exponent`, and a little more.
struct Truncated {
    digits: BigUint,
    exponent: i64,
    is_exact: bool,
    /// How the part that was cut off compares with half of the last place.
    rest: Ordering,
}

impl Number {
    /// The nearest decimal with that many significant digits (at least one); ties go to the even one.
    /// It has no trailing zeros, and is written like `1.5e-9` unless its exponent is from -7 to 20.
    pub fn to_decimal(&self, significant_digits: u8) -> String {
        let sign = if self.sign().is_lt() { "-" } else { "" };
        self.truncated_root(1, significant_digits).map_or_else(|| "0".into(), |cut| cut.rounded(sign))
    }

    /// The square root of this number's magnitude, written as by [`Self::to_decimal`].
    pub(crate) fn sqrt_to_decimal(&self, significant_digits: u8) -> String {
        self.truncated_root(2, significant_digits).map_or_else(|| "0".into(), |cut| cut.rounded(""))
    }

    /// The power of ten of the first digit, unless the number is zero.
    pub(crate) fn decimal_exponent(&self) -> Option<i32> {
        self.truncated_root(1, 1)?.exponent.try_into().ok()
    }

    /// The digits and the exponent, if this is a decimal as short as a [`Compact::Decimal`].
    pub(super) fn as_short_decimal(&self) -> Option<(i64, i32)> {
        if let Repr::Short(short) = self.0 {
            // Most fractions are ruled out by a factor of their denominator other than 2 and 5.
            let (numerator, denominator) = short.parts();
            let mut rest = denominator >> denominator.trailing_zeros();
            while rest % 5 == 0 {
                rest /= 5;
            }
            if numerator % rest != 0 {
                return None;
            }
        }
        let Some(cut) = self.truncated_root(1, Compact::MOST_DIGITS as u8) else { return Some((0, 0)) };
        let digits = cut.digits.to_i64().filter(|_| cut.is_exact)?;
        Some((digits * self.sign() as i64, cut.exponent.try_into().ok()?))
    }

    /// The first `count` digits of the magnitude's root of that degree, unless the number is zero.
    fn truncated_root(&self, degree: u32, count: u8) -> Option<Truncated> {
        if self.is_zero() {
            return None;
        }
        let (long, count) = (self.long(), count.max(1));
        let (above, below) = (long.numer().magnitude(), long.denom().magnitude());
        let ten = BigUint::from(10_u8);
        let least = ten.pow(u32::from(count) - 1);
        // The lengths give a first guess, which the loop corrects.
        let size =
            (above.bits() as f64 - below.bits() as f64) * std::f64::consts::LOG10_2 / f64::from(degree);
        let mut exponent = size.floor() as i64 + 1 - i64::from(count);
        loop {
            let power = ten.pow(exponent.unsigned_abs() as u32 * degree);
            let (above, below) =
                if exponent < 0 { (above * power, below.clone()) } else { (above.clone(), below * power) };
            let (whole, remainder) = above.div_rem(&below);
            let digits = whole.nth_root(degree);
            if digits < least {
                exponent -= 1;
            } else if digits >= &least * 10_u8 {
                exponent += 1;
            } else {
                // above / below against (digits + 1/2)^degree.
                let rest = (above << degree).cmp(&(((&digits << 1_u8) + 1_u8).pow(degree) * below));
                let is_exact = remainder.is_zero() && digits.pow(degree) == whole;
                return Some(Truncated { digits, exponent, is_exact, rest });
            }
        }
    }
}

impl Truncated {
    fn rounded(self, sign: &str) -> String {
        let goes_up = self.rest.is_gt() || self.rest.is_eq() && self.digits.is_odd();
        let padded = (self.digits + u8::from(goes_up)).to_string();
        let first_place = self.exponent + padded.len() as i64 - 1;
        let digits = padded.trim_end_matches('0');
        let with_point = |whole: usize| match digits.split_at_checked(whole) {
            Some((before, after)) if !after.is_empty() => format!("{sign}{before}.{after}"),
            _ => format!("{sign}{digits:0<whole$}"),
        };
        match first_place {
            -7..0 => format!("{sign}0.{}{digits}", "0".repeat(first_place.unsigned_abs() as usize - 1)),
            0..=20 => with_point(first_place as usize + 1),
            _ => format!("{}e{first_place:+}", with_point(1)),
        }
    }
}
