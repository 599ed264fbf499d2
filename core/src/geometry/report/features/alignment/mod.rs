//! Moves one version of a part rigidly onto another. All of it is in floats, and an estimate.
//!
//! Poses are proposed, and each is scored by the share of sample points that it lays on the other surface, with more
//! samples as fewer poses are left. The best is refined by Chen and Medioni's point-to-plane ICP, on the points that
//! coincide, so that a changed boss does not pull the rest off.

mod pose;
mod proposals;

use std::array::from_fn;

use self::pose::Pose;
use super::facets::Facets;
use super::fitting::{LeastSquares, Vector, exactly, to_place};
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::shape::transform::Transform;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::hull::distance_to_triangle;
use crate::geometry::spatial::unit;
use crate::geometry::spatial::wide_tree::WideTree;
use crate::geometry::vector::{cross, dot, length, mix, normal, sub};
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// What [`Mesh::alignment`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alignment {
    /// Rigid to 1e-12, and in short decimals.
    pub rows: [[Number; 4]; 3],
    /// The same as a map.
    pub transform: Transform,
    /// About what share of the moved surface then coincides with the other, from 0 to 1.
    pub coinciding_share: f64,
    /// The same before it is moved.
    pub unmoved_share: f64,
}

const SAMPLE_COUNT: usize = 1 << 14;

struct Sample {
    point: Vector,
    normal: Vector,
}

/// The surface that is to be met, and samples of the one that moves, at one scale.
struct Fit<'a> {
    target: &'a IndexedMesh,
    tree: &'a WideTree,
    samples: &'a [Sample],
    size: f64,
    /// Points that are this near coincide.
    reach: f64,
    context: Context<'a>,
}

/// What [`Mesh::alignment`] does.
pub(crate) fn alignment(moving: &Mesh, fixed: &Mesh, context: Context) -> Result<Alignment> {
    moving.require_area(context).map_err(|error| error.about("after"))?;
    fixed.require_area(context).map_err(|error| error.about("before"))?;
    let frames = [LocalFrame::around(&[moving], context)?, LocalFrame::around(&[fixed], context)?];
    let [own, target] = [frames[0].flatten(moving, context)?, frames[1].flatten(fixed, context)?];
    let ratio = (&frames[1].scale / &frames[0].scale).to_f64();
    let size = target.bvh(context)?.aabb().diagonal();
    let samples = samples_of(&own, ratio);
    let tolerance = ((&moving.tolerance + &fixed.tolerance) * &frames[1].scale).to_f64();
    let fit = Fit {
        target: &target,
        tree: target.wide_tree(context)?,
        samples: &samples,
        size,
        reach: 2e-4 * size + tolerance,
        context,
    };

    let rows = from_fn(|row| from_fn(|column| f64::from(row == column)));
    let shift =
        frames[1].point_in_frame(&frames[0].point_in_world(&Default::default())).map(|it| it.to_f64());
    let unmoved = Pose { rows, shift };
    let mut regions = [Facets::new(&own, 0.05, context)?.all, Facets::new(&target, 0.05, context)?.all];
    regions[0]
        .iter_mut()
        .for_each(|it| (it.area, it.centroid) = (it.area * ratio * ratio, it.centroid.map(|it| it * ratio)));
    let mut poses = [vec![unmoved], proposals::by_flat_regions(regions, size)].concat();
    let principal = |samples: &[Sample]| {
        proposals::principal_frame(&samples.iter().map(|it| it.point).collect::<Vec<_>>())
    };
    let axes = principal(&samples).zip(principal(&samples_of(&target, 1.0)));
    let rough = axes.map_or(Vec::new(), |(own, other)| proposals::by_principal_axes([&own, &other]));
    poses.extend(parallel::map_jobs(context, [rough, vec![unmoved]].concat().into_iter(), |pose| {
        fit.refined(pose, 256, size / 4.0)
    })?);
    let mut pose = fit.refined(fit.best_of(poses)?, 4096, 4.0 * fit.reach)?;
    if samples
        .iter()
        .take(64)
        .all(|it| length(&sub(&pose.apply(&it.point), &unmoved.apply(&it.point))) < 1e-7 * size)
    {
        pose = unmoved;
    }

    // The shift is worked out for the rounded turn, at a point of the part, so that a far origin costs no accuracy.
    let snapped = |it: f64| if (it - it.round()).abs() < 1e-9 { it.round() } else { it };
    let turn = pose.rows.map(|row| row.map(|it| to_place(&exactly(snapped(it)), -12)));
    let anchor = samples.first().map_or([0.0; 3], |it| it.point);
    let from = frames[0].point_in_world(&anchor.map(|it| exactly(it / ratio)));
    let to = frames[1].point_in_world(&pose.apply(&anchor).map(exactly));
    let last_place = fixed.assembly.size(context)?.decimal_exponent().unwrap_or(0) - 9;
    let rows: [[Number; 4]; 3] = from_fn(|row| {
        let [x, y, z] = turn[row].clone();
        [x, y, z, to_place(&(&to[row] - dot(&turn[row], &from)), last_place)]
    });
    let transform = Transform::new(rows.clone()).map_err(|_| {
        Error::invalid("align", "the two differ too much in size to be aligned; check their units")
    })?;
    Ok(Alignment {
        transform,
        rows,
        coinciding_share: fit.score(&pose, 4096)?,
        unmoved_share: fit.score(&unmoved, 4096)?,
    })
}

