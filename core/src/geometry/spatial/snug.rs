//! A tree for distances. An upright box stands off a tilted patch by about its size, so from afar hundreds of them are
//! as near as the nearest face. A box along the patch stands off by about the square of that.

use super::aabb::Aabb;
use super::bvh::{Bvh, Node};
use super::oriented_box::OrientedBox;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::vector::{add, cross, dot, longest_axis, normal, scaled};

impl Bvh {
    /// The same tree over triangles, with an oriented box wherever that is much the smaller.
    pub(crate) fn snug(&self, corners: impl Fn(usize) -> [[f64; 3]; 3], deadline: Deadline) -> Result<Self> {
        let mut snug = Self { nodes: self.nodes.clone(), items: self.items.clone(), oriented: Vec::new() };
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
                for child in [1, *to_second as usize].map(|step| &snug.nodes[index + step]) {
                    let oriented = snug.oriented.get(child.oriented as usize);
                    points.extend(oriented.map_or_else(|| child.aabb.vertices(), OrientedBox::vertices));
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
            let best = best.filter(|it| bulk(&it.bounds) < 0.8 * bulk(aabb));
            snug.nodes[index].oriented = best.as_ref().map_or(u32::MAX, |_| snug.oriented.len() as u32);
            snug.oriented.extend(best);
        }
        Ok(snug)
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
