//! The parts of a mesh: a file's placed meshes, or the meshes that it was joined from.

use std::ops::Range;
use std::sync::Arc;

use super::Mesh;
use super::assembly::Assembly;
use super::indexed::IndexedMesh;
use super::instance::{Instance, TriangleId};
use super::surface_mesh::{Part, Parts};
use crate::error::{Error, Result};
use crate::runtime::context::Context;

/// What [`Mesh::select_parts`] does.
pub(crate) fn select_parts(given: &Mesh, indices: &[usize]) -> Result<Mesh> {
    let parts = given.parts();
    let mut chosen = Vec::new();
    for &index in indices {
        let missing = || {
            Error::invalid(
                "part",
                format_args!("there is no part {index} among the {}; indices count from 0", parts.len()),
            )
        };
        let Part { name, object_name, faces } = parts.get(index).ok_or_else(missing)?;
        let mut part = given.assembly.cut_out(given.assembly.triangles_of_faces(faces))?;
        (part.name, part.object_name) = (name.clone(), object_name.clone());
        chosen.push(part);
    }
    let mut mesh = Mesh::joined(&chosen)?.into_one_file().labelled_as(given);
    let common = |name: fn(&Mesh) -> &Option<Arc<str>>| {
        chosen
            .iter()
            .map(|part| name(part).clone())
            .reduce(|a, b| a.filter(|a| Some(a) == b.as_ref()))
            .flatten()
    };
    mesh.object_name = common(|part| &part.object_name);
    mesh.name = common(|part| &part.name).or(mesh.object_name.clone()).or(mesh.name);
    Ok(mesh)
}

/// What [`Mesh::split_into_parts`] does.
pub(crate) fn split_into_parts(given: &Mesh, context: Context) -> Result<Vec<Mesh>> {
    let parts = given.parts();
    let split = |(part, triangles): (&Part, Vec<usize>)| {
        context.check()?;
        let own = given.assembly.triangles_of_faces(&part.faces);
        let mesh = if own.len() == triangles.len() {
            given.assembly.cut_out(own)?
        } else {
            let flat = given.assembly.flat(context)?;
            IndexedMesh::of_used_vertices(
                &flat.vertices,
                &triangles.iter().map(|&it| flat.triangles[it]).collect::<Vec<_>>(),
            )
            .into()
        };
        let mut mesh = mesh.labelled_as(given);
        (mesh.name, mesh.object_name) = (part.name.clone(), part.object_name.clone());
        Ok(mesh)
    };
    parts.iter().zip(given.triangles_of_parts(context)?).map(split).collect()
}

impl Mesh {
    pub(crate) fn with_parts(mut self, parts: Vec<Part>) -> Self {
        self.parts = if parts.is_empty() { Parts::Whole } else { Parts::OfFile(parts.into()) };
        self
    }

    /// The same parts, as those of one file.
    pub(crate) fn into_one_file(mut self) -> Self {
        if let Parts::Joined(parts) = self.parts {
            self.parts = Parts::OfFile(parts);
        }
        self
    }

    /// The triangles of each part, ascending. Those that a repair added go to a part that has a face in their shell.
    pub(crate) fn triangles_of_parts(&self, context: Context) -> Result<Vec<Vec<usize>>> {
        let ranges: Vec<_> =
            self.parts().iter().map(|part| self.assembly.triangles_of_faces(&part.faces)).collect();
        let mut lists: Vec<Vec<usize>> = ranges.iter().map(|range| range.clone().collect()).collect();
        let added = ranges.last().map_or(0, |range| range.end)..self.assembly.triangle_count();
        if !added.is_empty() {
            let patches = self.assembly.topology(context)?.patches(&vec![true; added.end]);
            for triangle in added {
                let first = patches.first_triangles[patches.of_triangle[triangle] as usize];
                lists[ranges.partition_point(|range| range.end <= first).min(ranges.len() - 1)]
                    .push(triangle);
            }
        }
        Ok(lists)
    }

    pub(crate) fn parts(&self) -> Arc<[Part]> {
        match &self.parts {
            Parts::Whole => [Part {
                name: self.name.clone(),
                object_name: self.object_name.clone(),
                faces: 0..usize::MAX,
            }]
            .into(),
            Parts::OfFile(parts) | Parts::Joined(parts) => Arc::clone(parts),
        }
    }
}

impl Assembly {
    pub(crate) fn triangles_of_faces(&self, faces: &Range<usize>) -> Range<usize> {
        let first_from = |face: usize| {
            let mut range = 0..self.triangle_count();
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                range = if self.face_of(TriangleId::new(middle)) < face {
                    middle + 1..range.end
                } else {
                    range.start..middle
                };
            }
            range.start
        };
        first_from(faces.start)..first_from(faces.end)
    }

    /// Whole instances are shared.
    fn cut_out(&self, triangles: Range<usize>) -> Result<Mesh> {
        let instances = self.instances();
        let first =
            instances.partition_point(|it| it.first.triangle + it.mesh.triangles.len() <= triangles.start);
        let within =
            instances[first..].iter().take_while(|it| it.first.triangle < triangles.end).map(|instance| {
                let Instance { mesh, first, .. } = instance;
                let own = triangles.start.saturating_sub(first.triangle)
                    ..mesh.triangles.len().min(triangles.end - first.triangle);
                if own.len() == mesh.triangles.len() {
                    return instance.clone();
                }
                let faces: Vec<u32> =
                    own.clone().map(|it| (mesh.face_of(it) - mesh.face_of(own.start)) as u32).collect();
                let face_count = faces.last().map_or(0, |&last| last as usize + 1);
                let cut = IndexedMesh::of_used_vertices(&mesh.vertices, &mesh.triangles[own])
                    .with_faces(faces, face_count);
                Instance { mesh: cut.into(), ..instance.clone() }
            });
        Mesh::of_instances(within)
    }
}