/// Points all over a surface, by area, in an order whose every start is spread evenly. One in eight goes by triangle
/// instead, so that a small feature has its say.
fn samples_of(mesh: &IndexedMesh, scale: f64) -> Vec<Sample> {
    let mut total = 0.0;
    let running = |triangle| {
        let [a, b, c] = &mesh.float_corners(triangle);
        total += length(&normal(a, b, c));
        total
    };
    let totals: Vec<f64> = (0..mesh.triangles.len()).map(running).collect();
    let sample = |index: usize| {
        let [share, u, v] = [0.618_033_988_750, 0.754_877_666_247, 0.569_840_290_998]
            .map(|it| (0.5 + index as f64 * it).fract());
        let triangle = if index % 8 == 7 {
            (share * totals.len() as f64) as usize
        } else {
            totals.partition_point(|&it| it < share * total)
        };
        let corners @ [a, b, c] = &mesh.float_corners(triangle.min(totals.len() - 1));
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        Some(Sample {
            point: mix(corners, &[1.0 - u - v, u, v]).map(|it| it * scale),
            normal: unit(normal(a, b, c))?,
        })
    };
    (0..SAMPLE_COUNT).filter_map(sample).collect()
}

impl Fit<'_> {
    /// A corner and the normal of the nearest triangle within `reach` that lies about as a moved sample does.
    fn nearest(&self, pose: &Pose, sample: &Sample, reach: f64) -> Result<Option<(Vector, Vector)>> {
        let (point, way) = (pose.apply(&sample.point), pose.turn(&sample.normal));
        let mut least = reach;
        let mut found = None;
        self.tree.search(reach, (Aabb::spanning(&[point]), 1.0), |triangle, _| {
            let corners @ [a, b, c] = &self.target.float_corners(triangle);
            let distance = distance_to_triangle(corners, &point);
            if distance < least
                && let Some(up) = unit(normal(a, b, c))
            {
                (least, found) = (distance, Some((*a, up)));
            }
            Ok(0.999 * least)
        })?;
        Ok(found.filter(|(_, up)| dot(up, &way).abs() > 0.7))
    }

    fn score(&self, pose: &Pose, count: usize) -> Result<f64> {
        self.context.check()?;
        let samples = &self.samples[..count.min(self.samples.len())];
        let hits = samples.iter().try_fold(0, |hits, it| {
            Result::Ok(hits + usize::from(self.nearest(pose, it, self.reach)?.is_some()))
        })?;
        Ok(hits as f64 / samples.len().max(1) as f64)
    }

    /// By successive halving. Of equals, the earliest wins.
    fn best_of(&self, proposed: Vec<Pose>) -> Result<Pose> {
        let mut poses: Vec<Pose> = Vec::new();
        let probes = &self.samples[..self.samples.len().min(4)];
        for pose in proposed.into_iter().filter(|it| it.shift.iter().all(|it| it.is_finite())) {
            let is_same = |other: &Pose| {
                probes.iter().all(|it| {
                    length(&sub(&pose.apply(&it.point), &other.apply(&it.point))) < self.reach / 4.0
                })
            };
            if !poses.iter().any(is_same) {
                poses.push(pose);
            }
            self.context.check()?;
        }
        for (count, kept) in [(64, 256), (512, 48), (4096, 8), (SAMPLE_COUNT, 1)] {
            let scores = parallel::map_jobs(self.context, poses.iter(), |pose| self.score(pose, count))?;
            let mut ranked: Vec<(f64, Pose)> = scores.into_iter().zip(poses).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let least = ranked.first().map_or(0.0, |it| it.0) - 2.0 / (count as f64).sqrt();
            poses = ranked.into_iter().take(kept).filter(|it| it.0 >= least).map(|it| it.1).collect();
        }
        poses
            .pop()
            .ok_or_else(|| Error::invalid("align", "the two lie too far apart to be aligned; translate one"))
    }

    /// Each round keeps the points within three times the usual miss of the last.
    fn refined(&self, mut pose: Pose, count: usize, mut reach: f64) -> Result<Pose> {
        for _ in 0..30 {
            self.context.check()?;
            let mut rows = Vec::new();
            let center = self.samples.first().map_or([0.0; 3], |it| pose.apply(&it.point));
            for sample in self.samples.iter().take(count) {
                let Some((base, up)) = self.nearest(&pose, sample, reach)? else { continue };
                let point = pose.apply(&sample.point);
                let [x, y, z] = cross(&sub(&point, &center), &up).map(|it| it / self.size);
                rows.push(([x, y, z, up[0], up[1], up[2]], dot(&up, &sub(&base, &point))));
            }
            if rows.len() < 6 {
                break;
            }
            let mut misses: Vec<f64> = rows.iter().map(|row| row.1.abs()).collect();
            let usual = *misses.select_nth_unstable_by(rows.len() * 7 / 10, f64::total_cmp).1;
            let [a, b, c, x, y, z] = LeastSquares::of(rows.into_iter()).solve(1e-7);
            let moved = length(&[a, b, c]) + length(&[x, y, z]);
            pose = pose.nudged(&center, [a, b, c].map(|it| it / self.size), &[x, y, z]);
            let next = (3.0 * usual + moved).max(reach / 4.0).max(2e-6 * self.size);
            if next >= reach && moved < 1e-4 * reach {
                break;
            }
            reach = reach.min(next);
        }
        Ok(pose)
    }
}
