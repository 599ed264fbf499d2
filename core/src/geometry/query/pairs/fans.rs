//! Triangles that share a vertex with very many others.
//!
//! Their boxes all overlap there, so a BVH would try every pair. But two such triangles meet elsewhere only if they
//! leave that hub in a common direction, and a tree of directions finds those few.

use std::ops::ControlFlow::{self, Break, Continue};

use super::groups::Groups;
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::NONE;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::vector::{dot, sub};
use crate::number::Approx;
use crate::runtime::context::Context;

const LEAST_IN_FAN: u32 = 48;

/// A fan is named by its hub: the corner of a triangle that has the most triangles, if it has enough.
pub(crate) fn fans(positions: &[[u32; 3]], vertex_count: usize, bvh: &Bvh, context: Context) -> Groups {
    let mut uses = vec![0_u32; vertex_count];
    positions.as_flattened().iter().for_each(|&vertex| uses[vertex as usize] += 1);
    if uses.iter().all(|&count| count < LEAST_IN_FAN) {
        return Groups::default();
    }
    let hub = |corners: &[u32; 3]| {
        let busy = corners.iter().filter(|&&vertex| uses[vertex as usize] >= LEAST_IN_FAN);
        busy.max_by_key(|&&vertex| (uses[vertex as usize], vertex)).map_or(NONE, |&vertex| vertex)
    };
    Groups::new(positions.iter().map(hub).collect(), bvh, context)
}

/// Visits the pairs that share a fan, but for those that certainly meet only at its hub.
pub(crate) fn visit_pairs_in_fans(
    [fans, sheets]: [&Groups; 2],
    mesh: &IndexedMesh,
    positions: &[[u32; 3]],
    context: Context,
    mut visit: impl FnMut([usize; 2]) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let mut members: Vec<(u32, usize)> =
        fans.of_triangle.iter().copied().zip(0..).filter(|&(hub, _)| hub != NONE).collect();
    members.sort_unstable();
    let is_in_one_sheet = |fan: &[(u32, usize)]| fan.iter().all(|it| sheets.has_triangles([fan[0].1, it.1]));
    let mut turn = 0;
    for fan in members.chunk_by(|a, b| a.0 == b.0).filter(|fan| !is_in_one_sheet(fan)) {
        let arc = |&(hub, triangle): &(u32, usize)| {
            let at = positions[triangle].iter().position(|&vertex| vertex == hub).unwrap_or(0);
            let corners = mesh.approx_corners(triangle);
            around_arc([1, 2].map(|step| sub(&corners[(at + step) % 3], &corners[at])))
        };
        let arcs: Vec<Aabb> = fan.iter().map(arc).collect();
        let flow = Bvh::of_boxes(&arcs, context)?.visit_item_pairs(|[a, b]| {
            turn += 1;
            context.check_turn(turn)?;
            if arcs[a].overlaps(&arcs[b]) { visit([fan[a].1, fan[b].1]) } else { Ok(Continue(())) }
        })?;
        if flow.is_break() {
            return Ok(Break(()));
        }
    }
    Ok(Continue(()))
}

/// A box around the unit vectors between two edges. Their arc strays from its chord c by at most c²/4.
fn around_arc(edges: [[Approx; 3]; 2]) -> Aabb {
    let ends @ [from, to] = edges.map(|edge| edge.map(|component| component.over(dot(&edge, &edge).sqrt())));
    let chord = sub(&from, &to);
    // The margin is twice that bulge plus more than one rounding of 1, which also covers the rounding of these last
    // steps.
    let bulge = dot(&chord, &chord).upper() / 2.0 + 4.0 * f64::EPSILON;
    let [low, high] = Aabb::around_all(ends).corners;
    Aabb { corners: [low.map(|bound| bound - bulge), high.map(|bound| bound + bulge)] }
}
