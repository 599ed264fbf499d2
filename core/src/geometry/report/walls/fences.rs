//! Fences: the planes around the part of the material that lies square under a face or an edge, within the limit.
//!
//! A corner gets a bit for each fence that it certainly lies beyond. Corners that share a bit span nothing within.

use super::facing::{NORMAL_MARGIN, Search};
use crate::geometry::spatial::{SLACK, l1_norm};
use crate::geometry::vector::{add, cross, dot, sub};

type Vector = [f64; 3];

impl Search<'_> {
    /// For the corners of the second triangle.
    #[inline]
    pub(super) fn fences_of_face(&self, [own, other]: [u32; 2]) -> [u8; 3] {
        let corners = self.mesh.float_corners(own as usize);
        let targets = self.mesh.float_corners(other as usize);
        let inward = &self.inward[own as usize];
        let mut fences = [0; 3];
        for (side, next) in [(0, 1), (1, 2), (2, 0)] {
            let edge = sub(&corners[next], &corners[side]);
            let (outward, margin) = (cross(inward, &edge), self.margin_along(&edge));
            for (bits, target) in fences.iter_mut().zip(&targets) {
                *bits |= u8::from(dot(&sub(target, &corners[side]), &outward) > margin) << side;
            }
        }
        for (bits, target) in fences.iter_mut().zip(&targets) {
            *bits |= self.out_of_depth(dot(&sub(target, &corners[0]), inward), 1.0) << 3;
        }
        fences
    }

    /// `normals` are those of the edge's two faces, of which the first runs along it in order. An edge that several
    /// bodies share has none, and is fenced only at its ends.
    #[inline]
    pub(super) fn fences_of_edge(
        &self,
        [from, to]: [&Vector; 2],
        normals: Option<[Vector; 2]>,
        targets: &[Vector; 3],
    ) -> [u8; 3] {
        let edge = sub(to, from);
        let margin = self.margin_along(&edge);
        let [own, other] = &normals.unwrap_or_default();
        // Each leads from the edge into one of its faces.
        let leads = [cross(&edge, own), cross(other, &edge)];
        let middle = add(own, other);
        let mut fences = [0; 3];
        for (bits, target) in fences.iter_mut().zip(targets) {
            let offset = sub(target, from);
            let along = dot(&offset, &edge);
            *bits = u8::from(along < -margin)
                | u8::from(along > dot(&edge, &edge) + margin) << 1
                | u8::from(dot(&offset, &leads[0]) > margin) << 2
                | u8::from(dot(&offset, &leads[1]) > margin) << 3
                | self.out_of_depth(dot(&offset, &middle), 2.0) << 4;
        }
        fences
    }

    /// Two bits, for a depth along the sum of so many normals.
    #[inline(always)]
    fn out_of_depth(&self, depth: f64, normal_count: f64) -> u8 {
        let margin = NORMAL_MARGIN * self.longest_offset;
        u8::from(depth < -margin) | u8::from(depth > normal_count * self.reach + margin) << 1
    }

    /// More than the error of an offset's product with an edge, or with its cross product with a normal.
    #[inline(always)]
    fn margin_along(&self, edge: &Vector) -> f64 {
        (NORMAL_MARGIN * l1_norm(edge) + SLACK * self.longest_offset) * self.longest_offset
    }
}
