//! The walk of two meshes' trees against each other.

use std::ops::ControlFlow::{Break, Continue};

use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::{Instance, InstanceTriangle};
use crate::geometry::spatial::bvh::{Narrowing, Subtree};
use crate::geometry::spatial::zonotope::Zonotope;
use crate::number::Approx;
use crate::runtime::context::Context;

/// [`Subtree::search_pairs`] over all instances, by a bound on distance.
pub(crate) fn search_leaf_pairs<'a>(
    [a, b]: [&'a Assembly; 2],
    mut upper_bound: f64,
    gap: impl Fn(&Zonotope, &Zonotope) -> Option<f64>,
    is_settled: impl Fn([&'a Instance; 2], [Subtree; 2]) -> Result<bool>,
    mut visit: impl FnMut([&'a Instance; 2], [Subtree; 2], f64) -> Result<Narrowing>,
    context: Context,
) -> Result<Narrowing> {
    for own in a.instances() {
        let around = own.aabb(context)?;
        let visit = |other: &'a Instance, _| {
            if let Some(roots) =
                own.mesh.oriented_bvh(context)?.root().zip(other.mesh.oriented_bvh(context)?.root())
            {
                let maps = [own.approx_map(), other.approx_map()];
                let visit = |leaves, upper_bound| visit([own, other], leaves, upper_bound);
                match Subtree::search_pairs(
                    roots.into(),
                    maps,
                    upper_bound,
                    &gap,
                    |pair| is_settled([own, other], pair),
                    visit,
                )? {
                    Continue(narrower) => upper_bound = narrower,
                    Break(()) => return Ok(Break(())),
                }
            }
            Ok(Continue(upper_bound))
        };
        if b.search(context, |volume| Some(volume.gap(&around)), visit)?.is_break() {
            return Ok(Break(()));
        }
    }
    Ok(Continue(upper_bound))
}

/// Whether `test` holds for some triangle of each mesh. It is tried on all that have an area and may meet.
pub(crate) fn any_near_pair(
    meshes: [&Assembly; 2],
    mut test: impl FnMut([InstanceTriangle; 2], [[[Approx; 3]; 3]; 2]) -> Result<bool>,
    context: Context,
) -> Result<bool> {
    let visit = |[a, b]: [&Instance; 2], leaves: [Subtree; 2], upper_bound| {
        context.check()?;
        let of_b = b.proper_triangles(leaves[1], context)?;
        for (first, own, aabb) in a.proper_triangles(leaves[0], context)? {
            for &(second, other, _) in of_b.iter().filter(|it| it.2.overlaps(&aabb)) {
                let pair = [
                    InstanceTriangle { instance: a, index: first },
                    InstanceTriangle { instance: b, index: second },
                ];
                if test(pair, [own, other])? {
                    return Ok(Break(()));
                }
            }
        }
        Ok(Continue(upper_bound))
    };
    let may_meet = |a: &Zonotope, b: &Zonotope| (!a.is_apart_from(b)).then_some(0.0);
    Ok(search_leaf_pairs(meshes, 0.0, may_meet, |_, _| Ok(false), visit, context)?.is_break())
}
