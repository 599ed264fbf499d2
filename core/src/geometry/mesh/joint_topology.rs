//! The topology of a mesh of several instances, which may share vertices and edges where they are placed.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::assembly::Assembly;
use super::instance::{Instance, TriangleId};
use super::topology::{Topology, used_vertices};
use crate::error::Result;
use crate::geometry::vector::dot;
use crate::number::Approx;
use crate::runtime::context::Context;

impl Assembly {
    /// For a lone instance, the corners are in the order that they have in its own frame.
    pub(crate) fn topology(&self, context: Context) -> Result<&Topology> {
        match self.only() {
            Some(only) => only.mesh.topology(context),
            None => self.joint_topology.get_or_build(context, || self.join_topologies(context)),
        }
    }

    /// A triangle's vertices in the [topology](Self::topology), in the order of its corners in the world.
    #[inline]
    pub(crate) fn positions(&self, triangle: TriangleId, context: Context) -> Result<[u32; 3]> {
        let positions = self.topology(context)?.triangles[triangle.index()];
        Ok(self.only().map_or(positions, |only| only.ordered(positions)))
    }

    /// Only a vertex that floats cannot tell from another is placed exactly, to be compared.
    fn join_topologies(&self, context: Context) -> Result<Topology> {
        let mut triangles = Vec::with_capacity(self.triangle_count());
        let mut parts = Vec::new();
        for instance in self.instances() {
            parts.push((instance.mesh.topology(context)?, instance.first.vertex));
            let own = instance.mesh.topology(context)?.triangles.iter();
            triangles.extend(
                own.map(|&corners| instance.ordered(corners).map(|vertex| instance.first.vertex + vertex)),
            );
        }
        let used = used_vertices(&triangles, self.stored_vertex_count());
        let mut firsts = (0..self.stored_vertex_count() as u32).collect::<Vec<_>>();
        let mut seen = HashMap::new();
        let crowded = self.crowded(&used);
        for (turn, &vertex) in crowded.iter().enumerate() {
            context.check_turn(turn)?;
            let point = self.point(vertex);
            context.check_memory(seen.len() * point.iter().map(|it| it.bytes()).sum::<usize>())?;
            firsts[vertex as usize] = *seen.entry(point).or_insert(vertex);
        }
        if seen.len() == crowded.len() && !self.instances().iter().any(Instance::is_mirrored) {
            return Ok(Topology::side_by_side(triangles, &parts));
        }
        triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = firsts[*vertex as usize]);
        Topology::new(Arc::new(triangles), firsts.len(), context)
    }

    /// Those of the vertices whose shadows on a line overlap another's, ascending.
    fn crowded(&self, vertices: &[u32]) -> Vec<u32> {
        // No small whole numbers relate these, so the points of a grid have different shadows.
        let line = [1.0, 0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(Approx::near);
        let shadow = |&vertex: &u32| {
            let along = dot(&self.approx_point(vertex), &line);
            (along.lower(), along.upper(), vertex)
        };
        let mut shadows = Vec::from_iter(vertices.iter().map(shadow));
        shadows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut crowded = Vec::new();
        let mut reached = f64::NEG_INFINITY;
        for (at, &(start, end, vertex)) in shadows.iter().enumerate() {
            if start <= reached || shadows.get(at + 1).is_some_and(|next| next.0 <= end) {
                crowded.push(vertex);
            }
            reached = reached.max(end);
        }
        crowded.sort_unstable();
        crowded
    }
}
