//! What every reader of faces collects, and its way to a mesh.

use std::sync::Arc;

use super::encoding::legible;
use super::splitter::Splitter;
use super::{FilePosition, Reading, SurfaceFile};
use crate::error::{Error, Result};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::surface_mesh::Part;
use crate::geometry::{Mesh, Vertices};
use crate::number::Compact;
use crate::runtime::context::Context;

/// A coordinate, or why it has no value. That only matters if its vertex is used.
pub(super) type Coordinate = Result<Compact>;

/// A file's vertices, some of which may be NaN or infinite.
#[derive(Default)]
pub(super) struct Points {
    pub(super) vertices: Vertices,
    /// Those without a value, ascending, and the refusal for the first.
    unusable: Vec<u32>,
    first_refusal: Option<Error>,
}

impl Points {
    pub(super) fn len(&self) -> usize {
        self.vertices.len()
    }

    #[inline]
    pub(super) fn push(&mut self, point: [Coordinate; 3]) {
        match point {
            [Ok(x), Ok(y), Ok(z)] => self.vertices.push([x, y, z]),
            unusable => {
                self.first_refusal = self.first_refusal.take().or(unusable.into_iter().find_map(Result::err));
                self.unusable.push(self.len() as u32);
                self.vertices.push([Compact::ZERO; 3]);
            }
        }
    }

    /// Refuses a cell that uses a vertex which is not there, or has no value. The file counts them from `first`.
    #[inline]
    pub(super) fn check(&self, index: i64, first: u32, position: FilePosition) -> Result<u32> {
        let written = index.saturating_add(first.into());
        let count = self.len();
        let Some(index) = u32::try_from(index).ok().filter(|&index| (index as usize) < count) else {
            return Err(position.refuse(format_args!(
                "there is no vertex {written}; the file has {count}, counted from {first}"
            )));
        };
        match (self.unusable.binary_search(&index), &self.first_refusal) {
            (Ok(0), Some(refusal)) => Err(refusal.clone()),
            (Ok(_), _) => {
                Err(position
                    .refuse(format_args!("vertex {written} is NaN or infinite; export the file again")))
            }
            (Err(_), _) => Ok(index),
        }
    }

    /// Fails once numbers like 1e-400/3 have taken far more memory than their text.
    pub(super) fn check_memory(&self, context: Context) -> Result<()> {
        context.check_memory(self.vertices.bytes().saturating_sub(self.len() * size_of::<[i64; 3]>()))
    }
}

/// Faces may name vertices that come later in the file, so they are checked and split last.
#[derive(Default)]
pub(super) struct Polygons {
    pub(super) points: Points,
    /// The number by which the file calls its first vertex.
    pub(super) first_index: u32,
    corners: Vec<u32>,
    /// Where each face's corners end, and where in the file it stands.
    faces: Vec<(usize, FilePosition)>,
    /// The first face of each part, and its name.
    part_starts: Vec<(usize, Option<Arc<str>>)>,
}

impl Polygons {
    /// Adds a corner, counted from 0, to the face being read.
    pub(super) fn corner(&mut self, index: i64, position: FilePosition) -> Result<()> {
        let corner = index.try_into().or_else(|_| self.points.check(index, self.first_index, position))?;
        self.corners.push(corner);
        Ok(())
    }

    fn open_corners(&self) -> usize {
        self.corners.len() - self.faces.last().map_or(0, |face| face.0)
    }

    pub(super) fn end_face(&mut self, position: FilePosition) -> Result<()> {
        let count = self.open_corners();
        if count < 3 {
            return Err(
                position.refuse(format_args!("a face needs at least 3 corners, and this one has {count}"))
            );
        }
        self.faces.push((self.corners.len(), position));
        Ok(())
    }

