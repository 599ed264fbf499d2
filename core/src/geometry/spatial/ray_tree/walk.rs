//! The ways of some rays through a [`RayTree`].
//!
//! One ray alone spends its time waiting for memory, and on branches that cannot be predicted. So a batch goes in
//! rounds, in which each ray takes one step without a branch, and their waits overlap.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::leaf::Line;
use super::{Child, FARTHEST, GROWTH, Node, RayTree, WIDTH};
use crate::geometry::spatial::l1_norm;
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
    /// The greatest key that is still of interest.
    last_key: u32,
    /// The place in the stacks of its last node that has children left to open.
    top: u32,
    line: Line,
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

/// A ray's place, and the child that it has come to.
#[derive(Clone, Copy, Default)]
struct Step {
    ray: u32,
    child: Child,
}

/// Where the rays are after a round. The lists are filled without a branch, as far as their [`Counts`].
#[derive(Clone, Copy)]
struct Round {
    at_nodes: [Step; BATCH],
    /// A ray that is between two children is at a leaf with no triangle.
    at_leaves: [Step; BATCH],
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Counts {
    at_nodes: usize,
    at_leaves: usize,
}

/// Up to [`BATCH`] rays on their way. Each is known by its place.
pub(crate) struct Walks<'a> {
    tree: &'a RayTree,
    walks: [Walk; BATCH],
    /// By depth and ray. Nothing is ever entered at depth 0.
    stacks: Vec<Opened>,
    /// The last round, and room for the next.
    rounds: [Box<Round>; 2],
    counts: Counts,
    /// The leaves in which a ray may meet something, each with a bit for those lanes.
    unmissed: [(Step, u8); BATCH],
}

impl<'a> Walks<'a> {
    pub(crate) fn new(tree: &'a RayTree) -> Self {
        let nothing = Opened { keys: [MISSED; WIDTH], children: [Child::default(); WIDTH] };
        let round = Round { at_nodes: [Step::default(); BATCH], at_leaves: [Step::default(); BATCH] };
        Self {
            tree,
            walks: [Walk::default(); BATCH],
            stacks: vec![nothing; BATCH * (tree.levels + 1)],
            rounds: [round.into(), round.into()],
            counts: Counts::default(),
            unmissed: [Default::default(); BATCH],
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
        if !((1e-100..1e100).contains(&length) & !l1_norm(direction).is_nan() & (l1_norm(&origin) < FARTHEST))
        {
            return false;
        }
        let direction = scaled(direction, &length.recip());
        let skipped_steps = (-1.5 - origin[axis] * direction[axis]).max(0.0);
        let start = add(&origin, &scaled(&direction, &skipped_steps));
        let walk = &mut self.walks[ray];
        walk.line = Line::new(&start, &direction, axis);
        (walk.last_key, walk.top) = (3.0_f32.to_bits() | LANE, ray as u32);
        (walk.steps_per_t, walk.skipped_steps) = (length * frame.scale, skipped_steps);
        for axis in 0..3 {
            let slope = direction[axis] as f32;
            walk.inverses[axis] = slope.abs().max(LEAST_SLOPE).copysign(slope).recip();
            // A ray that starts further out than 4 misses the mesh, and one that is moved in to there does too.
            walk.offsets[axis] = -start[axis].clamp(-4.0, 4.0) as f32 * walk.inverses[axis];
        }
        self.rounds[0].at_nodes[self.counts.at_nodes] = Step { ray: ray as u32, child: Child::default() };
        self.counts.at_nodes += 1;
        true
    }

    /// Nothing past this t is of interest any more.
    #[inline(always)]
    pub(crate) fn narrow(&mut self, ray: usize, t: f64) {
        let walk = &mut self.walks[ray];
        let step = t * walk.steps_per_t - walk.skipped_steps + GROWTH;
        walk.last_key = walk.last_key.min((if step <= 0.0 { 0.0 } else { step as f32 }).to_bits() | LANE);
    }

    #[inline(always)]
    pub(crate) fn is_done(&self) -> bool {
        self.counts == Counts::default()
    }

    /// One round. It adds the triangles that rays have come to and may meet. One may come to a ray more than once.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(&mut self, simd: S, reached: &mut Vec<(usize, u32)>) {
        self.rounds.swap(0, 1);
        let [next, last] = &mut self.rounds;
        let (nodes, stacks) = (&self.tree.nodes[..], &mut self.stacks[..]);
        let mut counts = Counts::default();
        let at_nodes = &last.at_nodes[..self.counts.at_nodes];
        // A loop this short has many more nodes on their way from memory at once.
        let touch = |Node { sides: [x, y, z], children }: &Node| {
            x[0][0].to_bits() ^ y[0][0].to_bits() ^ z[0][0].to_bits() ^ children[0].0
        };
        std::hint::black_box(at_nodes.iter().fold(0, |all, step| all ^ touch(&nodes[step.child.start()])));
        for &Step { ray, child } in at_nodes {
            self.walks[ray as usize % BATCH].open(simd, &nodes[child.start()], stacks);
        }
        for steps in [at_nodes, &last.at_leaves[..self.counts.at_leaves]] {
            for &Step { ray, .. } in steps {
                next.add(&mut counts, ray, self.walks[ray as usize % BATCH].choose_child(simd, stacks));
            }
        }
        self.counts = counts;

        let (leaves, at_leaves) = (&self.tree.leaves[..], &next.at_leaves[..counts.at_leaves]);
        std::hint::black_box(at_leaves.iter().fold(0, |all, step| all ^ leaves[step.child.start()].touch()));
        let mut count = 0;
        for &step @ Step { ray, child } in at_leaves {
            let missed = leaves[child.start()].missed_by(simd, &self.walks[ray as usize % BATCH].line);
            let lanes = !missed & ((1_u32 << child.count()) - 1) as u8;
            self.unmissed[count % BATCH] = (step, lanes);
            count += usize::from(lanes != 0);
        }
        for &(Step { ray, child }, mut lanes) in &self.unmissed[..count] {
            while lanes != 0 {
                reached
                    .push((ray as usize, leaves[child.start()].triangles[lanes.trailing_zeros() as usize]));
                lanes &= lanes - 1;
            }
        }
    }
}

