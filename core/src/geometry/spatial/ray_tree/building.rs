//! Building a [`RayTree`] from the top, by the surface area heuristic over bins.

use std::array::from_fn;

use super::leaf::Leaf;
use super::pieces::{Extent, Piece};
use super::{Child, Frame, Node, RayTree, WIDTH, pieces};
use crate::error::Result;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::longest_axis;
use crate::runtime::context::Context;
use crate::runtime::parallel;
use crate::runtime::parallel::WORTH_A_THREAD;

const BINS: usize = 32;
const OUT_OF_REACH: Extent = Extent { low: [100.0; 4], high: [100.0; 4] };
/// Below this many nodes, groups are halved by their count. That bounds the depth.
const DEEPEST: usize = 20;

impl RayTree {
    /// For triangles whose corners are results of `approximate`. `None` if `f32` boxes do not suit them.
    pub(crate) fn new(
        count: usize,
        corners: impl Fn(usize) -> [[f64; 3]; 3] + Sync,
        context: Context,
    ) -> Result<Option<Self>> {
        let bounds =
            (0..count).fold(Aabb::EMPTY, |all, triangle| all.union(&Aabb::spanning(&corners(triangle))));
        let Some(frame) = Frame::around(&bounds).filter(|_| count < Child::MOST_STARTS / 4) else {
            return Ok(None);
        };
        let corners = |triangle: usize| {
            let [a, b, c] = &corners(triangle);
            [frame.apply(a), frame.apply(b), frame.apply(c)]
        };
        let Some(mut pieces) = pieces::of_triangles(count, corners, context)? else { return Ok(None) };
        let mut builder = Builder::new(&corners, pieces.len(), context);
        builder.add_node(Group::new(&mut pieces), 0)?;
        let Builder { nodes, leaves, .. } = builder;
        Ok(Some(Self { frame, levels: levels(&nodes, 0), nodes, leaves, magnitude: bounds.magnitude() }))
    }
}

fn levels(nodes: &[Node], index: usize) -> usize {
    // A lane that is not used leads to the root.
    let below = nodes[index].children.iter().filter(|child| child.count() == 0 && child.start() != 0);
    1 + below.map(|child| levels(nodes, child.start())).max().unwrap_or(0)
}

/// Those of each triangle, in the frame.
type Corners<'a> = &'a (dyn Fn(usize) -> [[f64; 3]; 3] + Sync);

struct Builder<'a> {
    corners: Corners<'a>,
    context: Context<'a>,
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
}

impl<'a> Builder<'a> {
    /// Its lists have room to spare, as growing them would hold two copies.
    fn new(corners: Corners<'a>, piece_count: usize, context: Context<'a>) -> Self {
        let [nodes, leaves] = [piece_count / 16, piece_count / 4];
        Self { corners, context, nodes: Vec::with_capacity(nodes), leaves: Vec::with_capacity(leaves) }
    }

    fn add(&mut self, group: Group, depth: usize) -> Result<Child> {
        if group.pieces.len() > WIDTH {
            return self.add_node(group, depth);
        }
        group.pieces.sort_unstable_by_key(|piece| piece.triangle);
        let triangles = group.pieces.chunk_by(|a, b| a.triangle == b.triangle).map(|same| same[0].triangle);
        self.leaves.push(Leaf::new(triangles.clone().map(|it| (it, (self.corners)(it as usize)))));
        Ok(Child::new(self.leaves.len() - 1, triangles.count()))
    }

