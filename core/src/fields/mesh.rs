//! The `mesh` argument: arrays, or a file.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use schemars::JsonSchema;

use crate::service::{Failure, Fields, Missing, Reader, Within};
use crate::{Deadline, Mesh, Number, Vertices, arguments};

arguments! {
    pub struct Given {
        /// The points [x, y, z]. Give these and triangles, or else a file.
        vertices: Option<Vertices>,
        /// Three indices into vertices for each face, counted from 0.
        triangles: Option<Vec<[u32; 3]>>,
        /// The file's format: obj, stl, off or ply. Give its contents as text or as base64.
        format: Option<String>,
        /// The contents of a text file.
        text: Option<String>,
        /// The contents of any file, in base64.
        base64: Option<String>,
        /// Merge vertices that differ by at most this on every axis, to close gaps left by CAD rounding. Without
        /// it nothing moves.
        weld_tolerance: Option<Number>,
    }
}

// Keys that make up at least one whole mesh.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct MeshFields(Given);

const EITHER: &str = "give either vertices and triangles, or a file as format with text or base64";

impl Fields for MeshFields {
    type Slots = <Given as Fields>::Slots;

    fn fill(slots: &mut Self::Slots, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        Given::fill(slots, key, reader)
    }

    fn finish(slots: Self::Slots) -> Result<Self, Missing> {
        let given = Given::finish(slots)?;
        let has_contents = given.text.is_some() || given.base64.is_some();
        let key =
            match (given.vertices.is_some(), given.triangles.is_some(), given.format.is_some(), has_contents)
            {
                (true, true, ..) | (.., true, true) => return Ok(Self(given)),
                (true, false, ..) => "triangles",
                (false, true, ..) => "vertices",
                (.., false, true) => "format",
                (.., true, false) => "text",
                _ => "",
            };
        Err(Missing { key, advice: EITHER })
    }
}

impl MeshFields {
    /// Failures have paths from the key `mesh`.
    pub fn into_mesh(self, deadline: Deadline) -> Result<Mesh, Failure> {
        let Given { vertices, triangles, format, text, base64, weld_tolerance } = self.0;
        let read = |format: String, file: &[u8], key| {
            Mesh::read(format.parse().within("format")?, file, deadline).within(key)
        };
        let mesh = match (vertices, triangles, format, text, base64) {
            (Some(vertices), Some(triangles), None, None, None) => {
                Mesh::new(vertices, triangles).map_err(Into::into)
            }
            (None, None, Some(format), Some(text), None) => read(format, text.as_bytes(), "text"),
            (None, None, Some(format), None, Some(base64)) => {
                decode(base64).and_then(|file| read(format, &file, "base64"))
            }
            _ => Err(Failure::invalid(format_args!("the mesh is given in two ways; {EITHER}"))),
        };
        match (mesh.within("mesh")?, weld_tolerance) {
            (mesh, Some(tolerance)) => mesh.weld(&tolerance, deadline).within("mesh"),
            (mesh, None) => Ok(mesh),
        }
    }
}

/// Takes base64 with or without padding, and with the line breaks that the `base64` command adds.
fn decode(mut text: String) -> Result<Vec<u8>, Failure> {
    const ENGINE: GeneralPurpose = GeneralPurpose::new(
        &STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let decoded = ENGINE.decode(&text).or_else(|_| {
        text.retain(|character| !character.is_ascii_whitespace());
        ENGINE.decode(&text)
    });
    decoded
        .map_err(|error| {
            Failure::invalid(format_args!(
                "this is not base64 ({error}); encode the file's bytes, with no prefix"
            ))
        })
        .within("base64")
}
