//! How deep two parts overlap: a Hausdorff distance from the outline of their intersection to the outline of each.

use super::relation::Part;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::query::pairs::furthest::{furthest, greater_size, within_a_hundredth};
use crate::geometry::query::rays::ray_cast::Surface;
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::vector::{Point, divide, mix, normal};
use crate::number::{Approx, Number};
use crate::runtime::context::Context;

/// How deep two closed meshes overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Depth {
    /// The furthest that the outline of one reaches into the other, from that one's outline. Or the overlap's mean
    /// thickness, twice its volume over its area, if that is more, as for two copies.
    ///
    /// It is at most the true value, and short of it by no more than 1% or a millionth of the greater size.
    pub distance: Number,
    /// In the overlap.
    pub point: Point,
}

impl Depth {
    /// `None` if it is proven to be no more than `limit`.
    ///
    /// The overlap's outline is what each part's outline has in the other. A point of it is at 0 from one of the two,
    /// and at its depth from the other.
    pub(super) fn of(
        overlap: &Mesh,
        parts: [&Part; 2],
        limit: Option<&Number>,
        context: Context,
    ) -> Result<Option<Self>> {
        let outlines = [parts[0].outline(context)?, parts[1].outline(context)?];
        let frame = LocalFrame::around(&outlines, context)?;
        let measures = overlap.placed_outline(context)?;
        // The volume and the area are each good to 1e-11, so their quotient is good to 1e-10.
        let mean = measures.volume(9, context)? * Number::from(2) / measures.area(9, context)?;
        let least_mean = &mean - &mean * Number::scaled(1, 10, -10);
        let in_frame = |length: &Number| Approx::from(&(length * &frame.scale));
        let flat = |mesh| frame.flatten(mesh, context).map(Mesh::from);
        let [inner, first, second] = [flat(overlap)?, flat(outlines[0])?, flat(outlines[1])?];
        let size = greater_size([&first, &second], context)?;
        let start = in_frame(&least_mean).lower();
        let limit = limit.map_or(0.0, |limit| in_frame(limit).lower().max(0.0));
        let enough = |distance: f64| match distance.max(start) {
            depth if 1.009 * depth < limit => limit.max(depth + 2e-8 * size),
            depth => within_a_hundredth(depth, 5e-7 * size),
        };
        let reach = furthest(&[[&inner, &first], [&inner, &second]], &enough, context)?;
        if reach.upper_bound.max(1.000_000_001 * start) <= limit {
            return Ok(None);
        }
        let square = frame.square_in_world(&reach.squared_distance);
        Ok(Some(if square >= &least_mean * &least_mean {
            Self { distance: square.root_rounded_down(20), point: frame.point_in_world(&reach.point) }
        } else {
            Self { distance: least_mean.rounded_down(9), point: point_inside(overlap, context)? }
        }))
    }
}

/// Halfway through the material behind the first face of an outline.
fn point_inside(outline: &Mesh, context: Context) -> Result<Point> {
    let corners @ [a, b, c] = &outline.assembly.instances()[0].corners(0);
    let ray = Ray::new(divide(&mix(corners, &[Number::ONE; 3]), &Number::from(3)), normal(a, c, b))?;
    let hits = Surface::new(outline, context)?.cast(&ray, CastOptions::default(), context)?;
    let exit =
        hits.iter().map(|hit| &hit.interval.start).find(|t| !t.is_zero()).expect("an outline is closed");
    Ok(ray.at(&(exit / Number::from(2))))
}