    /// Appends a node over the group, and all below it.
    fn add_node(&mut self, group: Group, depth: usize) -> Result<Child> {
        let Self { corners, context, .. } = *self;
        let is_large = group.pieces.len() > WORTH_A_THREAD;
        if group.pieces.len() > 256 {
            context.check()?;
        }
        let mut groups = Vec::with_capacity(WIDTH);
        groups.push(group);
        while groups.len() < WIDTH
            && let Some(at) = (0..groups.len())
                .filter(|&at| groups[at].pieces.len() > WIDTH)
                .max_by_key(|&at| groups[at].extent.area().to_bits())
        {
            let halves = groups.swap_remove(at).split(depth < DEEPEST);
            groups.extend(halves);
        }
        let extent = |lane: usize| groups.get(lane).map_or(OUT_OF_REACH, |group| group.extent);
        let sides =
            from_fn(|axis| [from_fn(|lane| extent(lane).low[axis]), from_fn(|lane| extent(lane).high[axis])]);
        let index = self.nodes.len();
        self.nodes.push(Node { sides, children: [Child::default(); WIDTH] });
        if is_large && context.has_idle_cpu() {
            let apart = parallel::map_jobs(context, groups.into_iter(), |group| {
                let mut own = Self::new(corners, group.pieces.len(), context);
                own.add(group, depth + 1).map(|child| (child, own))
            })?;
            for (lane, (child, own)) in apart.into_iter().enumerate() {
                let offsets = [self.nodes.len(), self.leaves.len()];
                self.nodes[index].children[lane] =
                    Child::new(offsets[usize::from(child.count() > 0)], child.count());
                let moved = |node: Node| Node { children: node.children.map(|it| it.moved(offsets)), ..node };
                self.nodes.extend(own.nodes.into_iter().map(moved));
                self.leaves.extend(own.leaves);
            }
        } else {
            for (lane, group) in groups.into_iter().enumerate() {
                self.nodes[index].children[lane] = self.add(group, depth + 1)?;
            }
        }
        Ok(Child::new(index, 0))
    }
}

struct Group<'a> {
    pieces: &'a mut [Piece],
    extent: Extent,
}

impl<'a> Group<'a> {
    fn new(pieces: &'a mut [Piece]) -> Self {
        let extent = pieces.iter().fold(Extent::EMPTY, |all, piece| all.union(&piece.extent()));
        Self { pieces, extent }
    }

    fn split(self, by_area: bool) -> [Self; 2] {
        let Self { pieces, extent } = self;
        let cheapest = match pieces.len() {
            _ if !by_area => None,
            ..=32 => cheapest_split::<8>(pieces),
            _ => cheapest_split::<BINS>(pieces),
        };
        let middle = cheapest.unwrap_or_else(|| {
            let axis = longest_axis(from_fn(|axis| (extent.high[axis] - extent.low[axis]).into()));
            pieces.select_nth_unstable_by(pieces.len() / 2, |a, b| a.center(axis).total_cmp(&b.center(axis)));
            pieces.len() / 2
        });
        let (first, second) = pieces.split_at_mut(middle);
        [Self::new(first), Self::new(second)]
    }
}

/// Moves the pieces of one side to the front, and counts them. `None` if no plane parts them.
fn cheapest_split<const N: usize>(pieces: &mut [Piece]) -> Option<usize> {
    const SAMPLE: usize = 512;
    let sample = || pieces.iter().step_by((pieces.len() / SAMPLE) | 1);
    // Slivers are long, so their middles may fill little of their box.
    let Extent { low, high } = sample().fold(Extent::EMPTY, |all, piece| {
        let middle = [piece.center(0), piece.center(1), piece.center(2), 0.0];
        all.union(&Extent { low: middle, high: middle })
    });
    let scales: [f32; 3] = from_fn(|axis| N as f32 / (high[axis] - low[axis]));
    let bin = |piece: &Piece, axis: usize| {
        (((piece.center(axis) - low[axis]) * scales[axis]) as u8 as usize).min(N - 1)
    };
    let mut bins = [[(Extent::EMPTY, 0.0); N]; 3];
    for piece in sample() {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (extent, count) = &mut bins[bin(piece, axis)];
            *extent = extent.union(&piece.extent());
            *count += 1.0;
        }
    }
    // A side with no piece costs NaN, and so never wins.
    let cost_so_far = |(all, total): &mut (Extent, f32), (extent, count): &(Extent, f32)| {
        *all = all.union(extent);
        *total += count;
        all.area() * *total
    };
    let mut least = f32::INFINITY;
    let mut best = None;
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = [0.0; N];
        let mut sum = (Extent::EMPTY, 0.0);
        (1..N).rev().for_each(|plane| above[plane] = cost_so_far(&mut sum, &bins[plane]));
        let mut sum = (Extent::EMPTY, 0.0);
        for plane in 1..N {
            let cost = cost_so_far(&mut sum, &bins[plane - 1]) + above[plane];
            if cost < least {
                least = cost;
                best = Some((axis, plane));
            }
        }
    }
    let (axis, plane) = best?;
    let mut below = 0;
    for at in 0..pieces.len() {
        let is_below = bin(&pieces[at], axis) < plane;
        pieces.swap(at, below);
        below += usize::from(is_below);
    }
    Some(below)
}
