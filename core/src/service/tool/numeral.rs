//! A number of a result.

use serde_json::value::RawValue;
use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use crate::{Context, Deadline, Number};

// On the wire it is a string. A typed one is a JSON float if it is rounded, and else `{"/": "n/d"}` in hexadecimal,
// which a program reads in linear time.
#[derive(Clone)]
pub struct Numeral(pub(crate) Form);

#[derive(Clone)]
pub(crate) enum Form {
    /// It is reduced or rounded when it is written.
    Pending {
        number: Number,
        significant_digits: Option<u8>,
        deadline: Deadline,
        is_typed: bool,
    },
    Rounded {
        decimal: String,
        is_typed: bool,
    },
}

impl Serialize for Numeral {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Form::Rounded { decimal, is_typed } => write_rounded(decimal, *is_typed, serializer),
            Form::Pending { number, significant_digits, deadline, is_typed } => {
                Context::from(*deadline).check_room_for(number).map_err(S::Error::custom)?;
                match significant_digits {
                    Some(digits) => write_rounded(&number.to_decimal(*digits), *is_typed, serializer),
                    None if *is_typed => {
                        let (numerator, denominator) = number.fraction();
                        serializer.collect_map([("/", format_args!("{numerator:x}/{denominator:x}"))])
                    }
                    None => serializer.collect_str(number),
                }
            }
        }
    }
}

fn write_rounded<S: Serializer>(decimal: &str, is_typed: bool, serializer: S) -> Result<S::Ok, S::Error> {
    if !is_typed {
        return serializer.serialize_str(decimal);
    }
    let exponent = if decimal.contains('e') { "" } else { "e0" };
    RawValue::from_string([decimal, exponent].concat()).map_err(S::Error::custom)?.serialize(serializer)
}

impl JsonSchema for Numeral {
    fn schema_name() -> Cow<'static, str> {
        "Numeral".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^[-0-9]"})
    }
}
