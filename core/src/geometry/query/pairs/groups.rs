//! Sets of triangles whose own pairs a search for intersections passes over.

use crate::geometry::mesh::topology::NONE;
use crate::geometry::spatial::bvh::{Bvh, Subtree};
use crate::runtime::context::Context;

/// Both lists are empty if there is no group.
#[derive(Default)]
pub(crate) struct Groups {
    /// Each triangle's group, or [`NONE`].
    pub(crate) of_triangle: Vec<u32>,
    /// For each node, the group of all its triangles, if they have the same.
    of_node: Vec<u32>,
}

impl Groups {
    pub(crate) fn new(of_triangle: Vec<u32>, bvh: &Bvh, context: Context) -> Self {
        let common = |a: u32, b: u32| if a == b { a } else { NONE };
        let of_leaf = |triangles: &[u32]| {
            triangles.iter().map(|&it| of_triangle[it as usize]).reduce(common).unwrap_or(NONE)
        };
        Self { of_node: bvh.summarize(context, of_leaf, common), of_triangle }
    }

    #[inline(always)]
    pub(crate) fn has_subtrees(&self, [a, b]: [Subtree; 2]) -> bool {
        are_in_one(&self.of_node, [a.index, b.index])
    }

    #[inline(always)]
    pub(crate) fn has_triangles(&self, pair: [usize; 2]) -> bool {
        are_in_one(&self.of_triangle, pair)
    }
}

#[inline(always)]
fn are_in_one(groups: &[u32], [a, b]: [usize; 2]) -> bool {
    groups.get(a).is_some_and(|&group| (group != NONE) & (group == groups[b]))
}
