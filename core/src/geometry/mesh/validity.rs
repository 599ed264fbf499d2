//! Whether a mesh bounds a solid.

use super::Mesh;
use super::assembly::Assembly;
use super::fault::{BadEdges, Fault};
use super::instance::{Instance, TriangleId};
use super::topology::Edge;
use crate::error::Result;
use crate::runtime::context::Context;

impl Assembly {
    /// Whether every instance is closed and consistently wound by itself. The whole then is too.
    pub(crate) fn has_balanced_instances(&self, context: Context) -> Result<bool> {
        let find = || {
            let is_balanced =
                |all, instance: &Instance| Ok(all && instance.mesh.topology(context)?.is_balanced());
            self.instances().iter().try_fold(true, is_balanced)
        };
        self.has_balanced_instances.get_or_build(context, find).copied()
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
    /// It builds the trees meanwhile.
    pub(crate) fn is_closed(&self, context: Context) -> Result<bool> {
        Ok(self.assembly.prepare(context, || self.assembly.closed_winding(context))?.is_some())
    }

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
}
