//! Building a [`RayTree`] from the top, by the surface area heuristic over bins.

use std::array::from_fn;

use super::pieces::{Extent, Piece};
use super::{Child, Frame, LEAF_SIZE, LeafTriangle, Node, RayTree, WIDTH, pieces};
use crate::error::Result;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::longest_axis;
use crate::runtime::context::Context;
use crate::runtime::parallel;
use crate::runtime::parallel::WORTH_A_THREAD;

const BINS: usize = 16;
/// Below this many nodes, groups are halved by their count. That bounds the depth.
const DEEPEST: usize = 20;

impl RayTree {
    /// For points that are results of `approximate`. `None` if `f32` boxes do not suit them.
    pub(crate) fn new(
        points: Vec<[f64; 3]>,
        triangles: &[[u32; 3]],
        context: Context,
    ) -> Result<Option<Self>> {
        let point = |vertex: u32| points[vertex as usize];
        let spans = triangles.iter().map(|corners| Aabb::spanning(&corners.map(point)));
        let bounds = spans.fold(Aabb::EMPTY, |all, span| all.union(&span));
        let Some(frame) = Frame::around(&bounds).filter(|_| triangles.len() < Child::MOST_STARTS / 4) else {
            return Ok(None);
        };
        let corners = |triangle: usize| triangles[triangle].map(|vertex| frame.apply(&point(vertex)));
        let Some(mut pieces) = pieces::of_triangles(triangles.len(), corners, context)? else {
            return Ok(None);
        };
        let mut nodes = Vec::with_capacity(pieces.len() / 8);
        add(Group::new(&mut pieces, 0), 0, &mut nodes, context)?;
        nodes.shrink_to_fit();
        let leaf = |piece: &Piece| LeafTriangle {
            index: piece.triangle,
            vertices: triangles[piece.triangle as usize],
        };
        Ok(Some(Self {
            frame,
            levels: levels(&nodes, 0),
            nodes,
            leaves: pieces.iter().map(leaf).collect(),
            points,
            magnitude: bounds.magnitude(),
        }))
    }
}

fn levels(nodes: &[Node], index: usize) -> usize {
    // A lane that is not used leads to the root.
    let below = nodes[index].children.iter().filter(|child| child.count() == 0 && child.start() != 0);
    1 + below.map(|child| levels(nodes, child.start())).max().unwrap_or(0)
}

struct Group<'a> {
    pieces: &'a mut [Piece],
    /// Where they start among all.
    start: usize,
    extent: Extent,
}

/// Appends a node over the group, and all below it.
fn add(group: Group, depth: usize, nodes: &mut Vec<Node>, context: Context) -> Result<Child> {
    let is_large = group.pieces.len() > WORTH_A_THREAD;
    if group.pieces.len() > 256 {
        context.check()?;
    }
    let mut groups = Vec::with_capacity(WIDTH);
    groups.push(group);
    // Groups that would need nodes of their own come first.
    let urgency = |group: &Group| (group.pieces.len() > LEAF_SIZE, group.extent.area().to_bits());
    while groups.len() < WIDTH
        && let Some(at) =
            (0..groups.len()).filter(|&at| groups[at].pieces.len() > 1).max_by_key(|&at| urgency(&groups[at]))
    {
        let halves = groups.swap_remove(at).split(depth < DEEPEST);
        groups.extend(halves);
    }
    let extent = |lane: usize| groups.get(lane).map_or(Extent::EMPTY, |group| group.extent);
    let sides =
        from_fn(|axis| [from_fn(|lane| extent(lane).low[axis]), from_fn(|lane| extent(lane).high[axis])]);
    let index = nodes.len();
    nodes.push(Node { sides, children: [Child(0); WIDTH] });
    let child = |group: Group, nodes: &mut Vec<Node>| match group.pieces.len() {
        count @ ..=LEAF_SIZE => Ok(Child::new(group.start, count)),
        _ => add(group, depth + 1, nodes, context),
    };
    if is_large && context.has_idle_cpu() {
        let apart = parallel::map_jobs(context, groups.into_iter(), |group| {
            let mut own = Vec::new();
            child(group, &mut own).map(|child| (child, own))
        })?;
        for (lane, (child, own)) in apart.into_iter().enumerate() {
            let offset = nodes.len();
            nodes[index].children[lane] = child.moved(offset);
            nodes.extend(
                own.into_iter()
                    .map(|node| Node { children: node.children.map(|it| it.moved(offset)), ..node }),
            );
        }
    } else {
        for (lane, group) in groups.into_iter().enumerate() {
            nodes[index].children[lane] = child(group, nodes)?;
        }
    }
    Ok(Child::new(index, 0))
}

impl<'a> Group<'a> {
    fn new(pieces: &'a mut [Piece], start: usize) -> Self {
        let extent = pieces.iter().fold(Extent::EMPTY, |all, piece| all.union(&piece.extent()));
        Self { pieces, start, extent }
    }

    fn split(self, by_area: bool) -> [Self; 2] {
        let Self { pieces, start, extent } = self;
        let cheapest = match pieces.len() {
            _ if !by_area => None,
            ..=4 => None,
            5..=32 => cheapest_split::<6>(pieces, &extent),
            _ => cheapest_split::<BINS>(pieces, &extent),
        };
        let middle = cheapest.unwrap_or_else(|| {
            let axis = longest_axis(from_fn(|axis| (extent.high[axis] - extent.low[axis]).into()));
            pieces.select_nth_unstable_by(pieces.len() / 2, |a, b| a.center(axis).total_cmp(&b.center(axis)));
            pieces.len() / 2
        });
        let (first, second) = pieces.split_at_mut(middle);
        [Self::new(first, start), Self::new(second, start + middle)]
    }
}

/// Moves the pieces of one side to the front, and counts them. `None` if no plane parts them.
fn cheapest_split<const N: usize>(pieces: &mut [Piece], extent: &Extent) -> Option<usize> {
    const SAMPLE: usize = 512;
    let scales: [f32; 3] = from_fn(|axis| N as f32 / 2.0 / (extent.high[axis] - extent.low[axis]));
    let bin = |piece: &Piece, axis: usize| {
        (((piece.center(axis) - 2.0 * extent.low[axis]) * scales[axis]) as u8 as usize).min(N - 1)
    };
    let mut bins = [[(Extent::EMPTY, 0.0); N]; 3];
    for piece in pieces.iter().step_by((pieces.len() / SAMPLE) | 1) {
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
