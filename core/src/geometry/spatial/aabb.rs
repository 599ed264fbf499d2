//! Axis-aligned bounding boxes in floats.

use std::array::from_fn;

use crate::geometry::vector::{dot, sum};
use crate::number::{Approx, Ring};

/// Each bound is infinite, outwards, or within `±1e150`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    /// The lower corner, then the upper.
    pub(crate) corners: [[f64; 3]; 2],
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    pub(crate) const EMPTY: Self = Self { corners: [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]] };

    #[inline]
    pub(crate) fn around([x, y, z]: [Approx; 3]) -> Self {
        Self { corners: [[x.lower(), y.lower(), z.lower()], [x.upper(), y.upper(), z.upper()]] }
    }

    #[inline(always)]
    pub(crate) fn around_all(points: impl IntoIterator<Item = [Approx; 3]>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(&Self::around(point)))
    }

    /// Around plain floats, with no margin.
    #[inline(always)]
    pub(crate) fn spanning(points: &[[f64; 3]]) -> Self {
        points.iter().fold(Self::EMPTY, |all, point| all.union(&Self { corners: [*point; 2] }))
    }

    /// From a box [spanning](Self::spanning) results of `approximate`. Their errors grow more slowly than they do,
    /// so only the extremes need a margin.
    #[inline]
    pub(crate) fn widened(self) -> Self {
        let [low, high] = self.corners;
        Self {
            corners: [from_fn(|i| Approx::near(low[i]).lower()), from_fn(|i| Approx::near(high[i]).upper())],
        }
    }

    #[inline(always)]
    pub(crate) fn union(&self, other: &Self) -> Self {
        let [low, high] = &self.corners;
        let [other_low, other_high] = &other.corners;
        let lower = |axis: usize| if other_low[axis] < low[axis] { other_low[axis] } else { low[axis] };
        let upper = |axis: usize| if other_high[axis] > high[axis] { other_high[axis] } else { high[axis] };
        Self { corners: [[lower(0), lower(1), lower(2)], [upper(0), upper(1), upper(2)]] }
    }

    /// What both hold. It is [`Self::EMPTY`] if they do not overlap.
    #[inline(always)]
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let [low, high] = &self.corners;
        let [other_low, other_high] = &other.corners;
        let corners = [from_fn(|i| low[i].max(other_low[i])), from_fn(|i| high[i].min(other_high[i]))];
        if self.overlaps(other) { Self { corners } } else { Self::EMPTY }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.corners[0][0] > self.corners[1][0]
    }

    /// Its image through the origin.
    #[inline(always)]
    pub(crate) fn negated(&self) -> Self {
        let [low, high] = self.corners;
        Self { corners: [high.map(|x| -x), low.map(|x| -x)] }
    }

    /// `margin` must also cover the rounding of these sums.
    #[inline(always)]
    pub(crate) fn grown(&self, margin: f64) -> Self {
        let [low, high] = self.corners;
        Self { corners: [low.map(|x| x - margin), high.map(|x| x + margin)] }
    }

    /// By a positive factor, and with one rounding.
    #[inline(always)]
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        Self { corners: self.corners.map(|corner| corner.map(|x| x * factor)) }
    }

    #[inline]
    pub(crate) fn diagonal(&self) -> f64 {
        dot(&self.extents(), &self.extents()).sqrt()
    }

    #[inline(always)]
    pub(crate) fn extent(&self, axis: usize) -> f64 {
        self.corners[1][axis] - self.corners[0][axis]
    }

    #[inline(always)]
    pub(crate) fn extents(&self) -> [f64; 3] {
        [self.extent(0), self.extent(1), self.extent(2)]
    }

    #[inline]
    pub(crate) fn center(&self) -> [f64; 3] {
        from_fn(|axis| self.corners[0][axis] + self.extent(axis) / 2.0)
    }

    /// The size of its largest coordinate.
    #[inline]
    pub(crate) fn magnitude(&self) -> f64 {
        self.corners.as_flattened().iter().fold(0.0, |most, bound| bound.abs().max(most))
    }

    pub(super) fn vertices(&self) -> [[f64; 3]; 8] {
        from_fn(|vertex| from_fn(|axis| self.corners[vertex >> axis & 1][axis]))
    }

    /// Whether it certainly lies behind the plane through `base` that faces along `normal`.
    pub(crate) fn is_behind(&self, base: &[Approx; 3], normal: &[Approx; 3]) -> bool {
        let height = |axis: usize, side: usize| {
            Approx::near(self.corners[side][axis]).minus(&base[axis]).times(&normal[axis]).upper()
        };
        sum(&from_fn(|axis| Approx::near(height(axis, 0).max(height(axis, 1))))).certainly_negative()
    }

    #[inline(always)]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let [low, high] = &self.corners;
        let [other_low, other_high] = &other.corners;
        let on = |axis: usize| (low[axis] <= other_high[axis]) & (other_low[axis] <= high[axis]);
        on(0) & on(1) & on(2)
    }

    /// At most the distance between the two.
    #[inline(always)]
    pub(crate) fn gap(&self, other: &Self) -> f64 {
        self.squared_gap(other).sqrt() * (1.0 - super::SLACK) - super::TINY
    }

    /// The square of their distance, but for a few roundings. It cannot overflow.
    #[inline(always)]
    pub(crate) fn squared_gap(&self, other: &Self) -> f64 {
        let [low, high] = &self.corners;
        let [other_low, other_high] = &other.corners;
        let on = |axis: usize| {
            let above = low[axis] - other_high[axis];
            let below = other_low[axis] - high[axis];
            let gap = if above > below { above } else { below };
            let gap = if gap > 0.0 { gap } else { 0.0 };
            gap * gap
        };
        on(0) + on(1) + on(2)
    }
}
