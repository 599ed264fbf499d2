//! Continuous collision detection for a slide, by branch and bound on both trees.
//!
//! A moving triangle sweeps a convex prism. Floats dismiss the pairs of nodes and triangles whose prisms stay further
//! off than the best so far, and the rest are measured in integers.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::Continue;

use super::MotionVerdict;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::{Instance, InstanceTriangle};
use crate::geometry::predicates::common_point::common_point;
use crate::geometry::predicates::sliding::{Approach, Sliding};
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::query::pairs::slab::Slab;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Subtree;
use crate::geometry::spatial::gjk::{Convex, Swept, are_apart, gap};
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{Point, add, approx, dot, scaled, sub};
use crate::number::{Approx, Number};
use crate::runtime::context::Context;

/// The parts must start apart.
pub(super) fn check(
    [moving, fixed]: [&Mesh; 2],
    vector: &Point,
    frame: &LocalFrame,
    context: Context,
) -> Result<MotionVerdict> {
    let vector = scaled(vector, &frame.scale);
    let slide = Slide {
        parts: [frame.instance(moving, context)?, frame.instance(fixed, context)?],
        steps: Aabb::around(approx(&vector)),
        vector,
        context,
    };
    if let Some((at, point)) = slide.first_contact()? {
        return Ok(MotionVerdict::Meets { at, point: frame.point_in_world(&point) });
    }
    let Approach { at, points, squared_distance } = slide.closest()?;
    Ok(MotionVerdict::Clear {
        at,
        squared_distance: frame.square_in_world(&squared_distance),
        points: points.each_ref().map(|point| frame.point_in_world(point)),
    })
}

struct Slide<'a> {
    parts: [Instance; 2],
    vector: Point,
    /// A box around that.
    steps: Aabb,
    context: Context<'a>,
}

/// Something to make least over the pairs of triangles.
trait Measure {
    /// At most its value for anything in the two sets, or `None` if that is certainly over `upper_bound`.
    fn lower_bound(slide: &Slide, own: &impl Convex, other: &impl Convex, upper_bound: f64) -> Option<f64>;
}

struct Time;

impl Measure for Time {
    fn lower_bound(slide: &Slide, own: &impl Convex, other: &impl Convex, upper_bound: f64) -> Option<f64> {
        if are_apart(&Swept { start: own, steps: slide.steps.scaled(upper_bound) }, other) {
            return None;
        }
        // The value only orders the search, so that the pair which lies least far ahead comes first. It is at most 0
        // and no time of contact is, so it is still a lower bound.
        let ahead = slide.steps.center();
        let lead =
            dot(&sub(&other.lowest(&ahead), &own.lowest(&ahead.map(|x| -x))), &ahead) / dot(&ahead, &ahead);
        Some((lead - 2.0).min(0.0))
    }
}

struct Distance;

impl Measure for Distance {
    fn lower_bound(slide: &Slide, own: &impl Convex, other: &impl Convex, upper_bound: f64) -> Option<f64> {
        Some(gap(&Swept { start: own, steps: slide.steps }, other, 0.0..upper_bound))
            .filter(|&least| least <= upper_bound)
    }
}

impl Slide<'_> {
    /// Each contact gives a separating plane. A pair that stays behind it until then cannot meet sooner, which ends
    /// the ties.
    fn first_contact(&self) -> Result<Option<(Number, Point)>> {
        let mut first = None::<(Number, Point)>;
        self.search::<Time>(1.0, |corners @ [own, other]| {
            let is_sooner = |(at, _): &(Number, _)| first.as_ref().is_none_or(|(known, _)| at < known);
            let Some((at, normal)) = Sliding::new(corners, &self.vector).first_contact().filter(is_sooner)
            else {
                return Ok(None);
            };
            let step = scaled(&self.vector, &at);
            let point = common_point(&own.each_ref().map(|corner| add(corner, &step)), other, self.context)?;
            let found = (Approx::from(&at).upper(), Slab::new([sub(&point, &step), point.clone()], normal));
            first = Some((at, point));
            Ok(Some(found))
        })?;
        Ok(first)
    }

    /// At the closest approach the slide does not lead further along the way between the two points, nor does its
    /// reverse. So a pair that starts outside the slab between them comes no closer.
    fn closest(&self) -> Result<Approach> {
        let mut closest = None::<Approach>;
        self.search::<Distance>(f64::INFINITY, |corners| {
            let approach = Sliding::new(corners, &self.vector).closest();
            if closest.as_ref().is_some_and(|known| approach.squared_distance >= known.squared_distance) {
                return Ok(None);
            }
            let Approach { at, points: [own, other], squared_distance } = closest.insert(approach);
            let slab = Slab::new([sub(own, &scaled(&self.vector, at)), other.clone()], sub(other, own));
            Ok(Some((Approx::from(&*squared_distance).sqrt().upper(), slab)))
        })?;
        Ok(closest.expect("each has a face with an area"))
    }

    /// If a pair of triangles is the best so far, `improve` gives the new upper bound, and a slab: any pair that lies
    /// on its two sides is no better, and is skipped.
    fn search<M: Measure>(
        &self,
        upper_bound: f64,
        mut improve: impl FnMut(&[[Point; 3]; 2]) -> Result<Option<(f64, Slab)>>,
    ) -> Result<()> {
        let Self { parts: [moving, fixed], context, .. } = self;
        let Some(roots) =
            moving.mesh.oriented_bvh(*context)?.root().zip(fixed.mesh.oriented_bvh(*context)?.root())
        else {
            return Ok(());
        };
        let upper_bound = Cell::new(upper_bound);
        let slab = RefCell::new(None::<Slab>);
        let is_parted = |pair: [Subtree; 2]| {
            slab.borrow_mut()
                .as_mut()
                .map_or(Ok(false), |slab| slab.parts_subtrees([moving, fixed], pair, *context))
        };
        let is_pair_parted = |pair: [InstanceTriangle; 2]| {
            slab.borrow_mut().as_mut().map_or(Ok(false), |slab| slab.parts(pair, *context))
        };
        let visit = |leaves: [Subtree; 2], _| {
            context.check()?;
            let others = fixed.proper_triangles(leaves[1], *context)?;
            for (first, own, _) in moving.proper_triangles(leaves[0], *context)? {
                for (second, other, _) in &others {
                    let pair = [
                        InstanceTriangle { instance: moving, index: first },
                        InstanceTriangle { instance: fixed, index: *second },
                    ];
                    if M::lower_bound(self, &Hull::of(&own), &Hull::of(other), upper_bound.get()).is_some()
                        && !is_pair_parted(pair)?
                        && let Some((narrower, better)) =
                            context.check().and_then(|()| improve(&pair.map(InstanceTriangle::corners)))?
                    {
                        upper_bound.set(narrower);
                        slab.replace(Some(better));
                    }
                }
            }
            Ok(Continue(upper_bound.get()))
        };
        let bound = |own: &Zonotope, other: &Zonotope| M::lower_bound(self, own, other, upper_bound.get());
        Subtree::search_pairs(
            roots.into(),
            [moving.approx_map(), fixed.approx_map()],
            upper_bound.get(),
            bound,
            is_parted,
            visit,
        )
        .map(drop)
    }
}
