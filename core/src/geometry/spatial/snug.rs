//! A tree for distances. An upright box stands off a tilted patch by about its size, so from afar hundreds of them are
//! as near as the nearest face. A box along the patch stands off by about the square of that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::aabb::Aabb;
use super::bvh::{Bvh, Node, Subtree, Volume};
use super::oriented_box::OrientedBox;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::vector::{add, cross, dot, longest_axis, normal, scaled};

/// Every node has an oriented box, at its own index, so a search need not wait for the node to find it.
#[derive(Debug)]
pub(crate) struct SnugBvh(Bvh);

impl Bvh {
    /// The same tree over triangles. A box is tilted wherever that makes it much the smaller.
    pub(crate) fn snug(
        &self,
        corners: impl Fn(usize) -> [[f64; 3]; 3],
        deadline: Deadline,
    ) -> Result<SnugBvh> {
        let mut boxes: Vec<_> = self.nodes.iter().map(|node| OrientedBox::upright(node.aabb)).collect();
        // Children come after their parent, so the last two normals here are its children's.
        let (mut normals, mut points) = (Vec::new(), Vec::new());
        for (index, Node { aabb, to_second, items, oriented }) in self.nodes.iter().enumerate().rev() {
            deadline.check_turn(index)?;
            points.clear();
            if *to_second == 0 {
                let triangles = self.items[items.start as usize..items.end as usize].iter();
                points.extend(triangles.flat_map(|&triangle| corners(triangle as usize)));
                let up =
                    points.as_chunks().0.iter().map(|[a, b, c]| normal(a, b, c)).fold([0.0; 3], aligned_sum);
                normals.push(up);
            } else {
                points
                    .extend([1, *to_second as usize].iter().flat_map(|step| boxes[index + step].vertices()));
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
                best.filter(|it| bulk(&it.bounds) < 0.8 * bulk(aabb) && aabb.reach().is_finite())
            {
                boxes[index] = best;
            }
        }
        let nodes =
            self.nodes.iter().zip(0..).map(|(node, oriented)| Node { oriented, ..node.clone() }).collect();
        Ok(SnugBvh(Self { nodes, items: self.items.clone(), oriented: boxes }))
    }
}

impl SnugBvh {
    pub(crate) fn root(&self) -> Option<Subtree<'_>> {
        self.0.root()
    }

    /// [`Bvh::search`] for distances, where the nearer child often leads astray. It always opens the node with the
    /// least bound of all, and so none that lies past the answer.
    #[inline]
    pub(crate) fn search(
        &self,
        mut horizon: f64,
        gap: impl Fn(Volume) -> f64,
        mut visit: impl FnMut(usize, f64) -> Result<f64>,
    ) -> Result<f64> {
        // From 0 up, floats are in the order of their bits. The low ones make way for the node, which rounds down.
        const NODE: u64 = u32::MAX as u64;
        let Bvh { nodes, items, oriented } = &self.0;
        let (mut waiting, mut next) = (BinaryHeap::with_capacity(128), self.root().map(|_| 0));
        loop {
            let is_within = move |key: &u64| f64::from_bits(key & !NODE) <= horizon;
            let Some(index) = next.filter(is_within).map(|key| (key & NODE) as usize) else {
                return Ok(horizon);
            };
            let node = &nodes[index];
            if node.to_second == 0 {
                for &item in &items[node.items.start as usize..node.items.end as usize] {
                    horizon = visit(item as usize, horizon)?;
                }
                next = waiting.pop().map(|Reverse(key)| key);
                continue;
            }
            let mut keys = [index as u64 + 1, index as u64 + u64::from(node.to_second)];
            for key in &mut keys {
                let gap = gap(Volume {
                    aabb: &nodes[*key as usize].aabb,
                    oriented: Some(&oriented[*key as usize]),
                });
                *key |= if gap > 0.0 { gap.to_bits() & !NODE } else { 0 };
            }
            let (nearer, farther) = (Reverse(keys[0].min(keys[1])), keys[0].max(keys[1]));
            if is_within(&farther) {
                waiting.push(Reverse(farther));
            }
            let other = waiting.peek_mut().filter(|top| **top > nearer);
            next = Some(other.map_or(nearer, |mut top| std::mem::replace(&mut *top, nearer)).0);
        }
    }
}

/// The two sides of a thin wall agree on its direction.
fn aligned_sum(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    add(&a, &scaled(&b, &dot(&a, &b).signum()))
}

/// Its volume with a thin skin, so that flat boxes can be compared too.
fn bulk(aabb: &Aabb) -> f64 {
    let extents = aabb.extents();
    let skin = extents.iter().sum::<f64>() / 500.0;
    extents.iter().map(|extent| extent + skin).product()
}
