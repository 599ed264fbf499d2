//! The point of a surface that is nearest to another, by a best-first search of a BVH.
//!
//! Floats bound each triangle's distance from both sides. Only those that could be the nearest are measured exactly.

use std::ops::ControlFlow::Continue;

use fearless_simd::{Level, dispatch};

use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::{Instance, TriangleId};
use crate::geometry::predicates::nearest::{Feature, nearest_feature};
use crate::geometry::query::rays::ray_cast::Surface;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::volume::Volume;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{Point, add, approx, dot, normal, scaled, sub};
use crate::number::{Approx, Integer, Number, over_one_denominator};
use crate::runtime::context::Context;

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
    /// The triangle of `face` that holds the point.
    pub(crate) triangle: TriangleId,
}

impl Mesh {
    /// Refuses a mesh that nothing can be near.
    pub(crate) fn require_area(&self, context: Context) -> Result<()> {
        for Instance { mesh, .. } in self.assembly.instances() {
            if mesh.degenerate_triangles(context)?.len() < mesh.triangles.len() {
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
    pub fn closest_point<'c>(&self, point: &Point, context: impl Into<Context<'c>>) -> Result<ClosestPoint> {
        let context = context.into();
        self.mesh.require_area(context)?;
        self.closest_among(point, self.candidates(approx(point), context)?, context)
    }

    pub(crate) fn closest_among(
        &self,
        point: &Point,
        candidates: Vec<TriangleId>,
        context: Context,
    ) -> Result<ClosestPoint> {
        let near = approx(point);
        let mut best = None::<(TriangleId, Foot)>;
        let mut seen = Vec::new();
        for triangle in candidates {
            // The faces around a nearest corner or edge all tie, and the first of them has won.
            let found = self.mesh.assembly.find(triangle);

            let feature = nearest_feature(&found.approx_corners(), &near);
            let ends = feature.and_then(|it| it.ends(found.vertices()));
            if ends.is_some_and(|ends| seen.iter().rev().take(16).any(|it| *it == ends)) {
                continue;
            }
            seen.extend(ends);
            context.check()?;
            let foot = Foot::new(&found.corners(), point, feature);
            if best.as_ref().is_none_or(|(_, best)| foot.is_nearer_than(best)) {
                best = Some((triangle, foot));
            }
        }
        let (triangle, Foot { point, denominator, square: [square, per] }) =
            best.expect("some face has an area");
        Ok(ClosestPoint {
            triangle,
            face: self.mesh.assembly.face_of(triangle),
            point: point.map(|numerator| Number::quotient(&numerator, &denominator)),
            squared_distance: Number::quotient(&square, &per),
        })
    }

    /// The triangles that floats cannot rule out, ascending.
    pub(crate) fn candidates(&self, point: [Approx; 3], context: Context) -> Result<Vec<TriangleId>> {
        context.check()?;
        let around = Aabb::around(point);
        let hull = Hull::of(&[point]);
        let level = Level::new();
        let mut candidates = Vec::with_capacity(32);
        let searched = self.mesh.assembly.search(
            context,
            |volume| Some(volume.gap(&around)),
            |instance, upper_bound| {
                let degenerate = instance.mesh.degenerate_triangles(context)?;
                let mut way = [0.0; 3];
                let size = instance.mesh.bvh(context)?.aabb().magnitude();
                let mut visit = |triangle: usize, upper_bound: f64| {
                    let tight = || Hull::of(&instance.approx_corners(triangle));
                    let is_placed = instance.placement.is_some();
                    let quick = if is_placed {
                        tight()
                    } else {
                        Hull::within(instance.mesh.float_corners(triangle), size)
                    };
                    // The direction to the nearest point so far is a good separating axis for the other triangles.
                    if (hull.gap_along(&quick, &way) > upper_bound) | hull.is_box_beyond(&quick, upper_bound)
                        || degenerate.binary_search(&(triangle as u32)).is_ok()
                    {
                        return Ok(upper_bound);
                    }
                    let corners = if is_placed { quick } else { tight() };
                    let ([least, most], direction) =
                        dispatch!(level, _ => hull.distance_to_triangle(&corners));
                    candidates.extend((least <= upper_bound).then_some((instance.id(triangle), least)));
                    way = direction.filter(|_| most < upper_bound).unwrap_or(way);
                    Ok(upper_bound.min(most))
                };
                let Some(placement) = &instance.placement else {
                    return instance
                        .mesh
                        .wide_tree(context)?
                        .search(upper_bound, (around, 1.0), visit)
                        .map(Continue);
                };
                // Distances in its own frame serve if the map scales them all alike.
                let scale =
                    placement.squared_scale.as_ref().map(|square| Approx::from(square).sqrt().lower());
                if let Some(scale) = scale.filter(|it| *it > 0.0) {
                    let in_frame = Aabb::around(placement.approx_to_frame.apply(&point));
                    return instance
                        .mesh
                        .wide_tree(context)?
                        .search(upper_bound, (in_frame, scale), visit)
                        .map(Continue);
                }
                let spot = Zonotope::of(Volume::axis_aligned(&around), None);
                let map = &placement.approx_to_world;
                let gap = |volume: Volume| Some(Zonotope::of(volume, Some(map)).gap(&spot));
                instance.mesh.oriented_bvh(context)?.search(upper_bound, gap, |triangle, upper_bound| {
                    visit(triangle, upper_bound).map(Continue)
                })
            },
        )?;
        let upper_bound = searched.continue_value().expect("no visit breaks");
        let mut candidates: Vec<TriangleId> = candidates
            .into_iter()
            .filter(|&(_, least)| least <= upper_bound)
            .map(|(triangle, _)| triangle)
            .collect();
        candidates.sort_unstable();
        Ok(candidates)
    }
}

/// The nearest point of one triangle, over `denominator`, and its squared distance as a fraction.
struct Foot {
    point: [Integer; 3],
    denominator: Integer,
    square: [Integer; 2],
}

impl Foot {
    /// `feature` is where floats have shown it to be, if they have.
    fn new([a, b, c]: &[Point; 3], target: &Point, feature: Option<Feature>) -> Self {
        let ([a, b, c, target], unit) = over_one_denominator([a, b, c, target]);
        let corners @ [a, b, c] = &[a, b, c];
        let feature = feature.or_else(|| nearest_feature(corners, &target));
        let (point, denominator, square) = match feature.expect("exact signs are never open") {
            Feature::Corner(at) => {
                let offset = sub(&target, &corners[at]);
                (corners[at].clone(), Integer::ONE, dot(&offset, &offset))
            }
            Feature::Edge(at) => {
                let offset = sub(&target, &corners[at]);
                let edge = sub(&corners[(at + 1) % 3], &corners[at]);
                let along = dot(&offset, &edge);
                let length = dot(&edge, &edge);
                let square = dot(&offset, &offset) * &length - along.sqr();
                (add(&scaled(&corners[at], &length), &scaled(&edge, &along)), length, square)
            }
            Feature::Face => {
                let up = normal(a, b, c);
                let height = dot(&sub(&target, a), &up);
                let length = dot(&up, &up);
                (sub(&scaled(&target, &length), &scaled(&up, &height)), length, height.sqr().into())
            }
        };
        let denominator = denominator * &unit;
        Self { point, square: [square, &denominator * unit], denominator }
    }

    fn is_nearer_than(&self, other: &Self) -> bool {
        &self.square[0] * &other.square[1] < &other.square[0] * &self.square[1]
    }
}
