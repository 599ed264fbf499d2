//! Where a mesh or a box stands.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::service::{Argument, Failure, Reader, Within};
use crate::{Cuboid, Number, Point, Transform, arguments};

arguments!(
    pub struct Placement {
        /// One or three factors, applied first.
        scale: Option<Scale>,
        /// Right-handed, about the origin.
        rotate: Option<Rotation>,
        /// An offset.
        translate: Option<Point>,
        /// Affine, 3 or 4 rows of 4, applied last.
        #[schemars(length(min = 3, max = 4))]
        transform: Option<Vec<[Number; 4]>>,
    }
);

arguments!(
    pub struct Rotation {
        /// Nonzero.
        axis: Point,
        /// The angle.
        degrees: Number,
    }
);

pub struct Scale(Point);

impl Argument for Scale {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        if let Some(factors) = reader.if_list(Point::read) {
            return factors.map(Self);
        }
        Number::read(reader).map(|factor| Self([factor.clone(), factor.clone(), factor]))
    }
}

impl JsonSchema for Scale {
    fn schema_name() -> Cow<'static, str> {
        "Scale".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer"}, {"type": "string"}, Point::json_schema(generator)]})
    }
}

impl Placement {
    /// All of its steps as one, if it has any.
    pub(in crate::service) fn into_transform(self) -> Result<Option<Transform>, Failure> {
        let steps = [
            self.scale.map(|scale| Transform::scaling(scale.0)).transpose()?,
            self.rotate.map(|it| Transform::rotation(&it.axis, &it.degrees)).transpose().within("rotate")?,
            self.translate.map(Transform::translation),
            self.transform.map(matrix).transpose()?,
        ];
        Ok(steps.into_iter().flatten().reduce(|earlier, next| earlier.then(&next)))
    }
}

fn matrix(mut rows: Vec<[Number; 4]>) -> Result<Transform, Failure> {
    if rows.len() == 4 && rows.pop() != Some([0, 0, 0, 1].map(Number::from)) {
        let message = "a fourth row must be [0, 0, 0, 1]; if it holds the translation, transpose the matrix";
        return Err(Failure::invalid(message).within("transform"));
    }
    let wrong_size =
        |_| Failure::invalid("give 3 rows of 4, or 4 rows ending [0, 0, 0, 1]").within("transform");
    Ok(Transform::new(rows.try_into().map_err(wrong_size)?)?)
}

arguments!(
    pub(super) struct BoxFields {
        /// The low corner, before placement.
        box_min: Point,
        /// The high corner.
        box_max: Point,
        #[schemars(flatten)]
        placement: Placement,
    }
);

// Made as it is read, so that a long list is held only once.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct PlacedBox(#[schemars(with = "BoxFields")] pub Cuboid);

impl Argument for PlacedBox {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let BoxFields { box_min, box_max, placement } = BoxFields::read(reader)?;
        let cuboid = Cuboid::new(box_min, box_max)?;
        let Some(transform) = placement.into_transform()? else { return Ok(Self(cuboid)) };
        reader.hold(transform.bytes()).map(|()| Self(cuboid.placed(transform)))
    }
}
