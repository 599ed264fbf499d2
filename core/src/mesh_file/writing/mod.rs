//! Mesh files, written from corners that are already rounded.

mod objects;
mod plain;
#[cfg(feature = "3mf")]
mod three_mf;

use super::MeshFormat;
use crate::error::{Error, Result};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::unit::Lengths;
use crate::geometry::report::rounding::{Precision, Rounded, Rounding};
use crate::geometry::{Flaw, Mesh, Unit};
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
    /// Whether a program that reads `f32`, and joins faces by index or in STL by position, finds each object closed and
    /// wound outward, with two faces at every edge, no self-intersection and no face of no area.
    pub is_sound: bool,
    /// Why not, if it is not.
    pub flaw: Option<Flaw>,
    /// The mesh and the file lie within this of each other, but for dropped films.
    pub max_shift: Number,
    /// Whether a shell thinner than 1e-6 of the mesh's size was left out.
    pub has_dropped_film: bool,
    /// What its coordinates and `max_shift` are in, if the mesh has a unit.
    pub unit: Option<Unit>,
}

/// What a writer is given. A format that keeps no parts gets one object.
struct Contents<'a> {
    objects: Vec<Object<'a>>,
    #[cfg_attr(not(feature = "3mf"), expect(dead_code, reason = "only a 3MF names one"))]
    unit: Option<Unit>,
    context: Context<'a>,
}

struct Object<'a> {
    mesh: IndexedMesh,
    /// On one line, with no control character.
    name: Option<String>,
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
    let is_three_mf = !matches!(format, MeshFormat::Stl | MeshFormat::Obj | MeshFormat::Ply);
    let mesh = match given.lengths {
        Lengths::OfFile(_) if !is_three_mf => given.clone().in_unit_within(Unit::Millimeter, context)?,
        _ => given.clone(),
    };
    let rounding = Rounding { precision, size: mesh.assembly.size(context)?, context };
    let is_outline = given.is_known_outline();
    let mut file = MeshFile {
        bytes: Vec::new(),
        face_count: 0,
        is_sound: true,
        flaw: None,
        max_shift: Number::ZERO,
        has_dropped_film: false,
        unit: mesh.unit(),
    };
    let mut objects = Vec::new();
    for (name, exact) in objects::of(&mesh, is_outline, is_three_mf || format == MeshFormat::Obj, context)? {
        let Rounded { mesh, flaw, max_shift, has_dropped_film } = rounding.round(exact, is_outline)?;
        file.face_count += mesh.triangles.len();
        file.flaw = file.flaw.or(flaw);
        file.max_shift = file.max_shift.max(max_shift);
        file.has_dropped_film |= has_dropped_film;
        objects.push(Object { mesh, name, context });
    }
    let bytes = writer(&Contents { objects, unit: file.unit, context })?;
    Ok(MeshFile { bytes, is_sound: file.flaw.is_none(), ..file })
}

impl Object<'_> {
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
