//! The convex piece of material that one patch or neck sweeps.

use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::gjk::Polytope;
use crate::geometry::spatial::{SLACK, l1_norm};
use crate::number::{Approx, Number};

/// Where a neck ends.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Vertex(u32),
    Edge([u32; 2]),
    Face(u32),
}

/// What a span can be found again from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The triangle that holds the patch, and the one that it reaches.
    Patch([u32; 2]),
    Neck([Site; 2]),
}

/// A span in floats.
pub(super) struct Span {
    pub(super) origin: Origin,
    corners: Box<[[f64; 3]]>,
    slack: f64,
    /// Its least thickness.
    pub(super) thickness: Approx,
    /// Of its patch, within a share of 1e-5.
    pub(super) area: f64,
}

pub(super) struct ExactSpan {
    pub(super) squared_thickness: Number,
    /// The two ends of each segment at a corner of it, the shortest first.
    pub(super) segments: Vec<[Homogeneous; 2]>,
    pub(super) area: f64,
}

impl Span {
    pub(super) fn new(origin: Origin, corners: &[[Approx; 3]], thickness: Approx, area: f64) -> Self {
        let error = |corner: &[Approx; 3]| {
            l1_norm(&corner.map(Approx::error_bound)) + SLACK * l1_norm(&corner.map(Approx::value))
        };
        Self {
            origin,
            corners: corners.iter().map(|corner| corner.map(Approx::value)).collect(),
            slack: corners.iter().map(error).max_by(f64::total_cmp).unwrap_or(0.0),
            thickness,
            area,
        }
    }

    pub(super) fn of_exact(origin: Origin, exact: &ExactSpan) -> Self {
        let corners: Vec<_> = exact.segments.as_flattened().iter().map(Homogeneous::approx).collect();
        Self::new(origin, &corners, Approx::from(&exact.squared_thickness).sqrt(), exact.area)
    }

    pub(super) fn hull(&self) -> Polytope<'_> {
        Polytope { points: &self.corners, slack: self.slack }
    }

    pub(super) fn aabb(&self) -> Aabb {
        Aabb::spanning(&self.corners).grown(self.slack)
    }

    /// The memory that it takes, with its share of the lists and the tree that hold it.
    pub(super) fn bytes(&self) -> usize {
        3 * size_of::<Self>() + size_of_val(&*self.corners)
    }
}
