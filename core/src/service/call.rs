//! One running call: its limits, and the writing of its result.

use std::borrow::Cow;
use std::cell::Cell;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::{Failure, size};
use crate::{Deadline, Number};

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) deadline: Deadline,
    /// The bytes that the result may take, once escaped.
    pub(super) room: usize,
}

pub struct Call {
    pub deadline: Deadline,
    significant_digits: Option<u8>,
    room_left: Cell<usize>,
}

impl Call {
    pub(super) fn new(limits: Limits, significant_digits: Option<u8>) -> Self {
        Self { deadline: limits.deadline, significant_digits, room_left: Cell::new(limits.room) }
    }

    pub fn number(&self, number: &Number) -> Numeral {
        Numeral {
            number: number.clone(),
            significant_digits: self.significant_digits,
            deadline: self.deadline,
        }
    }

    pub fn numbers<const N: usize>(&self, numbers: &[Number; N]) -> [Numeral; N] {
        numbers.each_ref().map(|number| self.number(number))
    }

    /// The significant digits for a value that cannot be written exactly.
    pub fn digits_for_roots(&self) -> u8 {
        self.significant_digits.unwrap_or(17)
    }

    /// Writes one item of a list that could outgrow the request, so that a result which is too large is refused
    /// before its memory is spent.
    pub fn write<T: Serialize>(&self, item: &T) -> Result<Written<T>, Failure> {
        // Only a `Numeral` can fail, and only for lack of time.
        let json = to_raw_value(item).map_err(|_| Failure::time_limit())?;
        let left = self.room_left.get().checked_sub(size::escaped(json.get()));
        self.room_left.set(left.ok_or_else(Failure::result_too_large)?);
        Ok(Written { json, kind: PhantomData })
    }

    /// Sorts, unless time runs out.
    pub fn sort_by_key<K: Ord, T>(&self, items: Vec<(K, T)>) -> Result<Vec<T>, Failure> {
        Ok(self.deadline.sort_by_key(items)?)
    }
}

/// A number of a result. It is reduced or rounded when it is written.
#[derive(Clone)]
pub struct Numeral {
    number: Number,
    significant_digits: Option<u8>,
    deadline: Deadline,
}

impl Serialize for Numeral {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.deadline.check_room_for(&self.number).map_err(S::Error::custom)?;
        match self.significant_digits {
            Some(digits) => serializer.serialize_str(&self.number.to_decimal(digits)),
            None => serializer.collect_str(&self.number),
        }
    }
}

impl JsonSchema for Numeral {
    fn schema_name() -> Cow<'static, str> {
        "Numeral".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}

// A `T` as JSON text. A doc comment here would end up in the schemas.
#[derive(Serialize, JsonSchema)]
#[serde(transparent, bound = "")]
#[schemars(bound = "T: JsonSchema")]
pub struct Written<T> {
    #[schemars(with = "T")]
    json: Box<RawValue>,
    #[serde(skip)]
    kind: PhantomData<T>,
}

impl<T> Clone for Written<T> {
    fn clone(&self) -> Self {
        Self { json: self.json.clone(), kind: PhantomData }
    }
}
