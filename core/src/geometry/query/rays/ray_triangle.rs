//! Where one ray meets one triangle.

use std::array::from_fn;
use std::borrow::Cow;

use crate::geometry::predicates::ray_triangle::{Projection, axes_for, barycentric, has_both_signs};
use crate::geometry::shape::ray::{Interval, Ray};
use crate::geometry::vector::{Point, approx, longest_axis, sub, sum};
use crate::number::{Approx, Exact, Number, over_one_denominator};

pub(crate) enum Meeting {
    Miss,
    At(Crossing),
    /// The ray's line lies in a plane with the triangle, which may be degenerate.
    InPlane,
}

/// The one point that a ray shares with a triangle that it is not parallel to.
pub(crate) struct Crossing {
    pub(crate) t: Number,
    pub(crate) barycentric: [Number; 3],
    pub(crate) front_facing: bool,
}

/// A ray, made ready to test many triangles.
pub(crate) struct PreparedRay<'a> {
    pub(crate) ray: Cow<'a, Ray>,
    pub(crate) axes: [usize; 3],
    pub(crate) approx: Projection<Approx>,
}

impl<'a> PreparedRay<'a> {
    pub(crate) fn new(ray: Cow<'a, Ray>) -> Self {
        let direction = approx(&ray.direction);
        let depth = match longest_axis(direction.map(Approx::value)) {
            depth if direction[depth].certainly_nonzero() => depth,
            _ => (0..3).max_by_key(|&axis| ray.direction[axis].abs()).unwrap_or(0),
        };
        let axes = axes_for(depth, ray.direction[depth].sign().is_gt());
        Self { axes, approx: Projection::new(axes, &approx(&ray.origin), &direction), ray }
    }

    pub(crate) fn meet(&self, [a, b, c]: &[Point; 3]) -> Meeting {
        let ([a, b, c, origin], length_scale) = over_one_denominator([a, b, c, &self.ray.origin]);
        let ([direction], direction_scale) = over_one_denominator([&self.ray.direction]);
        let projection = Projection::new(self.axes, &origin, &direction);
        let corners = [a, b, c];
        let weights = projection.weights(&corners);
        if has_both_signs(&weights) {
            return Meeting::Miss;
        }
        let total = sum(&weights);
        if total.is_zero() {
            return Meeting::InPlane;
        }
        let [numerator, denominator] = projection.meeting(&corners, &weights);
        let t = Number::quotient(&(numerator * direction_scale), &(denominator * length_scale));
        if !self.ray.reaches(&t) {
            return Meeting::Miss;
        }
        let barycentric = weights.map(|weight| Number::quotient(&weight, &total));
        Meeting::At(Crossing { t, barycentric, front_facing: Exact::signum(&total).is_lt() })
    }

    /// The stretch that runs along a triangle [in plane](Meeting::InPlane), and the weights at its start.
    pub(crate) fn slide(&self, corners: &[Point; 3]) -> Option<(Interval, [Number; 3])> {
        // The weights are linear in t.
        let first = barycentric(corners, &self.ray.origin)?;
        let slopes = sub(&barycentric(corners, &self.ray.at(&Number::ONE))?, &first);
        let stretch = self.ray.clip(first.iter().cloned().zip(slopes.iter().cloned()))?;
        let weights = from_fn(|corner| &first[corner] + &stretch.start * &slopes[corner]);
        Some((stretch, weights))
    }
}
