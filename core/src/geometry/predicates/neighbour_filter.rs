//! A static filter that dismisses nearly every pair of neighbouring triangles, coplanar or not.
//!
//! It tries one triangle against several side by side, as a branch for each pair would cost more than its arithmetic.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};

use super::triangle_triangle::shared_first;
use crate::geometry::vector::{add, cross, dot, longest_axis, normal, sub};
use crate::number::{Ring, StaticBound};

pub(crate) const LANES: usize = 8;
const HALF: usize = LANES / 2;

/// Triangles in plain floats, one to a lane.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct TriangleLanes {
    /// By corner and axis.
    corners: [[[f64; LANES]; 3]; 3],
    /// What each corner's position is called. As floats, they compare in the same lanes as the coordinates.
    positions: [[f64; LANES]; 3],
    rows: [Row; LANES],
}

/// What is needed of a triangle to try it against others.
#[derive(Clone, Copy, Default)]
struct Row {
    up: [f64; 3],
    /// The two on which it turns anticlockwise and is widest, its corners on those, and twice its area there.
    axes: [u8; 2],
    seen: [[f64; 2]; 3],
    area: f64,
}

impl TriangleLanes {
    /// From results of `approximate`.
    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, corners @ [a, b, c]: &[[f64; 3]; 3], positions: [u32; 3]) {
        for (at, corner) in corners.iter().enumerate() {
            (0..3).for_each(|axis| self.corners[at][axis][lane] = corner[axis]);
            self.positions[at][lane] = positions[at].into();
        }
        let up = normal(a, b, c);
        let axis = longest_axis(up);
        let axes @ [x, y] =
            [[[1, 2], [2, 1]], [[2, 0], [0, 2]], [[0, 1], [1, 0]]][axis][usize::from(up[axis] < 0.0)];
        let seen = |corner: &[f64; 3]| [corner[usize::from(x)], corner[usize::from(y)]];
        self.rows[lane] = Row { up, axes, seen: [seen(a), seen(b), seen(c)], area: up[axis].abs() };
    }

    #[inline(always)]
    fn corner(&self, lane: usize, at: usize) -> [f64; 3] {
        let [x, y, z] = &self.corners[at];
        [x[lane], y[lane], z[lane]]
    }

    #[inline(always)]
    fn positions(&self, lane: usize) -> [u32; 3] {
        let [a, b, c] = &self.positions;
        [a[lane] as u32, b[lane] as u32, c[lane] as u32]
    }
}

/// The margins beyond which the signs of its formulas are certain.
pub(crate) struct NeighbourFilter {
    area: f64,
    volume: f64,
    bisector: f64,
}

impl NeighbourFilter {
    /// For corners within the box from `low` to `high`.
    #[inline(always)]
    pub(crate) fn within([low, high]: &[[f64; 3]; 2]) -> Self {
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let longest = |[x, y, z]: [f64; 3]| larger(larger(x.abs(), y.abs()), z.abs());
        let magnitude = larger(longest(*low), longest(*high));
        let extent = longest(sub(high, low));
        let coordinate = StaticBound::up_to(magnitude);
        let edge = [StaticBound::of_both([coordinate.minus(&coordinate), StaticBound::ZERO], extent); 3];
        let area = cross(&edge, &edge);
        let four_edges = add(&add(&edge, &edge), &add(&edge, &edge));
        Self {
            area: area[0].margin(),
            volume: dot(&area, &edge).margin(),
            bisector: dot(&four_edges, &edge).margin(),
        }
    }

    /// 1 if this component of a normal is certainly positive, 8 if certainly negative, and else 0.
    #[inline(always)]
    pub(crate) fn facing(&self, area: f64) -> u8 {
        u8::from(area > self.area) | u8::from(area < -self.area) << 3
    }

