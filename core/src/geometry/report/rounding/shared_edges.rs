//! Gives each body its own vertices where bodies share an edge, so that every edge has two faces by index.

use foldhash::{HashMap, HashSet};

use super::patchwork::Singles;
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::report::components::partner_across_material;
use crate::geometry::union_find::UnionFind;
use crate::runtime::context::Context;

/// For each side of each triangle of a sound mesh, the triangle that bounds the same material there.
pub(super) fn partners(mesh: &IndexedMesh, context: Context) -> Result<Vec<[u32; 3]>> {
    let of_triangle = |triangle: usize| {
        context.check_turn(triangle)?;
        let partner = |side| partner_across_material(mesh, triangle, side, context);
        Ok([partner(0)?, partner(1)?, partner(2)?])
    };
    (0..mesh.triangles.len()).map(of_triangle).collect()
}

pub(super) fn split(mesh: &mut Singles, partners: &[[u32; 3]]) {
    // A corner is number 3 t + k. The corners of one fan around a vertex keep one copy of it.
    let mut fans = UnionFind::singletons(3 * partners.len());
    let live: Vec<usize> = mesh.live().map(|it| it as usize).collect();
    for &triangle in &live {
        for (side, &other) in partners[triangle].iter().enumerate() {
            let vertex = mesh.triangles[triangle][side];
            let corner = mesh.triangles[other as usize].iter().position(|&it| it == vertex);
            corner
                .into_iter()
                .for_each(|corner| fans.join((3 * triangle + side) as u32, 3 * other + corner as u32));
        }
    }
    let mut is_taken = vec![false; mesh.points.len()];
    for corner in live.iter().flat_map(|&triangle| 3 * triangle..3 * triangle + 3) {
        let first = fans.lowest(corner as u32) as usize;
        let vertex = mesh.triangles[first / 3][first % 3];
        let is_copy = first == corner && std::mem::replace(&mut is_taken[vertex as usize], true);
        mesh.triangles[corner / 3][corner % 3] = if is_copy { mesh.copy_of(vertex) } else { vertex };
    }

    // Where the material joins up again around both ends, the copies are one. A vertex in the middle parts them.
    let mut seen = HashSet::default();
    let mut middles: HashMap<usize, Vec<[u32; 3]>> = HashMap::default();
    for &triangle in &live {
        for (side, &other) in partners[triangle].iter().enumerate() {
            let [from, to] = [0, 1].map(|next| mesh.triangles[triangle][(side + next) % 3]);
            if from < to && !seen.insert([from, to]) {
                let middle = mesh.add_middle([from, to]);
                middles.entry(triangle).or_default().push([from, to, middle]);
                middles.entry(other as usize).or_default().push([to, from, middle]);
            }
        }
    }
    let mut middles: Vec<_> = middles.into_iter().collect();
    middles.sort_unstable();
    for (triangle, cuts) in middles {
        let mut pieces = vec![mesh.triangles[triangle]];
        for [from, to, middle] in cuts {
            let holds = |piece: &[u32; 3]| piece.contains(&from) && piece.contains(&to);
            let Some(at) = pieces.iter().position(holds) else { continue };
            let with = |old: u32| pieces[at].map(|vertex| if vertex == old { middle } else { vertex });
            let [first, second] = [with(to), with(from)];
            pieces[at] = first;
            pieces.push(second);
        }
        mesh.triangles[triangle] = pieces[0];
        mesh.triangles.extend(&pieces[1..]);
    }
}
