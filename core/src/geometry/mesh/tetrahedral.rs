//! A mesh of tetrahedra, with the tree that it owns.

use std::sync::Arc;

use super::vertices::Vertices;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geometry::spatial::bvh::Bvh;
use crate::lazy::Lazy;
use crate::number::{Compact, Number, PackedNumbers};

/// A volume mesh. Clones share its elements, and the search tree that it builds on first use.
#[derive(Clone, Debug)]
pub struct TetrahedralMesh {
    pub(crate) vertices: Arc<Vertices>,
    pub(crate) tetrahedra: Arc<Vec<[u32; 4]>>,
    pub(crate) densities: Option<PackedNumbers>,
    skipped_cells: usize,
    bvh: Arc<Lazy<Bvh>>,
}

impl TetrahedralMesh {
    /// A mesh of density 1 whose tetrahedra are indices into `vertices`, counted from 0.
    pub fn new(vertices: Vertices, tetrahedra: Vec<[u32; 4]>) -> Result<Self> {
        vertices.check_indices("tetrahedra", &tetrahedra)?;
        let vertices = Arc::new(vertices);
        let tetrahedra = Arc::new(tetrahedra);
        Ok(Self { vertices, tetrahedra, densities: None, skipped_cells: 0, bvh: Arc::default() })
    }

    /// The same mesh with one density for each tetrahedron, all above 0.
    pub fn with_densities(self, densities: Vec<Number>) -> Result<Self> {
        let given = densities.len();
        let wanted = self.tetrahedra.len();
        if given != wanted {
            let message =
                format_args!("there are {given} densities for {wanted} tetrahedra; give one for each");
            return Err(Error::invalid("densities", message));
        }
        if let Some(index) = densities.iter().position(|density| density.sign().is_le()) {
            return Err(Error::invalid(format_args!("densities[{index}]"), "a density must be above 0"));
        }
        Ok(Self { densities: Some(densities.into_iter().map(Compact::from).collect()), ..self })
    }

    pub(crate) fn with_skipped_cells(self, skipped_cells: usize) -> Self {
        Self { skipped_cells, ..self }
    }

    /// How many vertices it has, used or not.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// How many solid cells of its file were no tetrahedra, and so were left out.
    pub fn skipped_cells(&self) -> usize {
        self.skipped_cells
    }

    pub(crate) fn bvh(&self, context: Context) -> Result<&Bvh> {
        let corners = |cell: usize| self.tetrahedra[cell].map(|vertex| self.vertices.float_point(vertex));
        self.bvh.get_or_build(context, || Bvh::of_cells(self.tetrahedra.len(), corners, context))
    }
}
