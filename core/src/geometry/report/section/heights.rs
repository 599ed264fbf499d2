//! A static filter for the side of a plane that a box or a vertex is on. It answers only beyond a proven margin.

use std::array::from_fn;
use std::cmp::Ordering;

use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::shape::transform::ApproxTransform;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::{SLACK, TINY, l1_norm};
use crate::geometry::vector::{dot, longest_axis, sub};
use crate::number::Approx;

/// The height over a plane, as a function on a mesh's own frame.
pub(super) struct Heights {
    slopes: [f64; 3],
    offset: f64,
    /// A computed height is off by at most `a + b * l1_norm(point)`, for these two `a` and `b`. They hold the errors
    /// of the plane's coefficients, and [`SLACK`] for the rounding of the point and of the sum.
    errors: [f64; 2],
    /// The only axis with a slope, if there is just one, and a margin for the whole mesh.
    level: Option<(usize, f64)>,
}

impl Heights {
    pub(super) fn new(plane: &CuttingPlane, map: Option<&ApproxTransform>, around_mesh: &Aabb) -> Self {
        let normal = plane.approx_normal();
        let slopes = map.map_or(normal, |map| from_fn(|axis| dot(&normal, &map.linear.map(|row| row[axis]))));
        let origin = map.map_or([Approx::near(0.0); 3], |map| map.shift);
        let offset = dot(&normal, &sub(&origin, &plane.point.approx()));
        let error = |it: &Approx| it.error_bound() + SLACK * it.value().abs() + TINY;
        let mut heights = Self {
            slopes: slopes.map(Approx::value),
            offset: offset.value(),
            errors: [error(&offset), slopes.iter().map(error).sum()],
            level: None,
        };
        let axis = longest_axis(heights.slopes);
        if (0..3).all(|other| other == axis || heights.slopes[other] == 0.0) {
            heights.level = Some((axis, heights.margin(3.0 * around_mesh.magnitude())));
        }
        heights
    }

    #[inline(always)]
    pub(super) fn side(&self, vertices: &Vertices, vertex: u32) -> Option<Ordering> {
        if let Some((axis, margin)) = self.level {
            let height = self.slopes[axis] * vertices.float_coordinate(vertex, axis) + self.offset;
            if height.abs() > margin {
                return Some(height.total_cmp(&0.0));
            }
        }
        let point = vertices.float_point(vertex);
        let height = self.at(&point);
        (height.abs() > self.margin(l1_norm(&point))).then_some(height.total_cmp(&0.0))
    }

    #[inline(always)]
    pub(super) fn may_meet(&self, Aabb { corners }: &Aabb) -> bool {
        let extreme = |is_highest: bool| {
            let on = |axis: usize| corners[usize::from((self.slopes[axis] > 0.0) == is_highest)][axis];
            self.at(&[on(0), on(1), on(2)])
        };
        let margin = self.margin(l1_norm(&corners[0]) + l1_norm(&corners[1]));
        !((extreme(false) > margin) | (extreme(true) < -margin))
    }

    #[inline(always)]
    fn at(&self, point: &[f64; 3]) -> f64 {
        dot(&self.slopes, point) + self.offset
    }

    /// Infinite wherever a height could overflow. The added size pays for an underflow in the point.
    #[inline(always)]
    fn margin(&self, size: f64) -> f64 {
        let margin = self.errors[0] + self.errors[1] * (size + TINY / SLACK);
        if margin < 1e140 { margin } else { f64::INFINITY }
    }
}
