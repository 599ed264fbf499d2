//! The point of a surface that is nearest to another.
//!
//! Floats bound each triangle's distance from both sides. Only those that could be the nearest are measured exactly.

use super::ray_cast::Surface;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::geometry::mesh::assembly::Mesh;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::predicates::nearest::{Feature, nearest_feature, weights_on};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Volume;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{Point, dot, mix, rough, scaled, sub, sum};
use crate::number::{Integer, Number, Rough, over_one_denominator};

/// The point of a [`Surface`] that is nearest to another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClosestPoint {
    /// The lowest of the faces that are that near.
    pub face: usize,
    /// The point on that face.
    pub point: Point,
    /// The distance itself is a square root; see [`Number::sqrt_to_decimal`].
    pub squared_distance: Number,
}

impl Mesh {
    /// Refuses a mesh that nothing can be near.
    pub(crate) fn require_area(&self, deadline: Deadline) -> Result<()> {
        for Instance { mesh, .. } in self.instances() {
            if mesh.degenerate_triangles(deadline)?.len() < mesh.triangles.len() {
                return Ok(());
            }
        }
        Err(Error::invalid(
            "",
            "the mesh has no face with an area, so there is no distance to it; give it one",
        ))
    }
}

impl Surface<'_> {
    /// The nearest point on a face with an area. It fails if there is no such face.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Surface};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let nearest = Surface::new(&cube, Deadline::NEVER)?.closest_point(&point([5, 1, 6]), Deadline::NEVER)?;
    /// assert_eq!((nearest.point, nearest.squared_distance), (point([2, 1, 2]), Number::from(25)));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn closest_point(&self, point: &Point, deadline: Deadline) -> Result<ClosestPoint> {
        self.mesh.require_area(deadline)?;
        let near = rough(point);
        let (mut best, mut seen) = (None::<(usize, Foot)>, Vec::new());
        for triangle in self.rivals(near, deadline)? {
            // The faces around a nearest corner or edge all tie, and the first of them has won.
            let (instance, own) = self.mesh.find(triangle);
            let vertices =
                instance.ordered(instance.mesh.triangles[own]).map(|vertex| instance.first.vertex + vertex);
            let ends = match nearest_feature(&instance.rough_corners(own), &near) {
                Some(Feature::Corner(at)) => Some([vertices[at]; 2]),
                Some(Feature::Edge(at)) => Some([vertices[at], vertices[(at + 1) % 3]]),
                _ => None,
            };
            if ends.is_some_and(|[from, to]| {
                seen.iter().rev().take(16).any(|it| *it == [from, to] || *it == [to, from])
            }) {
                continue;
            }
            seen.extend(ends);
            deadline.check()?;
            let foot = Foot::new(&instance.corners(own), point);
            if best.as_ref().is_none_or(|(_, best)| foot.is_nearer_than(best)) {
                best = Some((triangle, foot));
            }
        }
        let (triangle, Foot { point, below, square }) = best.expect("some face has an area");
        Ok(ClosestPoint {
            face: self.mesh.face_of(triangle),
            point: point.map(|above| Number::quotient(&above, &below)),
            squared_distance: Number::quotient(&square, &below.pow(2)),
        })
    }

    /// The triangles that floats cannot rule out, ascending.
    fn rivals(&self, point: [Rough; 3], deadline: Deadline) -> Result<Vec<usize>> {
        deadline.check()?;
        let (around, hull, mut rivals) = (Aabb::around(point), Hull::of(&[point]), Vec::with_capacity(32));
        let horizon = self.mesh.search(
            deadline,
            |volume| Some(volume.gap(&around)),
            |instance, horizon| {
                let (degenerate, bvh) =
                    (instance.mesh.degenerate_triangles(deadline)?, instance.mesh.snug_bvh(deadline)?);
                let mut way = [0.0; 3];
                let visit = |triangle: usize, horizon: f64| {
                    let corners = Hull::of(&instance.rough_corners(triangle));
                    // The way to the nearest so far is a good one to judge the others along.
                    if hull.gap_along(&corners, &way) > horizon
                        || degenerate.binary_search(&(triangle as u32)).is_ok()
                    {
                        return Ok(horizon);
                    }
                    let feature =
                        nearest_feature(&corners.corners, &hull.corners[0]).unwrap_or(Feature::Face);
                    let guess = corners.point_at(weights_on(feature, &corners.corners, &hull.corners[0]));
                    let ([least, most], direction) = hull.distance(&corners, [hull.corners[0], guess]);
                    rivals.extend((least <= horizon).then_some((instance.first.triangle + triangle, least)));
                    way = direction.filter(|_| most < horizon).unwrap_or(way);
                    Ok(horizon.min(most))
                };
                match &instance.placement {
                    None => bvh.search(horizon, |volume| Some(volume.gap(&around)), visit),
                    Some(placement) => {
                        // Distances in its own frame serve if the map scales them all alike.
                        let scale = placement
                            .squared_scale
                            .as_ref()
                            .map(|square| Rough::from(square).sqrt().lower())
                            .filter(|it| *it > 0.0);
                        let (in_frame, spot) = (
                            Aabb::around(placement.rough_to_frame.apply(&point)),
                            Zonotope::of(Volume::upright(&around), None),
                        );
                        let gap = |volume: Volume| match scale {
                            Some(scale) => volume.gap(&in_frame) * scale,
                            None => Zonotope::of(volume, Some(&placement.rough_to_world)).gap(&spot),
                        };
                        bvh.search(horizon, |volume| Some(gap(volume)), visit)
                    }
                }
            },
        )?;
        let mut rivals: Vec<usize> =
            rivals.into_iter().filter(|&(_, least)| least <= horizon).map(|(triangle, _)| triangle).collect();
        rivals.sort_unstable();
        Ok(rivals)
    }
}

/// The nearest point of one triangle, over the denominator `below`, and its squared distance over the square of that.
struct Foot {
    point: [Integer; 3],
    below: Integer,
    square: Integer,
}

impl Foot {
    fn new([a, b, c]: &[Point; 3], target: &Point) -> Self {
        let ([a, b, c, target], below) = over_one_denominator([a, b, c, target]);
        let corners = [a, b, c];
        let weights = weights_on(
            nearest_feature(&corners, &target).expect("exact signs are never open"),
            &corners,
            &target,
        );
        let (point, total) = (mix(&corners, &weights), sum(&weights));
        let step = sub(&point, &scaled(&target, &total));
        Self { point, below: below * total, square: dot(&step, &step) }
    }

    fn is_nearer_than(&self, other: &Self) -> bool {
        &self.square * other.below.sqr() < &other.square * self.below.sqr()
    }
}
