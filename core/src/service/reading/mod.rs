//! From request bytes to typed arguments, in one pass.

mod object;
mod reader;
mod scalars;

pub use object::{Fields, Missing, Slot};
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

impl<T: Argument, const N: usize> Argument for [T; N] {
    const IS_CONTAINER: bool = true;

    #[inline(always)]
    fn scan(bytes: &[u8], mut at: usize) -> Option<(Self, usize)> {
        let mut slots = [const { None }; N];
        for (index, slot) in slots.iter_mut().enumerate() {
            let opening = if index == 0 { b'[' } else { b',' };
            let (item, end) = T::scan(bytes, after_space(bytes, after(opening, bytes, at)?))?;
            (*slot, at) = (Some(item), end);
        }
        Some((filled(slots), after(b']', bytes, at)?))
    }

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
        Ok(filled(slots))
    }
}

#[inline(always)]
fn filled<T, const N: usize>(mut slots: [Option<T>; N]) -> [T; N] {
    std::array::from_fn(|index| slots[index].take().unwrap_or_else(|| unreachable!("every item was read")))
}
