//! Mesh files, written from corners that are already rounded.

mod plain;
#[cfg(feature = "3mf")]
mod three_mf;

use super::MeshFormat;
use crate::error::{Error, Result};
use crate::geometry::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::report::rounding::{Precision, Rounded};
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// What [`Mesh::write`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshFile {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// How many triangles it has.
    pub face_count: usize,
    /// Whether the file, read again, is closed and consistently wound, with no self-intersection and no face of no
    /// area.
    pub is_sound: bool,
    /// No point has moved further than this.
    pub max_shift: Number,
}

/// What a writer is given.
struct Contents<'a> {
    mesh: &'a IndexedMesh,
    /// On one line, with no control character.
    name: Option<String>,
    #[cfg(feature = "3mf")]
    unit: Option<crate::geometry::Unit>,
    context: Context<'a>,
}

type Writer = fn(&Contents) -> Result<Vec<u8>>;

impl MeshFormat {
    fn writer(self) -> Result<(Precision, Writer)> {
        match self {
            Self::Stl => Ok((Precision::Float32, plain::stl)),
            Self::Obj => Ok((Precision::Decimal, plain::obj)),
            Self::Ply => Ok((Precision::Decimal, plain::ply)),
            #[cfg(feature = "3mf")]
            Self::ThreeMf => Ok((Precision::Decimal, three_mf::write)),
            _ => Err(Error::invalid("format", "this format cannot be written; use stl, 3mf, obj or ply")),
        }
    }

    #[cfg(feature = "service")]
    pub(crate) fn is_writable(self) -> bool {
        self.writer().is_ok()
    }
}

/// What [`Mesh::write`] does.
pub(crate) fn write(given: &Mesh, format: MeshFormat, context: Context) -> Result<MeshFile> {
    let (precision, writer) = format.writer()?;
    let Rounded { mesh, is_sound, max_shift } = given.rounded(precision, context)?;
    let mesh = &*mesh.assembly.flattened(context)?;
    let is_unfit =
        |it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    let name = given
        .name()
        .map(|name| name.replace(is_unfit, " ").trim().to_owned())
        .filter(|name| !name.is_empty());
    let bytes = writer(&Contents {
        mesh,
        name,
        #[cfg(feature = "3mf")]
        unit: given.unit(),
        context,
    })?;
    Ok(MeshFile { bytes, face_count: mesh.triangles.len(), is_sound, max_shift })
}

impl Contents<'_> {
    /// One line of text for each vertex.
    fn vertex_lines(&self, line: impl Fn([String; 3]) -> String + Sync) -> Result<String> {
        let vertices = &self.mesh.vertices;
        let decimals =
            |at: usize| vertices.point(at as u32).map(|it| it.to_exact_decimal().expect("it was rounded"));
        self.lines(vertices.len(), |at| line(decimals(at)))
    }

    fn triangle_lines(&self, line: impl Fn([u32; 3]) -> String + Sync) -> Result<String> {
        self.lines(self.mesh.triangles.len(), |at| line(self.mesh.triangles[at]))
    }

    fn lines(&self, count: usize, line: impl Fn(usize) -> String + Sync) -> Result<String> {
        let context = self.context;
        let runs = parallel::map_runs(context, count, 4096, |run| {
            let text: String = run.map(&line).collect();
            context.check().and(context.check_memory(text.len() * count.div_ceil(4096))).map(|()| text)
        })?;
        Ok(runs.concat())
    }
}
