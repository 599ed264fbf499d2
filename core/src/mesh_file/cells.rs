//! What every reader of tetrahedra collects.

use super::polygons::Points;
use super::{FilePosition, ReadLimits};
use crate::error::{Error, Result};
use crate::geometry::TetrahedralMesh;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    /// Of any order. Its first four nodes are its corners.
    Tetrahedron,
    OtherSolid,
    /// A point, a line or a face.
    Flat,
}

pub(super) struct Cells {
    pub(super) points: Points,
    tetrahedra: Vec<[u32; 4]>,
    skipped: usize,
    limits: ReadLimits,
}

impl Cells {
    pub(super) fn new(limits: ReadLimits) -> Self {
        Self { points: Points::default(), tetrahedra: Vec::new(), skipped: 0, limits }
    }

    /// `nodes` count from 0 among the points so far, though the file counts from `first`.
    pub(super) fn push(
        &mut self,
        kind: CellKind,
        nodes: &[i64],
        first: u32,
        position: FilePosition,
    ) -> Result<()> {
        self.skipped += usize::from(kind == CellKind::OtherSolid);
        if kind == CellKind::Tetrahedron {
            let corners = nodes.first_chunk::<4>().ok_or_else(|| {
                position.refuse("a tetrahedron has fewer than 4 nodes; export the file again")
            })?;
            let [a, b, c, d] = corners.map(|node| self.points.check(node, first, position));
            self.tetrahedra.push([a?, b?, c?, d?]);
        }
        self.limits.check_triangles(self.tetrahedra.len())
    }

    pub(super) fn into_mesh(self) -> Result<TetrahedralMesh> {
        if self.tetrahedra.is_empty() {
            let message = format_args!(
                "the file has no tetrahedra, only {} vertices and {} other solid cells; mesh the volume with tetrahedra",
                self.points.len(),
                self.skipped
            );
            return Err(Error::invalid("", message));
        }
        Ok(TetrahedralMesh::new(self.points.vertices, self.tetrahedra)?.with_skipped_cells(self.skipped))
    }
}
