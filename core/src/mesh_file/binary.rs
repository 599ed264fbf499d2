//! The scalars of a binary file.

use super::FilePosition;
use super::polygons::Coordinate;
use crate::error::{Error, Result};
use crate::number::Compact;

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    /// With its size in bytes.
    Signed(usize),
    Unsigned(usize),
    Single,
    Double,
}

impl Scalar {
    pub(super) fn size(self) -> usize {
        match self {
            Self::Signed(size) | Self::Unsigned(size) => size,
            Self::Single => 4,
            Self::Double => 8,
        }
    }
}

pub(super) struct Binary<'a> {
    bytes: &'a [u8],
    at: usize,
    is_big_endian: bool,
}

impl<'a> Binary<'a> {
    pub(super) fn new(bytes: &'a [u8], at: usize, is_big_endian: bool) -> Self {
        Self { bytes, at, is_big_endian }
    }

    pub(super) fn offset(&self) -> usize {
        self.at
    }

    pub(super) fn position(&self) -> FilePosition {
        FilePosition::Byte(self.at)
    }

    #[inline]
    pub(super) fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.at..).and_then(|rest| rest.get(..length));
        let taken = taken.ok_or_else(|| self.position().ends_early("the data that its header counts"))?;
        self.at += length;
        Ok(taken)
    }

    /// The exact value, or NaN for an integer that a float cannot hold.
    #[inline]
    fn value(&mut self, scalar: Scalar) -> Result<f64> {
        let bytes = self.take(scalar.size())?.iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) };
        let whole = |integer: i128| if integer.abs() <= 1 << 53 { integer as i64 as f64 } else { f64::NAN };
        Ok(match scalar {
            Scalar::Signed(size) => whole(((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)).into()),
            Scalar::Unsigned(_) => whole(bits.into()),
            Scalar::Single => f32::from_bits(bits as u32).into(),
            Scalar::Double => f64::from_bits(bits),
        })
    }

    #[inline]
    pub(super) fn coordinate(&mut self, scalar: Scalar) -> Result<Coordinate> {
        let position = self.position();
        Ok(Compact::binary(self.value(scalar)?).ok_or_else(|| not_finite(position)))
    }

    #[inline]
    pub(super) fn point(&mut self, scalar: Scalar) -> Result<[Coordinate; 3]> {
        Ok([self.coordinate(scalar)?, self.coordinate(scalar)?, self.coordinate(scalar)?])
    }

    pub(super) fn integer(&mut self, scalar: Scalar, wanted: &str) -> Result<i64> {
        self.integer_from(f64::NEG_INFINITY, scalar, wanted)
    }

    /// A whole number from 0.
    pub(super) fn count(&mut self, scalar: Scalar, wanted: &str) -> Result<i64> {
        self.integer_from(0.0, scalar, wanted)
    }

    fn integer_from(&mut self, least: f64, scalar: Scalar, wanted: &str) -> Result<i64> {
        let position = self.position();
        let value = self.value(scalar)?;
        if value >= least && value as i64 as f64 == value {
            return Ok(value as i64);
        }
        Err(position.refuse(format_args!("expected {wanted} but found {value:e}; export the file again")))
    }

    /// Refuses anything but padding after the data.
    pub(super) fn finish(self) -> Result<()> {
        let is_padding = self.bytes[self.at..].iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace());
        if is_padding { Ok(()) } else { Err(self.position().runs_on()) }
    }
}

pub(super) fn not_finite(position: FilePosition) -> Error {
    position.refuse("this coordinate is NaN, infinite or out of range; export the file again")
}
