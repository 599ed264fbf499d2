//! Correctly rounded decimals, of numbers and of their square roots.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use num_traits::ToPrimitive;

use super::{Approx, Compact, Number, Repr, Ring};

/// A positive number cut off after some digits: `digits * 10^exponent`, and a little more.
struct Truncated {
    digits: UBig,
    exponent: i64,
    is_exact: bool,
    /// How the part that was cut off compares with half of the last place.
    rest: Ordering,
}

impl Number {
    /// The nearest decimal with that many significant digits (at least one); ties go to the even one.
    /// It has no trailing zeros, and is written like `1.5e-9` unless its exponent is from -7 to 20.
    pub fn to_decimal(&self, significant_digits: u8) -> String {
        Approx::from(self).certain_decimal(significant_digits).unwrap_or_else(|| {
            let sign = if self.sign().is_lt() { "-" } else { "" };
            self.truncated_root(1, significant_digits).map_or_else(|| "0".into(), |cut| cut.rounded(sign))
        })
    }

    /// The square root of this number's magnitude, rounded and written as by [`Self::to_decimal`].
    pub fn sqrt_to_decimal(&self, significant_digits: u8) -> String {
        Approx::from(self).sqrt().certain_decimal(significant_digits).unwrap_or_else(|| {
            self.truncated_root(2, significant_digits).map_or_else(|| "0".into(), |cut| cut.rounded(""))
        })
    }

    /// The cube root of this number's magnitude, rounded and written as by [`Self::to_decimal`].
    pub fn cbrt_to_decimal(&self, significant_digits: u8) -> String {
        self.truncated_root(3, significant_digits).map_or_else(|| "0".into(), |cut| cut.rounded(""))
    }

    /// The nearest `f64`; ties go to the even one. Past the largest it is infinite.
    ///
    /// ```
    /// use exact_geometry_core::Number;
    ///
    /// assert_eq!("1/10".parse::<Number>()?.to_f64(), 0.1);
    /// assert_eq!(Number::try_from(0.1)?.to_string(), "3602879701896397/36028797018963968");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn to_f64(&self) -> f64 {
        const EXACT: u128 = 1 << f64::MANTISSA_DIGITS;
        match self.0 {
            // Both convert exactly, and IEEE 754 rounds their quotient correctly.
            Repr::Short(short)
                if short.numerator.unsigned_abs() | short.denominator.unsigned_abs().get() < EXACT =>
            {
                short.numerator as i64 as f64 / short.denominator.get() as i64 as f64
            }
            _ => self.long().to_f64().expect("a denominator is never zero"),
        }
    }

    /// The same written as by [`Self::to_decimal`], if that takes at most 255 digits.
    pub(crate) fn to_exact_decimal(&self) -> Option<String> {
        let (numerator, denominator) = self.fraction();
        let most_digits = (numerator.bit_len() / 3 + denominator.bit_len() + 1).min(255);
        let Some(cut) = self.truncated_root(1, most_digits as u8) else { return Some("0".into()) };
        cut.is_exact.then(|| cut.rounded(if self.sign().is_lt() { "-" } else { "" }))
    }

    /// The nearest decimal of that many digits to this number's magnitude.
    pub(crate) fn rounded(&self, significant_digits: u8) -> Self {
        self.cut_to(1, significant_digits, |cut| cut.rest.is_ge())
    }

    /// The least decimal of that many digits that is no less than this number's magnitude.
    pub(crate) fn rounded_up(&self, significant_digits: u8) -> Self {
        self.cut_to(1, significant_digits, |cut| !cut.is_exact)
    }

    /// The greatest that is no more.
    pub(crate) fn rounded_down(&self, significant_digits: u8) -> Self {
        self.cut_to(1, significant_digits, |_| false)
    }

    /// The greatest number of that many digits that is at most its square root.
    pub(crate) fn root_rounded_down(&self, significant_digits: u8) -> Self {
        self.cut_to(2, significant_digits, |_| false)
    }

    fn cut_to(&self, degree: usize, significant_digits: u8, goes_up: fn(&Truncated) -> bool) -> Self {
        self.truncated_root(degree, significant_digits).map_or(Self::ZERO, |cut| {
            let digits = super::Integer::from(&cut.digits + u8::from(goes_up(&cut)));
            Self::quotient(&digits, &super::Integer::ONE) * Self::scaled(1, 10, cut.exponent as i32)
        })
    }

    /// The power of ten of the first digit, unless the number is zero.
    pub(crate) fn decimal_exponent(&self) -> Option<i32> {
        self.truncated_root(1, 1)?.exponent.try_into().ok()
    }

    /// The power of two of the first bit. The number must not be zero.
    pub(crate) fn binary_exponent(&self) -> i32 {
        let (numerator, denominator) = self.fraction();
        let at_most = numerator.unsigned_abs().bit_len() as i32 - denominator.bit_len() as i32;
        at_most - i32::from(self.abs() < Self::scaled(1, 2, at_most))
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
        let digits = i64::try_from(cut.digits).ok().filter(|_| cut.is_exact)?;
        Some((digits * self.sign() as i64, cut.exponent.try_into().ok()?))
    }

    /// The first `count` digits of the magnitude's root of that degree, unless the number is zero.
    fn truncated_root(&self, degree: usize, count: u8) -> Option<Truncated> {
        if self.is_zero() {
            return None;
        }
        let (numerator, denominator) = self.fraction();
        let count = count.max(1);
        let numerator = numerator.unsigned_abs();
        let denominator = denominator.unsigned_abs();
        let ten = UBig::from(10_u8);
        let least = ten.pow(usize::from(count) - 1);
        // The lengths give a first guess, which the loop corrects.
        let size = (numerator.bit_len() as f64 - denominator.bit_len() as f64) * std::f64::consts::LOG10_2
            / degree as f64;
        let mut exponent = size.floor() as i64 + 1 - i64::from(count);
        loop {
            let power = ten.pow(exponent.unsigned_abs() as usize * degree);
            let (numerator, denominator) = if exponent < 0 {
                (&numerator * power, denominator.clone())
            } else {
                (numerator.clone(), &denominator * power)
            };
            let (whole, remainder) = (&numerator).div_rem(&denominator);
            let digits = whole.nth_root(degree);
            if digits < least {
                exponent -= 1;
            } else if digits >= &least * 10_u8 {
                exponent += 1;
            } else {
                // numerator / denominator against (digits + 1/2)^degree.
                let rest = (numerator << degree).cmp(&(((&digits << 1) + 1_u8).pow(degree) * denominator));
                let is_exact = remainder.is_zero() && digits.pow(degree) == whole;
                return Some(Truncated { digits, exponent, is_exact, rest });
            }
        }
    }
}

