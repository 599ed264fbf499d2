//! Whether a mesh bounds a solid, and the tiny weld that would make it.

use std::sync::Arc;

use super::Mesh;
use super::assembly::Assembly;
use super::indexed::{IndexedMesh, renumbered};
use super::instance::TriangleId;
use super::topology::{Edge, Topology, used_vertices};
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::fault::{BadEdges, Fault};
use crate::geometry::vector::{Point, sub};
use crate::number::Number;

/// The tolerances to try, as powers of ten of the mesh's size: from the noise of doubles to that of short decimals.
const TOLERANCES: [i32; 5] = [-12, -9, -7, -6, -5];

impl Assembly {
    /// Whether every instance is closed and consistently wound by itself. The whole then is too.
    pub(crate) fn has_balanced_instances(&self, context: Context) -> Result<bool> {
        for instance in self.instances() {
            if !instance.mesh.topology(context)?.is_balanced() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it is consistently wound, or `None` if it is open.
    pub(crate) fn closed_winding(&self, context: Context) -> Result<Option<bool>> {
        if self.has_balanced_instances(context)? {
            return Ok(Some(true));
        }
        let topology = self.topology(context)?;
        Ok(topology.is_closed().then(|| topology.is_balanced()))
    }
}

impl Mesh {
    /// Whether it is consistently wound. An open mesh is refused.
    pub(crate) fn require_closed(&self, context: Context) -> Result<bool> {
        if let Some(is_consistently_wound) = self.assembly.closed_winding(context)? {
            return Ok(is_consistently_wound);
        }
        let edges = self.bad_edges(self.assembly.topology(context)?.open_edges());
        // Running out of time for the advice is no reason to withhold the verdict.
        Err(Fault::Open { edges, closing_weld: self.closing_weld(context).ok().flatten() }.into())
    }

    pub(crate) fn require_consistently_wound(&self, context: Context) -> Result<()> {
        if self.require_closed(context)? {
            return Ok(());
        }
        Err(Fault::Miswound { edges: self.bad_edges(self.assembly.topology(context)?.miswound_edges()) }
            .into())
    }

    fn bad_edges<'a>(&self, mut edges: impl Iterator<Item = &'a Edge>) -> BadEdges {
        let example = edges.next().expect("a fault has an edge");
        BadEdges {
            count: 1 + edges.count(),
            face: self.assembly.face_of(TriangleId(example.triangle)),
            vertex_indices: example.ends.map(|end| self.assembly.number_of(end)),
            ends: example.ends.map(|end| self.assembly.point(end)),
        }
    }

    /// A tiny power of ten that closes the mesh as it was given. A weld comes before a placement.
    pub(crate) fn closing_weld(&self, context: Context) -> Result<Option<Number>> {
        let mesh = self.unplaced().0.assembly.flattened(context)?;
        let triangles = mesh.at_first_positions(mesh.before_welding(), context)?;
        let topology = Topology::new(Arc::clone(&triangles), mesh.vertices.len(), context)?;
        for (exponent, _) in mesh.tiny_welds(&topology, context)?.into_iter().filter(|&(_, open)| open == 0) {
            let used = used_vertices(&triangles, mesh.vertices.len());
            if let Some(moved) = mesh.try_weld(&used, exponent, context)?
                && Topology::new(Arc::new(renumbered(&triangles, &moved)), moved.len(), context)?.is_closed()
            {
                return Ok(Some(Number::scaled(1, 10, exponent)));
            }
        }
        Ok(None)
    }
}

impl IndexedMesh {
    /// The exponents of the tiny tolerances, ascending, each with how many of the open edges it would leave open.
    /// Welding the border alone is quick, and tells a crack from a real hole.
    pub(super) fn tiny_welds(&self, topology: &Topology, context: Context) -> Result<Vec<(i32, usize)>> {
        let border: Vec<[u32; 2]> = topology.open_edges().map(|edge| edge.ends).collect();
        let on_border = used_vertices(&border, self.vertices.len());
        let mut welds = Vec::new();
        let Some(size) = self.size(context)?.decimal_exponent() else { return Ok(welds) };
        // A number may not be written with an exponent past 400.
        for exponent in
            TOLERANCES.map(|relative| size + relative).into_iter().filter(|power| power.abs() <= 400)
        {
            let Some(moved) = self.try_weld(&on_border, exponent, context)? else { continue };
            let mut gaps: Vec<[u32; 2]> =
                border.iter().map(|ends| ends.map(|end| moved[end as usize])).collect();
            gaps.retain(|[from, to]| from != to);
            gaps.iter_mut().for_each(|ends| ends.sort_unstable());
            gaps.sort_unstable();
            welds.push((
                exponent,
                gaps.chunk_by(|a, b| a == b).filter(|copies| copies.len() % 2 == 1).count(),
            ));
        }
        Ok(welds)
    }

    /// `None` if a chain of close vertices would move one too far.
    fn try_weld(&self, chosen: &[u32], exponent: i32, context: Context) -> Result<Option<Vec<u32>>> {
        match self.weld_targets(chosen, &Number::scaled(1, 10, exponent), context) {
            Err(error) if error.kind() == ErrorKind::Invalid => Ok(None),
            moved => moved.map(Some),
        }
    }

    /// How far the faces reach from their first corner on any axis, but at most 1,000 times the size of a usual face
    /// or the mesh's thickness. So neither a stray far vertex nor a wide thin sheet can make a tolerance that collapses
    /// the part look tiny.
    fn size(&self, context: Context) -> Result<Number> {
        let apart = |a: &Point, b: &Point| {
            a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(Number::ZERO, Number::max)
        };
        let Some(&[first, ..]) = self.triangles.first() else { return Ok(Number::ZERO) };
        let first = self.vertices.point(first);
        let mut extents = [Number::ZERO; 3];
        for (turn, vertex) in used_vertices(&self.triangles, self.vertices.len()).into_iter().enumerate() {
            context.check_turn(turn)?;
            for (extent, offset) in extents.iter_mut().zip(sub(&self.vertices.point(vertex), &first)) {
                *extent = offset.abs().max(extent.clone());
            }
        }
        let mut faces = Vec::new();
        for triangle in (0..self.triangles.len()).step_by(self.triangles.len() / 500 + 1) {
            context.check()?;
            let [a, b, c] = self.corners(triangle);
            faces.extend(Some(apart(&a, &b).max(apart(&a, &c))).filter(|size| !size.is_zero()));
        }
        faces.sort_unstable();
        let usual = faces.get(faces.len().saturating_sub(1) / 2);
        let small = usual.into_iter().chain(&extents).filter(|size| !size.is_zero()).min();
        Ok(small.map_or(Number::ZERO, |small| {
            apart(&extents, &[Number::ZERO; 3]).min(small * Number::from(1000))
        }))
    }
}
