//! OBJ, STL, OFF and PLY files, read without rounding. No count in a header decides an allocation.

mod binary;
mod obj;
mod off;
mod ply;
mod ply_header;
mod polygons;
mod stl;
mod text;

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::deadline::Deadline;
use crate::error::{Error, Result, excerpt};
use crate::geometry::Mesh;

/// A kind of mesh file. It parses from its usual extension, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Wavefront OBJ.
    Obj,
    /// STL, text or binary.
    Stl,
    /// Geomview OFF, text or binary.
    Off,
    /// Stanford PLY, text or binary in either byte order.
    Ply,
}

impl FromStr for MeshFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let formats = [("obj", Self::Obj), ("stl", Self::Stl), ("off", Self::Off), ("ply", Self::Ply)];
        let found = formats.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, format)| format).ok_or_else(|| {
            Error::invalid(
                "",
                format_args!("\"{}\" is no mesh format; use obj, stl, off or ply", excerpt(name)),
            )
        })
    }
}

impl Mesh {
    /// Reads a mesh file. Decimals count as written, and binary floats at their exact value.
    /// A damaged file is refused with its line or byte offset.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Mesh, MeshFormat, Number};
    ///
    /// let file = b"v 0 0 0\nv 0.1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    /// let mesh = Mesh::read(MeshFormat::Obj, file, Deadline::NEVER)?;
    /// let measures = mesh.measure(&Number::from(1), Deadline::NEVER)?;
    /// assert_eq!(measures.signed_volume.to_string(), "1/60");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn read(format: MeshFormat, file: &[u8], deadline: Deadline) -> Result<Self> {
        let reading = Reading {
            limits: ReadLimits { triangles: usize::MAX, ..ReadLimits::DEFAULT },
            deadline,
            beside: None,
        };
        let SurfaceFile { mesh, unsplit } = reading.surface(format, file)?;
        unsplit.map_or(Ok(mesh), Err)
    }
}

/// How much a file may come to.
#[derive(Clone, Copy)]
pub(crate) struct ReadLimits {
    /// Itself, or unpacked.
    pub(crate) bytes: usize,
    /// After instancing.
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
}

/// Fetches a file that another one names.
type Beside<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

/// What one reading may use.
pub(crate) struct Reading<'a> {
    pub(crate) limits: ReadLimits,
    pub(crate) deadline: Deadline,
    pub(crate) beside: Option<Beside<'a>>,
}

pub(crate) struct SurfaceFile {
    pub(crate) mesh: Mesh,
    /// The refusal for the first polygon that could not be split. The mesh has a fan in its place.
    pub(crate) unsplit: Option<Error>,
}

impl Reading<'_> {
    pub(crate) fn surface(&self, format: MeshFormat, file: &[u8]) -> Result<SurfaceFile> {
        if file.trim_ascii().is_empty() {
            return Err(Place::Line(1).refuse("the file is empty; send its contents"));
        }
        let deadline = self.deadline;
        let polygons = match format {
            MeshFormat::Obj => obj::read(file, deadline),
            MeshFormat::Stl => stl::read(file, deadline),
            MeshFormat::Off => off::read(file, deadline),
            MeshFormat::Ply => ply::read(file, deadline),
        };
        polygons?.into_mesh(self)
    }
}

/// Where in a file.
#[derive(Clone, Copy)]
enum Place {
    Line(usize),
    Byte(usize),
}

impl Place {
    #[cold]
    fn refuse(self, problem: impl Display) -> Error {
        Error::invalid("", format_args!("{self}: {problem}"))
    }

    fn ends_early(self, missing: &str) -> Error {
        self.refuse(format_args!(
            "the file ends before {missing}; send the whole file, or correct its counts"
        ))
    }

    fn runs_on(self) -> Error {
        self.refuse("there is more data than the header counts; correct the counts, or export the file again")
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(offset) => write!(f, "byte offset {offset}"),
        }
    }
}