impl Approx {
    /// What [`Number::to_decimal`] gives, if that is the same for every number within the error.
    pub(crate) fn certain_decimal(self, significant_digits: u8) -> Option<String> {
        let power = |exponent: u32| 10_u64.checked_pow(exponent).map(|power| Self::near(power as f64));
        let count = u32::from(significant_digits);
        if !(1..=15).contains(&count) {
            return None;
        }
        let is_negative = self.certain_sign()?.is_lt();
        let size = if is_negative { Self::ZERO.minus(&self) } else { self };
        // A wrong guess at the exponent fails the test below.
        let exponent = size.value().log10().floor() as i32 + 1 - count as i32;
        let unit = power(exponent.unsigned_abs())?;
        let scaled = if exponent < 0 { size.times(&unit) } else { size.over(unit) };
        let digits = scaled.value().round();
        let least = 10_u64.pow(count - 1) as f64;
        let is_certain =
            scaled.lower() > least.max(digits - 0.5) && scaled.upper() < (10.0 * least).min(digits + 0.5);
        let sign = if is_negative { "-" } else { "" };
        is_certain.then(|| written(sign, itoa::Buffer::new().format(digits as u64), exponent.into()))
    }
}

impl Truncated {
    fn rounded(self, sign: &str) -> String {
        let goes_up = self.rest.is_gt() || self.rest.is_eq() && self.digits.bit(0);
        written(sign, &(self.digits + u8::from(goes_up)).to_string(), self.exponent)
    }
}

/// `padded * 10^exponent`.
fn written(sign: &str, padded: &str, exponent: i64) -> String {
    const ZEROS: &str = "00000000000000000000";
    let first_place = exponent + padded.len() as i64 - 1;
    let digits = padded.trim_end_matches('0');
    let with_point = |whole: usize| match digits.split_at_checked(whole) {
        Some((before, after)) if !after.is_empty() => [sign, before, ".", after].concat(),
        _ => [sign, digits, &ZEROS[..whole - digits.len()]].concat(),
    };
    match first_place {
        -7..0 => [sign, "0.", &ZEROS[..first_place.unsigned_abs() as usize - 1], digits].concat(),
        0..=20 => with_point(first_place as usize + 1),
        _ => format!("{}e{first_place:+}", with_point(1)),
    }
}
