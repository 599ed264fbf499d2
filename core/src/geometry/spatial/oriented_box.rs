//! Bounding boxes on axes of their own, for long tilted slivers, whose axis-aligned boxes are mostly air.

use super::aabb::Aabb;
use super::{SLACK, TINY, l1_norm, unit};
use crate::geometry::vector::{cross, dot, mix, sub};

pub(super) const WORLD_AXES: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// The points whose products with three axes lie in `bounds`.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct OrientedBox {
    /// Perpendicular and of length 1, within a few roundings.
    pub(super) axes: [[f64; 3]; 3],
    pub(super) bounds: Aabb,
}

impl OrientedBox {
    pub(super) fn axis_aligned(bounds: Aabb) -> Self {
        Self { axes: WORLD_AXES, bounds }
    }

    /// A box around results of `approximate`, with its first axis along `length` and its last near `normal`.
    pub(super) fn around(
        points: impl Iterator<Item = [f64; 3]>,
        length: [f64; 3],
        normal: [f64; 3],
    ) -> Option<Self> {
        let first = unit(length)?;
        // The product of nearly parallel vectors need not be perpendicular to them, so it only guides the next.
        let guide = unit(cross(&normal, &first)).filter(|guide| dot(guide, &first).abs() < 0.1)?;
        let last = unit(cross(&first, &guide))?;
        let axes = [first, cross(&last, &first), last];
        let mut bounds = Aabb::EMPTY;
        let mut farthest = 0.0;
        points.for_each(|point| {
            bounds = bounds.union(&Aabb { corners: [in_frame(&axes, &point); 2] });
            farthest = if l1_norm(&point) > farthest { l1_norm(&point) } else { farthest };
        });
        let margin = SLACK * farthest + TINY;
        let [low, high] = bounds.corners;
        let bounds = Aabb { corners: [low.map(|x| x - margin), high.map(|x| x + margin)] };
        (farthest < 1e140).then_some(Self { axes, bounds })
    }

    /// They are a few roundings off, which the margin of a box [around](Self::around) them covers.
    pub(super) fn vertices(&self) -> [[f64; 3]; 8] {
        self.bounds.vertices().map(|vertex| mix(&self.axes, &vertex))
    }

    /// At most the distance to anything in a small box. Overflow gives 0.
    #[inline(always)]
    pub(super) fn gap(&self, other: &Aabb) -> f64 {
        let corner = &other.corners[0];
        let slack = l1_norm(&other.extents()) + SLACK * l1_norm(corner);
        let gap = self.bounds.gap(&Aabb { corners: [in_frame(&self.axes, corner); 2] }) - slack;
        if gap > 0.0 { gap } else { 0.0 }
    }

    /// False only if no point within `radius` of the segment lies in the box.
    pub(super) fn may_meet_segment(&self, [from, to]: [[f64; 3]; 2], radius: f64) -> bool {
        // An error in a share of the segment is one in position of that share of its length, which this covers.
        let margin = radius + SLACK * (l1_norm(&from) + l1_norm(&to));
        if margin.is_nan() || margin > 1e140 {
            return true;
        }
        let start = in_frame(&self.axes, &from);
        let step = in_frame(&self.axes, &sub(&to, &from));
        let mut first = 0.0_f64;
        let mut last = 1.0_f64;
        for axis in 0..3 {
            let low = (self.bounds.corners[0][axis] - margin - start[axis]) / step[axis];
            let high = (self.bounds.corners[1][axis] + margin - start[axis]) / step[axis];
            // `max` and `min` pass over the NaN of a segment that lies in a side.
            let (enters, leaves) = if step[axis].is_sign_positive() { (low, high) } else { (high, low) };
            first = first.max(enters);
            last = last.min(leaves);
        }
        first <= last
    }
}

#[inline(always)]
fn in_frame([x, y, z]: &[[f64; 3]; 3], vector: &[f64; 3]) -> [f64; 3] {
    [dot(x, vector), dot(y, vector), dot(z, vector)]
}
