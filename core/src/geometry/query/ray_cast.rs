//! Many rays against a mesh, with one hit for each connected piece of contact.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::mesh::indexed::Mesh;
use crate::geometry::predicates::ray_triangle::{Meeting, Sight, certainly_misses};
use crate::geometry::shape::ray::{CastOptions, Interval, Ray};
use crate::geometry::spatial::aabb::{Beam, Bounds};
use crate::geometry::spatial::bvh::Hierarchy;
use crate::number::{Number, Rough};

/// A mesh, indexed for casting rays.
#[derive(Debug)]
pub struct Surface<'a> {
    pub(crate) mesh: &'a Mesh,
    pub(crate) hierarchy: Hierarchy,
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
    triangle: usize,
    /// How many triangles it touches.
    pub(crate) touches: usize,
}

impl<'a> Surface<'a> {
    /// Builds the index.
    pub fn new(mesh: &'a Mesh, deadline: Deadline) -> Result<Self> {
        let near: Vec<[f64; 3]> =
            (0..mesh.vertices.len() as u32).map(|at| mesh.vertices.approximate(at)).collect();
        let corners = |triangle: usize| {
            let [a, b, c] = mesh.triangles[triangle];
            [&near[a as usize], &near[b as usize], &near[c as usize]]
        };
        let center = |triangle| {
            let [a, b, c] = corners(triangle);
            from_fn(|axis| a[axis] + b[axis] + c[axis])
        };
        let bounds = |triangle| Bounds::around_approximations(corners(triangle));
        Ok(Self { mesh, hierarchy: Hierarchy::new(mesh.triangles.len(), center, bounds, deadline)? })
    }

    /// The hits along `ray`, in order. A shared edge or corner counts once.
    pub fn cast(&self, ray: &Ray, options: CastOptions, deadline: Deadline) -> Result<Vec<SurfaceHit>> {
        deadline.check()?;
        let sight = Sight::along(ray);
        let mut candidates = self.hierarchy.candidates(&Beam::along(ray));
        if options.nearest_only {
            candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }

        let mut by_start = BTreeMap::new();
        // Once a touch counts, one that starts past the end of all found so far cannot change the first hit.
        let (mut has_hit, mut horizon) = (false, 0.0_f64);
        for (entry, triangle) in candidates {
            if has_hit && entry > horizon {
                break;
            }
            if certainly_misses(sight.rough.weights(&self.mesh.rough_corners(triangle))) {
                continue;
            }
            deadline.check()?;
            let Some(touch) = self.touch(&sight, triangle) else { continue };
            if options.nearest_only {
                has_hit |= options.keeps(ray, &touch.interval);
                horizon = horizon.max(Rough::from(&touch.interval.end).upper());
            }
            match by_start.entry(touch.interval.start.clone()) {
                Entry::Vacant(slot) => drop(slot.insert(touch)),
                Entry::Occupied(mut slot) => slot.get_mut().join_at_start(touch),
            }
        }

        let mut hits: Vec<SurfaceHit> = Vec::with_capacity(by_start.len());
        for (turn, touch) in by_start.into_values().enumerate() {
            deadline.check_turn(turn + 1)?;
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

    fn touch(&self, sight: &Sight, triangle: usize) -> Option<SurfaceHit> {
        let corners = self.mesh.corners(triangle);
        let ((interval, barycentric), front_facing) = match sight.meet(&corners) {
            Meeting::Miss => return None,
            Meeting::At(at) => {
                ((Interval { start: at.t.clone(), end: at.t }, at.barycentric), Some(at.front_facing))
            }
            Meeting::InPlane => (sight.slide(&corners)?, None),
        };
        let (face, vertex_indices) = (self.mesh.face_of(triangle), self.mesh.given_triangles()[triangle]);
        Some(SurfaceHit {
            interval,
            face,
            vertex_indices,
            barycentric,
            front_facing,
            faces: vec![face],
            triangle,
            touches: 1,
        })
    }
}

impl SurfaceHit {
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
