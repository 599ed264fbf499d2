//! The tetrahedron that holds a point.

use std::ops::ControlFlow::Continue;

use crate::error::Result;
use crate::geometry::mesh::field::Field;
use crate::geometry::mesh::tetrahedral::TetrahedralMesh;
use crate::geometry::predicates::integral;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::predicates::ray_triangle::has_both_signs;
use crate::geometry::query::rays::ray_cast::Surface;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::{Point, approx};
use crate::number::{Integer, Number, Ring};
use crate::runtime::context::Context;

/// Where a point lies in a [`TetrahedralMesh`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ElementLocation {
    /// The lowest element with a volume that holds it, faces included.
    pub index: usize,
    /// That element's corners.
    pub vertex_indices: [u32; 4],
    /// Their weights at the point.
    pub barycentric: [Number; 4],
}

impl ElementLocation {
    /// The value at the point of a field that is linear in the element. `values` has one for each vertex.
    ///
    /// # Panics
    ///
    /// If `values` is shorter than the mesh's [vertex count](TetrahedralMesh::vertex_count).
    pub fn interpolate(&self, values: &[Number]) -> Number {
        let terms = self
            .vertex_indices
            .iter()
            .zip(&self.barycentric)
            .map(|(&vertex, weight)| weight * &values[vertex as usize]);
        terms.fold(Number::ZERO, |sum, term| sum + term)
    }

    /// The same for each number of a file's field. `None` if a corner that has a weight has no value.
    pub fn sample(&self, field: &Field) -> Option<Vec<Number>> {
        let mut corners =
            self.vertex_indices.iter().zip(&self.barycentric).filter(|(_, weight)| !weight.is_zero());
        let weighted = |(&vertex, weight): (&u32, &Number)| {
            Some(field.at(vertex)?.iter().map(|it| it * weight).collect::<Vec<_>>())
        };
        let first = weighted(corners.next()?)?;
        corners.try_fold(first, |sums, corner| {
            Some(sums.into_iter().zip(weighted(corner)?).map(|(sum, term)| sum + term).collect())
        })
    }
}

/// The volumes of the element with the point in place of each corner.
fn weights<T: Ring>([a, b, c, d, point]: &[[T; 3]; 5]) -> [T; 4] {
    [orient3d(point, b, c, d), orient3d(a, point, c, d), orient3d(a, b, point, d), orient3d(a, b, c, point)]
}

impl TetrahedralMesh {
    /// Finds the element that holds `point`, if one does.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Number, TetrahedralMesh};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let vertices = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]].into_iter().map(point).collect();
    /// let found = TetrahedralMesh::new(vertices, vec![[0, 1, 2, 3]])?.locate(&point([1, 0, 2]), Deadline::NEVER)?;
    /// assert_eq!(found.unwrap().interpolate(&[0, 8, 0, 1].map(Number::from)).to_string(), "5/2");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn locate<'c>(
        &self,
        point: &Point,
        context: impl Into<Context<'c>>,
    ) -> Result<Option<ElementLocation>> {
        let context = context.into();
        context.check()?;
        let near = approx(point);
        let around = Aabb::around(near);
        let mut candidates = Vec::new();
        let keep_unless_outside = |index: usize| {
            let [a, b, c, d] = self.tetrahedra[index].map(|vertex| self.vertices.approx_point(vertex));
            let weights = weights(&[a, b, c, d, near]);
            let is_outside = weights.iter().any(|it| it.certainly_positive())
                && weights.iter().any(|it| it.certainly_negative());
            candidates.extend((!is_outside).then_some(index));
            Ok(Continue(()))
        };
        _ = self.bvh(context)?.visit_items(|volume| volume.aabb.overlaps(&around), keep_unless_outside)?;
        candidates.sort_unstable();
        for index in candidates {
            context.check()?;
            let vertex_indices = self.tetrahedra[index];
            let [a, b, c, d] = &vertex_indices.map(|vertex| self.vertices.point(vertex));
            let weights = weights(&integral([a, b, c, d, point]));
            let total: Integer = weights.iter().sum();
            if !total.is_zero() && !has_both_signs(&weights) {
                let barycentric = weights.map(|weight| Number::quotient(&weight, &total));
                return Ok(Some(ElementLocation { index, vertex_indices, barycentric }));
            }
        }
        Ok(None)
    }

    /// Locates the point of the [boundary](Self::boundary) that is nearest to `point`, and gives its squared distance.
    /// `None` if that is further than `within`.
    pub fn locate_nearest<'c>(
        &self,
        point: &Point,
        within: &Number,
        context: impl Into<Context<'c>>,
    ) -> Result<Option<(ElementLocation, Number)>> {
        let context = context.into();
        let boundary = self.boundary(context)?;
        if boundary.assembly.degenerate_triangles(context)?.len() == boundary.assembly.triangle_count() {
            return Ok(None);
        }
        let nearest = Surface::new(boundary, context)?.closest_point(point, context)?;
        if nearest.squared_distance > within * within {
            return Ok(None);
        }
        Ok(self.locate(&nearest.point, context)?.map(|found| (found, nearest.squared_distance)))
    }
}
