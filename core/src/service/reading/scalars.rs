//! Numbers, indices, flags and strings as arguments.

use super::attachment::Cell;
use super::{Argument, Attachment, Floats, Reader, Row};
use crate::error::excerpt;
use crate::number::{Compact, Number, append_digits, leading_digits};
use crate::service::Failure;

/// A JSON integer from 0 with at most 18 digits at `bytes[start..]`, and where it ends.
#[inline(always)]
fn short_integer(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    let (value, end) = append_digits(0, bytes, start);
    let has_leading_zero = end - start > 1 && bytes[start] == b'0';
    let is_float = matches!(bytes.get(end), Some(b'.' | b'e' | b'E'));
    ((1..=18).contains(&(end - start)) && !has_leading_zero && !is_float).then_some((value, end))
}

impl Argument for Compact {
    #[inline(always)]
    fn scan(bytes: &[u8], at: usize) -> Option<(Self, usize)> {
        let first = *bytes.get(at)?;
        if first == b'"' {
            let (number, end) = Self::scan_decimal(bytes, at + 1)?;
            return (bytes.get(end) == Some(&b'"')).then_some((number, end + 1));
        }
        let (size, end) = short_integer(bytes, at + usize::from(first == b'-'))?;
        Some((Self::Decimal { digits: if first == b'-' { -size } else { size }, exponent: 0 }, end))
    }

    #[inline(always)]
    fn from_row(row: Row) -> Option<Self> {
        match row.cell()? {
            Cell::Float(float) => Self::binary(float),
            Cell::Integer(digits) => {
                (digits.unsigned_abs() >> 53 == 0).then_some(Self::Decimal { digits, exponent: 0 })
            }
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        reader.scan().map_or_else(|| any_number(reader), Ok)
    }
}

impl Argument for Floats {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        // If it is wrong, that is why any float before it was refused.
        reader.has_wrong_floats = true;
        let floats = match &*reader.string()? {
            "float64" => Self::Float64,
            "float32" => Self::Float32,
            "decimal" => Self::Decimal,
            other => {
                return Err(Failure::invalid(format_args!(
                    "\"{}\" is no rule for floats; use float64, float32 or decimal",
                    excerpt(other)
                )));
            }
        };
        reader.has_wrong_floats = false;
        Ok(*reader.floats.insert(floats))
    }
}

fn any_number(reader: &mut Reader) -> Result<Compact, Failure> {
    const WANTED: &str = "a number: an integer, or a string like \"0.25\" or \"3/4\"";
    let start = reader.offset();
    let number = match reader.peek() {
        Some(b'"') => Compact::parse(&reader.string()?)?,
        Some(b'-' | b'0'..=b'9') => match reader.skip()? {
            text if text.contains(['.', 'e', 'E']) => float(text, reader)?,
            integer => Compact::parse(integer)?,
        },
        _ => match reader.attachment() {
            Some(Attachment::Number(long)) => long.clone().into(),
            _ => return Err(reader.mismatch_at(start, WANTED)),
        },
    };
    if let Compact::Other(long) = &number {
        reader.hold(long.bytes())?;
    }
    Ok(number)
}

fn float(text: &str, reader: &mut Reader) -> Result<Compact, Failure> {
    let binary = |value: Option<f64>, name: &str| {
        value.and_then(Compact::binary).ok_or_else(|| {
            Failure::invalid(format_args!(
                "{0} is too large for a {name}; put it in quotes: \"{0}\"",
                excerpt(text)
            ))
        })
    };
    match reader.floats {
        Some(Floats::Decimal) => Ok(Compact::parse(text)?),
        Some(Floats::Float64) => binary(text.parse().ok(), "float64"),
        Some(Floats::Float32) => binary(text.parse::<f32>().ok().map(f64::from), "float32"),
        None => {
            reader.has_refused_float = true;
            Err(Failure::invalid(format_args!(
                "{0} is a JSON float, which may have been rounded on its way here; put it in quotes: \"{0}\", or set \
                 \"floats\" to \"float64\" for a program's values or to \"decimal\" for the digits as written",
                excerpt(text)
            )))
        }
    }
}

impl Argument for Number {
    fn scan(bytes: &[u8], at: usize) -> Option<(Self, usize)> {
        // A long one has its memory counted.
        Compact::scan(bytes, at)
            .map(|(number, end)| (number.exact(), end))
            .filter(|(number, _)| number.bytes() == 0)
    }

    fn from_row(row: Row) -> Option<Self> {
        Compact::from_row(row).map(|number| number.exact())
    }

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let number = Compact::read(reader)?.exact();
        reader.hold(number.bytes()).map(|()| number)
    }
}

/// A count. One too large for the type is as good as endless.
impl Argument for usize {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let start = reader.offset();
        let first = reader.peek();
        let text = match first {
            Some(b'"') => reader.string()?,
            Some(b'-' | b'0'..=b'9') => match reader.skip()? {
                text if text.contains(['.', 'e', 'E']) && reader.floats.is_some() => {
                    float(text, reader)?.exact().to_string().into()
                }
                text => text.into(),
            },
            _ => "".into(),
        };
        match text.trim() {
            "-0" => Ok(0),
            digits if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok(digits.parse().unwrap_or(usize::MAX))
            }
            other => {
                reader.has_refused_float |=
                    reader.floats.is_none() && first != Some(b'"') && other.contains(['.', 'e', 'E']);
                Err(reader.mismatch_at(start, "a whole number from 0, without a point unless floats is set"))
            }
        }
    }
}

/// An index.
impl Argument for u32 {
    #[inline(always)]
    fn scan(bytes: &[u8], at: usize) -> Option<(Self, usize)> {
        // If more of the number follows, the array around it finds no comma there, and gives up its scan.
        let (index, count) = leading_digits(bytes, at)?;
        (bytes[at] != b'0' || count == 1).then_some((index, at + count))
    }

    #[inline(always)]
    fn from_row(row: Row) -> Option<Self> {
        if let Cell::Integer(index) = row.cell()? { index.try_into().ok() } else { None }
    }

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let too_large = |_| Failure::invalid("this index is far past the last vertex; indices count from 0");
        usize::read(reader)?.try_into().map_err(too_large)
    }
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
