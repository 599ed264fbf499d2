//! The `mesh` argument: arrays, or a file.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::service::{Failure, Within};
use crate::{Deadline, Mesh, Number, Vertices, arguments};

arguments! {
    pub struct MeshFields {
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

impl MeshFields {
    /// Failures have paths from the key `mesh`.
    pub fn into_mesh(mut self, deadline: Deadline) -> Result<Mesh, Failure> {
        let tolerance = self.weld_tolerance.take();
        let mesh = self.read(deadline).within("mesh")?;
        match tolerance {
            Some(tolerance) => mesh.weld(&tolerance, deadline).within("mesh"),
            None => Ok(mesh),
        }
    }

    fn read(self, deadline: Deadline) -> Result<Mesh, Failure> {
        let missing = |key: &str, advice: &str| {
            Failure::invalid(format_args!("this key is missing; {advice}")).within(key)
        };
        let has_arrays = self.vertices.is_some() || self.triangles.is_some();
        let has_file = self.format.is_some() || self.text.is_some() || self.base64.is_some();
        if has_arrays == has_file {
            let message = "give either vertices and triangles, or a file as format with text or base64";
            return Err(Failure::invalid(message));
        }
        if has_arrays {
            let vertices =
                self.vertices.ok_or_else(|| missing("vertices", "list the points that triangles names"))?;
            let triangles =
                self.triangles.ok_or_else(|| missing("triangles", "list three indices for each face"))?;
            return Ok(Mesh::new(vertices, triangles)?);
        }
        let format = self
            .format
            .ok_or_else(|| missing("format", "give obj, stl, off or ply"))?
            .parse()
            .within("format")?;
        match (self.text, self.base64) {
            (Some(text), None) => Mesh::read(format, text.as_bytes(), deadline).within("text"),
            (None, Some(base64)) => {
                Mesh::read(format, &decode(base64).within("base64")?, deadline).within("base64")
            }
            (None, None) => Err(missing("text", "give the file's contents as text or as base64")),
            (Some(_), Some(_)) => {
                Err(Failure::invalid("give the file as text or as base64, but not as both"))
            }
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
    decoded.map_err(|error| {
        Failure::invalid(format_args!(
            "this is not base64 ({error}); encode the file's bytes, with no prefix"
        ))
    })
}
