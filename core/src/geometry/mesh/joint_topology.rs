//! The topology of a mesh of several instances, which may share vertices and edges where they are placed.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::assembly::Assembly;
use super::indexed::renumbered;
use super::instance::TriangleId;
use super::topology::{Shells, Topology, used_vertices};
use crate::error::Result;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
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

    /// The sets of triangles with an area that plain edges join, without those that are `left_out`.
    pub(crate) fn patches(
        &self,
        left_out: impl Iterator<Item = TriangleId>,
        context: Context,
    ) -> Result<Shells> {
        let mut is_in = vec![true; self.triangle_count()];
        left_out
            .chain(self.degenerate_triangles(context)?)
            .for_each(|triangle| is_in[triangle.index()] = false);
        Ok(self.topology(context)?.patches(&is_in))
    }

    /// Only a vertex that floats cannot tell from one of another instance is placed exactly, to be compared.
    fn join_topologies(&self, context: Context) -> Result<Topology> {
        let mut triangles = Vec::with_capacity(self.triangle_count());
        for instance in self.instances() {
            let own = instance.mesh.topology(context)?.triangles.iter();
            triangles.extend(
                own.map(|&corners| instance.ordered(corners).map(|vertex| instance.first.vertex + vertex)),
            );
        }
        let used = used_vertices(&triangles, self.stored_vertex_count());
        let boxes: Vec<Aabb> = used.iter().map(|&vertex| Aabb::around(self.approx_point(vertex))).collect();
        let tree = Bvh::of_boxes(&boxes, context)?;
        let mut firsts = (0..self.stored_vertex_count() as u32).collect::<Vec<_>>();
        let mut seen = HashMap::new();
        for (at, (&vertex, own)) in used.iter().zip(&boxes).enumerate() {
            context.check_turn(at)?;
            let find_other = |other: usize| {
                Ok(if other != at && boxes[other].overlaps(own) { Break(()) } else { Continue(()) })
            };
            if tree.visit_items(|volume| volume.aabb.overlaps(own), find_other)?.is_break() {
                let point = self.point(vertex);
                context.check_memory(seen.len() * point.iter().map(|it| it.bytes()).sum::<usize>())?;
                firsts[vertex as usize] = *seen.entry(point).or_insert(vertex);
            }
        }
        Topology::new(Arc::new(renumbered(&triangles, &firsts)), firsts.len(), context)
    }
}