    /// For formats that list points and lines among their faces. Such a one keeps its number, as a face of no area.
    pub(super) fn end_face_or_line(&mut self, position: FilePosition) -> Result<()> {
        if let count @ (1 | 2) = self.open_corners() {
            let first = self.corners.len() - count;
            let point = self.corners[first];
            self.corners.splice(first.., [point; 3]);
        }
        self.end_face(position)
    }

    pub(super) fn triangle(&mut self, corners: [i64; 3], position: FilePosition) -> Result<()> {
        corners.into_iter().try_for_each(|corner| self.corner(corner, position))?;
        self.end_face(position)
    }

    /// The faces that follow are a new part.
    pub(super) fn start_part(&mut self, name: &[u8]) {
        self.part_starts.pop_if(|(first, _)| *first == self.faces.len());
        if self.part_starts.is_empty() && !self.faces.is_empty() {
            self.part_starts.push((0, None));
        }
        self.part_starts.push((self.faces.len(), part_name(&legible(name))));
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.corners.len() - 2 * self.faces.len()
    }

    pub(super) fn into_surface(self, reading: &Reading) -> Result<SurfaceFile> {
        if self.faces.is_empty() && self.points.len() > 0 {
            return Err(FilePosition::Line(1).refuse(
                "the file has vertices but no faces, so it is a point cloud or was cut short; export a surface mesh",
            ));
        }
        let ends = self.part_starts.iter().skip(1).map(|(first, _)| *first).chain([self.faces.len()]);
        let parts = self.part_starts.iter().zip(ends).map(|((first, name), end)| Part {
            name: name.clone(),
            object_name: None,
            faces: *first..end,
        });
        let parts = parts.filter(|part| !part.faces.is_empty()).collect();
        let (mesh, unsplit) = self.into_indexed(reading)?;
        Ok(SurfaceFile {
            needs_repair: unsplit.map(|refusal| (refusal, "fan it")),
            ..Mesh::from(mesh).with_parts(parts).into()
        })
    }

    pub(super) fn into_indexed(self, reading: &Reading) -> Result<(IndexedMesh, Option<Error>)> {
        let count = self.triangle_count();
        reading.limits.check_triangles(count)?;
        let mut triangles = Vec::with_capacity(count);
        let mut face_of_triangle = Vec::with_capacity(count);
        let mut start = 0;
        let mut unsplit = None;
        let mut splitter = Splitter::new(&self.points.vertices);
        for (face, &(end, position)) in self.faces.iter().enumerate() {
            reading.context.check_turn(face)?;
            let corners = &self.corners[std::mem::replace(&mut start, end)..end];
            corners.iter().try_for_each(|&index| {
                self.points.check(index.into(), self.first_index, position).map(drop)
            })?;
            if !splitter.split(corners, &mut triangles, reading.context)? {
                unsplit.get_or_insert_with(|| {
                    position.refuse(
                        "this face cannot be split into triangles, as its outline crosses itself; reorder its \
                         corners, or export the mesh as triangles",
                    )
                });
            }
            face_of_triangle.resize(triangles.len(), face as u32);
        }
        drop(splitter);
        self.points.vertices.check_indices("triangles", &triangles)?;
        Ok((
            IndexedMesh::new(self.points.vertices, triangles).with_faces(face_of_triangle, self.faces.len()),
            unsplit,
        ))
    }
}

/// The triangle that ends at `last` in a strip. Every other one is turned, so that all face one way.
pub(super) fn in_strip<T: Copy>(strip: &[T], last: usize) -> [T; 3] {
    [strip[last - 2], strip[last - 1 + last % 2], strip[last - last % 2]]
}

/// `None` for a blank one. A very long one keeps its start, and a hash that tells it from others.
pub(super) fn part_name(text: &str) -> Option<Arc<str>> {
    const LONGEST: usize = 200;
    let name = Some(text.trim()).filter(|name| !name.is_empty())?;
    Some(match name.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…{:08x}", &name[..end], crc32fast::hash(name.as_bytes())).into(),
        None => name.into(),
    })
}
