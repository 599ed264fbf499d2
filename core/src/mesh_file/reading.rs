//! What one reading may use, and what it gives.

use super::MeshFormat;
use crate::error::{Error, Result};
use crate::geometry::{Mesh, TetrahedralMesh, Unit};
use crate::number::Number;
use crate::runtime::context::Context;

/// How much a file may come to.
#[derive(Clone, Copy)]
pub(crate) struct ReadLimits {
    /// Itself, or unpacked.
    pub(crate) bytes: usize,
    /// After instancing. Tetrahedra count too.
    pub(crate) triangles: usize,
}

impl ReadLimits {
    pub(crate) const DEFAULT: Self = Self { bytes: 512 << 20, triangles: 20_000_000 };

    pub(crate) fn check_triangles(self, count: usize) -> Result<()> {
        if count <= self.triangles {
            return Ok(());
        }
        Err(Error::too_large(format_args!(
            "the meshes come to over {} triangles or elements; simplify them, or ask about fewer at once",
            self.triangles
        )))
    }

    pub(super) fn check_unpacked(self, bytes: u64) -> Result<()> {
        if bytes <= self.bytes as u64 {
            return Ok(());
        }
        Err(Error::too_large(format_args!(
            "the file unpacks to over the limit of {} bytes; simplify the mesh (a server's setting is MAX_MESH_BYTES)",
            self.bytes
        )))
    }
}

/// Fetches a file that another one names.
type Beside<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

pub(crate) struct Reading<'a> {
    pub(crate) limits: ReadLimits,
    pub(crate) context: Context<'a>,
    #[cfg_attr(
        not(any(feature = "gltf", feature = "robots")),
        expect(dead_code, reason = "only they name other files")
    )]
    pub(crate) beside: Option<Beside<'a>>,
    #[cfg_attr(
        not(any(feature = "robots", feature = "step")),
        expect(dead_code, reason = "only they have options")
    )]
    pub(crate) options: &'a ReadOptions,
}

/// What a caller can choose of how a design is meshed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ReadOptions {
    /// With its unit, unless that is the file's own.
    pub(crate) tolerance: Option<(Number, Option<Unit>)>,
    /// Whether a robot's links have their visual shapes, and not those for collisions.
    pub(crate) is_visual: bool,
}

pub(crate) static USUAL_OPTIONS: ReadOptions = ReadOptions { tolerance: None, is_visual: false };

#[cfg(any(feature = "robots", feature = "step"))]
impl ReadOptions {
    pub(super) fn tolerance_in(&self, own: Unit) -> Result<Option<Number>> {
        let Some((tolerance, unit)) = &self.tolerance else { return Ok(None) };
        if tolerance.sign().is_le() {
            return Err(Error::invalid(
                "",
                "curved faces cannot be meshed to a tolerance of 0; give one above 0",
            ));
        }
        Ok(Some(tolerance * unit.unwrap_or(own).in_meters() / own.in_meters()))
    }
}

impl<'a> Reading<'a> {
    /// For the library, which limits only what can grow far beyond its file.
    pub(crate) fn alone(format: MeshFormat, context: Context<'a>) -> Self {
        let is_plain =
            matches!(format, MeshFormat::Obj | MeshFormat::Stl | MeshFormat::Off | MeshFormat::Ply);
        let triangles = if is_plain { usize::MAX } else { ReadLimits::DEFAULT.triangles };
        Self {
            limits: ReadLimits { triangles, ..ReadLimits::DEFAULT },
            context,
            beside: None,
            options: &USUAL_OPTIONS,
        }
    }
}

pub(crate) struct SurfaceFile {
    pub(crate) mesh: Mesh,
    /// Why it is refused unless a repair is asked for, and what that repair does. The mesh has been so repaired.
    pub(crate) needs_repair: Option<(Error, &'static str)>,
    #[cfg_attr(not(feature = "service"), allow(dead_code, reason = "only a call reports them"))]
    pub(crate) omissions: Omissions,
    /// What gives its mesh in other poses.
    #[cfg(feature = "robots")]
    #[cfg_attr(not(feature = "service"), allow(dead_code, reason = "only a call poses it"))]
    pub(crate) robot: Option<std::sync::Arc<super::robot::Robot>>,
}

/// What a file has that its mesh does not.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "service"), allow(dead_code, reason = "only a call reports them"))]
pub(crate) struct Omissions {
    /// Objects and volumes that a slicer would not print.
    pub(crate) unprinted: usize,
    /// Parts that lose what lies below the bed.
    pub(crate) sunken: usize,
    /// A STEP file's bodies that are only surfaces.
    pub(crate) sheets: usize,
    pub(crate) skipped_cells: usize,
    pub(crate) higher_order_count: usize,
}

impl From<&TetrahedralMesh> for Omissions {
    fn from(mesh: &TetrahedralMesh) -> Self {
        Self {
            skipped_cells: mesh.skipped_cells(),
            higher_order_count: mesh.higher_order_count(),
            ..Self::default()
        }
    }
}

impl From<Mesh> for SurfaceFile {
    fn from(mesh: Mesh) -> Self {
        Self {
            mesh,
            needs_repair: None,
            omissions: Omissions::default(),
            #[cfg(feature = "robots")]
            robot: None,
        }
    }
}
