//! What changed between two outlines by more than a limit.
//!
//! Rounding or a new meshing leaves a film all over a part. So the changes are found from the points that moved, and
//! the boolean differences are taken only within their bounds.

use std::ops::ControlFlow::Continue;

use super::change::{Change, ChangeKind, MaterialChanges};
use crate::error::Result;
use crate::geometry::boolean::solid::{Location, Solid};
use crate::geometry::listed::Listed;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::query::pairs::furthest::moved::moved_pieces;
use crate::geometry::shape::cuboid::Cuboid;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// `flat` has the two outlines as lone meshes in `frame`, and `unshared` the triangles that each has alone.
pub(super) fn thick_changes(
    outlines: [&Mesh; 2],
    [flat, unshared]: [&[Mesh; 2]; 2],
    frame: &LocalFrame,
    limit: f64,
    [max_listed, digits]: [usize; 2],
    context: Context,
) -> Result<MaterialChanges> {
    let mut boxes = [Vec::new(), Vec::new()];
    for (own, other) in
        [(0, 1), (1, 0)].into_iter().filter(|&(own, _)| unshared[own].assembly.triangle_count() > 0)
    {
        let pieces = moved_pieces([&unshared[own], &flat[other]], limit, context)?;
        let solid = Solid::new(&flat[other], context)?;
        let is_inside =
            |at: usize| Result::Ok(solid.locate(&exact(pieces[at].point)?, context)? == Location::Inside);
        for (piece, is_inside) in pieces.iter().zip(parallel::map(context, pieces.len(), is_inside)?) {
            // An earlier face that is now inside was covered, and a later one that was inside was laid bare.
            boxes[usize::from(is_inside != (own == 0))].push(piece.aabb.grown(2.0 * limit));
        }
    }
    let mut changes = Vec::new();
    let [before, after] = outlines;
    for ((kind, [own, other]), boxes) in
        [(ChangeKind::Added, [after, before]), (ChangeKind::Removed, [before, after])].into_iter().zip(boxes)
    {
        let boxes = merged(boxes, limit, context)?;
        let in_world = |corner: [f64; 3]| Result::Ok(frame.point_in_world(&exact(corner)?));
        let bounds =
            |it: &Aabb| Result::Ok(Bounds { min: in_world(it.corners[0])?, max: in_world(it.corners[1])? });
        let bounds: Vec<Bounds> = boxes.iter().map(bounds).collect::<Result<_>>()?;
        if bounds.is_empty() {
            continue;
        }
        let block = |it: &Bounds| Result::Ok(Mesh::from(&Cuboid::new(it.min.clone(), it.max.clone())?));
        let blocks = [Mesh::joined(&bounds.iter().map(block).collect::<Result<Vec<_>>>()?)?];
        let within = |mesh: &Mesh| mesh.carved(&[], &blocks, context).map(|it| it.mesh);
        let (own, other) = parallel::join(context, true, || within(own), || within(other));
        let difference = own?.carved(&[other?], &[], context)?.mesh;
        let difference = difference.indexed();
        let tree = Bvh::of_boxes(&boxes, context)?;
        let mut triangles = vec![Vec::new(); boxes.len()];
        for &triangle in difference.triangles.iter() {
            let corner = frame.point_in_frame(&difference.vertices.point(triangle[0])).map(|it| it.to_f64());
            let corner = Aabb::spanning(&[corner]);
            let holder = tree
                .items_where(|it| it.overlaps(&corner))
                .into_iter()
                .find(|&it| boxes[it as usize].overlaps(&corner));
            triangles[holder.expect("the difference lies within the boxes") as usize].push(triangle);
        }
        for (bounds, triangles) in bounds.into_iter().zip(triangles) {
            let body =
                Mesh::of_outline(IndexedMesh::of_used_vertices(&difference.vertices, &triangles), context)?;
            changes.push(Change {
                kind,
                volume: body.placed_outline(context)?.volume(digits as u8, context)?,
                bounds,
            });
        }
    }
    let total =
        |kind| changes.iter().filter(|it| it.kind == kind).fold(Number::ZERO, |sum, it| sum + &it.volume);
    let [added_volume, removed_volume] = [ChangeKind::Added, ChangeKind::Removed].map(total);
    changes.sort_by_cached_key(|it| (-it.volume.rounded(digits as u8), it.bounds.min.clone()));
    let count = changes.len();
    changes.truncate(max_listed);
    Ok(MaterialChanges { added_volume, removed_volume, changes: Listed { count, first: changes } })
}

fn exact([x, y, z]: [f64; 3]) -> Result<Point> {
    Ok([x.try_into()?, y.try_into()?, z.try_into()?])
}

/// Joins the boxes that meet, until none do. Their corners are on a grid far finer than `limit`, which keeps them short.
fn merged(mut boxes: Vec<Aabb>, limit: f64, context: Context) -> Result<Vec<Aabb>> {
    let step = (limit.log2().floor() - 10.0).exp2();
    for Aabb { corners: [low, high] } in &mut boxes {
        (*low, *high) = (low.map(|it| (it / step).floor() * step), high.map(|it| (it / step).ceil() * step));
    }
    // Neighbours in the list mostly meet, and joining them first spares the tree most of its pairs.
    boxes.dedup_by(|next, last| last.overlaps(next).then(|| *last = last.union(next)).is_some());
    loop {
        let mut sets = UnionFind::singletons(boxes.len());
        let mut turn = 0;
        _ = Bvh::of_boxes(&boxes, context)?.visit_item_pairs(|[a, b]| {
            turn += 1;
            if boxes[a].overlaps(&boxes[b]) {
                sets.join(a as u32, b as u32);
            }
            context.check_turn(turn).map(Continue)
        })?;
        let mut joined = vec![Aabb::EMPTY; boxes.len()];
        for (at, aabb) in (0..).zip(&boxes) {
            let set = &mut joined[sets.lowest(at) as usize];
            *set = set.union(aabb);
        }
        joined.retain(|it| !it.is_empty());
        if joined.len() == boxes.len() {
            return Ok(joined);
        }
        boxes = joined;
    }
}
