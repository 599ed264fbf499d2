//! The nearest points of a surface, for an array of floats.

use super::closest_point::ClosestPoint;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::outline::Facing;
use crate::geometry::predicates::nearest::{Feature, nearest_feature};
use crate::geometry::query::rays::arrays::{ACCURACY, RUN, exact_row};
use crate::geometry::query::rays::ray_cast::Surface;
use crate::geometry::spatial::morton::along_curve;
use crate::geometry::vector::{Point, dot, normal, scaled, sub};
use crate::number::Approx;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// What [`Surface::closest_point`] gives for each point, in floats.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoints {
    /// The lowest of the faces that are that near.
    pub faces: Vec<usize>,
    /// Each coordinate is within a billionth, or is the nearest float.
    pub points: Vec<[f64; 3]>,
    /// Each is within a billionth of itself.
    pub distances: Vec<f64>,
}

/// How to measure to a material's outline, and so never to a buried face.
#[derive(Clone, Copy)]
pub(crate) struct ToOutline<'a> {
    /// For each triangle, how it faces if all of it is on the outline.
    pub(crate) whole: &'a [Option<Facing>],
    /// The exact way, for a point whose nearest triangle is not.
    pub(crate) closest_point: &'a (dyn Fn(&Point) -> Result<ClosestPoint> + Sync),
}

struct Nearest {
    triangle: TriangleId,
    point: [f64; 3],
    distance: f64,
}

impl Mesh {
    pub(crate) fn closest_rows(
        &self,
        count: usize,
        point: &(dyn Fn(usize) -> [f64; 3] + Sync),
        outline: Option<ToOutline>,
        context: Context,
    ) -> Result<ClosestPoints> {
        if let Some(row) = (0..count).find(|&row| !point(row).iter().all(|it| it.is_finite())) {
            exact_row("points", row, point(row))?;
        }
        self.require_area(context)?;
        let surface = Surface::new(self, context)?;
        let size = self.assembly.instance_tree(context)?.aabb().magnitude();
        // Near points need the same parts of the tree in the processor's cache.
        let order = along_curve(context, count, point);
        let runs = parallel::map_jobs(context, order.chunks(RUN), |rows| {
            let nearest = |&row: &u32| {
                let floats = point(row as usize);
                let near = floats.map(Approx::near);
                let candidates = surface.candidates(near, context)?;
                let is_exposed =
                    |triangle: TriangleId| outline.is_none_or(|it| it.whole[triangle.index()].is_some());
                if let Some(proven) =
                    self.nearest_in_floats(&near, &candidates, size).filter(|it| is_exposed(it.triangle))
                {
                    return Ok(proven);
                }
                let target = exact_row("points", row as usize, floats)?;
                let mut exact = surface.closest_among(&target, candidates, context)?;
                if let Some(outline) = outline.filter(|_| !is_exposed(exact.triangle)) {
                    exact = (outline.closest_point)(&target)?;
                }
                let distance = match exact.squared_distance.to_f64() {
                    square if square.is_normal() => square.sqrt(),
                    _ => exact.squared_distance.sqrt_to_decimal(17).parse().expect("it is a decimal"),
                };
                Ok::<_, Error>(Nearest {
                    triangle: exact.triangle,
                    point: exact.point.map(|it| it.to_f64()),
                    distance,
                })
            };
            rows.iter().map(nearest).collect::<Result<Vec<_>>>()
        })?;
        let mut all = ClosestPoints {
            faces: vec![0; count],
            points: vec![[0.0; 3]; count],
            distances: vec![0.0; count],
        };
        for (row, nearest) in order.into_iter().map(|row| row as usize).zip(runs.into_iter().flatten()) {
            all.faces[row] = self.assembly.face_of(nearest.triangle);
            all.points[row] = nearest.point;
            all.distances[row] = nearest.distance;
        }
        Ok(all)
    }

    /// `None` unless floats prove that every candidate is nearest at the same corner or edge, or there is only one.
    fn nearest_in_floats(
        &self,
        target: &[Approx; 3],
        candidates: &[TriangleId],
        size: f64,
    ) -> Option<Nearest> {
        let first = self.assembly.find(*candidates.first()?);
        let corners @ [a, b, c] = &first.approx_corners();
        let feature = nearest_feature(corners, target)?;
        for &other in &candidates[1..] {
            let other = self.assembly.find(other);
            if nearest_feature(&other.approx_corners(), target)?.ends(other.vertices())?
                != feature.ends(first.vertices())?
            {
                return None;
            }
        }
        let away = match feature {
            Feature::Corner(at) => sub(target, &corners[at]),
            Feature::Edge(at) => {
                let offset = sub(target, &corners[at]);
                let edge = sub(&corners[(at + 1) % 3], &corners[at]);
                sub(&offset, &scaled(&edge, &dot(&offset, &edge).over(dot(&edge, &edge))))
            }
            Feature::Face => {
                let up = normal(a, b, c);
                scaled(&up, &dot(&sub(target, a), &up).over(dot(&up, &up)))
            }
        };
        let point = if let Feature::Corner(at) = feature { corners[at] } else { sub(target, &away) };
        let distance = dot(&away, &away).sqrt();
        let is_accurate = distance.error_bound() < ACCURACY / 2.0 * distance.value()
            && point.iter().all(|it| it.error_bound() < ACCURACY * size.min(1.0));
        is_accurate.then(|| Nearest {
            triangle: first.id(),
            point: point.map(Approx::value),
            distance: distance.value(),
        })
    }
}
