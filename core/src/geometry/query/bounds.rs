//! Exact bounding boxes.

use std::array::from_fn;

use crate::context::Context;
use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::Point;

/// The least axis-aligned box around some points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: Point,
    /// The greatest x, y and z.
    pub max: Point,
}

impl Assembly {
    /// Of all its faces.
    pub(crate) fn bounds(&self, context: Context) -> Result<Option<Bounds>> {
        let used = self.instances().iter().flat_map(|it| {
            used_vertices(&it.mesh.triangles, it.mesh.vertices.len())
                .into_iter()
                .map(|own| it.first.vertex + own)
        });
        self.bounds_of(&used.collect::<Vec<_>>(), context)
    }

    /// Only the vertices that floats leave in the running for some side are looked at exactly.
    pub(crate) fn bounds_of(&self, vertices: &[u32], context: Context) -> Result<Option<Bounds>> {
        let boxes =
            || vertices.iter().map(|&vertex| (vertex, Aabb::around(self.approx_point(vertex)).corners));
        // A box that certainly lies within the true one. It may be inside out.
        let [inner_low, inner_high] = boxes()
            .fold(Aabb::EMPTY, |inner, (_, [low, high])| inner.union(&Aabb { corners: [high, low] }))
            .corners;
        let mut bounds: Option<Bounds> = None;
        let is_candidate = |(_, [low, high]): &(u32, [[f64; 3]; 2])| {
            (0..3).any(|axis| low[axis] <= inner_low[axis] || high[axis] >= inner_high[axis])
        };
        for (turn, (vertex, _)) in boxes().filter(is_candidate).enumerate() {
            context.check_turn(turn)?;
            let point = self.point(vertex);
            let [min, max] = bounds.as_ref().map_or([&point; 2], |it| [&it.min, &it.max]);
            let min = from_fn(|i| (&min[i]).min(&point[i]).clone());
            let max = from_fn(|i| (&max[i]).max(&point[i]).clone());
            bounds = Some(Bounds { min, max });
        }
        Ok(bounds)
    }
}
