//! The thinnest true wall: the least thickness above 0 that is a local minimum.
//!
//! A place that stays above 0 has it at its thinnest. In one that runs out, a span counts if it is level, or if no
//! thinner span comes within a tenth of its thickness of its thinnest segment. Both margins are there so that a plate
//! with a bevel keeps its own thickness when rounding has tilted its faces.

use std::ops::ControlFlow::{Break, Continue};

use super::places::Place;
use super::sites::Sites;
use super::span::{ExactSpan, Origin, Span};
use crate::error::Result;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::gjk::{Polytope, gap};
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, cross, dot, length, sub};

/// Over the size of the mesh, the thickness of a level span would change by less than this share of itself.
const LEVEL: f64 = 0.01;

impl Sites<'_> {
    pub(super) fn thinnest_minimum(&self, places: &[&Place]) -> Result<Option<ExactSpan>> {
        let context = self.search.context;
        let (feathered, walls): (Vec<&Place>, Vec<_>) =
            places.iter().partition(|it| it.thinnest.squared_thickness.is_zero());
        let mut best = walls.iter().map(|it| &it.thinnest).min_by_key(|it| &it.squared_thickness).cloned();
        let spans: Vec<&Span> = feathered.iter().flat_map(|it| it.spans.iter().copied()).collect();
        let tree = Bvh::of_boxes(&spans.iter().map(|it| it.aabb()).collect::<Vec<_>>(), context)?;
        let mut candidates = spans.clone();
        candidates.retain(|span| span.thickness.upper() > 0.0);
        candidates.sort_by(|a, b| a.thickness.lower().total_cmp(&b.thickness.lower()));
        for span in candidates {
            context.check()?;
            if best.as_ref().is_some_and(|it| it.thickness().upper() < span.thickness.lower()) {
                break;
            }
            if self.is_level(span) || !thins_further(span, &spans, &tree)? {
                let limit = best.as_ref().map_or(&self.search.squared_limit, |it| &it.squared_thickness);
                best = self
                    .exact_span(span.origin, limit)?
                    .filter(|it| !it.squared_thickness.is_zero())
                    .or(best);
            }
        }
        Ok(best)
    }

    fn is_level(&self, span: &Span) -> bool {
        let inward = |triangle: u32| &self.search.inward[triangle as usize];
        let direction = |ends: [u32; 2]| {
            let [from, to] = ends.map(|it| self.search.mesh.vertices.float_point(it));
            unit(sub(&to, &from)).unwrap_or([f64::NAN; 3])
        };
        let slope = match span.origin {
            Origin::Patch([near, far]) => length(&add(inward(near), inward(far))),
            Origin::Ridge(ridge) => dot(inward(ridge.face), &direction(ridge.ends)).abs(),
            Origin::Web([own, other]) => length(&cross(&direction(own), &direction(other))),
            Origin::Neck(_) => return true,
        };
        slope * self.search.tree.aabb().diagonal() < LEVEL * span.thickness.value()
    }
}

fn thins_further(span: &Span, all: &[&Span], tree: &Bvh) -> Result<bool> {
    let ends = span.segments().min_by(|a, b| a.0.total_cmp(&b.0)).expect("a span has a segment").1;
    let segment = Polytope { points: ends, slack: span.hull().slack };
    let reach = span.thickness.upper() / 10.0;
    let around = Aabb::spanning(ends).grown(reach + segment.slack);
    let found = tree.visit_items(
        |volume| volume.aabb.overlaps(&around),
        |other| {
            let is_thinner = all[other].thickness.upper() < span.thickness.lower();
            let is_found = is_thinner && gap(&segment, &all[other].hull(), reach..reach) <= reach;
            Ok(if is_found { Break(()) } else { Continue(()) })
        },
    )?;
    Ok(found.is_break())
}
