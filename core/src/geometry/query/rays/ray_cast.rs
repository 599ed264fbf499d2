//! Ray casting through a BVH, with one hit for each connected piece of contact. Floats only drop the boxes and
//! triangles that the ray certainly misses, and the rest are met exactly.

use super::ray_triangle::{Meeting, PreparedRay};
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::{Instance, TriangleId};
use crate::geometry::predicates::integral;
use crate::geometry::predicates::ray_triangle::{Sight, certainly_misses};
use crate::geometry::shape::ray::{CastOptions, Interval, Ray};
use crate::geometry::spatial::bvh::Narrowing;
use crate::geometry::spatial::slab_ray::SlabRay;
use crate::geometry::vector::{dot, normal};
use crate::number::{Approx, Integer, Number};
use crate::runtime::context::Context;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::{Break, Continue};

/// A view of a mesh for casting rays and finding closest points.
#[derive(Debug)]
pub struct Surface<'a> {
    pub(crate) mesh: &'a Mesh,
    /// The faces that rays pass, ascending.
    excluded: Vec<usize>,
}

/// One connected piece of where a ray meets a surface: a point, or a slide along faces.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// Its stretch of the ray. Start and end are equal for a point.
    pub interval: Interval,
    /// The lowest face at its start.
    pub face: usize,
    /// The corners of that face's triangle, numbered as before any welding.
    pub vertex_indices: [u32; 3],
    /// The weights of those corners at the start.
    pub barycentric: [Number; 3],
    /// Whether the ray opposes the normals at the start; `None` if the faces there disagree, or one is
    /// parallel to the ray.
    pub front_facing: Option<bool>,
    /// Every face that it touches, ascending.
    pub faces: Vec<usize>,
    /// The triangle of `vertex_indices`.
    pub(crate) triangle: TriangleId,
    /// How many triangles it touches.
    pub(crate) touches: usize,
}

