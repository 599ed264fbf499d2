//! The segments from a face to an edge along the face's normal, each named by its share of the way along the edge.

use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::predicates::clipping::where_none_is_negative;
use crate::geometry::vector::{add, cross, dot, scaled, sub};
use crate::number::{Integer, Number};
use crate::runtime::context::Context;

/// Its points are over the denominator `unit`.
pub(super) struct Sheet {
    pub(super) ends: [[Integer; 3]; 2],
    /// The face's normal.
    pub(super) up: [Integer; 3],
    /// How far each end lies behind the face, times that normal's length.
    pub(super) depths: [Integer; 2],
    pub(super) unit: Integer,
}

impl Sheet {
    pub(super) fn squared_length_at(&self, share: &Number) -> Number {
        let (part, whole) = share.fraction();
        let depth = &self.depths[0] * (&whole - &part) + &self.depths[1] * part;
        Number::quotient(&depth.pow(2), &((whole * &self.unit).pow(2) * dot(&self.up, &self.up)))
    }

    pub(super) fn segment_at(&self, share: &Number) -> [Homogeneous; 2] {
        let (part, whole) = share.fraction();
        let rest = &whole - &part;
        let on_edge = Homogeneous {
            numerators: add(&scaled(&self.ends[0], &rest), &scaled(&self.ends[1], &part)),
            denominator: whole * &self.unit,
        };
        let depth = &self.depths[0] * rest + &self.depths[1] * part;
        let square = dot(&self.up, &self.up);
        let numerators = add(&scaled(&on_edge.numerators, &square), &scaled(&self.up, &depth));
        [Homogeneous { numerators, denominator: &on_edge.denominator * square }, on_edge]
    }

    /// The first and the last share whose segment a triangle meets between its ends.
    pub(super) fn shade_of(
        &self,
        corners: &[Homogeneous; 3],
        context: Context,
    ) -> Result<Option<[Number; 2]>> {
        let edge = sub(&self.ends[1], &self.ends[0]);
        let across = cross(&edge, &self.up);
        let ahead = cross(&self.up, &across);
        let whole = dot(&edge, &ahead);
        // Each function comes times the denominators of the corners.
        let per = corners.each_ref().map(|it| it.denominator.clone());
        let offsets = corners
            .each_ref()
            .map(|it| sub(&scaled(&it.numerators, &self.unit), &scaled(&self.ends[0], &it.denominator)));
        let [sides, parts, rises] =
            [&across, &ahead, &self.up].map(|way| offsets.each_ref().map(|it| dot(it, way)));
        let depths = sub(&scaled(&per, &self.depths[0]), &rises);
        let heights = add(&scaled(&rises, &whole), &scaled(&parts, &(&self.depths[1] - &self.depths[0])));
        let functions = [sides.each_ref().map(|it| -it), sides, depths.clone(), heights.clone()];
        let polygon = where_none_is_negative(functions, context)?;
        if [&depths, &heights].iter().any(|function| polygon.iter().all(|it| dot(function, it).is_zero())) {
            return Ok(None);
        }
        let shares = Vec::from_iter(
            polygon.iter().map(|it| Number::quotient(&dot(&parts, it), &(dot(&per, it) * &whole))),
        );
        Ok(shares.iter().min().zip(shares.iter().max()).map(|(first, last)| [first.clone(), last.clone()]))
    }
}