/// A child, with the root standing for none, and whether the ray has more after it.
type Choice = (Child, bool);

impl Round {
    #[inline(always)]
    fn add(&mut self, counts: &mut Counts, ray: u32, (child, has_more): Choice) {
        let is_at_node = (child.0 != 0) & (child.count() == 0);
        self.at_nodes[counts.at_nodes % BATCH] = Step { ray, child };
        self.at_leaves[counts.at_leaves % BATCH] = Step { ray, child };
        counts.at_nodes += usize::from(is_at_node);
        counts.at_leaves += usize::from(!is_at_node & ((child.0 != 0) | has_more));
    }
}

impl Walk {
    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, node: &Node, stacks: &mut [Opened]) {
        let mut first = f32x8::splat(simd, 0.0);
        let mut last = f32x8::splat(simd, f32::from_bits(self.last_key));
        for (axis, [low, high]) in node.sides.iter().enumerate() {
            let [inverse, offset] =
                [f32x8::splat(simd, self.inverses[axis]), f32x8::splat(simd, self.offsets[axis])];
            let low = f32x8::from_slice(simd, low).mul_add(inverse, offset);
            let high = f32x8::from_slice(simd, high).mul_add(inverse, offset);
            (first, last) = (first.max(low.min(high)), last.min(low.max(high)));
        }
        let is_entered = first.simd_le(last);
        let keys = first.abs().to_bits() & !LANE | u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let keys = is_entered.select(keys, u32x8::splat(simd, MISSED)).to_array();
        stacks[self.top as usize + BATCH] = Opened { keys, children: node.children };
        self.top += BATCH as u32 * u32::from(is_entered.any_true());
    }

    /// Takes the nearest child that is left in its last node.
    #[inline(always)]
    fn choose_child<S: Simd>(&mut self, simd: S, stacks: &mut [Opened]) -> Choice {
        let opened = &mut stacks[self.top as usize];
        let keys = u32x8::from_slice(simd, &opened.keys);
        let nearest = keys.reduce_min();
        let rest = keys.simd_eq(nearest).select(u32x8::splat(simd, MISSED), keys);
        opened.keys = rest.to_array();
        let is_spent = !rest.simd_le(self.last_key).any_true() & (self.top >= BATCH as u32);
        self.top -= BATCH as u32 * u32::from(is_spent);
        let child = opened.children[(nearest & LANE) as usize];
        (Child(child.0 * u32::from(nearest <= self.last_key)), self.top >= BATCH as u32)
    }
}