    /// A bit for each of `others` that certainly meets one triangle in no more than what they share. It stops once it
    /// has all that are `wanted`.
    ///
    /// Either each of its corners is an end of one edge of that triangle, or lies beyond that edge as seen along an axis.
    /// Or the corners that it has alone, and it has some, all lie on one side of that triangle's plane.
    #[inline(always)]
    pub(crate) fn parted<S: Simd>(
        &self,
        simd: S,
        (own, lane): (&TriangleLanes, usize),
        others: &TriangleLanes,
        wanted: u8,
    ) -> u8 {
        // Few are wanted, and half the lanes fit the processor's registers.
        let mut parted = 0;
        let mut left = wanted;
        while left != 0 {
            let first = left.trailing_zeros() as usize & HALF;
            parted |= self.parted_half(simd, (own, lane), (others, first), left >> first & 0xf) << first;
            left &= !(0xf << first);
        }
        parted
    }

    #[inline(always)]
    fn parted_half<S: Simd>(
        &self,
        simd: S,
        (own, lane): (&TriangleLanes, usize),
        (others, first): (&TriangleLanes, usize),
        wanted: u8,
    ) -> u8 {
        let load = |lanes: &[f64; LANES]| f64x4::from_slice(simd, &lanes[first..first + HALF]);
        let Row { up, axes: [x, y], seen, area } = &own.rows[lane];
        let [x, y] = [usize::from(*x).min(2), usize::from(*y).min(2)];
        let all = mask64x4::splat(simd, true);
        let mut is_beyond_edge = [all; 3];
        let mut is_shared = [all; 3];
        for (at, corner) in others.corners.iter().enumerate() {
            let position = load(&others.positions[at]);
            let is_at = [
                position.simd_eq(own.positions[0][lane]),
                position.simd_eq(own.positions[1][lane]),
                position.simd_eq(own.positions[2][lane]),
            ];
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let [start, end] = [seen[from], seen[to]];
                let area = (load(&corner[y]) - start[1]) * (end[0] - start[0])
                    - (load(&corner[x]) - start[0]) * (end[1] - start[1]);
                is_beyond_edge[from] &= is_at[from] | is_at[to] | area.simd_lt(-self.area);
            }
            is_shared[at] = is_at[0] | is_at[1] | is_at[2];
        }
        let by_edge = (is_beyond_edge[0] | is_beyond_edge[1] | is_beyond_edge[2]).to_bitmask() as u8;
        let by_edge = if *area > self.area { by_edge } else { 0 };
        if wanted & !by_edge == 0 {
            return by_edge;
        }

        let base = own.corner(lane, 0);
        let [mut is_above, mut is_below] = [!(is_shared[0] & is_shared[1] & is_shared[2]); 2];
        for (corner, is_shared) in others.corners.iter().zip(is_shared) {
            let height = (load(&corner[0]) - base[0]) * up[0]
                + (load(&corner[1]) - base[1]) * up[1]
                + (load(&corner[2]) - base[2]) * up[2];
            is_above &= is_shared | height.simd_gt(self.volume);
            is_below &= is_shared | height.simd_lt(-self.volume);
        }
        by_edge | (is_above | is_below).to_bitmask() as u8
    }

    /// Whether two point away from each other at their one shared corner, as across a vertex of a flat grid.
    pub(crate) fn part_at_corner(&self, [(a, i), (b, j)]: [(&TriangleLanes, usize); 2]) -> bool {
        let ([of_a, of_b], 1) = shared_first(a.positions(i), b.positions(j)) else { return false };
        let [p, q] = [1, 2].map(|at| sub(&a.corner(i, of_a[at]), &a.corner(i, of_a[0])));
        let [r, s] = [1, 2].map(|at| sub(&b.corner(j, of_b[0]), &b.corner(j, of_b[at])));
        let bisector = add(&add(&p, &q), &add(&r, &s));
        [p, q, r, s].iter().all(|edge| dot(&bisector, edge) > self.bisector)
    }
}
