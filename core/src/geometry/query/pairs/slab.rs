//! A separating slab: the space between two parallel planes through the best pair of points so far. Two triangles
//! that keep to its two sides are no nearer than that pair.
//!
//! Parallel faces tie in great numbers, and floats cannot part them. A slab takes one exact test for each vertex,
//! and dismisses whole subtrees, so two flat faces cost the sum of their triangles and not the product.

use foldhash::HashMap;

use crate::error::Result;
use crate::geometry::mesh::instance::{Instance, InstanceTriangle};
use crate::geometry::predicates::{filtered, integral};
use crate::geometry::spatial::bvh::Subtree;
use crate::geometry::vector::{Point, approx, dot, sub};
use crate::number::Signed;
use crate::runtime::context::Context;

pub(crate) struct Slab {
    /// One on each plane.
    points: [Point; 2],
    /// From the first plane towards the second.
    normal: Point,
    /// For the vertices of each mesh, whether they lie on its plane or beyond.
    is_beyond: [HashMap<u32, bool>; 2],
    /// The same for subtrees, by their instance's first vertex and their index.
    is_subtree_beyond: [HashMap<(u32, usize), bool>; 2],
    /// How many triangles it has parted. No larger subtree is tried, so a slab that soon gives way costs little.
    parted_count: usize,
}

impl Slab {
    pub(crate) fn new(points: [Point; 2], normal: Point) -> Self {
        Self {
            points,
            normal,
            is_beyond: Default::default(),
            is_subtree_beyond: Default::default(),
            parted_count: 0,
        }
    }

    /// Whether each triangle keeps to its own side.
    pub(crate) fn parts(&mut self, [own, other]: [InstanceTriangle; 2], context: Context) -> Result<bool> {
        let is_parted = self.holds(0, own, context)? && self.holds(1, other, context)?;
        self.parted_count += usize::from(is_parted);
        Ok(is_parted)
    }

    /// True only if all the triangles of each subtree keep to their own side.
    pub(crate) fn parts_subtrees(
        &mut self,
        [own, other]: [&Instance; 2],
        [a, b]: [Subtree; 2],
        context: Context,
    ) -> Result<bool> {
        let count = a.items().len() + b.items().len();
        let is_parted = count <= self.parted_count
            && self.holds_all(0, own, a, context)?
            && self.holds_all(1, other, b, context)?;
        self.parted_count += if is_parted { count } else { 0 };
        Ok(is_parted)
    }

    fn holds_all(
        &mut self,
        side: usize,
        instance: &Instance,
        tree: Subtree,
        context: Context,
    ) -> Result<bool> {
        let key = (instance.first.vertex, tree.index);
        if let Some(&known) = self.is_subtree_beyond[side].get(&key) {
            return Ok(known);
        }
        context.check()?;
        let mut is_beyond = true;
        if let Some([left, right]) = tree.children() {
            is_beyond = self.holds_all(side, instance, left, context)?
                && self.holds_all(side, instance, right, context)?;
        } else {
            for &index in tree.items() {
                is_beyond = is_beyond
                    && self.holds(side, InstanceTriangle { instance, index: index as usize }, context)?;
            }
        }
        self.is_subtree_beyond[side].insert(key, is_beyond);
        Ok(is_beyond)
    }

    fn holds(
        &mut self,
        side: usize,
        InstanceTriangle { instance, index }: InstanceTriangle,
        context: Context,
    ) -> Result<bool> {
        for vertex in instance.mesh.triangles[index] {
            let key = instance.first.vertex + vertex;
            if !self.is_beyond[side].contains_key(&key) {
                let base = &self.points[side];
                let near = [approx(&self.normal), approx(base), instance.approx_point(vertex)];
                let exact = || integral([&self.normal, base, &instance.point(vertex)]);
                let sign = filtered!(context, near, exact(), |[normal, base, point]| {
                    dot(&normal, &sub(&point, &base)).known_sign()
                })?;
                self.is_beyond[side].insert(key, if side == 0 { sign.is_le() } else { sign.is_ge() });
            }
            if !self.is_beyond[side][&key] {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
