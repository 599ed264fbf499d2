//! One ray against every triangle of a mesh, with no tree: a static filter drops the certain misses, and the rest are
//! met exactly.

use super::ray_triangle::{Crossing, Meeting, PreparedRay};
use crate::error::Result;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::mesh::static_filter::RayFilter;
use crate::geometry::predicates::ray_triangle::certainly_misses;
use crate::geometry::shape::ray::Ray;
use crate::number::{Compact, Number};
use crate::runtime::context::Context;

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

pub(crate) struct Scan<'a> {
    instance: &'a Instance,
    /// In the instance's own frame.
    ray: PreparedRay<'a>,
    filter: RayFilter<'a>,
    /// The planes across an axis that hold the ray, each as the axis and its place on it.
    levels: Vec<(usize, Compact)>,
    context: Context<'a>,
    next: usize,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(instance: &'a Instance, ray: &'a Ray, context: Context<'a>) -> Self {
        let ray = instance.ray_in_frame(ray);
        let level_axes = (0..3).filter(|&axis| ray.direction[axis].is_zero());
        let levels = level_axes.map(|axis| (axis, ray.origin[axis].clone().into())).collect();
        let ray = PreparedRay::new(ray);
        Self {
            instance,
            filter: RayFilter::new(&instance.mesh.vertices, ray.axes, &ray.ray),
            ray,
            levels,
            context,
            next: 0,
        }
    }

    /// The next triangle that floats cannot show to have an area and be missed.
    #[inline(never)]
    fn next_candidate(&self) -> Option<usize> {
        let rest = &self.instance.mesh.triangles[self.next..];
        rest.iter().position(|&corners| !self.filter.is_plain_miss(corners)).map(|passed| self.next + passed)
    }

    /// A ray along an axis-aligned wall or a floor can have a whole mesh in its plane, and this needs no arithmetic.
    fn is_level_with_ray(&self, triangle: usize) -> bool {
        let vertices = &self.instance.mesh.vertices;
        let corners = self.instance.mesh.triangles[triangle];
        self.levels.iter().any(|(axis, level)| {
            corners.iter().all(|&at| vertices.coordinate(at, *axis).is_same_decimal(level))
        })
    }

    #[inline(never)]
    fn examine(&self, triangle: usize) -> Result<Option<Finding>> {
        if self.instance.mesh.is_degenerate(triangle, self.context)? {
            return Ok(Some(Finding::Degenerate));
        }
        if self.is_level_with_ray(triangle) {
            return Ok(Some(Finding::Coplanar));
        }
        if certainly_misses(self.ray.approx.weights(&self.instance.mesh.approx_corners(triangle))) {
            return Ok(None);
        }
        self.context.check()?;
        Ok(match self.ray.meet(&self.instance.mesh.corners(triangle)) {
            Meeting::Miss => None,
            Meeting::InPlane => Some(Finding::Coplanar),
            Meeting::At(Crossing { t, barycentric, front_facing }) => {
                Some(Finding::Hit { t, barycentric: self.instance.ordered(barycentric), front_facing })
            }
        })
    }
}

impl Iterator for Scan<'_> {
    type Item = Result<(usize, Finding)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let triangle = self.next_candidate()?;
            self.next = triangle + 1;
            if let Some(finding) = self.examine(triangle).transpose() {
                return Some(finding.map(|finding| {
                    (self.instance.first.face + self.instance.mesh.face_of(triangle), finding)
                }));
            }
        }
    }
}
