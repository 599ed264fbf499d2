//! The ways of some rays through a [`RayTree`].
//!
//! One ray alone spends its time waiting for memory, and on branches that cannot be predicted. So a batch goes in
//! rounds, in which each ray takes one step without a branch, and their waits overlap.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::{Child, FARTHEST, GROWTH, LEAF_SIZE, LeafTriangle, RayTree, WIDTH};
use crate::geometry::vector::{add, longest_axis, scaled};

/// So many rays keep all that they need in the processor's caches.
pub(crate) const BATCH: usize = 128;

/// The low bits of a key, which hold a lane. The others are those of the step at which the ray enters that child: from 0
/// up, floats are in the order of their bits.
const LANE: u32 = WIDTH as u32 - 1;
const MISSED: u32 = u32::MAX;

/// A ray in a tree's frame. It starts just before the mesh, and moves by 1 on its longest axis for each step.
#[derive(Clone, Copy, Default)]
struct Walk {
    inverses: [f32; 3],
    offsets: [f32; 3],
    last_step: f32,
    near_sides: [u8; 3],
    /// How many of its nodes have children left to open.
    depth: u8,
    /// From the ray's own t to steps.
    steps_per_t: f64,
    skipped_steps: f64,
}

/// A node on a ray's stack.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Opened {
    keys: [u32; WIDTH],
    children: [Child; WIDTH],
}

/// A ray's place, and where it has come to.
#[derive(Clone, Copy, Default)]
struct Step {
    ray: u32,
    child: Child,
}

/// Up to [`BATCH`] rays on their way. Each is known by its place.
pub(crate) struct Walks<'a> {
    tree: &'a RayTree,
    walks: [Walk; BATCH],
    /// By depth and ray. Nothing is ever entered at depth 0.
    stacks: Vec<[Opened; BATCH]>,
    /// The rays that have somewhere left to go. These lists are filled without a branch, so each has a count.
    active: ([u32; BATCH], usize),
    at_nodes: ([Step; BATCH], usize),
    at_leaves: [Step; BATCH],
    at_triangles: [(u32, u32); LEAF_SIZE * BATCH],
}

impl<'a> Walks<'a> {
    pub(crate) fn new(tree: &'a RayTree) -> Self {
        let nothing = Opened { keys: [MISSED; WIDTH], children: [Child::default(); WIDTH] };
        Self {
            tree,
            walks: [Walk::default(); BATCH],
            stacks: vec![[nothing; BATCH]; tree.levels + 1],
            active: ([0; BATCH], 0),
            at_nodes: ([Step::default(); BATCH], 0),
            at_leaves: [Step::default(); BATCH],
            at_triangles: [(0, 0); LEAF_SIZE * BATCH],
        }
    }

    /// For results of `approximate`, and t from 0. It fails if floats cannot place the ray well enough.
    #[inline(always)]
    pub(crate) fn start(&mut self, ray: usize, origin: &[f64; 3], direction: &[f64; 3]) -> bool {
        const LEAST_SLOPE: f32 = 1.0 / (1 << 26) as f32;
        let frame = &self.tree.frame;
        let origin = frame.apply(origin);
        let axis = longest_axis(*direction);
        let length = direction[axis].abs();
        if !(1e-100..1e100).contains(&length)
            || direction.iter().any(|it| it.is_nan())
            || !origin.iter().all(|it| it.abs() < FARTHEST)
        {
            return false;
        }
        let direction = scaled(direction, &length.recip());
        let skipped_steps = (-1.5 - origin[axis] * direction[axis]).max(0.0);
        let start = add(&origin, &scaled(&direction, &skipped_steps));
        let walk = &mut self.walks[ray];
        *walk = Walk { last_step: 3.0, steps_per_t: length * frame.scale, skipped_steps, ..Walk::default() };
        for axis in 0..3 {
            let slope = direction[axis] as f32;
            walk.inverses[axis] = slope.abs().max(LEAST_SLOPE).copysign(slope).recip();
            // A ray that starts further out than 4 misses the mesh, and one that is moved in to there does too.
            walk.offsets[axis] = -start[axis].clamp(-4.0, 4.0) as f32 * walk.inverses[axis];
            walk.near_sides[axis] = u8::from(walk.inverses[axis] < 0.0);
        }
        self.active.0[self.active.1] = ray as u32;
        self.at_nodes.0[self.active.1] = Step { ray: ray as u32, child: Child::default() };
        self.active.1 += 1;
        self.at_nodes.1 += 1;
        true
    }

