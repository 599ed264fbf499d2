//! From request bytes to typed arguments, in one pass.

mod object;
mod reader;
mod scalars;

pub use object::{Fields, Slot};
pub use reader::Reader;
pub(super) use reader::{read_document, utf8};

use super::Failure;

/// A value that can be read from JSON.
pub trait Argument: Sized {
    /// Whether it is an array or an object, which some agent hosts send as a string of JSON.
    const IS_CONTAINER: bool = false;

    fn read(reader: &mut Reader) -> Result<Self, Failure>;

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
        reader.array(|reader, _| T::read(reader).map(|item| items.push(item)))?;
        Ok(items)
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    const IS_CONTAINER: bool = true;

    #[inline]
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut slots = [const { None }; N];
        let count = reader.array(|reader, index| match slots.get_mut(index) {
            Some(slot) => T::read(reader).map(|item| *slot = Some(item)),
            None => reader.skip().map(drop),
        })?;
        if count != N {
            return Err(Failure::invalid(format_args!(
                "expected an array of exactly {N} items, but it has {count}"
            )));
        }
        Ok(slots.map(|slot| slot.unwrap_or_else(|| unreachable!("all {N} were read"))))
    }
}
