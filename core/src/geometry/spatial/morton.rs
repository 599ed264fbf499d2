//! Building a [`Bvh`] as a linear BVH (Lauterbach et al.): items are sorted along a Morton curve, and split where
//! their codes first differ. The order decides only how good the tree is, as each box is grown around its items.

use std::array::from_fn;

use super::aabb::Aabb;
use super::bvh::{Bvh, LEAF_SIZE, Node};
use super::oriented_box::OrientedBox;
use crate::error::Result;
use crate::geometry::vector::{add, dot, normal, sub};
use crate::runtime::context::Context;
use crate::runtime::parallel;
use crate::runtime::parallel::WORTH_A_THREAD;

impl Bvh {
    /// `center` is any point near an item; it decides only how good the tree is. `around` bounds a leaf's items.
    pub(crate) fn new(
        count: usize,
        center: impl Fn(usize) -> [f64; 3] + Sync,
        around: impl Fn(&[u32]) -> Aabb + Sync,
        context: Context,
    ) -> Result<Self> {
        let mut keys: Vec<u64> = (0..count as u64).collect();
        let mut builder =
            Builder { center: &center, around: &around, context, nodes: Vec::with_capacity(count * 2 / 3) };
        if count > 0 {
            builder.build(&mut keys, 0)?;
        }
        Ok(Self {
            nodes: builder.nodes,
            items: keys.iter().map(|&key| key as u32).collect(),
            oriented: Vec::new(),
        })
    }

    pub(crate) fn of_boxes(boxes: &[Aabb], context: Context) -> Result<Self> {
        let around =
            |items: &[u32]| items.iter().fold(Aabb::EMPTY, |all, &item| all.union(&boxes[item as usize]));
        Self::new(boxes.len(), |item| boxes[item].center(), around, context)
    }

    /// For cells whose corners are results of `approximate`.
    pub(crate) fn of_cells<const N: usize>(
        count: usize,
        corners: impl Fn(usize) -> [[f64; 3]; N] + Sync,
        context: Context,
    ) -> Result<Self> {
        // For slivers the middle of the box makes a better tree than the centroid.
        let center = |cell| {
            let [low, high] = &Aabb::spanning(&corners(cell)).corners;
            add(low, high)
        };
        let around = |cells: &[u32]| {
            let spans = cells.iter().map(|&cell| Aabb::spanning(&corners(cell as usize)));
            spans.fold(Aabb::EMPTY, |all, span| all.union(&span)).widened()
        };
        Self::new(count, center, around, context)
    }

    /// Gives an oriented box to each node of slivers for which that is much the smaller.
    pub(crate) fn orient(
        mut self,
        corners: impl Fn(usize) -> [[f64; 3]; 3] + Sync,
        context: Context,
    ) -> Result<Self> {
        let surface = |aabb: &Aabb| dot(&aabb.extents(), &[aabb.extent(1), aabb.extent(2), aabb.extent(0)]);
        // Each leaf is judged by one triangle. Its waste is the empty volume of its axis-aligned box, and counts only
        // if that box is mostly empty.
        let sample = |triangles: &[u32]| {
            let triangle @ [a, b, c] = &corners(triangles[0] as usize);
            let axis_aligned = surface(&Aabb::spanning(triangle));
            let area = normal(a, b, c);
            (
                if axis_aligned * axis_aligned > 100.0 * dot(&area, &area) { axis_aligned } else { 0.0 },
                triangles[0],
            )
        };
        let worst = self.summarize(context, sample, |a, b| if a.0 >= b.0 { a } else { b });
        for (node, (waste, triangle)) in self.nodes.iter_mut().zip(worst) {
            // Slivers that are short beside their node cannot be why it is large.
            if waste * 8.0 <= surface(&node.aabb) {
                continue;
            }
            context.check()?;
            let [a, b, c] = corners(triangle as usize);
            let edges = [sub(&b, &a), sub(&c, &b), sub(&a, &c)];
            let longest =
                edges.into_iter().max_by(|u, v| dot(u, u).total_cmp(&dot(v, v))).unwrap_or_default();
            let triangles = &self.items[node.items.start as usize..node.items.end as usize];
            let limit = surface(&node.aabb) / 3.0;
            let fit = |step: usize| {
                let points = triangles.iter().step_by(step).flat_map(|&triangle| corners(triangle as usize));
                OrientedBox::around(points, longest, normal(&a, &b, &c))
                    .filter(|it| surface(&it.bounds) < limit)
            };
            // Try a sample first: if the oriented box of a few triangles is too large, so is that of all.
            if (triangles.len() < 32 || fit(triangles.len() / 8).is_some())
                && let Some(fitted) = fit(1)
            {
                node.oriented = self.oriented.len() as u32;
                self.oriented.push(fitted);
            }
        }
        Ok(self)
    }
}

