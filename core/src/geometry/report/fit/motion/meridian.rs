//! Lower bounds on the distance that hold in every pose of a turn, by circular projection onto a meridian plane. They
//! prove a pin clear of its bore without a search over the angle.
//!
//! A turn keeps each point's distance r from the axis and its height z along it. Two points are at least as far apart
//! as their images (r, z) in the meridian plane.
//!
//! Across a triangle z is affine. And r is convex, so it is at most the mean of the corners' radii, and at least the
//! affine function that measures along any one radial direction. So the image lies in the hull of six points: the
//! triangle's profile. The triangles of a ring have nearly the same one, so profiles are put on a grid and tried once.

use std::ops::ControlFlow::{Break, Continue};

use foldhash::{HashMap, HashMapExt};

use crate::error::{Error, Result};
use crate::geometry::mesh::instance::Instance;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::gjk::{Convex, Polytope, gap};
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, dot, scaled, sub};
use crate::runtime::context::Context;
use crate::runtime::parallel;

type Vector = [f64; 3];

/// For each moving triangle, at most its distance from the fixed part in any pose. Bounds near `distance` are good to
/// a share of 0.001, where the profiles allow. The axis has length 1, and runs through the origin.
///
/// It also gives the two triangles with the least bound, which in a full turn come about that close.
pub(super) fn bounds_in_any_pose(
    [moving, fixed]: &[Instance; 2],
    axis: &Vector,
    distance: f64,
    context: Context,
) -> Result<(Vec<f64>, Option<[usize; 2]>)> {
    /// A triangle with more neighbours than this gets no bound.
    const MOST_TRIES: usize = 96;
    let step = distance / 5000.0;
    let (own, others) = parallel::join(
        context,
        moving.mesh.triangles.len() > parallel::WORTH_A_THREAD,
        || Profiles::of(moving, axis, step, context),
        || Profiles::of(fixed, axis, step, context),
    );
    let (own, others) = (own?, others?);
    let boxes: Vec<Aabb> = (0..others.distinct.len()).map(|at| others.aabb(at)).collect();
    let tree = Bvh::of_boxes(&boxes, context)?;
    let bounds = parallel::map(context, own.distinct.len(), |at| {
        context.check_turn(at)?;
        let around = own.aabb(at);
        let mut tries = 0;
        let mut nearest = None;
        let visit = |other: usize, bound: f64| {
            if boxes[other].gap(&around) > bound {
                return Ok(Continue(bound));
            }
            tries += 1;
            // Lowering the bound by 0.05% lets the search prune the many profiles that nearly tie with this one.
            let least = 0.9995 * gap(&own.hull(at), &others.hull(other), 0.0..2.0 * bound);
            nearest = if least < bound { Some(other) } else { nearest };
            Ok(if least > 0.0 && tries <= MOST_TRIES { Continue(bound.min(least)) } else { Break(()) })
        };
        let found = tree.search(distance, |volume| Some(volume.gap(&around)), visit)?;
        Ok::<_, Error>(found.continue_value().map_or((0.0, None), |bound| (bound, nearest)))
    })?;
    let pairs = bounds
        .iter()
        .enumerate()
        .filter_map(|(at, &(bound, other))| Some((bound, [own.examples[at], others.examples[other?]])));
    let nearest = pairs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair);
    Ok((own.of_triangle.iter().map(|&profile| bounds[profile as usize].0).collect(), nearest))
}

struct Profiles {
    distinct: Vec<[Vector; 6]>,
    /// A triangle that has each.
    examples: Vec<usize>,
    of_triangle: Vec<u32>,
    slack: f64,
}

impl Profiles {
    fn of(part: &Instance, axis: &Vector, step: f64, context: Context) -> Result<Self> {
        let mut profiles =
            Self { distinct: Vec::new(), examples: Vec::new(), of_triangle: Vec::new(), slack: 0.0 };
        let mut index_of = HashMap::new();
        for triangle in 0..part.mesh.triangles.len() {
            context.check_turn(triangle)?;
            let hull = Hull::of(&part.approx_corners(triangle));
            let radial = hull.corners.map(|corner| sub(&corner, &scaled(axis, &dot(axis, &corner))));
            let feet = (0..3).map(|at| {
                let edge = sub(&radial[(at + 1) % 3], &radial[at]);
                add(
                    &radial[at],
                    &scaled(
                        &edge,
                        &(-dot(&radial[at], &edge) / (dot(&edge, &edge) + 1e-300)).clamp(0.0, 1.0),
                    ),
                )
            });
            // Any vector of length 1 or 0 gives a lower bound, and that towards the nearest point the best.
            let outward =
                feet.min_by(|a, b| dot(a, a).total_cmp(&dot(b, b))).and_then(unit).unwrap_or_default();
            let mut corners = [0, 1, 2].map(|at| {
                [
                    dot(&radial[at], &outward),
                    dot(&radial[at], &radial[at]).sqrt(),
                    dot(axis, &hull.corners[at]),
                ]
                .map(|it| (it / step).round() * step)
            });
            corners.sort_by(|a, b| a[2].total_cmp(&b[2]).then(a[0].total_cmp(&b[0])));
            profiles.slack = profiles.slack.max(0.75 * step + 2.0 * hull.slack());
            profiles.of_triangle.push(
                *index_of.entry(corners.map(|it| it.map(f64::to_bits))).or_insert_with(|| {
                    profiles
                        .distinct
                        .push(std::array::from_fn(|at| [corners[at / 2][at % 2], corners[at / 2][2], 0.0]));
                    profiles.examples.push(triangle);
                    profiles.distinct.len() as u32 - 1
                }),
            );
        }
        Ok(profiles)
    }

    fn hull(&self, at: usize) -> Polytope<'_> {
        Polytope { points: &self.distinct[at], slack: self.slack }
    }

    fn aabb(&self, at: usize) -> Aabb {
        Aabb::spanning(&self.distinct[at]).grown(self.slack)
    }
}
