//! The convex piece of material that one patch or neck sweeps.

use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::gjk::Polytope;
use crate::geometry::spatial::{SLACK, l1_norm};
use crate::geometry::vector::{length, sub};
use crate::number::{Approx, Exact, Integer, Number};

/// Where a neck ends.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Vertex(u32),
    Edge([u32; 2]),
    Face(u32),
}

/// An edge and the face that it has a neck with.
#[derive(Clone, Copy)]
pub(super) struct Ridge {
    pub(super) face: u32,
    pub(super) ends: [u32; 2],
    /// The third corners of the edge's two triangles. The first runs along `ends` in order.
    pub(super) apexes: [u32; 2],
}

/// A part of an edge, from one share of the way along it to a greater one.
pub(super) struct Stretch(pub(super) [Number; 2]);

impl Stretch {
    /// Each function is affine along the edge, and comes as its values at the two ends.
    pub(super) fn where_none_is_negative(functions: impl Iterator<Item = [Integer; 2]>) -> Option<Self> {
        let mut first = Number::ZERO;
        let mut last = Number::ONE;
        for [start, end] in functions {
            match [&start, &end].map(|value| Exact::signum(value).is_lt()) {
                [true, true] => return None,
                [true, false] => first = first.max(Number::quotient(&start, &(&start - &end))),
                [false, true] => last = last.min(Number::quotient(&start, &(&start - &end))),
                [false, false] => {}
            }
        }
        (first < last).then_some(Self([first, last]))
    }
}

/// What a span can be found again from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The triangle that holds the patch, and the one that it reaches.
    Patch([u32; 2]),
    Ridge(Ridge),
    /// The edge that its segments leave squarely, and the one that they reach.
    Web([[u32; 2]; 2]),
    /// A local minimum.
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

#[derive(Clone)]
pub(super) struct ExactSpan {
    pub(super) squared_thickness: Number,
    /// The two ends of each segment at a corner of it, the shortest first.
    pub(super) segments: Vec<[Homogeneous; 2]>,
    pub(super) area: f64,
}

impl ExactSpan {
    pub(super) fn thickness(&self) -> Approx {
        Approx::from(&self.squared_thickness).sqrt()
    }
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
        let mut span = Self::new(origin, &corners, exact.thickness(), exact.area);
        // The normals of two faces part at a hollow crease, however slight, which leaves a gap in a neck across it.
        if matches!(origin, Origin::Ridge(_) | Origin::Web(_)) {
            span.slack += span.thickness.upper() / 2000.0;
        }
        span
    }

    pub(super) fn is_patch(&self) -> bool {
        matches!(self.origin, Origin::Patch(_))
    }

    pub(super) fn hull(&self) -> Polytope<'_> {
        Polytope { points: &self.corners, slack: self.slack }
    }

    /// The segments at its corners, each after its length.
    pub(super) fn segments(&self) -> impl Iterator<Item = (f64, &[[f64; 3]; 2])> {
        self.corners.as_chunks().0.iter().map(|ends @ [from, to]| (length(&sub(to, from)), ends))
    }

    pub(super) fn aabb(&self) -> Aabb {
        Aabb::spanning(&self.corners).grown(self.slack)
    }

    /// The memory that it takes, with its share of the lists and the tree that hold it.
    pub(super) fn bytes(&self) -> usize {
        3 * size_of::<Self>() + size_of_val(&*self.corners)
    }
}
