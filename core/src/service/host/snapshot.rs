//! A mesh as bytes that give it back exactly, for Python's pickles.
//!
//! People store pickles, so every later release must load this format. A change to it takes a new version.

use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

use crate::geometry::mesh::indexed::{IndexedMesh, VertexNumbers};
use crate::geometry::mesh::surface_mesh::{Part, Parts};
use crate::geometry::mesh::unit::Lengths;
use crate::number::Compact;
use crate::service::Failure;
use crate::{Context, Mesh, Number, Vertices};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    version: u32,
    /// Each is a factor, a base of 2 or 10, and an exponent. With a base of 0, the factor is an index into `fractions`.
    coordinates: Vec<(i64, u8, i16)>,
    fractions: Vec<Fraction>,
    triangles: Vec<[u32; 3]>,
    /// The caller's numbers for each triangle's face and corners, unless they are the plain ones.
    faces: Option<Vec<u32>>,
    corners: Option<Vec<[u32; 3]>>,
    face_count: u32,
    vertex_count: u32,
    /// Each with its name, that of its slicer's object, and its first face and the one after its last.
    parts: Vec<(Option<String>, Option<String>, usize, usize)>,
    is_joined: bool,
    name: Option<String>,
    object_name: Option<String>,
    unit: Option<String>,
    /// Whether its unit, or the lack of one, is its file's.
    is_of_file: bool,
    tolerance: Fraction,
    is_y_up: bool,
}

/// A numerator and a denominator, in hexadecimal.
#[derive(Serialize, Deserialize)]
struct Fraction(String, String);

impl Fraction {
    fn of(number: &Number) -> Self {
        let (numerator, denominator) = number.fraction();
        Self(format!("{numerator:x}"), format!("{denominator:x}"))
    }

    fn number(&self) -> Option<Number> {
        let [numerator, denominator] = [&self.0, &self.1].map(|it| BigInt::parse_bytes(it.as_bytes(), 16));
        Some(BigRational::new_raw(numerator?, denominator.filter(|it| *it > BigInt::ZERO)?).into())
    }
}

pub fn to_snapshot(mesh: &Mesh, context: Context) -> Result<Vec<u8>, Failure> {
    let flat = mesh.assembly.flattened(context)?;
    let mut fractions = Vec::new();
    let coordinate = |at: usize| match flat.vertices.coordinate(at as u32 / 3, at % 3) {
        Compact::Decimal { digits, exponent } => (digits, 10, exponent),
        Compact::Binary { odd, exponent } => (odd, 2, exponent),
        Compact::Other(number) => {
            (fractions.push(Fraction::of(&number)), (fractions.len() as i64 - 1, 0, 0)).1
        }
    };
    let coordinates = (0..3 * flat.vertices.len()).map(coordinate).collect();
    let corners: Vec<_> = (0..flat.triangles.len()).map(|triangle| flat.vertex_numbers(triangle)).collect();
    let text = |name: &Option<Arc<str>>| name.as_deref().map(String::from);
    let parts = if matches!(mesh.parts, Parts::Whole) { [].into() } else { mesh.parts() };
    let snapshot = Snapshot {
        version: VERSION,
        coordinates,
        fractions,
        corners: Some(corners).filter(|corners| *corners != *flat.triangles),
        triangles: flat.triangles.to_vec(),
        faces: flat.labels.faces.as_deref().cloned(),
        face_count: flat.labels.face_count as u32,
        vertex_count: flat.labels.vertex_count as u32,
        parts: parts
            .iter()
            .map(|it| (text(&it.name), text(&it.object_name), it.faces.start, it.faces.end))
            .collect(),
        is_joined: matches!(mesh.parts, Parts::Joined(_)),
        name: text(&mesh.name),
        object_name: text(&mesh.object_name),
        unit: mesh.unit().map(|unit| unit.name().into()),
        is_of_file: matches!(mesh.lengths, Lengths::OfFile(_) | Lengths::OfBareFile),
        tolerance: Fraction::of(&mesh.tolerance),
        is_y_up: mesh.is_y_up,
    };
    Ok(serde_json::to_vec(&snapshot).expect("it has only plain values"))
}

pub fn from_snapshot(bytes: &[u8]) -> Result<Mesh, Failure> {
    match serde_json::from_slice(bytes).ok().and_then(Snapshot::into_mesh) {
        Some(mesh) => Ok(mesh),
        None => Err(Failure::invalid(match serde_json::from_slice(bytes) {
            Ok(Versioned { version }) if version > VERSION => format!(
                "this Mesh was pickled in format {version}, by a later release; upgrade exact-geometry"
            ),
            _ => "this pickle of a Mesh is damaged; make it again".into(),
        })),
    }
}

impl Snapshot {
    fn into_mesh(self) -> Option<Mesh> {
        let coordinate = |&(factor, base, exponent): &(i64, u8, i16)| match base {
            0 => self.fractions.get(usize::try_from(factor).ok()?)?.number().map(Compact::from),
            2 => Some(Number::scaled(factor.into(), 2, exponent.into()).into()),
            10 => Some(Number::scaled(factor.into(), 10, exponent.into()))
                .map(|it| Compact::decimal(&it).unwrap_or_else(|| it.into())),
            _ => None,
        };
        let mut vertices = Vertices::default();
        for [x, y, z] in self.coordinates.as_chunks().0 {
            vertices.push([coordinate(x)?, coordinate(y)?, coordinate(z)?]);
        }
        vertices.check_indices("", &self.triangles).ok()?;
        let count = self.triangles.len();
        let is_whole = self.version == VERSION
            && self.faces.as_ref().is_none_or(|faces| faces.len() == count && faces.is_sorted())
            && self.corners.as_ref().is_none_or(|corners| corners.len() == count)
            && self.parts.iter().flat_map(|part| [part.2, part.3]).is_sorted();
        let mut flat = Some(IndexedMesh::new(vertices, self.triangles)).filter(|_| is_whole)?;
        flat.labels.faces = self.faces.map(Arc::new);
        flat.labels.corners =
            self.corners.map_or(VertexNumbers::Stored, |it| VertexNumbers::Listed(it.into()));
        (flat.labels.face_count, flat.labels.vertex_count) =
            (self.face_count as usize, self.vertex_count as usize);

        let part = |(name, object_name, first, end): (Option<String>, Option<String>, _, _)| Part {
            name: name.map(Into::into),
            object_name: object_name.map(Into::into),
            faces: first..end,
        };
        let parts: Vec<Part> = self.parts.into_iter().map(part).collect();
        let mut mesh = Mesh::from(flat).with_parts(parts.clone());
        if self.is_joined {
            mesh.parts = Parts::Joined(parts.into());
        }
        mesh.lengths = match (self.unit.map(|name| name.parse()).transpose().ok()?, self.is_of_file) {
            (Some(unit), true) => Lengths::OfFile(unit),
            (Some(unit), false) => Lengths::Stated(unit),
            (None, true) => Lengths::OfBareFile,
            (None, false) => Lengths::Bare,
        };
        (mesh.name, mesh.object_name) = (self.name.map(Into::into), self.object_name.map(Into::into));
        (mesh.tolerance, mesh.is_y_up) = (self.tolerance.number()?, self.is_y_up);
        Some(mesh)
    }
}
