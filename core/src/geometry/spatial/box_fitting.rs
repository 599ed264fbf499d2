//! Oriented boxes for distance queries.
//!
//! Take a tilted patch of width w on a smooth surface. Its axis-aligned box reaches about w away from the surface, so
//! for a distant point hundreds of such boxes are nearer than the nearest face, and must be opened. A box that is
//! aligned with the patch reaches only about w² times the curvature away.

use super::aabb::Aabb;
use super::bvh::{Bvh, Node};
use super::oriented_box::OrientedBox;
use crate::error::Result;
use crate::geometry::vector::{add, cross, dot, longest_axis, normal, scaled};
use crate::runtime::context::Context;

/// A node with more triangles than this is fitted to the boxes so many levels below it.
const LARGE: usize = 128;
const LEVELS: usize = 6;

impl Bvh {
    /// A box for each node of a tree over triangles. It is tilted wherever that makes it much the smaller.
    pub(crate) fn fitted_boxes(
        &self,
        corners: impl Fn(usize) -> [[f64; 3]; 3],
        context: Context,
    ) -> Result<Vec<OrientedBox>> {
        let mut boxes: Vec<_> = self.nodes.iter().map(|node| OrientedBox::axis_aligned(node.aabb)).collect();
        // Children come after their parent, so the last two normals here are its children's.
        let mut normals = Vec::new();
        let mut points = Vec::new();
        let mut below = Vec::new();
        for (index, Node { aabb, to_second, items, oriented }) in self.nodes.iter().enumerate().rev() {
            context.check_turn(index)?;
            points.clear();
            if *to_second == 0 {
                let triangles = self.items[items.start as usize..items.end as usize].iter();
                points.extend(triangles.flat_map(|&triangle| corners(triangle as usize)));
                let up =
                    points.as_chunks().0.iter().map(|[a, b, c]| normal(a, b, c)).fold([0.0; 3], aligned_sum);
                normals.push(up);
            } else {
                // Each box around boxes adds air.
                below.clear();
                below.push((index, if items.len() > LARGE { LEVELS } else { 1 }));
                while let Some((at, levels)) = below.pop() {
                    match self.nodes[at].to_second as usize {
                        step if step == 0 || levels == 0 => points.extend(boxes[at].vertices()),
                        step => below.extend([(at + 1, levels - 1), (at + step, levels - 1)]),
                    }
                }
                let up = normals.drain(normals.len() - 2..).fold([0.0; 3], aligned_sum);
                normals.push(up);
            }
            let up = normals[normals.len() - 1];
            // Tree cells follow the axes, so a side along one wastes little.
            let side = [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]][longest_axis(up)];
            let fitted = OrientedBox::around(points.iter().copied(), cross(&up, &side), up);
            let best = fitted.into_iter().chain(self.oriented.get(*oriented as usize).cloned());
            let best = best.min_by(|a, b| bulk(&a.bounds).total_cmp(&bulk(&b.bounds)));
            // Under an endless box the vertices above mean nothing.
            if let Some(best) =
                best.filter(|it| bulk(&it.bounds) < 0.8 * bulk(aabb) && aabb.magnitude().is_finite())
            {
                boxes[index] = best;
            }
        }
        Ok(boxes)
    }

    /// The same tree, with one of `boxes` for each node.
    pub(crate) fn with_boxes(&self, boxes: Vec<OrientedBox>) -> Self {
        let nodes =
            self.nodes.iter().zip(0..).map(|(node, oriented)| Node { oriented, ..node.clone() }).collect();
        Self { nodes, items: self.items.clone(), oriented: boxes }
    }
}

/// The two sides of a thin wall agree on its direction.
fn aligned_sum(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    add(&a, &scaled(&b, &dot(&a, &b).signum()))
}

/// Its volume with a thin skin, so that flat boxes can be compared too.
fn bulk(aabb: &Aabb) -> f64 {
    let mut extents = aabb.extents();
    extents.sort_by(f64::total_cmp);
    let skin = extents[1] / 200.0;
    extents.iter().map(|extent| extent + skin).product()
}
