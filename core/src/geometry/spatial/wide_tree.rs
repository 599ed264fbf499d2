//! The tree for the distance from a point: oriented boxes, four to a node and side by side.
//!
//! A search is bound by latency: it waits for a node to load, and then for the distance that says where to go next.
//! With four children to a node, a path has half as many such waits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};

use super::aabb::Aabb;
use super::bvh::{Bvh, Subtree};
use super::oriented_box::OrientedBox;
use crate::error::Result;

const WIDTH: usize = 4;

#[derive(Debug)]
pub(crate) struct WideTree {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

/// The parts of an [`OrientedBox`] for each child.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Node {
    axes: [[[f64; WIDTH]; 3]; 3],
    corners: [[[f64; WIDTH]; 3]; 2],
    children: [Child; WIDTH],
}

/// A leaf of `count` items from `start`. With no items it is node `start`, unless that is the root.
#[derive(Clone, Copy, Debug, Default)]
struct Child {
    start: u32,
    count: u32,
}

impl WideTree {
    /// `boxes` has one for each node of `bvh`.
    pub(crate) fn new(bvh: &Bvh, boxes: &[OrientedBox]) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(bvh.nodes.len() / 4),
            items: Vec::with_capacity(bvh.items.len()),
        };
        if let Some(root) = bvh.root() {
            tree.add(root, boxes);
        }
        tree
    }

    fn add(&mut self, subtree: Subtree, boxes: &[OrientedBox]) -> Child {
        let mut children = vec![subtree];
        while children.len() < WIDTH
            && let Some(largest) = (0..children.len()).max_by_key(|&at| children[at].items().len())
            && let Some(halves) = children[largest].children()
        {
            children.splice(largest..=largest, halves);
        }
        let index = self.nodes.len();
        self.nodes.push(Node::default());
        for (lane, child) in children.into_iter().enumerate() {
            self.nodes[index].children[lane] = if child.children().is_some() {
                self.add(child, boxes)
            } else {
                let leaf = Child { start: self.items.len() as u32, count: child.items().len() as u32 };
                self.items.extend(child.items());
                leaf
            };
            let node = &mut self.nodes[index];
            let OrientedBox { axes, bounds } = &boxes[child.index];
            let lanes = node.axes.iter_mut().chain(&mut node.corners).flatten();
            lanes
                .zip(axes.iter().chain(&bounds.corners).flatten())
                .for_each(|(lanes, part)| lanes[lane] = *part);
        }
        Child { start: index as u32, count: 0 }
    }

    /// [`Bvh::search`] by the distance from a small box, times `scale`. It always opens the node with the least bound
    /// of all, and so none that lies past the answer.
    #[inline]
    pub(crate) fn search(
        &self,
        mut upper_bound: f64,
        (around, scale): (Aabb, f64),
        mut visit: impl FnMut(usize, f64) -> Result<f64>,
    ) -> Result<f64> {
        // A key holds a distance and a child in one integer. Floats from 0 up are ordered like their bits, and the
        // child's place overwrites the low 32, which rounds the lower bound down.
        const PLACE: u64 = u32::MAX as u64;
        let mut waiting = BinaryHeap::with_capacity(128);
        let mut next = Child::default();
        let level = Level::new();
        loop {
            let start = next.start as usize;
            let mut nearest = u64::MAX;
            if next.count > 0 {
                for &item in &self.items[start..start + next.count as usize] {
                    upper_bound = visit(item as usize, upper_bound)?;
                }
            } else if let Some(node) = self.nodes.get(start) {
                for (lane, (gap, child)) in
                    node.gaps(&around, scale, level).into_iter().zip(node.children).enumerate()
                {
                    if gap <= upper_bound && child.start | child.count != 0 {
                        let key = gap.to_bits() & !PLACE | (start * WIDTH + lane) as u64;
                        if nearest != u64::MAX {
                            waiting.push(Reverse(key.max(nearest)));
                        }
                        nearest = key.min(nearest);
                    }
                }
            }
            let key = match nearest {
                u64::MAX => waiting.pop().map_or(u64::MAX, |it| it.0),
                _ => waiting
                    .peek_mut()
                    .filter(|top| top.0 < nearest)
                    .map_or(nearest, |mut top| std::mem::replace(&mut top.0, nearest)),
            };
            if key == u64::MAX || f64::from_bits(key & !PLACE) > upper_bound {
                return Ok(upper_bound);
            }
            let place = (key & PLACE) as usize;
            next = self.nodes[place / WIDTH].children[place % WIDTH];
        }
    }
}

impl Node {
    /// Kept apart from its caller, the loop is compiled to vector instructions.
    #[inline(never)]
    fn gaps(&self, around: &Aabb, scale: f64, level: Level) -> [f64; WIDTH] {
        dispatch!(level, _ => self.gaps_in_lanes(around, scale))
    }

    #[inline(always)]
    fn gaps_in_lanes(&self, around: &Aabb, scale: f64) -> [f64; WIDTH] {
        let mut gaps = [0.0; WIDTH];
        for (lane, gap) in gaps.iter_mut().enumerate() {
            let of_lane = |[x, y, z]: &[[f64; WIDTH]; 3]| [x[lane], y[lane], z[lane]];
            let [x, y, z] = &self.axes;
            let [low, high] = &self.corners;
            let bounds = Aabb { corners: [of_lane(low), of_lane(high)] };
            *gap = OrientedBox { axes: [of_lane(x), of_lane(y), of_lane(z)], bounds }.gap(around) * scale;
        }
        gaps
    }
}
