//! The self-traversal of an outline's BVH, culled by normal cones.
//!
//! Each node has a box around the inward normals of its triangles. A pair of nodes is skipped only if the first,
//! swept along those directions by the limit, certainly misses the second.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::span::Span;
use crate::error::{Error, Result};
use crate::geometry::homogeneous::approx_quotients;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::predicates::integral;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{Bvh, LEAF_SIZE, Subtree};
use crate::geometry::spatial::gjk::{Swept, are_apart};
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::spatial::{SLACK, TINY};
use crate::geometry::vector::{add, dot, normal};
use crate::number::{Approx, Exact, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Each component of a float unit normal is within a quarter of this of the true one. The other three quarters cover
/// the rounding of the few operations that use it.
pub(super) const NORMAL_MARGIN: f64 = 1.0 / (1 << 24) as f64;

/// Faces are opposite if the cosine between their normals is under this.
pub(super) const OPPOSITE_COSINE: f64 = -0.8;

/// An outline in a local frame, and the limit that it is held to.
pub(super) struct Search<'a> {
    pub(super) mesh: &'a IndexedMesh,
    pub(super) context: Context<'a>,
    pub(super) below: Number,
    pub(super) squared_limit: Number,
    /// At least the length of any span.
    pub(super) reach: f64,
    /// Each triangle's unit normal, into the material.
    pub(super) inward: Vec<[f64; 3]>,
    /// A box around those, for each node of the tree.
    pub(super) inward_of_node: Vec<Aabb>,
    /// Around each triangle.
    boxes: Vec<Aabb>,
    /// No point or difference of two has a greater sum of sizes.
    pub(super) longest_offset: f64,
    pub(super) tree: &'a Bvh,
    held_bytes: AtomicUsize,
}

impl<'a> Search<'a> {
    pub(super) fn new(mesh: &'a IndexedMesh, below: Number, context: Context<'a>) -> Result<Self> {
        let tree = mesh.bvh(context)?;
        let size = tree.aabb().diagonal();
        if below.approximate() < 1e-30 * size {
            return Err(Error::invalid(
                "below",
                "it is under 1e-30 of the mesh's size; give it in the mesh's own unit",
            ));
        }
        let inward = parallel::map(context, mesh.triangles.len(), |at| inward_normal(mesh, at, context))?;
        let of_leaf = |triangles: &[u32]| {
            triangles.iter().fold(Aabb::EMPTY, |all, &at| all.union(&around_direction(inward[at as usize])))
        };
        let mut boxes = vec![Aabb::EMPTY; inward.len()];
        parallel::fill(context, &mut boxes, |at, it| *it = Aabb::spanning(&mesh.float_corners(at)).widened());
        Ok(Self {
            mesh,
            context,
            boxes,
            longest_offset: 6.0 * tree.aabb().magnitude(),
            squared_limit: (&below * &below).lowest_terms(),
            reach: Approx::from(&below).upper().min(2.0 * size),
            below,
            inward_of_node: tree.summarize(context, of_leaf, |a, b| a.union(&b)),
            inward,
            tree,
            held_bytes: AtomicUsize::new(0),
        })
    }

    /// False only if no span leads from the first subtree to the second in any of these directions.
    #[inline]
    pub(super) fn may_reach(&self, [from, to]: [Subtree; 2], directions: &Aabb) -> bool {
        let steps = directions.scaled(self.reach);
        let start = from.volume();
        let end = to.volume();
        let [low, high] = start.aabb.corners;
        let [back, forth] = steps.union(&Aabb::spanning(&[[0.0; 3]])).corners;
        let passed = Aabb { corners: [add(&low, &back), add(&high, &forth)] };
        if !passed.grown(SLACK * (start.aabb.magnitude() + self.reach) + TINY).overlaps(end.aabb) {
            return false;
        }
        // A GJK test of the swept volume is slower, and pays only where the axis-aligned box is loose.
        let is_loose = start.oriented.or(end.oriented).is_some()
            || self.reach > start.aabb.diagonal() + end.aabb.diagonal();
        !(is_loose
            && are_apart(&Swept { start: &Zonotope::of(start, None), steps }, &Zonotope::of(end, None)))
    }

    /// Collects what `find` adds for each pair of near triangles whose subtrees `may_face` each other. Each pair comes
    /// in one order only.
    pub(super) fn walk(
        &self,
        may_face: impl Fn([Subtree; 2]) -> bool + Sync,
        find: impl Fn([u32; 2], &mut Vec<Span>) -> Result<()> + Sync,
    ) -> Result<Vec<Span>> {
        let squared_reach = self.reach * self.reach * (1.0 + SLACK);
        let may_meet = |pair @ [a, b]: [Subtree; 2]| {
            a.volume().aabb.squared_gap(b.volume().aabb) < squared_reach && may_face(pair)
        };
        let share = (self.mesh.triangles.len() / 64).max(128);
        let mut jobs = Vec::new();
        if let Some(root) = self.tree.root() {
            _ = Subtree::visit_overlaps([root; 2], may_meet, share, |pair| {
                jobs.push(pair);
                Ok(Continue(()))
            })?;
        }
        let run = |job| {
            let mut spans = Vec::new();
            let visit = |[a, b]: [Subtree; 2]| {
                let known = spans.len();
                let is_near = |own: &Aabb, other: &Aabb| own.squared_gap(other) < squared_reach;
                for (at, &first) in a.items().iter().enumerate() {
                    let own = &self.boxes[first as usize];
                    if !is_near(own, b.volume().aabb) {
                        continue;
                    }
                    for &second in if a.index == b.index { &b.items()[..at] } else { b.items() } {
                        if is_near(own, &self.boxes[second as usize]) {
                            find([first, second], &mut spans)?;
                        }
                    }
                }
                let bytes = spans[known..].iter().map(Span::bytes).sum();
                self.context.check_memory(self.held_bytes.fetch_add(bytes, Relaxed) + bytes)?;
                self.context.check().map(Continue)
            };
            Subtree::visit_overlaps(job, may_meet, LEAF_SIZE, visit).map(|_| spans)
        };
        Ok(parallel::map_jobs(self.context, jobs.into_iter(), run)?.into_iter().flatten().collect())
    }

    /// The cosine between two triangles' normals, within twice the margin.
    #[inline(always)]
    pub(super) fn cosine(&self, [a, b]: [u32; 2]) -> f64 {
        dot(&self.inward[a as usize], &self.inward[b as usize])
    }
}

#[inline(always)]
pub(super) fn around_direction(direction: [f64; 3]) -> Aabb {
    Aabb::spanning(&[direction]).grown(NORMAL_MARGIN)
}

fn inward_normal(mesh: &IndexedMesh, triangle: usize, context: Context) -> Result<[f64; 3]> {
    let unit = |vector: [Approx; 3]| {
        let length = dot(&vector, &vector).sqrt();
        vector.map(|component| component.over(length))
    };
    let [a, b, c] = &mesh.approx_corners(triangle);
    let mut inward = unit(normal(a, c, b));
    if !inward.iter().all(|component| component.error_bound() < NORMAL_MARGIN / 4.0) {
        context.check()?;
        let [a, b, c] = &integral(mesh.corners(triangle).each_ref());
        let exact = normal(a, c, b);
        let longest = exact.iter().map(Exact::magnitude).max().unwrap_or_default();
        inward = unit(approx_quotients(exact.each_ref(), &longest));
    }
    Ok(inward.map(Approx::value))
}
