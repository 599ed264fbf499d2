//! Reading numbers from text.

use std::str::FromStr;

use num_bigint::BigInt;

use super::digits::{append_digits, append_many_digits};
use super::{Compact, Number};
use crate::error::{Error, Result, excerpt};

const MOST_CHARACTERS: usize = 2000;
const LARGEST_EXPONENT: i32 = 400;

impl Compact {
    /// Reads the usual spelling, such as `-12.5e-3`, at `bytes[at..]`, and returns where it ends.
    /// `None` leaves the verdict to [`Self::parse`].
    #[inline(always)]
    pub(crate) fn scan_decimal(bytes: &[u8], at: usize) -> Option<(Self, usize)> {
        let negative = bytes.get(at) == Some(&b'-');
        let start = at + usize::from(negative);
        let (mut digits, mut end) = append_digits(0, bytes, start);
        let mut count = end - start;
        let mut exponent = 0;
        if bytes.get(end) == Some(&b'.') {
            let point = end;
            (digits, end) = append_many_digits(digits, bytes, point + 1);
            count += end - point - 1;
            exponent = -((end - point - 1).min(MOST_CHARACTERS) as i16);
        }
        if count == 0 || count > Self::MOST_DIGITS && !is_short_after_zeros(&bytes[start..end]) {
            return None;
        }
        if let Some(b'e' | b'E') = bytes.get(end) {
            let sign = bytes.get(end + 1).filter(|sign| matches!(sign, b'+' | b'-'));
            let first = end + 1 + usize::from(sign.is_some());
            let size;
            (size, end) = append_digits(0, bytes, first);
            if !(1..=3).contains(&(end - first)) || size > LARGEST_EXPONENT.into() {
                return None;
            }
            exponent += if sign == Some(&b'-') { -size as i16 } else { size as i16 };
        }
        Some((Self::Decimal { digits: if negative { -digits } else { digits }, exponent }, end))
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        match Self::scan_decimal(text.as_bytes(), 0) {
            Some((number, length)) if length == text.len() => Ok(number),
            _ => any_spelling(text).map(Self::from),
        }
    }
}

#[cold]
fn is_short_after_zeros(decimal: &[u8]) -> bool {
    let significant = decimal.iter().filter(|&&byte| byte != b'.').skip_while(|&&byte| byte == b'0');
    decimal.len() <= 64 && significant.count() <= Compact::MOST_DIGITS
}

/// Reads a decimal (`"-1.5e-7"`) or two decimals around a slash (`"3/4"`), of at most 2,000 characters
/// and with exponents within ±400; or a hexadecimal float with its exponent (`"0x1.8p-3"`).
impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Compact::parse(text).map(|number| number.exact())
    }
}

pub(super) fn any_spelling(text: &str) -> Result<Number> {
    let refuse = |problem: &str| Error::invalid("", format_args!("\"{}\" {problem}", excerpt(text)));
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err(refuse("is longer than the 2,000 characters that one number may have; round it"));
    }
    let plain = text.replace('−', "-");
    let read = |part: &str| {
        hexadecimal(part.trim()).unwrap_or_else(|| decimal(part.trim())).map_err(|fault| match fault {
            Fault::Exponent => refuse("has an exponent outside ±400; scale the geometry to other units"),
            Fault::Spelling => refuse(advice(&plain)),
        })
    };
    let Some((numerator, denominator)) = plain.split_once('/') else { return read(&plain) };
    let numerator = read(numerator)?;
    let denominator = read(denominator)?;
    if denominator.is_zero() {
        return Err(refuse("has a zero denominator; divide by a nonzero number"));
    }
    Ok(numerator / denominator)
}

enum Fault {
    Spelling,
    Exponent,
}

fn decimal(text: &str) -> std::result::Result<Number, Fault> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (negative, mantissa) = signed(mantissa);
    let (lowers, exponent) = signed(exponent);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let whole = digit_run(whole)?;
    let fraction = digit_run(fraction)?;
    let exponent = digit_run(exponent)?;
    let digits: BigInt = (whole + &fraction).parse().map_err(|_| Fault::Spelling)?;
    if exponent.is_empty() {
        return Err(Fault::Spelling);
    }
    let size: i32 = exponent.parse().ok().filter(|&size| size <= LARGEST_EXPONENT).ok_or(Fault::Exponent)?;
    let exponent = if lowers { -size } else { size } - fraction.len() as i32;
    Ok(Number::from_integer(digits) * Number::scaled(if negative { -1 } else { 1 }, 10, exponent))
}

/// `None` unless it starts like one. Its exponent, which is a power of two, tells it from an integer in base 16.
fn hexadecimal(text: &str) -> Option<std::result::Result<Number, Fault>> {
    const LARGEST_BINARY_EXPONENT: i32 = LARGEST_EXPONENT * 10 / 3;
    let (negative, text) = signed(text);
    let text = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?;
    let read = || {
        let (mantissa, exponent) = text.split_once(['p', 'P']).ok_or(Fault::Spelling)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (lowers, exponent) = signed(exponent);
        let digits =
            Some([whole, fraction].concat()).filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let digits = digits
            .and_then(|it| BigInt::parse_bytes(it.as_bytes(), 16))
            .filter(|_| !exponent.is_empty())
            .ok_or(Fault::Spelling)?;
        let size: i32 = digit_run(exponent)?
            .parse()
            .ok()
            .filter(|&size| size <= LARGEST_BINARY_EXPONENT)
            .ok_or(Fault::Exponent)?;
        let exponent = if lowers { -size } else { size } - 4 * fraction.len() as i32;
        Ok(Number::from_integer(digits) * Number::scaled(if negative { -1 } else { 1 }, 2, exponent))
    };
    Some(read())
}

fn signed(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// Digits, without the single underscores that may stand between them.
fn digit_run(text: &str) -> std::result::Result<String, Fault> {
    let is_group = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    if text.is_empty() || text.split('_').all(is_group) {
        Ok(text.replace('_', ""))
    } else {
        Err(Fault::Spelling)
    }
}

fn advice(text: &str) -> &'static str {
    let word = signed(text.trim()).1.to_ascii_lowercase();
    let is_mixed = |(numerator, _): (&str, &str)| numerator.trim().contains(' ');
    if text.contains(',') {
        "has a comma; use a point for decimals and no thousands separator, like \"1.5\""
    } else if word == "nan" {
        "is NaN, which has no value; give a finite number"
    } else if matches!(word.as_str(), "inf" | "infinity" | "∞") {
        "is infinity; give a finite number, or leave out an optional limit"
    } else if text.split_once('/').is_some_and(is_mixed) {
        "is a mixed number; write it as one fraction, like \"3/2\""
    } else {
        "is not a number; write an integer, a decimal or a fraction, like \"-2\", \"1.5e-3\" or \"3/4\""
    }
}
