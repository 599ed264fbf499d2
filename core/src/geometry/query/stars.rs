//! Vertices whose triangles certainly meet each other in no more than what they share.
//!
//! Seen along some axis, such a star has every triangle turning one way, and closes after one turn. So its triangles
//! lie side by side. Most pairs with overlapping boxes are in one star, and this settles them all at once.

use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::Topology;
use crate::geometry::predicates::triangle_triangle::NeighbourFilter;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::{normal, sub};

/// For each vertex, whether its star is such.
pub(super) fn flat_stars(mesh: &IndexedMesh, topology: &Topology) -> Vec<bool> {
    // Bit k is set while all normals point up axis k, and bit k + 3 while all point down it.
    let mut views = vec![0b111_111_u8; mesh.vertices.len()];
    // Along each axis, how many triangles lie across a line through the vertex: two for each turn.
    let mut crossings = vec![[0_u8; 3]; mesh.vertices.len()];
    // At other vertices each edge has a triangle on either side, so the star closes.
    topology.irregular.iter().flat_map(|edge| edge.ends).for_each(|end| views[end as usize] = 0);
    for (triangle, positions) in topology.triangles.iter().enumerate() {
        let corners @ [a, b, c] = &mesh.approximate_corners(triangle);
        let filter = NeighbourFilter::within(&Aabb::spanning(corners).corners);
        let (up, edges) = (normal(a, b, c), [sub(b, a), sub(c, b), sub(a, c)]);
        let (mut seen, mut across) = (0, [[0; 3]; 3]);
        for axis in 0..3 {
            let slants = [0, 1, 2].map(|edge| filter.slant(&edges[edge], axis));
            let is_certain = slants[0].1 & slants[1].1 & slants[2].1;
            seen |= (filter.facing(up[axis]) * u8::from(is_certain)) << axis;
            for corner in 0..3 {
                // One edge arrives and one leaves, so they go the same way if their far ends are on either side.
                across[corner][axis] = u8::from(slants[corner].0 == slants[(corner + 2) % 3].0);
            }
        }
        for (&vertex, across) in positions.iter().zip(across) {
            views[vertex as usize] &= seen;
            for (count, more) in crossings[vertex as usize].iter_mut().zip(across) {
                *count = count.saturating_add(more);
            }
        }
    }
    let is_flat = |(views, crossings): (u8, [u8; 3])| {
        (0..3).any(|axis| views >> axis & 0b1001 != 0 && crossings[axis] == 2)
    };
    views.into_iter().zip(crossings).map(is_flat).collect()
}
