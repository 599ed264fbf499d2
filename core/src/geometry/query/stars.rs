//! Vertices whose triangles certainly meet each other in no more than what they share.
//!
//! Seen along some axis, such a star has every triangle turning one way, and closes after one turn. So its triangles
//! lie side by side. Most pairs with overlapping boxes are in one star, and this settles them all at once.

use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::Topology;
use crate::geometry::predicates::triangle_triangle::NeighbourFilter;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::{normal, sub};
use crate::parallel;

/// What some triangles at a vertex look like along the three axes.
#[derive(Clone, Copy)]
struct View {
    /// Bit k is set if all their normals certainly point up axis k, and bit k + 3 if all point down it.
    facing: u8,
    /// Along each axis, how many of them lie across a line through the vertex: two for each turn.
    across: [u8; 3],
}

/// For each vertex, whether its star is such.
pub(super) fn flat_stars(mesh: &IndexedMesh, topology: &Topology, deadline: Deadline) -> Result<Vec<bool>> {
    let mut stars = vec![View { facing: 0b111_111, across: [0; 3] }; mesh.vertices.len()];
    // At other vertices each edge has a triangle on either side, so the star closes.
    topology.irregular.iter().flat_map(|edge| edge.ends).for_each(|end| stars[end as usize].facing = 0);
    let runs = parallel::map_runs(topology.triangles.len(), 1 << 14, |run| {
        deadline
            .check()
            .map(|()| run.map(|triangle| views(&mesh.approximate_corners(triangle))).collect::<Vec<_>>())
    })?;
    for (&vertex, view) in
        topology.triangles.as_flattened().iter().zip(runs.iter().flat_map(|run| run.as_flattened()))
    {
        let star = &mut stars[vertex as usize];
        star.facing &= view.facing;
        for (count, more) in star.across.iter_mut().zip(view.across) {
            *count = count.saturating_add(more);
        }
    }
    let is_flat =
        |star: &View| (0..3).any(|axis| star.facing >> axis & 0b1001 != 0 && star.across[axis] == 2);
    Ok(stars.iter().map(is_flat).collect())
}

/// One triangle, at each of its corners.
#[inline(always)]
fn views(corners @ [a, b, c]: &[[f64; 3]; 3]) -> [View; 3] {
    let filter = NeighbourFilter::within(&Aabb::spanning(corners).corners);
    let (up, edges) = (normal(a, b, c), [sub(b, a), sub(c, b), sub(a, c)]);
    let (mut facing, mut across) = (0, [[0; 3]; 3]);
    for axis in 0..3 {
        let slant = |edge: usize| filter.slant(&edges[edge], axis);
        let slants = [slant(0), slant(1), slant(2)];
        facing |= (filter.facing(up[axis]) * u8::from(slants[0].1 & slants[1].1 & slants[2].1)) << axis;
        for corner in 0..3 {
            // One edge arrives and one leaves, so they go the same way if their far ends are on either side.
            across[corner][axis] = u8::from(slants[corner].0 == slants[(corner + 2) % 3].0);
        }
    }
    across.map(|across| View { facing, across })
}