impl<'a> Surface<'a> {
    /// Has the mesh build its search tree, unless it already has.
    pub fn new<'c>(mesh: &'a Mesh, context: impl Into<Context<'c>>) -> Result<Self> {
        let context = context.into();
        context.check()?;
        mesh.assembly.instance_tree(context)?;
        Ok(Self::unprepared(mesh))
    }

    /// Its trees are built if a question needs them.
    pub(crate) fn unprepared(mesh: &'a Mesh) -> Self {
        Self { mesh, excluded: Vec::new() }
    }

    /// A view in which rays pass these faces, and only these, as if they were not there.
    pub fn without_faces(&self, faces: &[usize]) -> Self {
        let mut excluded = faces.to_vec();
        excluded.sort_unstable();
        Self { mesh: self.mesh, excluded }
    }

    /// The unit normal of the triangle that one of this surface's hits starts on. Each component is a square root, so
    /// it comes as a decimal, rounded as by [`Number::to_decimal`].
    pub fn unit_normal(&self, hit: &SurfaceHit, significant_digits: u8) -> [String; 3] {
        let [a, b, c] = integral(self.mesh.assembly.corners(hit.triangle).each_ref());
        let up = normal(&a, &b, &c);
        up.each_ref().map(|component| {
            let size =
                Number::quotient(&component.pow(2), &dot(&up, &up)).sqrt_to_decimal(significant_digits);
            if *component < Integer::ZERO { format!("-{size}") } else { size }
        })
    }

    /// The hits along `ray`, in order. A shared edge or corner counts once.
    pub fn cast<'c>(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<SurfaceHit>> {
        let context = context.into();
        if options.nearest_only {
            let mut has_slide = false;
            let hits = self.hits(ray, options, context, |touch| {
                has_slide |= touch.start != touch.end;
                if options.keeps(ray, touch) { Approx::from(&touch.start).upper() } else { f64::INFINITY }
            })?;
            // A slide may run on past the upper bound.
            if !has_slide {
                return Ok(hits);
            }
        }
        self.hits(ray, options, context, |_| f64::INFINITY)
    }

    /// Whether [`Self::cast`] would find a hit. It stops at the first that it meets.
    pub fn is_hit<'c>(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<bool> {
        let context = context.into();
        let visit = |touch: SurfaceHit| {
            Ok(if options.keeps(ray, &touch.interval) { Break(()) } else { Continue(f64::INFINITY) })
        };
        Ok(self.visit_touches(ray, context, visit)?.is_break())
    }

    /// `upper_bound` says, of each touch, the t past which no other matters.
    fn hits(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: Context,
        mut upper_bound: impl FnMut(&Interval) -> f64,
    ) -> Result<Vec<SurfaceHit>> {
        let mut by_start = BTreeMap::new();
        let mut bytes = 0;
        _ = self.visit_touches(ray, context, |touch| {
            let upper_bound = upper_bound(&touch.interval);
            match by_start.entry(touch.interval.start.clone()) {
                Entry::Vacant(slot) => bytes += slot.insert(touch).bytes(),
                Entry::Occupied(mut slot) => slot.get_mut().join_at_start(touch),
            }
            context.check_memory(bytes).map(|()| Continue(upper_bound))
        })?;

        let mut hits: Vec<SurfaceHit> = Vec::with_capacity(by_start.len());
        for (turn, touch) in by_start.into_values().enumerate() {
            context.check_turn(turn + 1)?;
            match hits.last_mut() {
                Some(last) if touch.interval.start <= last.interval.end => last.extend(touch),
                _ => hits.push(touch),
            }
        }
        options.select(ray, &mut hits);
        for hit in &mut hits {
            hit.faces.sort_unstable();
            hit.faces.dedup();
        }
        Ok(hits)
    }

    /// Each t at which the ray starts or stops touching a triangle, ascending.
    pub(crate) fn touch_ends(&self, ray: &Ray, context: Context) -> Result<BTreeSet<Number>> {
        let mut ends = BTreeSet::new();
        _ = self.visit_touches(ray, context, |touch| {
            ends.extend([touch.interval.start, touch.interval.end]);
            Ok(Continue(f64::INFINITY))
        })?;
        Ok(ends)
    }

    /// Visits the contact with each triangle, until the least upper bound that `visit` has returned.
    fn visit_touches(
        &self,
        ray: &Ray,
        context: Context,
        mut visit: impl FnMut(SurfaceHit) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        self.visit_candidates(ray, context, |instance, triangle, ray, _| {
            context.check()?;
            self.touch(instance, triangle, ray).map_or(Ok(Continue(f64::INFINITY)), &mut visit)
        })
    }

    /// Visits each triangle that floats cannot show to be missed, with the ray in that triangle's own frame and its
    /// approx weights there.
    #[inline]
    pub(crate) fn visit_candidates(
        &self,
        ray: &Ray,
        context: Context,
        mut visit: impl FnMut(&Instance, usize, &PreparedRay, &[Approx; 3]) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        context.check()?;
        let world_slab_ray = SlabRay::along(ray);
        self.mesh.assembly.search(
            context,
            |volume| world_slab_ray.entry(volume),
            |instance, upper_bound| {
                let prepared = PreparedRay::new(instance.ray_in_frame(ray));
                let mesh = &*instance.mesh;
                let tree = mesh.bvh(context)?;
                let sight = Sight::new(prepared.approx.plain(), tree.aabb().magnitude());
                let moved_slab_ray = instance.placement.as_ref().map(|_| SlabRay::along(&prepared.ray));
                let slab_ray = moved_slab_ray.as_ref().unwrap_or(&world_slab_ray);
                let visit = |triangle: usize, upper_bound: f64| {
                    let corners = sight.arranged(mesh.float_corners(triangle).each_ref());
                    if certainly_misses(sight.weights(&corners)) {
                        return Ok(Continue(upper_bound));
                    }
                    let weights = prepared.approx.weights(&mesh.approx_corners(triangle));
                    let face = instance.first.face + mesh.face_of(triangle);
                    if certainly_misses(weights) || self.excluded.binary_search(&face).is_ok() {
                        return Ok(Continue(upper_bound));
                    }
                    visit(instance, triangle, &prepared, &weights)
                        .map(|flow| flow.map_continue(|nearer| nearer.min(upper_bound)))
                };
                tree.search(upper_bound.min(world_slab_ray.t_max), |volume| slab_ray.entry(volume), visit)
            },
        )
    }

    fn touch(&self, instance: &Instance, own_index: usize, ray: &PreparedRay) -> Option<SurfaceHit> {
        let corners = instance.mesh.corners(own_index);
        let ((interval, barycentric), front_facing) = match ray.meet(&corners) {
            Meeting::Miss => return None,
            Meeting::At(at) => {
                ((Interval { start: at.t.clone(), end: at.t }, at.barycentric), Some(at.front_facing))
            }
            Meeting::InPlane => (ray.slide(&corners)?, None),
        };
        let triangle = instance.id(own_index);
        let face = self.mesh.assembly.face_of(triangle);
        Some(SurfaceHit {
            interval,
            face,
            vertex_indices: self.mesh.assembly.vertex_numbers(triangle),
            barycentric: instance.ordered(barycentric),
            front_facing,
            faces: vec![face],
            triangle,
            touches: 1,
        })
    }
}

impl SurfaceHit {
    fn bytes(&self) -> usize {
        let numbers = self.barycentric.iter().chain([&self.interval.start, &self.interval.end]);
        2 * size_of::<Self>() + numbers.map(Number::bytes).sum::<usize>()
    }

    fn join_at_start(&mut self, mut other: Self) {
        if other.triangle < self.triangle {
            std::mem::swap(self, &mut other);
            // Keep appending to the longer list.
            std::mem::swap(&mut self.faces, &mut other.faces);
        }
        if self.front_facing != other.front_facing {
            self.front_facing = None;
        }
        self.extend(other);
    }

    fn extend(&mut self, other: Self) {
        self.faces.extend(other.faces);
        self.touches += other.touches;
        if other.interval.end > self.interval.end {
            self.interval.end = other.interval.end;
        }
    }
}

impl CastOptions {
    pub(crate) fn select(self, ray: &Ray, hits: &mut Vec<SurfaceHit>) {
        hits.retain(|hit| self.keeps(ray, &hit.interval));
        if self.nearest_only {
            hits.truncate(1);
        }
    }
}
