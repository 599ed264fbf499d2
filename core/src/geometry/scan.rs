//! One ray against every triangle of a mesh.

use super::mesh::Mesh;
use super::ray::Ray;
use super::sight::{Meeting, Sight, certainly_misses, edge_areas};
use super::vector::sum;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::number::{Number, Rough};

/// What a ray finds at one triangle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The ray meets the triangle, or one of its edges or corners, in one point.
    Hit {
        /// Where on the ray.
        t: Number,
        /// The weights of the triangle's three corners there.
        barycentric: [Number; 3],
        /// Whether the direction opposes `(B - A) × (C - A)`.
        front_facing: bool,
    },
    /// The triangle's plane holds the ray's line, whether or not the two touch.
    Coplanar,
    /// The triangle has no area, wherever it lies.
    Degenerate,
}

impl Mesh {
    /// Each triangle that `ray` does not simply miss, in order, with the index of its face.
    ///
    /// For many rays, or one hit for each crossing, use a [`Surface`](crate::Surface).
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Finding, Mesh, Number, Ray};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let vertices = [[0, 0, 0], [3, 0, 0], [0, 3, 0]].into_iter().map(point).collect();
    /// let mesh = Mesh::new(vertices, vec![[0, 1, 2]])?;
    /// let ray = Ray::new(point([1, 1, 1]), point([0, 0, -3]))?;
    ///
    /// let findings = mesh.scan(&ray, Deadline::NEVER).collect::<Result<Vec<_>, _>>()?;
    /// assert!(matches!(&findings[..], [(0, Finding::Hit { t, .. })] if t.to_string() == "1/3"));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn scan(&self, ray: &Ray, deadline: Deadline) -> impl Iterator<Item = Result<(usize, Finding)>> {
        let sight = Sight::along(ray);
        let project = |vertex| sight.rough.image(&self.vertices.rough(vertex));
        let images: Vec<[Rough; 2]> = (0..self.vertices.len() as u32).map(project).collect();
        self.triangles.iter().enumerate().filter_map(move |(triangle, &[a, b, c])| {
            let weights = edge_areas(&images[a as usize], &images[b as usize], &images[c as usize]);
            // A triangle whose image has an area has one itself.
            if !sum(&weights).certainly_nonzero() {
                match self.is_degenerate(triangle, deadline) {
                    Ok(false) => {}
                    Ok(true) => return Some(Ok((self.face_of(triangle), Finding::Degenerate))),
                    Err(error) => return Some(Err(error)),
                }
            }
            if certainly_misses(weights) {
                None
            } else {
                self.examine(triangle, &sight, deadline).transpose()
            }
        })
    }

    #[inline(never)]
    fn examine(
        &self,
        triangle: usize,
        sight: &Sight,
        deadline: Deadline,
    ) -> Result<Option<(usize, Finding)>> {
        deadline.check()?;
        let finding = match sight.meet(&self.corners(triangle)) {
            Meeting::Miss => return Ok(None),
            Meeting::InPlane => Finding::Coplanar,
            Meeting::At(at) => {
                Finding::Hit { t: at.t, barycentric: at.barycentric, front_facing: at.front_facing }
            }
        };
        Ok(Some((self.face_of(triangle), finding)))
    }
}
