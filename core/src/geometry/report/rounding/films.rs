//! Shells that are flat films. Rounding could turn one inside out, and no slicer prints it.

use super::patchwork::{GONE, Singles};
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::spatial::unit;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::{cross, dot, length, sub};
use crate::number::{Approx, Number};
use crate::runtime::context::Context;

/// Drops each shell that lies between two planes under 1e-6 of `size` apart, unless nothing else would be left. It says
/// whether it dropped any.
pub(super) fn drop_from(
    rounded: &mut Singles,
    exact: &IndexedMesh,
    partners: &[[u32; 3]],
    size: &Number,
    context: Context,
) -> Result<bool> {
    let mut sets = UnionFind::singletons(partners.len());
    (0..)
        .zip(partners)
        .for_each(|(triangle, others)| others.iter().for_each(|&other| sets.join(triangle, other)));
    let mut members: Vec<(u32, usize)> = (0..partners.len()).map(|at| (sets.lowest(at as u32), at)).collect();
    members.sort_unstable();
    let thickest = Approx::from(size).lower() * 1e-6;
    let mut films = Vec::new();
    for shell in members.chunk_by(|a, b| a.0 == b.0) {
        context.check()?;
        let triangles = || shell.iter().map(|&(_, triangle)| triangle);
        if width(exact, triangles()) < thickest {
            films.extend(triangles());
        }
    }
    let is_dropped = (1..partners.len()).contains(&films.len());
    films.into_iter().filter(|_| is_dropped).for_each(|triangle| rounded.triangles[triangle] = GONE);
    Ok(is_dropped)
}

/// At least the extent of some triangles along the normal of the largest.
fn width(mesh: &IndexedMesh, triangles: impl Iterator<Item = usize> + Clone) -> f64 {
    let normal = |triangle: usize| {
        let [a, b, c] = &mesh.float_corners(triangle);
        cross(&sub(b, a), &sub(c, a))
    };
    let largest = triangles.clone().map(normal).max_by(|a, b| length(a).total_cmp(&length(b)));
    let direction = largest.and_then(unit).unwrap_or([1.0, 0.0, 0.0]).map(Approx::near);
    let heights = triangles.flat_map(|it| mesh.approx_corners(it)).map(|corner| dot(&corner, &direction));
    let [low, high] = heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| {
        [low.min(it.lower()), high.max(it.upper())]
    });
    (high - low) * (1.0 + 1e-9)
}
