//! Which way a part stands: a vector, or a word.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::service::{Argument, Failure, Reader};
use crate::{Point, Up};

pub struct WayUp(pub Up);

impl Argument for WayUp {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        if let Some(up) = reader.if_list(Point::read) {
            return up.map(|up| Self(Up::Along(up)));
        }
        match &*String::read(reader)? {
            "best" => Ok(Self(Up::Best)),
            "" => Ok(Self(Up::Usual)),
            _ => Err(Failure::invalid("give a vector like [0, 0, 1], or \"best\"")),
        }
    }
}

impl JsonSchema for WayUp {
    fn schema_name() -> Cow<'static, str> {
        "WayUp".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, Point::json_schema(generator)]})
    }
}
