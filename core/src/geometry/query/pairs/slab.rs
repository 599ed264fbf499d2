//! A separating slab: the space between two parallel planes through the best pair of points so far. Two triangles
//! that keep to its two sides are no nearer than that pair.
//!
//! Parallel faces tie in great numbers, and floats cannot part them. A slab takes one exact test for each vertex.

use foldhash::HashMap;

use crate::error::Result;
use crate::geometry::mesh::instance::InstanceTriangle;
use crate::geometry::predicates::{filtered, integral};
use crate::geometry::vector::{Point, approx, dot, sub};
use crate::number::Signed;
use crate::runtime::context::Context;

pub(crate) struct Slab {
    /// One on each plane.
    points: [Point; 2],
    /// From the first plane towards the second.
    normal: Point,
    /// For the vertices of each mesh, whether they lie on its plane or beyond.
    is_beyond: [HashMap<u32, bool>; 2],
}

impl Slab {
    pub(crate) fn new(points: [Point; 2], normal: Point) -> Self {
        Self { points, normal, is_beyond: Default::default() }
    }

    /// Whether each triangle keeps to its own side.
    pub(crate) fn parts(&mut self, triangles: [InstanceTriangle; 2], context: Context) -> Result<bool> {
        for (which, InstanceTriangle { instance, index }) in triangles.into_iter().enumerate() {
            for vertex in instance.mesh.triangles[index] {
                let key = instance.first.vertex + vertex;
                if !self.is_beyond[which].contains_key(&key) {
                    let base = &self.points[which];
                    let near = [approx(&self.normal), approx(base), instance.approx_point(vertex)];
                    let exact = || integral([&self.normal, base, &instance.point(vertex)]);
                    let side = filtered!(context, near, exact(), |[normal, base, point]| {
                        dot(&normal, &sub(&point, &base)).known_sign()
                    })?;
                    self.is_beyond[which].insert(key, if which == 0 { side.is_le() } else { side.is_ge() });
                }
                if !self.is_beyond[which][&key] {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
