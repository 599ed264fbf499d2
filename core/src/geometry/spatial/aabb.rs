//! Float boxes that certainly hold their contents, and a ray test that never drops a touching one.

use std::array::from_fn;

use crate::geometry::shape::ray::Ray;
use crate::geometry::vector::rough;
use crate::number::Rough;

/// Each bound is infinite, outwards, or within `±1e150`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The lower corner, then the upper.
    pub(crate) corners: [[f64; 3]; 2],
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { corners: [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]] };

    #[inline]
    pub(crate) fn around([x, y, z]: [Rough; 3]) -> Self {
        Self { corners: [[x.lower(), y.lower(), z.lower()], [x.upper(), y.upper(), z.upper()]] }
    }

    /// Around points that came from `approximate`. Their errors grow more slowly than they do, so only the
    /// extremes need a margin.
    #[inline]
    pub(crate) fn around_approximations([a, b, c]: [&[f64; 3]; 3]) -> Self {
        let point = |xyz: &[f64; 3]| Self { corners: [*xyz; 2] };
        let [low, high] = point(a).union(&point(b)).union(&point(c)).corners;
        Self {
            corners: [from_fn(|i| Rough::near(low[i]).lower()), from_fn(|i| Rough::near(high[i]).upper())],
        }
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        let ([low, high], [other_low, other_high]) = (&self.corners, &other.corners);
        let lower = |axis: usize| if other_low[axis] < low[axis] { other_low[axis] } else { low[axis] };
        let upper = |axis: usize| if other_high[axis] > high[axis] { other_high[axis] } else { high[axis] };
        Self { corners: [from_fn(lower), from_fn(upper)] }
    }

    pub(crate) fn extent(&self, axis: usize) -> f64 {
        self.corners[1][axis] - self.corners[0][axis]
    }
}

/// A ray in floats.
///
/// On each axis the ray is within a box for t between two quotients `(bound - origin) / direction`. Taking
/// the origin from the side that widens this range leaves six roundings in each quotient: three in the
/// direction, and one each in its inverse, the difference and the product. `SLACK` covers them several times
/// over, and `UNDERFLOW` covers a product that vanishes. No finite factor passes `2e150`, so none overflows.
pub(crate) struct Beam {
    /// For each axis, the origin to measure the near side from, and the far side.
    origins: [[f64; 2]; 3],
    /// Infinite where the direction is exactly zero, and NaN where floats cannot hold it well.
    inverses: [f64; 3],
    /// For each axis, which of a box's corners the ray meets first.
    near_sides: [usize; 3],
    t_min: f64,
    t_max: f64,
}

const SLACK: f64 = 1.0 - 16.0 * f64::EPSILON;
const UNDERFLOW: f64 = 1e-300;

impl Beam {
    pub(crate) fn along(ray: &Ray) -> Self {
        let inverses = ray.direction.each_ref().map(|component| match component.approximate() {
            _ if component.is_zero() => f64::INFINITY,
            near if (1e-130..=1e130).contains(&near.abs()) => 1.0 / near,
            _ => f64::NAN,
        });
        let t_max = ray.t_max.as_ref().map_or(f64::INFINITY, |t| Rough::from(t).upper());
        Self::new(rough(&ray.origin), inverses, Rough::from(&ray.t_min).lower(), t_max)
    }

    /// The endless ray up one axis.
    pub(crate) fn up_axis(origin: [Rough; 3], axis: usize) -> Self {
        Self::new(
            origin,
            from_fn(|other| if other == axis { 1.0 } else { f64::INFINITY }),
            0.0,
            f64::INFINITY,
        )
    }

    fn new(origin: [Rough; 3], inverses: [f64; 3], t_min: f64, t_max: f64) -> Self {
        let near_sides = inverses.map(|inverse| usize::from(inverse < 0.0));
        let around = Bounds::around(origin).corners;
        let origins = from_fn(|axis| [around[1 - near_sides[axis]][axis], around[near_sides[axis]][axis]]);
        // Only a ray that passes beside a box, parallel to it, can enter after f64::MAX.
        Self { origins, inverses, near_sides, t_min: t_min.max(0.0), t_max: t_max.min(f64::MAX) }
    }

    /// A t at or before the ray's first point in `bounds`, or `None` if there certainly is none.
    #[inline]
    pub(crate) fn entry(&self, bounds: &Bounds) -> Option<f64> {
        let (mut start, mut end) = (self.t_min, self.t_max);
        for axis in 0..3 {
            let side = self.near_sides[axis] & 1;
            let near = (bounds.corners[side][axis] - self.origins[axis][0]) * self.inverses[axis];
            let far = (bounds.corners[1 - side][axis] - self.origins[axis][1]) * self.inverses[axis];
            // A NaN, as from a ray that lies in a side, fails both comparisons and so excludes nothing.
            start = if near > start { near } else { start };
            end = if far < end { far } else { end };
        }
        let start = start * SLACK - UNDERFLOW;
        (start <= end).then_some(start)
    }
}
