//! Mesh files, read without rounding, and written. No count in a header decides an allocation.

mod binary;
mod cells;
#[cfg(feature = "robots")]
mod dae;
#[cfg(feature = "robots")]
mod element;
pub(crate) mod encoding;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod medit;
mod mistaken;
mod msh;
mod obj;
mod off;
mod ply;
mod ply_header;
mod polygons;
mod position;
mod reading;
#[cfg(feature = "robots")]
pub(crate) mod robot;
#[cfg(any(feature = "3mf", feature = "gltf", feature = "robots", feature = "step"))]
mod scene;
mod splitter;
#[cfg(feature = "step")]
mod step;
mod stl;
mod stream;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "robots")]
mod urdf;
mod vtk;

pub(crate) mod writing;
#[cfg(any(feature = "3mf", feature = "robots", feature = "vtu"))]
mod xml;

pub use format::MeshFormat;
use position::FilePosition;
#[cfg(feature = "service")]
pub(crate) use reading::ReadOptions;
#[cfg(feature = "robots")]
pub(crate) use reading::USUAL_OPTIONS;
pub(crate) use reading::{Omissions, ReadLimits, Reading, SurfaceFile};
pub use writing::MeshFile;

use crate::error::{Error, Result};
use crate::geometry::TetrahedralMesh;
use crate::geometry::mesh::unit::Lengths;
use crate::runtime::context::Context;

impl TetrahedralMesh {
    /// Reads a Gmsh, VTK or Medit file. Elements of higher order count by their corners, points, lines and faces are
    /// passed over, and other solid cells are [counted](Self::skipped_cells).
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, MeshFormat, TetrahedralMesh};
    ///
    /// let file = b"MeshVersionFormatted 2 Dimension 3
    ///     Vertices 4  0 0 0 1  0.2 0 0 1  0 3 0 1  0 0 4 1  Tetrahedra 1  1 2 3 4 1  End";
    /// let mesh = TetrahedralMesh::read(MeshFormat::Medit, file, Deadline::NEVER)?;
    /// assert_eq!(mesh.measure(Deadline::NEVER)?.volume.to_string(), "2/5");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn read<'c>(format: MeshFormat, file: &[u8], context: impl Into<Context<'c>>) -> Result<Self> {
        let context = context.into();
        Reading::alone(format, context).elements(format, file)
    }
}

impl Reading<'_> {
    pub(crate) fn surface(&self, format: MeshFormat, file: &[u8]) -> Result<SurfaceFile> {
        refuse_if_empty(file)?;
        let mut surface =
            self.faces(format, file).map_err(|refusal| mistaken::explained(refusal, format, file))?;
        if surface.mesh.unit().is_none() {
            surface.mesh.lengths = Lengths::OfBareFile;
        }
        Ok(surface)
    }

    fn faces(&self, format: MeshFormat, file: &[u8]) -> Result<SurfaceFile> {
        match format {
            MeshFormat::Obj => obj::read(file, self.context)?.into_surface(self),
            MeshFormat::Stl => stl::read(file, self),
            MeshFormat::Off => off::read(file, self.context)?.into_surface(self),
            MeshFormat::Ply => ply::read(file, self.context)?.into_surface(self),
            #[cfg(feature = "3mf")]
            MeshFormat::ThreeMf => three_mf::read(file, self),
            #[cfg(feature = "gltf")]
            MeshFormat::Gltf => gltf::read(file, self),
            #[cfg(feature = "step")]
            MeshFormat::Step => step::read(file, self),
            #[cfg(feature = "robots")]
            MeshFormat::Urdf => urdf::read(file, self),
            #[cfg(feature = "robots")]
            MeshFormat::Dae => dae::read(file, self),
            _ => self.cells(format, file)?.into_surface(self),
        }
    }

    pub(crate) fn elements(&self, format: MeshFormat, file: &[u8]) -> Result<TetrahedralMesh> {
        refuse_if_empty(file)?;
        self.cells(format, file).map_err(|refusal| mistaken::explained(refusal, format, file))?.into_mesh()
    }

    fn cells(&self, format: MeshFormat, file: &[u8]) -> Result<cells::Cells> {
        match format {
            MeshFormat::Msh => msh::read(file, self),
            MeshFormat::Vtk => vtk::legacy::read(file, self),
            #[cfg(feature = "vtu")]
            MeshFormat::Vtu | MeshFormat::Vtp => vtk::xml::read(file, self),
            MeshFormat::Medit => medit::read(file, self),
            _ => Err(Error::invalid(
                "",
                "this format holds no tetrahedra; use msh, vtk, vtu or mesh, or a tool for surfaces",
            )),
        }
    }
}

fn refuse_if_empty(file: &[u8]) -> Result<()> {
    if file.trim_ascii().is_empty() {
        Err(FilePosition::Line(1).refuse("the file is empty; send its contents"))
    } else {
        Ok(())
    }
}
