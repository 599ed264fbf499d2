//! What every reader collects, and its way to a mesh.

use super::{Place, Reading, SurfaceFile};
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::{Vertices, split_polygon};

/// Faces may name vertices that come later in the file, so they are checked and split last.
#[derive(Default)]
pub(super) struct Polygons {
    pub(super) vertices: Vertices,
    /// The number by which the file calls its first vertex.
    pub(super) first_index: u32,
    corners: Vec<u32>,
    /// Where each face's corners end, and where in the file it stands.
    faces: Vec<(usize, Place)>,
}

impl Polygons {
    /// Adds a corner, counted from 0, to the face being read.
    pub(super) fn corner(&mut self, index: i64, place: Place) -> Result<()> {
        let corner = index.try_into().map_err(|_| self.no_such_vertex(index, place))?;
        self.corners.push(corner);
        Ok(())
    }

    pub(super) fn end_face(&mut self, place: Place) -> Result<()> {
        let count = self.corners.len() - self.faces.last().map_or(0, |face| face.0);
        if count < 3 {
            return Err(
                place.refuse(format_args!("a face needs at least 3 corners, and this one has {count}"))
            );
        }
        self.faces.push((self.corners.len(), place));
        Ok(())
    }

    fn no_such_vertex(&self, index: i64, place: Place) -> crate::Error {
        let (first, count) = (self.first_index, self.vertices.len());
        let written = index.saturating_add(first.into());
        place.refuse(format_args!("there is no vertex {written}; the file has {count}, counted from {first}"))
    }

    pub(super) fn into_mesh(self, reading: &Reading) -> Result<SurfaceFile> {
        let count = self.corners.len() - 2 * self.faces.len();
        reading.limits.check_triangles(count)?;
        let (mut triangles, mut face_of_triangle) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (mut start, mut unsplit) = (0, None);
        for (face, &(end, place)) in self.faces.iter().enumerate() {
            reading.deadline.check_turn(face)?;
            let corners = &self.corners[std::mem::replace(&mut start, end)..end];
            if let Some(&index) = corners.iter().find(|&&index| index as usize >= self.vertices.len()) {
                return Err(self.no_such_vertex(index.into(), place));
            }
            if !split_polygon(&self.vertices, corners, &mut triangles, reading.deadline)? {
                unsplit.get_or_insert_with(|| {
                    place.refuse(
                        "this face cannot be split into triangles, as its outline crosses itself; reorder its \
                         corners, or export the mesh as triangles",
                    )
                });
            }
            face_of_triangle.resize(triangles.len(), face as u32);
        }
        self.vertices.check_indices("triangles", &triangles)?;
        let mesh = IndexedMesh::new(self.vertices, triangles).with_faces(face_of_triangle, self.faces.len());
        Ok(SurfaceFile { mesh: mesh.into(), unsplit })
    }
}
