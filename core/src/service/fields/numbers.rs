//! Numbers and lists of points as arguments.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::number::Compact;
use crate::service::{Argument, Failure, Reader};
use crate::{Number, Point, Vertices};

impl JsonSchema for Number {
    fn schema_name() -> Cow<'static, str> {
        "Number".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer"}, {"type": "string"}]})
    }
}

impl JsonSchema for Compact {
    fn schema_name() -> Cow<'static, str> {
        Number::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Number::json_schema(generator)
    }
}

impl Argument for Vertices {
    const IS_CONTAINER: bool = true;

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut vertices = Self::default();
        reader.list(
            #[inline(always)]
            |point| vertices.push(point),
        )?;
        Ok(vertices)
    }
}

impl JsonSchema for Vertices {
    fn schema_name() -> Cow<'static, str> {
        "Vertices".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<Point>::json_schema(generator)
    }
}
