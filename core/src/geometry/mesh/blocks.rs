//! The solid cells that are no tetrahedra, as far as a mesh's boundary needs them.

use std::cmp::Ordering;

use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::predicates::orientation::orient3d;
use crate::number::{Approx, Number, Ring};
use crate::runtime::context::Context;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockShape {
    Pyramid,
    Wedge,
    Hexahedron,
}

impl BlockShape {
    pub(crate) fn corner_count(self) -> usize {
        match self {
            Self::Pyramid => 5,
            Self::Wedge => 6,
            Self::Hexahedron => 8,
        }
    }

    /// They are all wound one way. Formats differ on whether that is outward.
    fn faces(self) -> &'static [&'static [usize]] {
        match self {
            Self::Pyramid => &[&[0, 3, 2, 1], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]],
            Self::Wedge => &[&[0, 2, 1], &[3, 4, 5], &[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5]],
            Self::Hexahedron => {
                &[&[0, 3, 2, 1], &[4, 5, 6, 7], &[0, 1, 5, 4], &[1, 2, 6, 5], &[2, 3, 7, 6], &[3, 0, 4, 7]]
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) shape: BlockShape,
    /// Those past the shape's count are 0.
    pub(crate) corners: [u32; 8],
}

impl Block {
    /// Its faces that have three corners.
    pub(super) fn triangular_faces(&self) -> impl Iterator<Item = [u32; 3]> {
        self.shape
            .faces()
            .iter()
            .filter_map(|&face| Some(<[usize; 3]>::try_from(face).ok()?.map(|at| self.corners[at])))
    }

    /// Its faces as triangles, wound outward. A warped quad has two shapes, so both of its cells must split it alike:
    /// from its lowest vertex, unless the other way gives a triangle that `is_face` of some cell.
    pub(super) fn triangles(
        &self,
        vertices: &Vertices,
        is_face: impl Fn([u32; 3]) -> bool,
        context: Context,
    ) -> Result<Vec<[u32; 3]>> {
        let mut triangles: Vec<[u32; 3]> = self.triangular_faces().collect();
        for face in self.shape.faces().iter().filter(|face| face.len() == 4) {
            let lowest = (0..4).min_by_key(|&at| self.corners[face[at]]).unwrap_or(0);
            let [a, b, c, d] = [0, 1, 2, 3].map(|step| self.corners[face[(lowest + step) % 4]]);
            let other_way = [[b, c, d], [b, d, a]];
            triangles.extend(if other_way.into_iter().any(&is_face) {
                other_way
            } else {
                [[a, b, c], [a, c, d]]
            });
        }
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        if self.volume_sign(&triangles, vertices, context)?.is_lt() {
            triangles.iter_mut().for_each(|corners| corners.reverse());
        }
        Ok(triangles)
    }

    fn volume_sign(&self, triangles: &[[u32; 3]], vertices: &Vertices, context: Context) -> Result<Ordering> {
        fn volume<T: Ring>(apex: u32, triangles: &[[u32; 3]], point: impl Fn(u32) -> [T; 3]) -> T {
            let apex = point(apex);
            let cone = |&[a, b, c]: &[u32; 3]| orient3d(&apex, &point(a), &point(b), &point(c));
            triangles.iter().fold(T::ZERO, |sum, triangle| sum.plus(&cone(triangle)))
        }
        let apex = self.corners[0];
        match volume::<Approx>(apex, triangles, |vertex| vertices.approx_point(vertex)).certain_sign() {
            Some(sign) => Ok(sign),
            None => context
                .check()
                .map(|()| volume::<Number>(apex, triangles, |vertex| vertices.point(vertex)).sign()),
        }
    }
}