    /// Nothing past this t is of interest any more.
    #[inline(always)]
    pub(crate) fn narrow(&mut self, ray: usize, t: f64) {
        let walk = &mut self.walks[ray];
        let step = t * walk.steps_per_t - walk.skipped_steps + GROWTH;
        if step < walk.last_step.into() {
            walk.last_step = if step > 0.0 { step as f32 } else { 0.0 };
        }
    }

    #[inline(always)]
    pub(crate) fn is_done(&self) -> bool {
        self.active.1 == 0
    }

    /// One round. It gives the triangles that rays have come to. One may come more than once to the same ray.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(&mut self, simd: S) -> impl Iterator<Item = (usize, LeafTriangle)> {
        self.open_nodes(simd);
        let leaf_count = self.choose_children(simd);
        let mut count = 0;
        for &Step { ray, child } in &self.at_leaves[..leaf_count] {
            for (next, place) in (0..).zip(&mut self.at_triangles[count..count + LEAF_SIZE]) {
                *place = (ray, child.start() as u32 + next);
            }
            count += child.count();
        }
        let leaves = &self.tree.leaves;
        self.at_triangles[..count].iter().map(|&(ray, at)| (ray as usize, leaves[at as usize]))
    }

    #[inline(always)]
    fn open_nodes<S: Simd>(&mut self, simd: S) {
        let lanes = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let (nodes, stacks) = (&self.tree.nodes[..], &mut self.stacks[..]);
        for &Step { ray, child } in &self.at_nodes.0[..self.at_nodes.1] {
            let ray = ray as usize % BATCH;
            let walk = &mut self.walks[ray];
            let node = &nodes[child.start()];
            let mut first = f32x8::splat(simd, 0.0);
            let mut last = f32x8::splat(simd, walk.last_step);
            for axis in 0..3 {
                let near_side = usize::from(walk.near_sides[axis]) & 1;
                let [inverse, offset] =
                    [f32x8::splat(simd, walk.inverses[axis]), f32x8::splat(simd, walk.offsets[axis])];
                first =
                    first.max(f32x8::from_slice(simd, &node.sides[axis][near_side]).mul_add(inverse, offset));
                last = last
                    .min(f32x8::from_slice(simd, &node.sides[axis][1 - near_side]).mul_add(inverse, offset));
            }
            let is_entered = first.simd_le(last);
            let keys = is_entered.select(first.abs().to_bits() & !LANE | lanes, u32x8::splat(simd, MISSED));
            stacks[usize::from(walk.depth) + 1][ray] =
                Opened { keys: keys.to_array(), children: node.children };
            walk.depth += u8::from(is_entered.any_true());
        }
    }

    /// Each ray takes the nearest child that is left in its last node. It counts those that come to a leaf.
    #[inline(always)]
    fn choose_children<S: Simd>(&mut self, simd: S) -> usize {
        let stacks = &mut self.stacks[..];
        let [mut active_count, mut node_count, mut leaf_count] = [0; 3];
        for at in 0..self.active.1 {
            let ray = self.active.0[at % BATCH];
            let walk = &mut self.walks[ray as usize % BATCH];
            let opened = &mut stacks[usize::from(walk.depth)][ray as usize % BATCH];
            let keys = u32x8::from_slice(simd, &opened.keys);
            let nearest = keys.reduce_min();
            let rest = keys.simd_eq(nearest).select(u32x8::splat(simd, MISSED), keys);
            opened.keys = rest.to_array();
            let last_key = walk.last_step.to_bits() | LANE;
            walk.depth = walk.depth.saturating_sub(u8::from(!rest.simd_le(last_key).any_true()));

            let child = opened.children[(nearest & LANE) as usize];
            let is_due = nearest <= last_key;
            let is_at_node = is_due & (child.count() == 0);
            self.at_nodes.0[node_count % BATCH] = Step { ray, child };
            node_count += usize::from(is_at_node);
            self.at_leaves[leaf_count % BATCH] = Step { ray, child };
            leaf_count += usize::from(is_due ^ is_at_node);
            self.active.0[active_count % BATCH] = ray;
            active_count += usize::from(is_at_node | (walk.depth > 0));
        }
        (self.active.1, self.at_nodes.1) = (active_count, node_count);
        leaf_count
    }
}
