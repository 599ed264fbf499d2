//! A ray's first hit in floats alone, when that is plainly the interior of one triangle.

use super::ray_cast::Surface;
use crate::context::Context;
use crate::error::Result;
use crate::geometry::predicates::ray_triangle::certain_facing;
use crate::geometry::shape::ray::Ray;
use crate::geometry::spatial::bvh::{ENDLESS, STOP};
use crate::geometry::vector::{approx, dot};
use crate::number::{Approx, Ring};

pub(crate) struct ApproxCrossing {
    pub(crate) triangle: usize,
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
    /// `None` if floats leave it open, and `Some(None)` for a certain miss.
    pub(crate) fn first_crossing(
        &self,
        ray: &Ray,
        context: Context,
    ) -> Result<Option<Option<ApproxCrossing>>> {
        let (start, end) = (Approx::from(&ray.t_min), ray.t_max.as_ref().map(Approx::from));
        let mut first: Option<ApproxCrossing> = None;
        let upper_bound = self.visit_candidates(ray, context, |instance, triangle, ray, weights| {
            let t = ray.approx.approx_t(&instance.mesh.approx_corners(triangle), weights);
            let limits =
                [end, first.as_ref().map(|it| it.t)].map(|limit| limit.map(|limit| t.certain_order(limit)));
            let (after_start, before_limits) = (t.certain_order(start), limits.into_iter().flatten());
            if after_start.is_some_and(|it| it.is_lt())
                || before_limits.clone().flatten().any(|it| it.is_gt())
            {
                return Ok(ENDLESS);
            }
            let is_certain = after_start.is_some() && before_limits.into_iter().all(|it| it.is_some());
            let Some(facing) = certain_facing(*weights).filter(|_| is_certain) else { return Ok(STOP) };
            first = Some(ApproxCrossing {
                triangle: instance.first.triangle + triangle,
                front_facing: facing.is_lt(),
                t,
            });
            Ok(t.upper())
        })?;
        Ok((upper_bound != STOP).then_some(first))
    }
}
