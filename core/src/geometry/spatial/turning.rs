//! What a convex set passes through in a short turn about a line through the origin.
//!
//! An arc of under half a turn lies in the triangle of its two ends and the point where their tangents cross. Each of
//! the three is a linear image of the point that turns, so the hull of three images of a set holds all that it passes
//! through. That hull stands off a point's arc by the square of the angle, and not at all along the axis.

use super::gjk::Convex;
use crate::geometry::vector::{add, cross, dot, mix, scaled, sub};

type Vector = [f64; 3];

/// A linear map, as the images of x, y and z.
#[derive(Clone, Copy)]
pub(crate) struct Pose([Vector; 3]);

impl Pose {
    /// The axis has length 1. The angle is at most a full turn, so its few roundings, and the one that `libm` allows
    /// its sine and cosine, move a point by under 32 roundings of its distance from the axis.
    pub(crate) fn new(axis: &Vector, radians: f64) -> Self {
        Self::widened(axis, radians, 1.0)
    }

    fn widened(axis: &Vector, radians: f64, factor: f64) -> Self {
        let (sine, cosine) = libm::sincos(radians);
        Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|basis| {
            let along = scaled(axis, &dot(axis, &basis));
            let around = add(&scaled(&sub(&basis, &along), &cosine), &scaled(&cross(axis, &basis), &sine));
            add(&along, &scaled(&around, &factor))
        }))
    }

    /// The three whose hull holds a turn between two angles, which differ by at most an eighth of a turn.
    pub(crate) fn around_arc(axis: &Vector, [from, to]: [f64; 2]) -> [Self; 3] {
        let apex = Self::widened(axis, from.midpoint(to), libm::cos((to - from) / 2.0).recip());
        [Self::new(axis, from), Self::new(axis, to), apex]
    }

    #[inline(always)]
    pub(crate) fn apply(&self, point: &Vector) -> Vector {
        mix(&self.0, point)
    }
}

pub(crate) struct Turned<'a, A> {
    pub(crate) start: &'a A,
    pub(crate) poses: &'a [Pose; 3],
}

impl<A: Convex> Convex for Turned<'_, A> {
    #[inline(always)]
    fn lowest(&self, direction: &Vector) -> Vector {
        let in_pose = |pose @ Pose([x, y, z]): &Pose| {
            pose.apply(&self.start.lowest(&[dot(x, direction), dot(y, direction), dot(z, direction)]))
        };
        let lower = |a: Vector, b: Vector| if dot(&a, direction) <= dot(&b, direction) { a } else { b };
        lower(lower(in_pose(&self.poses[0]), in_pose(&self.poses[1])), in_pose(&self.poses[2]))
    }

    /// Twice the set's own slack is enough. A pose stretches that slack by under 1.09, and the remaining 0.91 of it,
    /// which is over 460 roundings of the distance from the origin, covers the pose's own error.
    #[inline(always)]
    fn slack(&self) -> f64 {
        2.0 * self.start.slack()
    }
}
