//! A bounding hierarchy, built for one request: quick to make, and it never drops a touching item.

use std::array::from_fn;
use std::ops::Range;

use super::aabb::{Beam, Bounds};
use crate::deadline::Deadline;
use crate::error::Result;

const LEAF_SIZE: usize = 6;

/// Items are sorted along a Morton curve and split where their codes part.
#[derive(Debug)]
pub(crate) struct Hierarchy {
    /// In depth-first order, so a node's first child is the next node.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// The first node after this one's descendants.
    after: u32,
    /// The first of its items. They end where those of the node `after` begin.
    first: u32,
}

impl Hierarchy {
    /// `center` is any point near an item; it decides only how good the tree is.
    pub(crate) fn new(
        count: usize,
        center: impl Fn(usize) -> [f64; 3],
        bounds: impl Fn(usize) -> Bounds,
        deadline: Deadline,
    ) -> Result<Self> {
        let keys = (0..count as u64).collect();
        let mut builder =
            Builder { center, bounds, deadline, keys, nodes: Vec::with_capacity(count * 2 / 3) };
        if count > 0 {
            builder.build(0..count)?;
        }
        Ok(Self { nodes: builder.nodes, items: builder.keys.iter().map(|&key| key as u32).collect() })
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Every item that the beam may touch, in no order, with a t at or before the touch.
    pub(crate) fn candidates(&self, beam: &Beam) -> Vec<(f64, usize)> {
        let (mut found, mut at) = (Vec::with_capacity(32), 0);
        while let Some(node) = self.nodes.get(at) {
            let after = node.after as usize;
            let Some(entry) = beam.entry(&node.bounds) else {
                at = after;
                continue;
            };
            at += 1;
            if at == after {
                let end = self.nodes.get(after).map_or(self.items.len(), |next| next.first as usize);
                found.extend(self.items[node.first as usize..end].iter().map(|&item| (entry, item as usize)));
            }
        }
        found
    }
}

struct Builder<C, B> {
    center: C,
    bounds: B,
    deadline: Deadline,
    /// A Morton code in the high half, and an item in the low.
    keys: Vec<u64>,
    nodes: Vec<Node>,
}

impl<C: Fn(usize) -> [f64; 3], B: Fn(usize) -> Bounds> Builder<C, B> {
    fn build(&mut self, range: Range<usize>) -> Result<Bounds> {
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::EMPTY, after: 0, first: range.start as u32 });
        let bounds = if range.len() <= LEAF_SIZE {
            let items = self.keys[range].iter().map(|&key| key as u32 as usize);
            items.fold(Bounds::EMPTY, |all, item| all.union(&(self.bounds)(item)))
        } else {
            let middle = range.start + self.split(range.clone())?;
            self.build(range.start..middle)?.union(&self.build(middle..range.end)?)
        };
        self.nodes[index].bounds = bounds;
        self.nodes[index].after = self.nodes.len() as u32;
        Ok(bounds)
    }

    /// How many of the items go to the first child.
    fn split(&mut self, range: Range<usize>) -> Result<usize> {
        let differing = |keys: &[u64]| (keys[range.start] ^ keys[range.end - 1]) >> 32;
        // Coding a crowded cell afresh keeps one far vertex from spoiling the whole tree.
        if differing(&self.keys) == 0 {
            self.deadline.check()?;
            self.sort_along_curve(range.clone());
        }
        Ok(match differing(&self.keys).checked_ilog2() {
            Some(bit) => self.keys[range].partition_point(|key| key >> (32 + bit) & 1 == 0),
            None => range.len() / 2,
        })
    }

    fn sort_along_curve(&mut self, range: Range<usize>) {
        let keys = &mut self.keys[range];
        let center =
            |key: u64| (self.center)(key as u32 as usize).map(|x| if x.abs() < 1e150 { x } else { 0.0 });
        let all =
            keys.iter().fold(Bounds::EMPTY, |all, &key| all.union(&Bounds { corners: [center(key); 2] }));
        let scale = 1023.0 / (0..3).map(|axis| all.extent(axis)).fold(0.0, f64::max);
        for key in keys.iter_mut() {
            let center = center(*key);
            let [x, y, z] = from_fn(|axis| spread(((center[axis] - all.corners[0][axis]) * scale) as u32));
            *key = u64::from(x << 2 | y << 1 | z) << 32 | u64::from(*key as u32);
        }
        keys.sort_unstable();
    }
}

/// Puts two zero bits after each of ten.
fn spread(cell: u32) -> u32 {
    let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    steps.into_iter().fold(cell.min(1023), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
