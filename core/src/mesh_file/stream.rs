//! Numbers one after another, as words of text or as bytes.

use super::FilePosition;
use super::binary::{Binary, Scalar};
use super::polygons::{Coordinate, Points};
use super::text::Text;
use crate::error::Result;
use crate::runtime::context::Context;

/// Text has no use for the types of the numbers, and its lines may break anywhere.
pub(super) enum Stream<'a> {
    Text(Text<'a>),
    Binary(Binary<'a>),
}

impl<'a> Stream<'a> {
    /// The data that follows this line of `text`. It is binary if it has a byte order.
    pub(super) fn after(text: &Text<'a>, is_big_endian: Option<bool>) -> Self {
        match is_big_endian {
            None => Self::Text(text.clone()),
            Some(is_big_endian) => {
                Self::Binary(Binary::new(text.bytes(), text.clone().offset_after_line(), is_big_endian))
            }
        }
    }

    /// Moves `text` to where this stream has got to.
    pub(super) fn hand_back(self, text: &mut Text<'a>) {
        match self {
            Self::Text(rest) => *text = rest,
            Self::Binary(data) => text.jump_to(data.offset()),
        }
    }

    pub(super) fn position(&self) -> FilePosition {
        match self {
            Self::Text(text) => text.position(),
            Self::Binary(data) => data.position(),
        }
    }

    pub(super) fn coordinate(&mut self, scalar: Scalar) -> Result<Coordinate> {
        match self {
            Self::Text(text) => text.reach_word("its last vertex").and_then(|()| text.coordinate()),
            Self::Binary(data) => data.coordinate(scalar),
        }
    }

    /// Adds one point to `points`.
    pub(super) fn point(&mut self, scalar: Scalar, points: &mut Points, context: Context) -> Result<()> {
        points.push([self.coordinate(scalar)?, self.coordinate(scalar)?, self.coordinate(scalar)?]);
        context.check_turn(points.len()).and(points.check_memory(context))
    }

    pub(super) fn integer(&mut self, scalar: Scalar, wanted: &str) -> Result<i64> {
        match self {
            Self::Text(text) => text.reach_word(wanted).and_then(|()| text.integer(wanted)),
            Self::Binary(data) => data.integer(scalar, wanted),
        }
    }

    /// A whole number from 0.
    pub(super) fn count(&mut self, scalar: Scalar, wanted: &str) -> Result<i64> {
        match self {
            Self::Text(text) => text.any_count(wanted),
            Self::Binary(data) => data.count(scalar, wanted),
        }
    }

    pub(super) fn skip(&mut self, scalar: Scalar, count: i64) -> Result<()> {
        match self {
            Self::Text(text) => {
                (0..count).try_for_each(|_| text.any_word("the data that its header counts").map(drop))
            }
            Self::Binary(data) => data.take(scalar.size().saturating_mul(count.max(0) as usize)).map(drop),
        }
    }

    /// Refuses anything but padding after the data.
    pub(super) fn finish(self) -> Result<()> {
        match self {
            Self::Text(text) => text.finish(),
            Self::Binary(data) => data.finish(),
        }
    }
}
