//! The triangles of one mesh.

use foldhash::{HashMap, HashMapExt};

use super::accessors::Accessors;
use super::skin::Pose;
use super::{document, unreadable};
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::mesh_file::polygons::{Polygons, in_strip};
use crate::mesh_file::{FilePosition, Reading};

pub(super) fn read_mesh(
    mesh: &document::Mesh,
    pose: Option<&Pose>,
    place: FilePosition,
    accessors: &mut Accessors,
    reading: &Reading,
) -> Result<IndexedMesh> {
    let mut polygons = Polygons::default();
    let mut vertices_of = HashMap::new();
    for primitive in &mesh.primitives {
        // Modes below 4 are points and lines.
        let (Some(position), mode @ 4..) = (primitive.attribute("POSITION"), primitive.mode.unwrap_or(4))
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
        let sources =
            (position, pose.map(|_| ["JOINTS_0", "WEIGHTS_0"].map(|name| primitive.attribute(name))));
        if let std::collections::hash_map::Entry::Vacant(slot) = vertices_of.entry(sources) {
            let first = polygons.points.len() as i64;
            match pose {
                Some(pose) => {
                    pose.add_vertices(primitive, position, place, accessors, reading, &mut polygons.points)?
                }
                None => accessors.positions(position, &mut polygons.points)?,
            }
            slot.insert(first..polygons.points.len() as i64);
        }
        let vertices = vertices_of[&sources].clone();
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
            let mut triangle = match mode {
                4 => [corners[last - 2], corners[last - 1], corners[last]],
                5 => in_strip(&corners, last),
                _ => [corners[last - 1], corners[last], corners[0]],
            };
            if pose.is_some_and(|pose| pose.is_mirrored) {
                triangle.reverse();
            }
            polygons.triangle(triangle, place)?;
        }
    }
    Ok(polygons.into_indexed(reading)?.0)
}
