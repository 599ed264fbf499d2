//! Rounds a mesh's corners to what a file can hold, and keeps a sound mesh sound for programs that read float32.
//!
//! 1. `flaw` judges the plain rounding as such a program would. Most meshes end here.
//! 2. `shared_edges` gives each body at an edge its own vertices.
//! 3. `films` drops the shells that are too thin to have an inside once they are rounded.
//! 4. `untangling` moves corners by a few units in the last place until no faces cross.
//!
//! Faces are never cut again. Where two sheets lie closer than the floats, rounding makes them cross at a shallow angle
//! in many places, and each cut leaves new slivers for the next rounding to fold. Such a loop need not end.

mod films;
pub(crate) mod flaw;
mod patchwork;
mod shared_edges;
mod untangling;

use self::flaw::{Flaw, Joining, is_sound};
use self::patchwork::Singles;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::vector::{dot, sub};
use crate::number::{Compact, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// What a format holds of a coordinate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    /// With no indices, so faces are joined by position.
    Float32,
    /// A decimal that ends, or else 17 digits.
    Decimal,
}

pub(crate) struct Rounded {
    pub(crate) mesh: IndexedMesh,
    pub(crate) flaw: Option<Flaw>,
    /// The two surfaces lie within this of each other, but for dropped films.
    pub(crate) max_shift: Number,
    pub(crate) has_dropped_film: bool,
}

/// How one file's objects are rounded.
pub(crate) struct Rounding<'a> {
    pub(crate) precision: Precision,
    /// Of all that the file holds.
    pub(crate) size: Number,
    pub(crate) context: Context<'a>,
}

impl Precision {
    fn round(self, coordinate: &Compact) -> Option<Compact> {
        /// The readers take no exponent beyond this.
        const LONGEST_EXPONENT: i32 = 400;
        match (self, coordinate) {
            (Self::Float32, _) => Compact::binary((coordinate.exact().to_f64() as f32).into()),
            (
                _,
                Compact::Decimal { exponent: -300..=300, .. } | Compact::Binary { exponent: -300..=300, .. },
            ) => Some(coordinate.clone()),
            (Self::Decimal, _) => {
                let exact = coordinate.exact();
                match exact.decimal_exponent().unwrap_or(0) {
                    exponent if exponent < -LONGEST_EXPONENT => Some(Compact::ZERO),
                    _ => {
                        Compact::parse(&exact.to_exact_decimal().unwrap_or_else(|| exact.to_decimal(17))).ok()
                    }
                }
            }
        }
    }

    fn joining(self) -> Joining {
        if self == Self::Float32 { Joining::ByPosition } else { Joining::ByIndex }
    }
}

