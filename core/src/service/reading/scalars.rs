//! Numbers, indices, flags and strings as arguments.

use super::{Argument, Reader};
use crate::error::excerpt;
use crate::number::{Compact, Number};
use crate::service::Failure;

/// A JSON integer from 0 with at most 18 digits at the start of `bytes`, and its length.
#[inline(always)]
fn short_integer(bytes: &[u8]) -> Option<(i64, usize)> {
    let (value, length) = Compact::scan_digits(bytes);
    let has_leading_zero = length > 1 && bytes[0] == b'0';
    let is_float = matches!(bytes.get(length), Some(b'.' | b'e' | b'E'));
    ((1..=18).contains(&length) && !has_leading_zero && !is_float).then_some((value, length))
}

impl Argument for Compact {
    #[inline(always)]
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        reader.peek();
        let whole =
            |sign: i64, (digits, length)| (Self::Decimal { digits: sign * digits, exponent: 0 }, length);
        let quick = match reader.rest() {
            [b'"', text @ ..] => Self::scan(text)
                .filter(|(_, end)| text.get(*end) == Some(&b'"'))
                .map(|(it, end)| (it, end + 2)),
            [b'-', text @ ..] => short_integer(text).map(|(digits, end)| whole(-1, (digits, end + 1))),
            text => short_integer(text).map(|found| whole(1, found)),
        };
        let Some((number, length)) = quick else { return any_number(reader) };
        reader.advance(length);
        Ok(number)
    }
}

#[inline(never)]
fn any_number(reader: &mut Reader) -> Result<Compact, Failure> {
    match reader.peek() {
        Some(b'"') => Ok(Compact::parse(&reader.string()?)?),
        Some(b'-' | b'0'..=b'9') => match reader.skip()? {
            float if float.contains(['.', 'e', 'E']) => Err(Failure::invalid(format_args!(
                "{0} is a JSON float, which may have been rounded on its way here; put it in quotes: \"{0}\"",
                excerpt(float)
            ))),
            integer => Ok(Compact::parse(integer)?),
        },
        _ => Err(reader.mismatch("a number: an integer, or a string like \"0.25\" or \"3/4\"")),
    }
}

impl Argument for Number {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        Compact::read(reader).map(|number| number.exact())
    }
}

/// A count. One too large for the type is as good as endless.
impl Argument for usize {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let (start, is_number) = (reader.offset(), matches!(reader.peek(), Some(b'-' | b'0'..=b'9')));
        match if is_number { reader.skip()? } else { "?" } {
            "-0" => Ok(0),
            digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok(digits.parse().unwrap_or(usize::MAX))
            }
            _ => {
                reader.rewind(start);
                Err(reader.mismatch("a whole number from 0, without quotes or a point"))
            }
        }
    }
}

/// An index.
impl Argument for u32 {
    #[inline(always)]
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        reader.peek();
        if let Some((value, length)) = short_integer(reader.rest())
            && let Ok(index) = value.try_into()
        {
            reader.advance(length);
            return Ok(index);
        }
        any_index(reader)
    }
}

#[inline(never)]
fn any_index(reader: &mut Reader) -> Result<u32, Failure> {
    let too_large = |_| Failure::invalid("this index is far past the last vertex; indices count from 0");
    usize::read(reader)?.try_into().map_err(too_large)
}

impl Argument for bool {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let is_true = reader.take_literal("true");
        if is_true || reader.take_literal("false") {
            return Ok(is_true);
        }
        Err(reader.mismatch("true or false, without quotes"))
    }
}

impl Argument for String {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        reader.string().map(Into::into)
    }
}
