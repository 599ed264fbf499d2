//! Objects of arguments: the one place that handles unknown, missing and repeated keys.

use super::{Argument, Reader};
use crate::error::excerpt;
use crate::service::failure::{Code, Failure};

/// Declares an object of arguments. Its reader and its schema both follow from the fields and their doc
/// comments. An `Option` may be left out, and a `#[schemars(flatten)]` field takes in the keys of another such struct.
#[macro_export]
#[doc(hidden)]
macro_rules! arguments {
    (@slot #[schemars(flatten)] $type:ty) => { $crate::service::Group<$type> };
    (@slot $(#[$other:meta])* $type:ty) => { $crate::service::Slot<$type> };
    ($(#[$about:meta])* $visible:vis struct $name:ident $(<$parameter:ident $(: $bound:ident)?>)? {
        $($(#[$($attribute:tt)*])* $shown:vis $field:ident: $type:ty,)*
    }) => {
        #[derive(schemars::JsonSchema)]
        $(#[$about])*
        $visible struct $name $(<$parameter>)? {
            $($(#[$($attribute)*])* $shown $field: $type,)*
        }

        impl $(<$parameter: $crate::service::Fields $(+ $bound)?>)? $crate::service::Fields for $name $(<$parameter>)? {
            type Slots = ($($crate::arguments!(@slot $(#[$($attribute)*])* $type),)*);

            fn keys() -> Vec<&'static str> {
                [Vec::new(), $(<$crate::arguments!(@slot $(#[$($attribute)*])* $type)>::keys(stringify!($field))),*].concat()
            }

            fn fill(
                ($($field,)*): &mut Self::Slots,
                key: &str,
                reader: &mut $crate::service::Reader,
            ) -> Result<bool, $crate::service::Failure> {
                Ok($($field.fill(stringify!($field), key, reader)? ||)* false)
            }

            fn finish(($($field,)*): Self::Slots) -> Result<Self, $crate::service::Missing> {
                Ok(Self { $($field: $field.finish(stringify!($field))?,)* })
            }
        }
    };
}

/// What [`arguments!`] implements.
pub trait Fields: Sized {
    type Slots: Default;

    fn keys() -> Vec<&'static str>;

    /// Reads the value of `key`, or returns false if there is no such field.
    fn fill(slots: &mut Self::Slots, key: &str, reader: &mut Reader) -> Result<bool, Failure>;

    fn finish(slots: Self::Slots) -> Result<Self, Missing>;
}

/// A required key that did not come. It is empty if one of several would do.
pub struct Missing {
    pub key: &'static str,
    pub advice: &'static str,
}

/// Holds one field's value until the object ends.
pub struct Slot<T>(Option<T>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Argument> Slot<T> {
    pub fn keys(name: &'static str) -> Vec<&'static str> {
        vec![name]
    }

    pub fn fill(&mut self, name: &str, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        if key != name {
            return Ok(false);
        }
        if self.0.is_some() {
            return Err(given_twice(key));
        }
        let is_encoded = T::IS_CONTAINER && reader.depth == 1 && reader.peek() == Some(b'"');
        let read = |reader: &mut Reader| if is_encoded { reader.decoded(T::read) } else { T::read(reader) };
        self.0 = Some(reader.under(key, read)?);
        Ok(true)
    }

    pub fn finish(self, key: &'static str) -> Result<T, Missing> {
        self.0.or_else(T::absent).ok_or(Missing { key, advice: "add it" })
    }
}

/// The same for a field whose own fields stand beside the others.
pub struct Group<T: Fields>(T::Slots);

impl<T: Fields> Default for Group<T> {
    fn default() -> Self {
        Self(T::Slots::default())
    }
}

impl<T: Fields> Group<T> {
    pub fn keys(_: &str) -> Vec<&'static str> {
        T::keys()
    }

    pub fn fill(&mut self, _: &str, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        T::fill(&mut self.0, key, reader)
    }

    pub fn finish(self, _: &str) -> Result<T, Missing> {
        T::finish(self.0)
    }
}

impl<T: Fields> Argument for T {
    const IS_CONTAINER: bool = true;

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut slots = T::Slots::default();
        read_keys(reader, T::keys, &mut |key, reader| T::fill(&mut slots, key, reader))?;
        T::finish(slots).map_err(|Missing { key, advice }| Failure::missing(advice).within(key))
    }
}

type Fill<'a> = &'a mut dyn FnMut(&str, &mut Reader) -> Result<bool, Failure>;

/// Hands each key of an object to `fill`, and refuses one that it does not know.
#[inline(never)]
fn read_keys(reader: &mut Reader, known: fn() -> Vec<&'static str>, fill: Fill) -> Result<(), Failure> {
    let mut refusal: Option<Failure> = None;
    let depth = reader.depth + 1;
    reader.object(|reader, key| {
        let start = reader.offset();
        reader.depth = depth;
        match fill(&key, reader) {
            Ok(true) => {}
            Ok(false) => {
                reader.skip()?;
                // A misplaced key is the likely reason that another is missing.
                if refusal.as_ref().is_none_or(Failure::is_about_missing_key) {
                    refusal = Some(unknown(&key, known()));
                }
            }
            // The keys that follow may explain it: an unknown one, or `floats`.
            Err(failure) if failure.code() == Code::InvalidArgument => {
                if refusal.is_none() || reader.has_wrong_floats {
                    refusal = Some(failure);
                }
                reader.has_wrong_floats = false;
                reader.skip_from(start)?;
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    })?;
    reader.depth = depth - 1;
    refusal.map_or(Ok(()), Err)
}

fn given_twice(key: &str) -> Failure {
    Failure::invalid("this key is given twice; keep one").within(key)
}

fn unknown(key: &str, known: Vec<&str>) -> Failure {
    let key = excerpt(key);
    let likeness = |other: &str| strsim::jaro_winkler(&key.to_lowercase(), other);
    let nearest = known.into_iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Failure::invalid(format_args!(
        "this key is unknown here; remove it, or use the nearest known one, \"{}\"",
        nearest.unwrap_or_default()
    ))
    .within(key)
}
