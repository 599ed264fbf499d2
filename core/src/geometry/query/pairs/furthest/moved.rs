//! The points of one surface that lie further than a limit from another, as boxes around pieces of its triangles.
//!
//! A piece is dropped once one triangle proves all of it within 1.009 limits, and kept once GJK proves all of it beyond
//! the limit. Any other piece is cut: where it has a far point, by the plane that parts that point from a near triangle.

use std::ops::ControlFlow::{Break, Continue};

use super::{Corner, Furthest, Run, Search, Vector};
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::gjk::{Polytope, gap};
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::unit;
use crate::geometry::spatial::volume::Volume;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{dot, sub};
use crate::runtime::context::Context;
use crate::runtime::parallel;

pub(crate) struct MovedPiece {
    /// Within half the limit of the box around its far points.
    pub(crate) aabb: Aabb,
    /// One of those.
    pub(crate) point: Vector,
}

/// The meshes are as for [`furthest`](super::furthest), and the limit is at least 1e-7 of their size.
pub(crate) fn moved_pieces(pair: [&Mesh; 2], limit: f64, context: Context) -> Result<Vec<MovedPiece>> {
    let enough = |_| 1.009 * limit;
    let search = Search::new(pair, &enough, context)?;
    let runs = parallel::map_jobs(
        context,
        search.sources.chunks(search.sources.len().div_ceil(32).max(256)),
        |sources| {
            let best = Furthest {
                point: Default::default(),
                squared_distance: Default::default(),
                upper_bound: 0.0,
            };
            // No point is further than infinity, so none is measured exactly.
            let mut run = Run { search: &search, best, distance: f64::INFINITY, target: None };
            let mut found = Vec::new();
            sources.iter().try_for_each(|&source| run.find_moved(source, limit, &mut found))?;
            Ok::<_, Error>(found)
        },
    )?;
    Ok(runs.into_iter().flatten().collect())
}

impl Run<'_> {
    fn find_moved(&mut self, source: u32, limit: f64, found: &mut Vec<MovedPiece>) -> Result<()> {
        let search = self.search;
        self.cover(source, |run, piece, corners, targets| {
            let mut ends = corners.into_iter().map(|it| it.position).zip(targets);
            let Some((point, _)) =
                ends.find(|(point, target)| search.distance(*target, point) > 1.005 * limit)
            else {
                return Ok(Continue(run.takeover(piece, corners, targets)));
            };
            let points: Vec<Vector> = piece.iter().map(|it| it.position).collect();
            let aabb = Aabb::spanning(&points);
            let blocker =
                if aabb.diagonal() < limit / 2.0 { None } else { search.any_within(&points, limit)? };
            if let Some(blocker) = blocker {
                return Ok(Continue(search.parting(piece, &point, blocker, 1.002 * limit)));
            }
            found.push(MovedPiece { aabb, point });
            search.context.check_memory(32 * size_of_val(&found[..])).map(Break)
        })
    }
}

impl Search<'_> {
    /// A triangle that may come within `limit` of the hull of some points.
    fn any_within(&self, points: &[Vector], limit: f64) -> Result<Option<usize>> {
        let piece = Polytope { points, slack: self.slack };
        let around = Aabb::spanning(points).grown(limit + self.slack);
        let may_hold = |volume: Volume| {
            volume.aabb.overlaps(&around) && gap(&piece, &Zonotope::of(volume, None), limit..limit) <= limit
        };
        let mut found = None;
        _ = self.to.bvh(self.context)?.visit_items(may_hold, |target| {
            found = (gap(&piece, &Hull::of(&self.to.approx_corners(target)), limit..limit) <= limit)
                .then_some(target);
            Ok(if found.is_some() { Break(()) } else { Continue(()) })
        })?;
        Ok(found)
    }

    /// A value at each corner of a piece, which is positive only further than `reach` from a triangle, as `point` is.
    fn parting(&self, piece: &[Corner], point: &Vector, target: usize, reach: f64) -> Option<Vec<f64>> {
        let triangle = Hull::within(self.to.float_corners(target), 0.0);
        let (_, [nearest, _]) = triangle.guess_nearest(&Hull::within([*point; 3], 0.0));
        let way = unit(sub(point, &nearest))?;
        let values: Vec<f64> =
            piece.iter().map(|it| dot(&way, &sub(&it.position, &nearest)) - reach).collect();
        (values.iter().any(|&it| it > self.slack) && values.iter().any(|&it| it < -self.slack))
            .then_some(values)
    }
}
