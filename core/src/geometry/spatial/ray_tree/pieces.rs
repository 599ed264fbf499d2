//! Early split clipping (Ernst and Greiner): a tilted sliver's box is mostly empty, so the tree is built over several
//! boxes that together cover it.

use std::array::from_fn;

use super::GROWTH;
use crate::error::Result;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::l1_norm;
use crate::geometry::vector::{longest_axis, normal};
use crate::runtime::context::Context;
use crate::runtime::parallel;

type Corners = [[f64; 3]; 3];

/// A box of floats. The fourth lanes are padding, so that a corner is one vector.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) low: [f32; 4],
    pub(super) high: [f32; 4],
}

impl Extent {
    pub(super) const EMPTY: Self = Self { low: [f32::INFINITY; 4], high: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    pub(super) fn union(&self, other: &Self) -> Self {
        Self {
            low: from_fn(|at| if self.low[at] < other.low[at] { self.low[at] } else { other.low[at] }),
            high: from_fn(|at| if self.high[at] > other.high[at] { self.high[at] } else { other.high[at] }),
        }
    }

    /// Half its surface, to which the chance that a ray meets it is proportional.
    #[inline(always)]
    pub(super) fn area(&self) -> f32 {
        let [x, y, z, _] = from_fn(|at| self.high[at] - self.low[at]);
        x * (y + z) + y * z
    }
}

/// A grown box around a part of a triangle.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    low: [f32; 3],
    pub(super) triangle: u32,
    high: [f32; 3],
}

impl Piece {
    #[inline(always)]
    pub(super) fn extent(&self) -> Extent {
        let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
        Extent { low: padded(self.low), high: padded(self.high) }
    }

    /// Twice its middle.
    #[inline(always)]
    pub(super) fn center(&self, axis: usize) -> f32 {
        self.low[axis] + self.high[axis]
    }
}

/// Pieces that cover each triangle. `None` if so many are lost in [`GROWTH`] that the tree could not tell them apart.
pub(super) fn of_triangles(
    count: usize,
    corners: impl Fn(usize) -> Corners + Sync,
    context: Context,
) -> Result<Option<Vec<Piece>>> {
    const SPARE_PIECES: usize = 20_000;
    const MOST_FOR_ONE: usize = 1024;
    // Cutting a triangle into k pieces leaves 1/k of its box's waste, so the best k grows with the root of the waste.
    // A triangle that is smaller than `GROWTH` gets -1.
    let mut roots = vec![0.0_f32; count];
    parallel::fill(context, &mut roots, |triangle, root| {
        let corners @ [a, b, c] = &corners(triangle);
        let [x, y, z] = Aabb::spanning(corners).extents();
        let waste = x * (y + z) + y * z - 2.0 * l1_norm(&normal(a, b, c));
        *root = if x + y + z < GROWTH { -1.0 } else { waste.max(0.0).sqrt() as f32 };
    });
    if roots.iter().filter(|&&root| root < 0.0).count() > 256.max(count / 100) {
        return Ok(None);
    }
    let total: f64 = roots.iter().map(|&root| f64::from(root.max(0.0))).sum();
    // No piece need be smaller than a leaf of an even mesh of this size.
    let per_root = ((count + SPARE_PIECES) as f64 / total).min((count as f64).sqrt() / 4.0);
    let runs = parallel::map_runs(context, count, parallel::WORTH_A_THREAD, |run| {
        context.check()?;
        let mut pieces = Vec::with_capacity(run.len());
        for triangle in run {
            let corners = corners(triangle);
            let share = (1 + (f64::from(roots[triangle]) * per_root) as usize).min(MOST_FOR_ONE);
            cut(&corners, Aabb::spanning(&corners), share, &mut |Aabb { corners: [low, high] }| {
                let low = low.map(|it| (it - GROWTH) as f32);
                pieces.push(Piece {
                    low,
                    triangle: triangle as u32,
                    high: high.map(|it| (it + GROWTH) as f32),
                });
            });
        }
        Ok::<_, crate::Error>(pieces)
    })?;
    Ok(Some(runs.concat()))
}

/// Covers what the triangle has in `within` with up to `count` boxes, but for a few roundings of doubles under 1.
fn cut(corners: &Corners, within: Aabb, count: usize, keep: &mut impl FnMut(Aabb)) {
    let axis = longest_axis(within.extents());
    let [low, high] = within.corners.map(|corner| corner[axis]);
    if count == 1 || high - low < GROWTH {
        return keep(within);
    }
    // Cut at the coordinate with the fewest binary digits in the middle half, so that neighbours are cut at the same
    // plane.
    let step = ((high - low) / 2.0).log2().floor().exp2();
    let [first, last] = [0.25, 0.75].map(|share| (low + share * (high - low)) / step);
    let plane =
        step * if (last / 2.0).floor() * 2.0 >= first { (last / 2.0).floor() * 2.0 } else { last.floor() };
    let mut halves = [Aabb::EMPTY; 2];
    for (from, to) in (0..3).map(|at| (corners[at], corners[(at + 1) % 3])) {
        let side = usize::from(from[axis] > plane);
        halves[side] = halves[side].union(&Aabb { corners: [from; 2] });
        if side != usize::from(to[axis] > plane) {
            let share = (plane - from[axis]) / (to[axis] - from[axis]);
            let crossing = from_fn(|other| from[other] + share * (to[other] - from[other]));
            halves = halves.map(|half| half.union(&Aabb { corners: [crossing; 2] }));
        }
    }
    let below = ((count as f64 * (plane - low) / (high - low)).round() as usize).clamp(1, count - 1);
    for (Aabb { corners: [least, most] }, count) in halves.into_iter().zip([below, count - below]) {
        let [floor, ceiling] = within.corners;
        let held = |point: [f64; 3]| from_fn(|axis| point[axis].max(floor[axis]).min(ceiling[axis]));
        cut(corners, Aabb { corners: [held(least), held(most)] }, count, keep);
    }
}
