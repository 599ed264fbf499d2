//! The star of each vertex of an outline, and whether a segment that ends there is at a local minimum of its length.

use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::predicates::integral;
use crate::geometry::vector::{cross, dot, normal, sub};
use crate::number::{Exact, Integer, Number};
use crate::runtime::context::Context;

pub(super) struct Stars<'a> {
    mesh: &'a IndexedMesh,
    /// Where each vertex's triangles start, and where the last one's end.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl<'a> Stars<'a> {
    pub(super) fn new(mesh: &'a IndexedMesh) -> Self {
        let corners = mesh.triangles.as_flattened();
        let mut starts = vec![0; mesh.vertices.len() + 1];
        corners.iter().for_each(|&vertex| starts[vertex as usize] += 1);
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut triangles = vec![0; corners.len()];
        for (corner, &vertex) in corners.iter().enumerate().rev() {
            starts[vertex as usize] -= 1;
            triangles[starts[vertex as usize] as usize] = corner as u32 / 3;
        }
        Self { mesh, starts, triangles }
    }

    /// Ascending.
    #[inline]
    pub(super) fn at_vertex(&self, vertex: u32) -> &[u32] {
        &self.triangles[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Each triangle along an edge, ascending, with its third corner.
    #[inline]
    pub(super) fn along_edge(&self, ends @ [a, b]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
        let fewer = std::cmp::min_by_key(self.at_vertex(a), self.at_vertex(b), |star| star.len());
        fewer.iter().filter_map(move |&triangle| {
            let mut others =
                self.mesh.triangles[triangle as usize].into_iter().filter(|it| !ends.contains(it));
            others.next().filter(|_| others.next().is_none()).map(|apex| (triangle, apex))
        })
    }

    /// The vertices that an edge joins to this one. A closed mesh has each after it in some triangle.
    #[inline]
    pub(super) fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.at_vertex(vertex).iter().map(move |&triangle| match self.mesh.triangles[triangle as usize] {
            [a, next, _] | [_, a, next] | [next, _, a] if a == vertex => next,
            _ => unreachable!("the triangle is at the vertex"),
        })
    }

    /// Whether a segment can leave a vertex, or the inside of an edge that it is square to, as the end of a neck:
    /// no face there leans its way, and it enters the material.
    pub(super) fn holds_neck(
        &self,
        ends: &[u32],
        direction: &[Integer; 3],
        context: Context,
    ) -> Result<bool> {
        let start = ends[0];
        let point = |vertex| self.mesh.vertices.point(vertex);
        // The square of the cosine between a ray and the direction, but for a common factor, with the cosine's sign.
        let lean = |ray: &[Integer; 3]| {
            let product = dot(ray, direction);
            Number::quotient(&(product.magnitude() * product), &dot(ray, ray))
        };
        // The faces all lie behind the plane that is square to the segment, so their nearest point in angle is on an
        // edge. No face stands between that edge and the segment.
        let nearest_edge = match *ends {
            [_, end] => end,
            _ => {
                let mut spokes = Vec::new();
                for end in self.neighbours(start) {
                    context.check()?;
                    let [from, to] = integral([&point(start), &point(end)]);
                    spokes.push((lean(&sub(&to, &from)), end));
                }
                match spokes.into_iter().max() {
                    Some((lean, end)) if lean.sign().is_le() => end,
                    _ => return Ok(false),
                }
            }
        };
        // Around that edge, the nearest face in angle says on which side the segment is.
        let wings = self.along_edge([start, nearest_edge]).map(|(triangle, apex)| {
            let [from, to, apex] = integral([&point(start), &point(nearest_edge), &point(apex)]);
            (lean(&cross(&normal(&from, &to, &apex), &sub(&to, &from))), triangle)
        });
        Ok(wings.max().is_some_and(|(lean, triangle)| {
            let [a, b, c] = &integral(self.mesh.corners(triangle as usize).each_ref());
            lean.sign().is_le() && Exact::signum(&dot(&normal(a, b, c), direction)).is_lt()
        }))
    }
}
