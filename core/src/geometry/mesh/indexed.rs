//! A triangle mesh, and the faces that its triangles came from.

use super::static_filter::AreaSieve;
use super::vertices::Vertices;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::vector::{Point, is_zero, normal};
use crate::number::Rough;

/// A surface of triangles. It need not be closed, and may be empty.
///
/// A face is a triangle, or a polygon of a mesh file, which is held as several triangles.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) vertices: Vertices,
    /// The corners after any welding.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The corners as given, if welding has changed them.
    pub(crate) unwelded: Option<Vec<[u32; 3]>>,
    /// Each triangle's face, ascending, if some face has several.
    faces: Option<Vec<u32>>,
}

impl Mesh {
    /// A mesh whose triangles are indices into `vertices`, counted from 0.
    pub fn new(vertices: Vertices, triangles: Vec<[u32; 3]>) -> Result<Self> {
        vertices.check_indices("triangles", &triangles)?;
        Ok(Self { vertices, triangles, unwelded: None, faces: None })
    }

    /// Says which face each triangle is part of.
    pub(crate) fn with_faces(self, faces: Vec<u32>) -> Self {
        let is_plain = faces.last().is_none_or(|&last| last as usize + 1 == faces.len());
        Self { faces: (!is_plain).then_some(faces), ..self }
    }

    /// The faces of zero area, ascending.
    pub fn degenerate_faces(&self, deadline: Deadline) -> Result<Vec<usize>> {
        let (mut found, mut last_proper) = (Vec::new(), None);
        let sieve = AreaSieve::new(&self.vertices);
        for (triangle, &corners) in self.triangles.iter().enumerate() {
            let face = self.face_of(triangle);
            let is_listed = found.last() == Some(&face);
            if !sieve.has_area(corners) && self.is_degenerate(triangle, deadline)? {
                found.extend((!is_listed && last_proper != Some(face)).then_some(face));
            } else {
                last_proper = Some(face);
                found.truncate(found.len() - usize::from(is_listed));
            }
        }
        Ok(found)
    }

    #[inline]
    pub(crate) fn face_of(&self, triangle: usize) -> usize {
        self.faces.as_ref().map_or(triangle, |faces| faces[triangle] as usize)
    }

    pub(crate) fn given_triangles(&self) -> &[[u32; 3]] {
        self.unwelded.as_ref().unwrap_or(&self.triangles)
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|vertex| self.vertices.point(vertex))
    }

    #[inline(always)]
    pub(crate) fn rough_corners(&self, triangle: usize) -> [[Rough; 3]; 3] {
        let [a, b, c] = self.triangles[triangle];
        [self.vertices.rough(a), self.vertices.rough(b), self.vertices.rough(c)]
    }

    pub(crate) fn is_degenerate(&self, triangle: usize, deadline: Deadline) -> Result<bool> {
        let ([i, j, k], [a, b, c]) = (self.triangles[triangle], self.rough_corners(triangle));
        if normal(&a, &b, &c).iter().any(|component| component.certainly_nonzero()) {
            return Ok(false);
        }
        if i == j || j == k || k == i {
            return Ok(true);
        }
        deadline.check()?;
        let [a, b, c] = self.corners(triangle);
        Ok(is_zero(&normal(&a, &b, &c)))
    }
}
