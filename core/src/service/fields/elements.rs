//! Tetrahedra as an argument: arrays, or a file.

use schemars::JsonSchema;
use serde::Serialize;

use super::file::FileFields;
use crate::mesh_file::{Omissions, Reading, USUAL_OPTIONS};
use crate::service::{Call, Failure, Fields, Missing, Prepared, Reader, Within};
use crate::{Error, Field, MeshFormat, TetrahedralMesh, Vertices, arguments};

arguments!(
    pub struct Given {
        /// The points [x, y, z].
        vertices: Option<Vertices>,
        /// Four indices into vertices for each element, counted from 0.
        tetrahedra: Option<Vec<[u32; 4]>>,
        /// In place of those two: a Gmsh (msh), VTK (vtk, vtu) or Medit (mesh) file.
        mesh: Option<FileFields>,
    }
);

// Keys that make up at least one whole mesh.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct ElementFields(Given);

impl Fields for ElementFields {
    type Slots = <Given as Fields>::Slots;

    fn keys() -> Vec<&'static str> {
        Given::keys()
    }

    fn fill(slots: &mut Self::Slots, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        Given::fill(slots, key, reader)
    }

    fn finish(slots: Self::Slots) -> Result<Self, Missing> {
        let key = match Given::finish(slots)? {
            given @ (Given { mesh: Some(_), .. } | Given { vertices: Some(_), tetrahedra: Some(_), .. }) => {
                return Ok(Self(given));
            }
            Given { vertices: None, .. } => "vertices",
            _ => "tetrahedra",
        };
        Err(Missing { key, advice: "add it, or give a file as mesh" })
    }
}

impl Prepared for TetrahedralMesh {
    fn read(format: MeshFormat, file: &[u8], reading: &Reading) -> Result<Self, Error> {
        reading.elements(format, file)
    }

    fn bytes(&self) -> usize {
        const FOR_EACH_ELEMENT: usize = 72;
        let fields: usize = self.from_file.fields.iter().map(Field::bytes).sum();
        let boundary = self.boundary.get().map_or(0, |mesh| mesh.assembly.prepared_bytes());
        4096 + self.vertices.bytes() + FOR_EACH_ELEMENT * self.tetrahedra.len() + fields + boundary
    }
}

impl ElementFields {
    pub fn into_mesh(self, call: &Call) -> Result<TetrahedralMesh, Failure> {
        let Given { mut vertices, mut tetrahedra, mut mesh } = self.0;
        // Some hosts fill every optional key, so beside a source that is given an empty one counts as absent.
        let has_arrays = vertices.as_ref().is_some_and(|it| it.len() > 0)
            || tetrahedra.as_ref().is_some_and(|it| !it.is_empty());
        if has_arrays || mesh.as_ref().is_some_and(FileFields::has_contents) {
            mesh = mesh.map(FileFields::without_blanks);
            vertices = vertices.filter(|_| has_arrays);
            tetrahedra = tetrahedra.filter(|_| has_arrays);
        }
        match (Given { vertices, tetrahedra, mesh }) {
            // Some hosts send an empty `mesh`.
            Given { vertices: Some(vertices), tetrahedra: Some(tetrahedra), mesh }
                if mesh.as_ref().is_none_or(|it| it.ways() == 0) =>
            {
                Ok(TetrahedralMesh::new(vertices, tetrahedra)?)
            }
            Given { vertices: None, tetrahedra: None, mesh: Some(file) } if file.ways() <= 1 => {
                let mesh = file.load::<TetrahedralMesh>(&USUAL_OPTIONS, call).within("mesh")?;
                warn_of(Omissions::from(&*mesh), call);
                Ok((*mesh).clone())
            }
            _ => Err(Failure::invalid(
                "the elements are given in two ways; give vertices and tetrahedra, or one file",
            )
            .within("mesh")),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct SkippedCells {
    /// How many solid cells of the file are no tetrahedra, if any are. They are left out of everything here.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped_cells: Option<usize>,
}

impl SkippedCells {
    pub fn of(mesh: &TetrahedralMesh) -> Self {
        Self { skipped_cells: Some(mesh.skipped_cells()).filter(|&count| count > 0) }
    }
}

pub(super) fn warn_of(
    Omissions { unprinted, sunken, sheets, skipped_cells, higher_order_count }: Omissions,
    call: &Call,
) {
    if unprinted > 0 {
        call.warn("left_out", format_args!("the file's modifiers, supports and unprintable items are left out ({unprinted} in all), as a slicer would print none; to measure one, export it alone"));
    }
    if sunken > 0 {
        call.warn("left_out", format_args!("what lies below the bed, at z = 0, is cut off ({sunken} parts in all), as a slicer would not print it; to measure it, raise it in the slicer"));
    }
    if sheets > 0 {
        call.warn("left_out", format_args!("the file's surface bodies ({sheets} in all) are left out, as they are no solids; to measure one, thicken or stitch it in the CAD program"));
    }
    if higher_order_count > 0 {
        call.warn("higher_order", format_args!("elements with nodes beyond their corners ({higher_order_count} in all) are taken as straight, so curved ones are only approximated; refine the mesh, or save it in first order"));
    }
    if skipped_cells > 0 {
        call.warn("skipped", format_args!("solid cells that are no tetrahedra ({skipped_cells} in all) are left out of every figure; mesh the whole volume with tetrahedra"));
    }
}
