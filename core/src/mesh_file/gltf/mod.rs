//! glTF 2, as JSON or as GLB: the triangles of the default scene, as its nodes and joints pose them.

mod accessors;
mod document;
mod graph;
mod placement;
mod primitives;
mod skin;

use self::accessors::Accessors;
use self::document::Document;
use super::binary::{Binary, Scalar};
use super::encoding::{legible_with, without_byte_order_mark};
use super::scene::place_all;
use super::{FilePosition, Reading, SurfaceFile};
use crate::error::{Error, Result, excerpt};
use crate::geometry::Unit;

/// Words in the names of the extensions that may be required, as they leave shapes alone or are read here.
const HARMLESS: [&str; 9] = [
    "KHR_node_visibility",
    "_materials_",
    "_texture_",
    "_lights_",
    "_technique",
    "_animation_",
    "_xmp",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];

fn item<'a, T>(list: &'a [T], kind: &'static &'static str, index: usize) -> Result<(&'a T, FilePosition)> {
    let place = FilePosition::Item(kind, index.min(u32::MAX as usize) as u32);
    list.get(index)
        .map(|item| (item, place))
        .ok_or_else(|| place.refuse("it is used, but is not there; export the file again"))
}

fn unreadable(name: &str) -> Error {
    Error::invalid(
        "",
        format_args!("the glTF extension {} cannot be read; export the model without it", excerpt(name)),
    )
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const WORD: Scalar = Scalar::Unsigned(4);
    let mut data = Binary::new(file, 4, false);
    if data.count(WORD, "a version")? != 2 {
        return Err(FilePosition::Byte(4).refuse("only version 2 of GLB can be read; export the model again"));
    }
    let length = data.count(WORD, "its length")? as usize;
    let mut found = [None; 2];
    while data.offset() + 8 <= length.min(file.len()) {
        let size = data.count(WORD, "a chunk's length")?;
        let kind = data.take(4)?;
        let chunk = data.take(size as usize)?;
        [b"JSON", b"BIN\0"]
            .iter()
            .zip(&mut found)
            .filter(|(name, _)| kind == **name)
            .for_each(|(_, slot)| _ = slot.get_or_insert(chunk));
    }
    let json = found[0].ok_or_else(|| data.position().ends_early("its JSON"))?;
    Ok((&json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)], found[1]))
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<SurfaceFile> {
    let (json, chunk) = if file.starts_with(b"glTF") { chunks(file)? } else { (file, None) };
    // Each `{}` or null becomes a struct of up to this size.
    reading.limits.check_unpacked(
        (json
            .iter()
            .enumerate()
            .filter(|&(at, &byte)| byte == b'{' || json[at..].starts_with(b"null"))
            .count()
            * size_of::<document::Node>()) as u64,
    )?;
    let document: Document = serde_json::from_str(&legible_with(&without_byte_order_mark(json), r"\\"))
        .map_err(|error| {
            FilePosition::Line(error.line()).refuse(format_args!(
                "this is not glTF 2 ({}); export the model again",
                excerpt(&error.to_string())
            ))
        })?;
    if let Some(name) =
        document.extensions_required.iter().find(|name| !HARMLESS.iter().any(|word| name.contains(word)))
    {
        return Err(unreadable(name));
    }

    let nodes = graph::nodes(&document, Accessors::new(&document, chunk, reading), reading)?;
    let mut surface = place_all(nodes, reading)?.into_surface(Unit::Meter, reading)?;
    surface.mesh.is_y_up = true;
    Ok(surface)
}
