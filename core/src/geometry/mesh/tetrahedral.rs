//! A mesh of tetrahedra, with the tree that it owns.

use std::sync::Arc;

use super::Mesh;
use super::field::Field;
use super::vertices::Vertices;
use crate::error::{Error, Result, excerpt, quoted_excerpts};
use crate::geometry::spatial::bvh::Bvh;
use crate::number::{Compact, Number, PackedNumbers};
use crate::runtime::context::Context;
use crate::runtime::lazy::Lazy;

/// A volume mesh. Clones share its elements, and the search tree that it builds on first use.
#[derive(Clone, Debug)]
pub struct TetrahedralMesh {
    pub(crate) vertices: Arc<Vertices>,
    pub(crate) tetrahedra: Arc<Vec<[u32; 4]>>,
    pub(crate) densities: Option<PackedNumbers>,
    pub(crate) from_file: Arc<FileData>,
    bvh: Arc<Lazy<Bvh>>,
    pub(crate) boundary: Arc<Lazy<Mesh>>,
}

/// What a file has beside its tetrahedra.
#[derive(Debug, Default)]
pub(crate) struct FileData {
    pub(crate) skipped_cells: usize,
    pub(crate) higher_order_count: usize,
    /// The file's own number for each element.
    pub(crate) ids: Vec<i64>,
    pub(crate) fields: Vec<Field>,
    /// Why the file could not be read to its end, where it may have further fields.
    pub(crate) unread_fields: Option<Error>,
}

impl TetrahedralMesh {
    /// A mesh of density 1 whose tetrahedra are indices into `vertices`, counted from 0.
    pub fn new(vertices: Vertices, tetrahedra: Vec<[u32; 4]>) -> Result<Self> {
        vertices.check_indices("tetrahedra", &tetrahedra)?;
        let vertices = Arc::new(vertices);
        let tetrahedra = Arc::new(tetrahedra);
        Ok(Self {
            vertices,
            tetrahedra,
            densities: None,
            from_file: Arc::default(),
            bvh: Arc::default(),
            boundary: Arc::default(),
        })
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

    /// How many vertices it has, used or not.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// Its file's own number for an element, which in VTK is the cell's index.
    pub fn id_of(&self, element: usize) -> Option<i64> {
        self.from_file.ids.get(element).copied()
    }

    /// How many solid cells of its file were no tetrahedra, and so were left out.
    pub fn skipped_cells(&self) -> usize {
        self.from_file.skipped_cells
    }

    /// How many elements of its file had further nodes, which were passed over.
    pub fn higher_order_count(&self) -> usize {
        self.from_file.higher_order_count
    }

    /// The names of its file's values at vertices.
    pub fn field_names(&self) -> Vec<&str> {
        self.from_file.fields.iter().map(|field| &*field.name).collect()
    }

    /// Why the file's values could not be read to their end, so that [`Self::field_names`] may lack some.
    pub fn unread_fields(&self) -> Option<&Error> {
        self.from_file.unread_fields.as_ref()
    }

    /// One of its file's fields. An unknown name is refused, and so is a field that could not be read.
    pub fn field(&self, name: &str) -> Result<&Field> {
        match self.from_file.fields.iter().find(|field| field.name == name) {
            Some(field) => field.refusal.clone().map_or(Ok(field), |refusal| Err(refusal.about("field"))),
            None => {
                if let Some(refusal) = &self.from_file.unread_fields {
                    return Err(refusal.clone().about("field"));
                }
                let known = match &self.field_names()[..] {
                    [] => "it has no values at its vertices, so give them as values".into(),
                    names => format!("it has {}", quoted_excerpts(names)),
                };
                Err(Error::invalid(
                    "field",
                    format_args!("the mesh has no field \"{}\"; {known}", excerpt(name)),
                ))
            }
        }
    }

    pub(crate) fn bvh(&self, context: Context) -> Result<&Bvh> {
        let corners = |cell: usize| self.tetrahedra[cell].map(|vertex| self.vertices.float_point(vertex));
        self.bvh.get_or_build(context, || Bvh::of_cells(self.tetrahedra.len(), corners, context))
    }
}
