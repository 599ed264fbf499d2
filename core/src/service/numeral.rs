//! A number of a result.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use crate::{Context, Deadline, Number};

#[derive(Clone)]
pub struct Numeral(pub(super) Form);

#[derive(Clone)]
pub(super) enum Form {
    /// It is reduced or rounded when it is written.
    Pending {
        number: Number,
        significant_digits: Option<u8>,
        deadline: Deadline,
    },
    Rounded(String),
}

impl Serialize for Numeral {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Form::Rounded(decimal) => serializer.serialize_str(decimal),
            Form::Pending { number, significant_digits, deadline } => {
                Context::from(*deadline).check_room_for(number).map_err(S::Error::custom)?;
                match significant_digits {
                    Some(digits) => serializer.serialize_str(&number.to_decimal(*digits)),
                    None => serializer.collect_str(number),
                }
            }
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
