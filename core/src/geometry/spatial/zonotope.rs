//! Boxes under any affine map, and lower bounds on the distance between them.
//!
//! Two sets are at least as far apart as their shadows on any line. So the line may be guessed, and only the
//! shadows need a proof.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use super::aabb::Aabb;
use super::gjk::Convex;
use super::oriented_box::WORLD_AXES;
use super::volume::Volume;
use super::{SLACK, TINY, l1_norm, unit};
use crate::geometry::shape::transform::ApproxTransform;
use crate::geometry::vector::{add, cross, dot, scaled, sub};

/// The points within `slack` of `center ± half_edges[0] ± half_edges[1] ± half_edges[2]` and all between. The
/// slack also covers the rounding of a shadow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zonotope {
    pub(crate) center: [f64; 3],
    half_edges: [[f64; 3]; 3],
    slack: f64,
}

impl Zonotope {
    /// The tighter box of `volume`, moved by `map` if there is one.
    #[inline]
    pub(crate) fn of(volume: Volume, map: Option<&ApproxTransform>) -> Self {
        let (axes, bounds) = volume.oriented.map_or((&WORLD_AXES, volume.aabb), |it| (&it.axes, &it.bounds));
        let middle = bounds.center();
        let extents = bounds.extents();
        let center = from_fn(|i| dot(&middle, &[axes[0][i], axes[1][i], axes[2][i]]));
        let half_edges = from_fn(|axis| scaled(&axes[axis], &(extents[axis] / 2.0)));
        let slack = SLACK * (l1_norm(&middle) + l1_norm(&extents)) + TINY;
        let Some(map) = map else { return Self { center, half_edges, slack } };

        let rows = map.linear.map(|row| row.map(|it| it.value()));
        let shift = map.shift.map(|it| it.value());
        let turned =
            |vector: &[f64; 3]| [dot(&rows[0], vector), dot(&rows[1], vector), dot(&rows[2], vector)];
        // No vector grows by more than `stretch`. Doubling pays for the map's own roundings.
        let stretch = l1_norm(&rows.map(|row| l1_norm(&row))) + TINY / SLACK;
        Self {
            center: add(&turned(&center), &shift),
            half_edges: half_edges.each_ref().map(turned),
            slack: 2.0 * stretch * slack + SLACK * l1_norm(&shift) + TINY,
        }
    }

    /// Half the width of its shadow on a line along the unit vector `direction`.
    #[inline(always)]
    pub(crate) fn radius(&self, direction: &[f64; 3]) -> f64 {
        let [a, b, c] = &self.half_edges;
        dot(a, direction).abs() + dot(b, direction).abs() + dot(c, direction).abs() + self.slack
    }

    /// A measure of size, to choose which of two to split.
    pub(crate) fn size(&self) -> f64 {
        self.half_edges.iter().map(|edge| dot(edge, edge)).sum()
    }

    #[inline]
    pub(crate) fn aabb(&self) -> Aabb {
        let [a, b, c] = &self.half_edges;
        let radius = |axis: usize| a[axis].abs() + b[axis].abs() + c[axis].abs() + self.slack;
        let bound = |axis: usize, side: f64| match self.center[axis] + side * radius(axis) {
            bound if bound.abs() <= 1e150 => bound,
            _ => side * f64::INFINITY,
        };
        Aabb {
            corners: [
                [bound(0, -1.0), bound(1, -1.0), bound(2, -1.0)],
                [bound(0, 1.0), bound(1, 1.0), bound(2, 1.0)],
            ],
        }
    }

    /// At most the distance between the two, judged along one direction. Overflow gives 0.
    #[inline(always)]
    fn gap_along(&self, other: &Self, direction: [f64; 3]) -> f64 {
        let Some(direction) = unit(direction) else { return 0.0 };
        let gap = dot(&sub(&other.center, &self.center), &direction).abs()
            - self.radius(&direction)
            - other.radius(&direction);
        if gap > 0.0 && gap < 1e300 { gap } else { 0.0 }
    }

    /// Whether a plane along a side of either, or along the first edges of both, certainly parts them.
    pub(crate) fn is_apart_from(&self, other: &Self) -> bool {
        let [a, b, c] = &self.half_edges;
        let [d, e, f] = &other.half_edges;
        let planes = [(a, b), (d, e), (c, a), (f, d), (a, d), (b, c), (e, f)];
        let offset = sub(&other.center, &self.center);
        // Shadows scale with the direction, so it needs no root. Its bounds keep the slack clear of underflow.
        let parts = |direction: [f64; 3]| {
            let length = l1_norm(&direction);
            let shadow = |edge: &[f64; 3]| dot(edge, &direction).abs();
            let radii = shadow(a) + shadow(b) + shadow(c) + shadow(d) + shadow(e) + shadow(f);
            let gap = shadow(&offset) - radii - (self.slack + other.slack) * length;
            gap > 0.0 && gap < 1e300 && length > 1e-140
        };
        planes.into_iter().any(|(u, v)| parts(cross(u, v)))
    }

    /// At most the distance between the two.
    #[inline]
    pub(crate) fn gap(&self, other: &Self) -> f64 {
        // The newer instructions save a third, which is all copying of registers.
        dispatch!(Level::new(), _ => self.gap_inlined(other))
    }

    #[inline(always)]
    fn gap_inlined(&self, other: &Self) -> f64 {
        // Stepping to and fro comes near the closest pair of points. Dividing first keeps that out of the chain.
        let [own_inverses, other_inverses] = [self.inverse_squares(), other.inverse_squares()];
        let there = other.nearest_to(&self.nearest_to(&other.center, own_inverses), other_inverses);
        let here = self.nearest_to(&there, own_inverses);
        self.gap_along(other, sub(&there, &here))
    }

    #[inline(always)]
    fn inverse_squares(&self) -> [f64; 3] {
        let [a, b, c] = &self.half_edges;
        [1.0 / (dot(a, a) + 1e-300), 1.0 / (dot(b, b) + 1e-300), 1.0 / (dot(c, c) + 1e-300)]
    }

    /// Only a guess, unless the edges are perpendicular.
    #[inline(always)]
    fn nearest_to(&self, point: &[f64; 3], inverse_squares: [f64; 3]) -> [f64; 3] {
        let offset = sub(point, &self.center);
        let along = |at: usize| {
            let edge = &self.half_edges[at];
            scaled(edge, &(dot(&offset, edge) * inverse_squares[at]).clamp(-1.0, 1.0))
        };
        add(&add(&self.center, &along(0)), &add(&along(1), &along(2)))
    }
}

impl Volume<'_> {
    #[inline(always)]
    pub(crate) fn may_overlap(self, other: Self) -> bool {
        self.aabb.overlaps(other.aabb)
            && (self.oriented.is_none() && other.oriented.is_none()
                || !Zonotope::of(self, None).is_apart_from(&Zonotope::of(other, None)))
    }
}

impl Convex for Zonotope {
    #[inline(always)]
    fn lowest(&self, direction: &[f64; 3]) -> [f64; 3] {
        let rising = |edge: &[f64; 3]| scaled(edge, &1.0_f64.copysign(dot(edge, direction)));
        let [a, b, c] = &self.half_edges;
        sub(&sub(&self.center, &rising(a)), &add(&rising(b), &rising(c)))
    }

    #[inline(always)]
    fn slack(&self) -> f64 {
        self.slack
    }
}
