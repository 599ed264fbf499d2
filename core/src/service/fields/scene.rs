//! What a picture shows, as arguments, and where it shows each point, as a result.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use super::plane::PlaneFields;
use crate::error::excerpt;
use crate::geometry::vector::AXIS_NAMES;
use crate::picture::{Picture, Projection, Scene, ViewName};
use crate::service::{Argument, Call, Failure, Numeral, Reader, Within};
use crate::{Bounds, Mesh, Number, Point, arguments};

arguments!(
    pub struct SceneFields {
        /// Up to four; iso, top, front and right by default. z is up, and front looks along +y.
        views: Option<Vec<ViewName>>,
        /// Take away what lies on the normal's side of a plane, and fill the cut.
        cut: Option<CutFields>,
        /// Points to show, hidden or not.
        marks: Option<Vec<MarkFields>>,
        /// A box to zoom to.
        bounds: Option<ZoomFields>,
        /// In pixels, up to 2000; 1000 by default.
        width: Option<usize>,
    }
);

arguments!(
    pub struct CutFields {
        /// On the plane. Give this and normal, or one of x, y and z.
        point: Option<Point>,
        /// Towards what is taken away.
        normal: Option<Point>,
        #[schemars(flatten)]
        plane: PlaneFields,
    }
);

arguments!(
    pub struct MarkFields {
        /// Where.
        point: Point,
        /// A few words.
        label: Option<String>,
    }
);

arguments!(
    pub struct ZoomFields {
        /// Its low corner.
        min: Point,
        /// Its high corner.
        max: Point,
        /// Passed over, so that any result's bounds serve.
        #[expect(dead_code, reason = "it follows from the corners")]
        size: Option<Point>,
    }
);

impl Argument for ViewName {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let name = String::read(reader)?;
        Self::ALL.into_iter().find(|view| view.name() == name).ok_or_else(|| {
            Failure::invalid(format_args!(
                "\"{}\" is no view; choose from {}",
                excerpt(&name),
                Self::ALL.map(Self::name).join(", ")
            ))
        })
    }
}

impl JsonSchema for ViewName {
    fn schema_name() -> Cow<'static, str> {
        "ViewName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Self::ALL.map(Self::name)})
    }
}

#[derive(Serialize, JsonSchema)]
pub struct PictureFields {
    /// In each, a point p falls at the pixel origin + (right·p, down·p).
    views: Vec<ViewFields>,
    /// The picture.
    png_base64: String,
}

#[derive(Serialize, JsonSchema)]
struct ViewFields {
    /// Like top.
    name: &'static str,
    /// The pixel of the world's origin, from the top left.
    origin: [Numeral; 2],
    /// Pixels to the right for each unit of x, y and z.
    right: [Numeral; 3],
    /// Pixels down for each.
    down: [Numeral; 3],
}

impl SceneFields {
    pub fn checked(self) -> Result<Scene, Failure> {
        let usual = || vec![ViewName::Iso, ViewName::Top, ViewName::Front, ViewName::Right];
        let views = self.views.filter(|views| !views.is_empty()).unwrap_or_else(usual);
        if views.len() > 4 {
            return Err(Failure::invalid("a picture holds up to four views; ask for the others in another")
                .within("views"));
        }
        let width = self.width.unwrap_or(1000);
        if !(16..=2000).contains(&width) {
            return Err(Failure::invalid("give from 16 to 2000 pixels").within("width"));
        }
        let zoom =
            self.bounds.map(|ZoomFields { min, max, .. }| match (0..3).find(|&axis| min[axis] > max[axis]) {
                Some(axis) => {
                    Err(Failure::invalid(format_args!("min is above max on {}; swap them", AXIS_NAMES[axis])))
                }
                None if min == max => Err(Failure::invalid("the box is one point; give it a size")),
                None => Ok(Bounds { min, max }),
            });
        Ok(Scene {
            views,
            cut: self
                .cut
                .map(|CutFields { point, normal, plane }| plane.or_through(point, normal))
                .transpose()
                .within("cut")?,
            marks: self
                .marks
                .into_iter()
                .flatten()
                .map(|mark| (mark.point, mark.label.unwrap_or_default()))
                .collect(),
            zoom: zoom.transpose().within("bounds")?,
            width,
        })
    }
}

impl Scene {
    /// It warns of what the picture may lack.
    pub fn draw_for(&self, mesh: &Mesh, call: &Call) -> Result<Picture, Failure> {
        let picture = self.draw(mesh, call.fifth_of_the_time(), call.context)?;
        if picture.has_crossings.is_none() {
            call.warn(
                "unchecked",
                "the search for crossings ran out of time, so none is marked; use inspect_mesh",
            );
        }
        if self.cut.is_some() && !picture.is_closed {
            call.warn(
                "open",
                "the cut is not filled where the mesh is open; set mesh.repair to close the holes",
            );
        }
        let is_blurred =
            |origin: &Number| (origin.abs() - origin.rounded(call.digits_for_roots())).abs() > Number::ONE;
        if picture.projections.iter().flat_map(|view| &view.origin).any(is_blurred) {
            call.warn(
                "rounded",
                "rounding moves the origins in views by over a pixel; raise significant_digits",
            );
        }
        Ok(picture)
    }
}

impl PictureFields {
    pub fn new(picture: &Picture, call: &Call) -> Self {
        let describe = |Projection { name, origin, right, down }: &Projection| ViewFields {
            name: name.name(),
            origin: call.numbers(origin),
            right: call.numbers(right),
            down: call.numbers(down),
        };
        Self {
            views: picture.projections.iter().map(describe).collect(),
            png_base64: BASE64_STANDARD.encode(&picture.png),
        }
    }
}
