//! The tree for rays from arrays: `f32` boxes, eight to a node, over leaves of eight triangles. Each eight are tested
//! side by side.
//!
//! It is slower to build than a [`Bvh`](super::bvh::Bvh), and several times quicker to walk. It lives in a frame in which
//! the mesh fits `[-1, 1]³`, so that one absolute [`GROWTH`] of each box covers every rounding.

mod building;
mod leaf;
mod pieces;
mod walk;

use self::leaf::Leaf;
use super::aabb::Aabb;
use crate::geometry::vector::{scaled, sub};

pub(crate) use walk::{BATCH, Walks};

const WIDTH: usize = 8;

/// In units of 2^-24, what can move a ray against a box on one axis, with the ray's start within ±4 and its walk under 3:
///
/// | | |
/// | --- | --- |
/// | doubles, on values under [`FARTHEST`] | 2 |
/// | the start, rounded, and its product with the inverse direction | 2 + 4 |
/// | the direction, rounded and then inverted, or raised to its least size | 6 + 1 |
/// | the side, rounded, and its product | 1 + 1 |
/// | their difference | 3 |
///
/// That is 20, and a box grows by 32. So each point that a ray shares with a piece lies in the stretch that is computed.
const GROWTH: f64 = 1.0 / (1 << 19) as f64;

/// How far, in the frame, the world's origin and a ray's may lie. Each is known to 2^-50 of that.
const FARTHEST: f64 = (1 << 23) as f64;

#[derive(Debug)]
pub(crate) struct RayTree {
    frame: Frame,
    /// The root is first.
    nodes: Vec<Node>,
    /// How many of them a path has at most.
    levels: usize,
    /// A sliver stands in several.
    leaves: Vec<Leaf>,
    /// No coordinate of the mesh is larger.
    pub(crate) magnitude: f64,
}

#[derive(Clone, Debug)]
#[repr(align(32))]
struct Node {
    /// For each axis, the low sides and then the high ones. A lane that is not used holds a box that no ray reaches.
    sides: [[[f32; WIDTH]; 2]; 3],
    children: [Child; WIDTH],
}

/// A node's index, or a leaf's and its count of triangles.
#[derive(Clone, Copy, Debug, Default)]
struct Child(u32);

impl Child {
    const COUNT_BITS: u32 = 4;
    const MOST_STARTS: usize = 1 << (u32::BITS - Self::COUNT_BITS);

    fn new(start: usize, count: usize) -> Self {
        Self((start << Self::COUNT_BITS | count) as u32)
    }

    #[inline(always)]
    fn start(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize
    }

    /// The same once so many nodes and leaves stand before its own.
    fn moved(self, [nodes, leaves]: [usize; 2]) -> Self {
        match self.count() {
            0 if self.start() == 0 => self,
            0 => Self::new(self.start() + nodes, 0),
            count => Self::new(self.start() + leaves, count),
        }
    }

    /// 0 for a node.
    #[inline(always)]
    fn count(self) -> usize {
        (self.0 % (1 << Self::COUNT_BITS)) as usize
    }
}

#[derive(Debug)]
struct Frame {
    center: [f64; 3],
    scale: f64,
}

impl Frame {
    /// `None` if doubles cannot place the mesh well enough.
    fn around(bounds: &Aabb) -> Option<Self> {
        let scale = 2.0 / bounds.extents().into_iter().fold(0.0, f64::max);
        ((1e-100..1e100).contains(&scale) && bounds.magnitude() * scale < FARTHEST)
            .then(|| Self { center: bounds.center(), scale })
    }

    #[inline(always)]
    fn apply(&self, point: &[f64; 3]) -> [f64; 3] {
        scaled(&sub(point, &self.center), &self.scale)
    }
}