impl Rounding<'_> {
    /// If it cannot be kept sound, this is the plain rounding. The mesh's vertices must be distinct, and an outline
    /// needs no check of its own.
    pub(crate) fn round(&self, exact: IndexedMesh, is_outline: bool) -> Result<Rounded> {
        let Self { precision, context, .. } = *self;
        let (vertices, max_shift) = self.moved(&exact.vertices, precision)?.ok_or_else(|| {
            Error::invalid("", "a coordinate is too large for this format; scale the mesh down")
        })?;
        if max_shift > self.greatest_shift() {
            return Err(Error::invalid(
                "",
                format_args!(
                    "this format would move a corner by {}, which is over 1e-4 of the mesh's size; bring it near the origin with translate, or use {}",
                    max_shift.to_decimal(2),
                    if precision == Precision::Float32 { "3mf, obj or ply" } else { "scale" },
                ),
            ));
        }
        let mesh = IndexedMesh::new(vertices, exact.triangles.to_vec());
        let plain = |flaw| Rounded { mesh, flaw, max_shift: max_shift.clone(), has_dropped_film: false };
        let singles = match precision {
            Precision::Float32 => None,
            Precision::Decimal => match self.moved(&exact.vertices, Precision::Float32)? {
                None => return Ok(plain(Some(Flaw::TooCoarse))),
                singles => singles,
            },
        };
        let mut rounded = plain(None);
        let (vertices, shift) = singles.unwrap_or_else(|| ((*rounded.mesh.vertices).clone(), max_shift));
        let topology = exact.topology(context)?;
        if is_outline && shift.is_zero() && topology.irregular.is_empty() {
            return Ok(rounded);
        }
        let as_read = Mesh::from(IndexedMesh::new(vertices, exact.triangles.to_vec()));
        if is_sound(&as_read, precision.joining(), context)? {
            return Ok(rounded);
        }
        let exact = Mesh::from(exact);
        rounded.flaw = if is_outline { None } else { Flaw::of_source(&exact, context)? };
        rounded.flaw = rounded.flaw.or((shift > self.greatest_shift()).then_some(Flaw::TooCoarse));
        if rounded.flaw.is_some() {
            return Ok(rounded);
        }
        rounded.flaw = Some(Flaw::Rounding);
        Ok(self.mended(exact.indexed(), &as_read, &rounded, &shift)?.unwrap_or(rounded))
    }

    /// `shift` is how far the corners of `as_read` have moved.
    fn mended(
        &self,
        exact: &IndexedMesh,
        as_read: &Mesh,
        plain: &Rounded,
        shift: &Number,
    ) -> Result<Option<Rounded>> {
        let Self { precision, context, .. } = *self;
        let joining = precision.joining();
        let mut singles = Singles::of(as_read.indexed());
        let partners = shared_edges::partners(exact, context)?;
        let has_dropped_film = films::drop_from(&mut singles, exact, &partners, &self.size, context)?;
        if !exact.topology(context)?.irregular.is_empty() {
            shared_edges::split(&mut singles, &partners);
        }
        let reach = (self.greatest_shift() - shift).approximate();
        let Some(moves) = untangling::untangle(&mut singles, joining, reach, context)? else {
            return Ok(None);
        };
        let (mesh, sources) = singles.into_mesh()?;
        // A very thin shell can end up inside out without crossing itself.
        let mut triangles = mesh.indexed().triangles.to_vec();
        let inside_out = mesh.assembly.inside_out_triangles(context)?;
        inside_out.iter().for_each(|triangle| triangles[triangle.index()].reverse());
        let mesh = if inside_out.is_empty() {
            mesh
        } else {
            IndexedMesh::new(mesh.indexed().vertices.clone(), triangles).into()
        };
        if !is_sound(&mesh, joining, context)? {
            return Ok(None);
        }
        let mut vertices = (*mesh.indexed().vertices).clone();
        let mut max_shift = shift + Number::try_from(moves)?;
        if precision == Precision::Decimal {
            // Corners that have not moved keep their digits, if the file is then sound to an exact reader too.
            let mut mixed = Vertices::default();
            for (vertex, source) in (0..).zip(sources) {
                let (list, at) = source.map_or((&vertices, vertex), |source| (&plain.mesh.vertices, source));
                mixed.push([0, 1, 2].map(|axis| list.coordinate(at, axis)));
            }
            let mixed = Mesh::from(IndexedMesh::new(mixed, mesh.indexed().triangles.to_vec()));
            if is_sound(&mixed, joining, context)? {
                vertices = (*mixed.indexed().vertices).clone();
                max_shift = if moves == 0.0 { plain.max_shift.clone() } else { max_shift };
            }
        }
        let mesh = IndexedMesh::new(vertices, mesh.indexed().triangles.to_vec());
        Ok(Some(Rounded { mesh, flaw: None, max_shift: max_shift.rounded_up(9), has_dropped_film }))
    }

    fn greatest_shift(&self) -> Number {
        &self.size * Number::scaled(1, 10, -4)
    }

    /// The rounded vertices and a bound on their moves, unless one is out of range.
    fn moved(&self, vertices: &Vertices, precision: Precision) -> Result<Option<(Vertices, Number)>> {
        let context = self.context;
        let runs = parallel::map_runs(context, vertices.len(), 4096, |run| {
            let mut greatest_square = Number::ZERO;
            let mut points = Vec::with_capacity(run.len());
            for at in run {
                context.check_turn(at)?;
                let from = [0, 1, 2].map(|axis| vertices.coordinate(at as u32, axis));
                let [Some(x), Some(y), Some(z)] = from.each_ref().map(|it| precision.round(it)) else {
                    return Ok(None);
                };
                let to = [x, y, z];
                if from.iter().zip(&to).any(|(from, to)| from.identity() != to.identity()) {
                    let [from, to] = [&from, &to].map(|point| point.each_ref().map(Compact::exact));
                    let step = sub(&to, &from).map(|it| it.rounded_up(6));
                    greatest_square = greatest_square.max(dot(&step, &step));
                }
                points.push(to);
            }
            Ok::<_, Error>(Some((points, greatest_square)))
        })?;
        let Some(runs) = runs.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let square = runs.iter().map(|run| run.1.clone()).fold(Number::ZERO, Number::max);
        let mut moved = Vertices::default();
        runs.into_iter().flat_map(|run| run.0).for_each(|point| moved.push(point));
        Ok(Some((moved, (square.root_below(6) * Number::scaled(1_000_001, 10, -6)).rounded_up(6))))
    }
}