/// The indices below `count`, in an order that keeps near points together.
pub(crate) fn along_curve(
    context: Context,
    count: usize,
    center: impl Fn(usize) -> [f64; 3] + Sync,
) -> Vec<u32> {
    let mut keys: Vec<u64> = (0..count as u64).collect();
    sort_along_curve(context, &mut keys, center);
    keys.iter().map(|&key| key as u32).collect()
}

struct Builder<'a, C, A> {
    center: &'a C,
    around: &'a A,
    context: Context<'a>,
    nodes: Vec<Node>,
}

/// Each key has a Morton code in its high half, and an item in its low.
impl<C: Fn(usize) -> [f64; 3] + Sync, A: Fn(&[u32]) -> Aabb + Sync> Builder<'_, C, A> {
    fn build(&mut self, keys: &mut [u64], first: u32) -> Result<Aabb> {
        let index = self.nodes.len();
        let items = first..first + keys.len() as u32;
        self.nodes.push(Node { aabb: Aabb::EMPTY, to_second: 0, items, oriented: u32::MAX });
        let aabb = if keys.len() <= LEAF_SIZE {
            let items: [u32; LEAF_SIZE] = from_fn(|at| keys.get(at).map_or(0, |&key| key as u32));
            (self.around)(&items[..keys.len()])
        } else {
            let middle = self.split(keys)?;
            let (left, right) = keys.split_at_mut(middle);
            if left.len().min(right.len()) > WORTH_A_THREAD && self.context.has_idle_cpu() {
                return self.build_both(index, [left, right], first);
            }
            let left = self.build(left, first)?;
            self.nodes[index].to_second = (self.nodes.len() - index) as u32;
            left.union(&self.build(right, first + middle as u32)?)
        };
        self.nodes[index].aabb = aabb;
        Ok(aabb)
    }

    /// Both children at once. A node finds its own by their distance, so a subtree can be built apart and appended.
    fn build_both(&mut self, index: usize, [left, right]: [&mut [u64]; 2], first: u32) -> Result<Aabb> {
        let Self { center, around, context, .. } = *self;
        let middle = first + left.len() as u32;
        let build_right = || {
            let mut apart = Self { center, around, context, nodes: Vec::with_capacity(right.len() * 2 / 3) };
            apart.build(right, middle).map(|_| apart.nodes)
        };
        let (left, right) = parallel::join(context, true, || self.build(left, first), build_right);
        let left = left?;
        let right = right?;
        self.nodes[index].to_second = (self.nodes.len() - index) as u32;
        self.nodes[index].aabb = left.union(&right[0].aabb);
        self.nodes.extend(right);
        Ok(self.nodes[index].aabb)
    }

    /// How many of the items go to the first child.
    fn split(&self, keys: &mut [u64]) -> Result<usize> {
        let differing = |keys: &[u64]| (keys[0] ^ keys[keys.len() - 1]) >> 32;
        // Items that share one code get new codes within their own bounds. Otherwise one far vertex would put all the
        // others in one cell.
        if differing(keys) == 0 {
            self.context.check()?;
            sort_along_curve(self.context, keys, self.center);
        }
        Ok(match differing(keys).checked_ilog2() {
            Some(bit) => keys.partition_point(|key| key >> (32 + bit) & 1 == 0),
            None => keys.len() / 2,
        })
    }
}

fn sort_along_curve(context: Context, keys: &mut [u64], center: impl Fn(usize) -> [f64; 3] + Sync) {
    let finite = |x: f64| if x.abs() < 1e150 { x } else { 0.0 };
    let center = |key: u64| {
        let [x, y, z] = center(key as u32 as usize);
        [finite(x), finite(y), finite(z)]
    };
    let all = keys.iter().fold(Aabb::EMPTY, |all, &key| all.union(&Aabb { corners: [center(key); 2] }));
    let scale = 1023.0 / all.extents().into_iter().fold(0.0, f64::max);
    parallel::fill(context, keys, |_, key| {
        let center = center(*key);
        let cell = |axis: usize| spread(((center[axis] - all.corners[0][axis]) * scale) as u32);
        *key = u64::from(cell(0) << 2 | cell(1) << 1 | cell(2)) << 32 | u64::from(*key as u32);
    });
    // Items come ascending, so both give one order.
    if keys.len() < 512 {
        keys.sort_unstable();
    } else {
        radsort::sort_by_key(keys, |key| (key >> 32) as u32);
    }
}

/// Puts two zero bits after each of ten.
#[inline(always)]
fn spread(cell: u32) -> u32 {
    let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    steps.into_iter().fold(cell.min(1023), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
