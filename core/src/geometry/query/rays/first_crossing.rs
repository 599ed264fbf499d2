//! A ray's first hit in floats alone, when that is plainly the interior of one triangle.

use std::ops::ControlFlow::{Break, Continue};

use super::ray_cast::Surface;
use crate::error::Result;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::predicates::ray_triangle::certain_facing;
use crate::geometry::shape::ray::Ray;
use crate::geometry::vector::{approx, dot};
use crate::number::{Approx, Ring};
use crate::runtime::context::Context;

/// What floats can prove of a ray's first hit.
pub enum FirstHit<T> {
    /// The ray crosses the interior of one triangle first.
    Hit(T),
    /// The ray meets nothing.
    Miss,
    /// Only exact arithmetic can tell.
    Undecided,
}

pub(crate) struct ApproxCrossing {
    pub(crate) triangle: TriangleId,
    pub(crate) front_facing: bool,
    t: Approx,
}

impl ApproxCrossing {
    pub(crate) fn distance(&self, ray: &Ray) -> Approx {
        let direction = approx(&ray.direction);
        dot(&direction, &direction).sqrt().times(&self.t)
    }
}

impl Surface<'_> {
    pub(crate) fn first_crossing(&self, ray: &Ray, context: Context) -> Result<FirstHit<ApproxCrossing>> {
        let start = Approx::from(&ray.t_min);
        let end = ray.t_max.as_ref().map(Approx::from);
        let mut first: Option<ApproxCrossing> = None;
        let flow = self.visit_candidates(ray, context, |instance, triangle, ray, weights| {
            let t = ray.approx.approx_t(&instance.mesh.approx_corners(triangle), weights);
            let limits =
                [end, first.as_ref().map(|it| it.t)].map(|limit| limit.map(|limit| t.certain_order(limit)));
            let after_start = t.certain_order(start);
            let before_limits = limits.into_iter().flatten();
            if after_start.is_some_and(|it| it.is_lt())
                || before_limits.clone().flatten().any(|it| it.is_gt())
            {
                return Ok(Continue(f64::INFINITY));
            }
            let is_certain = after_start.is_some() && before_limits.into_iter().all(|it| it.is_some());
            let Some(facing) = certain_facing(*weights).filter(|_| is_certain) else { return Ok(Break(())) };
            first = Some(ApproxCrossing { triangle: instance.id(triangle), front_facing: facing.is_lt(), t });
            Ok(Continue(t.upper()))
        })?;
        Ok(if flow.is_break() { FirstHit::Undecided } else { first.map_or(FirstHit::Miss, FirstHit::Hit) })
    }
}
