//! From request bytes to typed arguments, in one pass.

mod attachment;
mod floats;
mod object;
mod reader;
mod scalars;
mod syntax;
mod table;

pub use attachment::{Attachment, Cells, Row};

pub(super) use floats::Floats;
pub use object::{Fields, Group, Missing, Slot};
pub use reader::Reader;
pub(super) use reader::{read_document, utf8};

use self::reader::{after, after_space};
use super::Failure;

/// A value that can be read from JSON.
pub trait Argument: Sized {
    /// Whether it is an array or an object, which some agent hosts send as a string of JSON.
    const IS_CONTAINER: bool = false;

    fn read(reader: &mut Reader) -> Result<Self, Failure>;

    /// Reads the usual spelling at `bytes[at..]`, and returns where it ends. `None` leaves all else, errors
    /// included, to [`Self::read`]. Long lists go through this, as it keeps its place in a register.
    #[inline(always)]
    fn scan(_bytes: &[u8], _at: usize) -> Option<(Self, usize)> {
        None
    }

    /// The same for the usual form of a table's item.
    #[inline(always)]
    fn from_row(_: Row) -> Option<Self> {
        None
    }

    /// What a missing key stands for, unless it is required.
    fn absent() -> Option<Self> {
        None
    }
}

impl<T: Argument> Argument for Option<T> {
    const IS_CONTAINER: bool = T::IS_CONTAINER;

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        if reader.take_literal("null") { Ok(None) } else { T::read(reader).map(Some) }
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Argument> Argument for Vec<T> {
    const IS_CONTAINER: bool = true;

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut items = Vec::new();
        reader.list(|item| items.push(item))?;
        Ok(items)
    }
}

/// Implements arrays of one length, given the mark before each item. Written out like this, their items stay in
/// registers.
macro_rules! fixed_array {
    ($length:literal: $($index:literal $mark:literal)*) => {
        impl<T: Argument> Argument for [T; $length] {
            const IS_CONTAINER: bool = true;

            #[inline(always)]
            fn scan(bytes: &[u8], mut at: usize) -> Option<(Self, usize)> {
                let items = [$(item_after($mark, bytes, &mut at)?),*];
                Some((items, after(b']', bytes, at)?))
            }

                        #[inline(always)]
            fn from_row(row: Row) -> Option<Self> {
                Some([$(T::from_row(row.item($index, $length)?)?),*])
            }

            fn read(reader: &mut Reader) -> Result<Self, Failure> {
                reader.scan().map_or_else(|| read_exactly(reader), Ok)
            }
        }
    };
}

fixed_array!(2: 0 b'[' 1 b',');
fixed_array!(3: 0 b'[' 1 b',' 2 b',');
fixed_array!(4: 0 b'[' 1 b',' 2 b',' 3 b',');

#[inline(always)]
fn item_after<T: Argument>(mark: u8, bytes: &[u8], at: &mut usize) -> Option<T> {
    let (item, end) = T::scan(bytes, after_space(bytes, after(mark, bytes, *at)?))?;
    *at = end;
    Some(item)
}

fn read_exactly<T: Argument, const N: usize>(reader: &mut Reader) -> Result<[T; N], Failure> {
    let mut items = Vec::with_capacity(N);
    let count = reader.array(|reader, index| {
        if index < N { T::read(reader).map(|item| items.push(item)) } else { reader.skip().map(drop) }
    })?;
    let wrong_length =
        || Failure::invalid(format_args!("expected an array of exactly {N} items, but it has {count}"));
    items.try_into().ok().filter(|_| count == N).ok_or_else(wrong_length)
}
