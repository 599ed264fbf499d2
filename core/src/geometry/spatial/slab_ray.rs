//! A ray in floats, and a slab test that never drops a box that the ray touches.

use std::array::from_fn;

use super::aabb::Aabb;
use super::volume::Volume;
use crate::geometry::shape::ray::Ray;
use crate::geometry::vector::{Point, add, approx, scaled};
use crate::number::{Approx, Number};

/// On each axis the ray is within a box for t between two quotients `(bound - origin) / direction`. Taking
/// the origin from the side that widens this range leaves six roundings in each quotient: three in the
/// direction, and one each in its inverse, the difference and the product. `SHRINK` covers them several times
/// over, and `UNDERFLOW` covers a product that vanishes. No finite factor passes `2e150`, so none overflows.
pub(crate) struct SlabRay {
    /// For each axis, the origin to measure the near side from, and the far side.
    origins: [[f64; 2]; 3],
    /// Infinite where the direction is exactly zero, and NaN where floats cannot hold it well.
    inverses: [f64; 3],
    /// For each axis, which of a box's corners the ray meets first.
    near_sides: [usize; 3],
    t_min: f64,
    pub(crate) t_max: f64,
}

const SHRINK: f64 = 1.0 - 16.0 * f64::EPSILON;
const UNDERFLOW: f64 = 1e-300;

impl SlabRay {
    pub(crate) fn along(ray: &Ray) -> Self {
        // Only a ray that passes beside a box, parallel to it, can enter after f64::MAX.
        let t_max = ray.t_max.as_ref().map_or(f64::MAX, |t| Approx::from(t).upper().min(f64::MAX));
        let t_min = Approx::from(&ray.t_min).lower().max(0.0);
        Self { t_min, t_max, ..Self::endless(approx(&ray.origin), &ray.direction) }
    }

    /// For every t from 0.
    pub(crate) fn endless(origin: [Approx; 3], direction: &Point) -> Self {
        let inverse = |component: &Number| match component.approximate() {
            _ if component.is_zero() => f64::INFINITY,
            near if (1e-130..=1e130).contains(&near.abs()) => 1.0 / near,
            _ => f64::NAN,
        };
        let inverses = direction.each_ref().map(inverse);
        let near_sides = inverses.map(|inverse| usize::from(inverse < 0.0));
        let around = Aabb::around(origin).corners;
        let origins = from_fn(|axis| [around[1 - near_sides[axis]][axis], around[near_sides[axis]][axis]]);
        Self { origins, inverses, near_sides, t_min: 0.0, t_max: f64::MAX }
    }

    /// A t at or before the ray's first point in `volume`, or `None` if there certainly is none.
    #[inline(always)]
    pub(crate) fn entry(&self, volume: Volume) -> Option<f64> {
        let mut start = self.t_min;
        let mut end = self.t_max;
        for axis in 0..3 {
            let side = self.near_sides[axis] & 1;
            let near = (volume.aabb.corners[side][axis] - self.origins[axis][0]) * self.inverses[axis];
            let far = (volume.aabb.corners[1 - side][axis] - self.origins[axis][1]) * self.inverses[axis];
            // A NaN, as from a ray that lies in a side, fails both comparisons and so excludes nothing.
            start = if near > start { near } else { start };
            end = if far < end { far } else { end };
        }
        let start = start * SHRINK - UNDERFLOW;
        let is_entered = start <= end && (volume.oriented.is_none() || self.may_cross(volume, [start, end]));
        is_entered.then_some(start)
    }

    /// Tests the oriented box against the stretch that lies in the axis-aligned one.
    #[inline(never)]
    fn may_cross(&self, volume: Volume, stretch: [f64; 2]) -> bool {
        let origin = self.origins.map(|[near, _]| near);
        let direction = self.inverses.map(|inverse| 1.0 / inverse);
        let radius = super::l1_norm(&self.origins.map(|[near, far]| near - far))
            + super::SLACK * super::l1_norm(&origin);
        let ends = stretch.map(|t| add(&origin, &scaled(&direction, &t)));
        volume.oriented.is_none_or(|oriented| oriented.may_meet_segment(ends, radius))
    }
}
