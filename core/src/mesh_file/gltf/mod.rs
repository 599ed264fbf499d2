//! glTF 2, as JSON or as GLB: the triangles of the default scene, at rest.

mod accessors;
mod document;

use std::array::from_fn;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use self::accessors::Accessors;
use self::document::Document;
use super::binary::{Binary, Scalar};
use super::polygons::{Polygons, in_strip};
use super::scene::{Node, assemble, placement};
use super::{FilePosition, Reading};
use crate::encoding::without_byte_order_mark;
use crate::error::{Error, Result, excerpt};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::vector::dot;
use crate::geometry::{Mesh, Transform};
use crate::number::Number;

/// Words in the names of the extensions that may be required, as they leave shapes alone or are read here.
const HARMLESS: [&str; 7] =
    ["_materials_", "_texture_", "_lights_", "_technique", "_animation_", "_xmp", "KHR_mesh_quantization"];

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

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<Mesh> {
    let (json, chunk) = if file.starts_with(b"glTF") { chunks(file)? } else { (file, None) };
    // Each `{}` becomes a struct of up to this size.
    reading.limits.check_unpacked(
        (json.iter().filter(|&&byte| byte == b'{').count() * size_of::<document::Node>()) as u64,
    )?;
    let document: Document = serde_json::from_str(&String::from_utf8_lossy(&without_byte_order_mark(json)))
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

    let mut accessors = Accessors::new(&document, chunk, reading);
    let mut meshes = HashMap::new();
    let mut triangles = 0;
    let mut mesh_at = |index: usize, weights: Option<&Vec<f64>>| {
        let (mesh, place) = item(&document.meshes, &"mesh", index)?;
        if weights.unwrap_or(&mesh.weights).iter().any(|&weight| weight != 0.0) {
            return Err(place.refuse(
                "morph targets with a weight cannot be read; apply them, and export the model again",
            ));
        }
        if let std::collections::hash_map::Entry::Vacant(slot) = meshes.entry(index) {
            triangles +=
                slot.insert(Arc::new(read_mesh(mesh, place, &mut accessors, reading)?)).triangles.len();
        }
        reading.limits.check_triangles(triangles).map(|()| Arc::clone(&meshes[&index]))
    };
    // Only what the scene uses becomes a node. The first stands for the scene, and holds the roots.
    let roots = roots(&document)?;
    let mut nodes = Vec::new();
    let mut used = vec![None];
    let mut node_of = HashMap::new();
    while let Some(&next) = used.get(nodes.len()) {
        let given: Option<&document::Node> = next.map(|index: usize| &document.nodes[index]);
        if let Some(name) =
            given.and_then(|node| node.extensions.keys().find(|name| name.contains("instancing")))
        {
            return Err(unreadable(name));
        }
        let mesh = given.and_then(|node| Some(mesh_at(node.mesh?, node.weights.as_ref()))).transpose()?;
        let mut node = Node { mesh, children: Vec::new() };
        for &child in given.map_or(&roots, |node| &node.children) {
            let (own, place) = item(&document.nodes, &"node", child)?;
            reading
                .context
                .check()
                .and(reading.limits.check_unpacked(((nodes.len() + node.children.len()) * 1024) as u64))?;
            let index = *node_of.entry(child).or_insert_with(|| {
                used.push(Some(child));
                used.len() - 1
            });
            node.children.push((index, transform(own, place)?));
        }
        nodes.push(node);
    }
    // A file that is only a library of meshes.
    for index in (0..document.meshes.len()).filter(|_| document.nodes.is_empty()) {
        nodes.push(Node { mesh: Some(mesh_at(index, None)?), children: Vec::new() });
        nodes[0].children.push((index + 1, None));
    }
    assemble(&nodes, "meter", reading)
}

/// The nodes of the default scene, or else of the first, or else all that have no parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        return Ok(item(&document.scenes, &"scene", document.scene.unwrap_or(0))?.0.nodes.clone());
    }
    let children: foldhash::HashSet<usize> =
        document.nodes.iter().flat_map(|node| node.children.iter().copied()).collect();
    Ok((0..document.nodes.len()).filter(|node| !children.contains(node)).collect())
}

fn read_mesh(
    mesh: &document::Mesh,
    place: FilePosition,
    accessors: &mut Accessors,
    reading: &Reading,
) -> Result<IndexedMesh> {
    let mut polygons = Polygons::default();
    let mut vertices_of = HashMap::new();
    for primitive in &mesh.primitives {
        // Modes below 4 are points and lines.
        let (Some(position), mode @ 4..) = (primitive.attributes.position, primitive.mode.unwrap_or(4))
        else {
            continue;
        };
        if let Some(name) = primitive
            .extensions
            .keys()
            .find(|name| name.contains("draco"))
            .filter(|_| !accessors.has_data(position))
        {
            return Err(unreadable(name));
        }
        if let std::collections::hash_map::Entry::Vacant(slot) = vertices_of.entry(position) {
            let first = polygons.points.len() as i64;
            accessors.positions(position, &mut polygons.points)?;
            slot.insert(first..polygons.points.len() as i64);
        }
        let vertices = vertices_of[&position].clone();
        let corners: Vec<i64> = match primitive.indices {
            Some(indices) => {
                accessors.indices(indices)?.into_iter().map(|index| vertices.start + index).collect()
            }
            None => vertices.clone().collect(),
        };
        if mode > 6
            || mode == 4 && !corners.len().is_multiple_of(3)
            || corners.iter().any(|corner| !vertices.contains(corner))
        {
            return Err(place
                .refuse("a primitive's indices do not fit its mode or its vertices; export the file again"));
        }
        let step = if mode == 4 { 3 } else { 1 };
        reading
            .context
            .check()
            .and(reading.limits.check_triangles(polygons.triangle_count() + corners.len() / step))?;
        for last in (2..corners.len()).step_by(step) {
            let triangle = match mode {
                4 => [corners[last - 2], corners[last - 1], corners[last]],
                5 => in_strip(&corners, last),
                _ => [corners[last - 1], corners[last], corners[0]],
            };
            polygons.triangle(triangle, place)?;
        }
    }
    Ok(polygons.into_indexed(reading)?.0)
}

/// A node's map: its matrix, or its scale, then its rotation, then its translation.
fn transform(node: &document::Node, place: FilePosition) -> Result<Option<Transform>> {
    // The shortest decimal that gives the same double is, in practice, what was written.
    let written = |float: f64| format!("{float:e}").parse::<Number>().unwrap_or(Number::ZERO);
    if let Some(matrix) = &node.matrix {
        if [matrix[3], matrix[7], matrix[11]] != [0.0; 3] {
            return Err(place.refuse("its matrix is not affine; export the file again"));
        }
        return Ok(placement(from_fn(|row| from_fn(|column| written(matrix[4 * column + row])))));
    }
    let scale = node.scale.unwrap_or([1.0; 3]).map(written);
    let shift = node.translation.unwrap_or_default().map(written);
    let [x, y, z, w] =
        node.rotation.filter(|it| *it != [0.0; 4]).unwrap_or([0.0, 0.0, 0.0, 1.0]).map(written);
    // A rounded quaternion is not quite of length 1. Dividing by its square keeps the turn exactly rigid.
    let vector = [x, y, z];
    let turn = Transform::quaternion_matrix(&w, &vector);
    let square = &w * &w + dot(&vector, &vector);
    let entry = |row: usize, column: usize| {
        turn[row].get(column).map_or(shift[row].clone(), |it| (it * &scale[column] / &square).lowest_terms())
    };
    Ok(placement(from_fn(|row| from_fn(|column| entry(row, column)))))
}
