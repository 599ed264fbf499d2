//! Necks between two hollow edges that run side by side, like the web between the corners of two pockets.
//!
//! The edges are within 36.87° of parallel. A segment leaves the first squarely, and seen along each edge it lies
//! between the inward normals of that edge's faces. Every condition is affine along the second edge.

use super::sites::Sites;
use super::span::{ExactSpan, Stretch};
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::predicates::integral;
use crate::geometry::spatial::gjk::gap;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::vector::{add, cross, dot, normal, scaled, sub};
use crate::number::{Approx, Number, Ring, Signed, over_one_denominator};

impl Sites<'_> {
    pub(super) fn is_web_ruled_out(&self, edges @ [own, other]: [[u32; 2]; 2]) -> bool {
        let point = |vertex: u32| self.search.mesh.vertices.approx_point(vertex);
        let ends = edges.map(|it| it.map(point));
        if run_side_by_side(&ends) == Some(false) {
            return true;
        }
        let leads = self.web_leads(edges, |vertices| self.search.mesh.vertices.approx_corners(vertices));
        // At a shared vertex every margin is exactly 0, but that to the far end of the first edge.
        let shared = other.map(|end| own.iter().position(|&it| it == end));
        let is_out = |end: usize, at: usize, margin: Approx| {
            shared[end].map_or(margin.certainly_negative(), |shared| at != 1 - shared)
        };
        let reach = self.search.reach;
        margins(&ends, leads).enumerate().any(|(at, [start, end])| is_out(0, at, start) && is_out(1, at, end))
            || gap(&Hull::of(&ends[0]), &Hull::of(&ends[1]), reach..reach) >= reach
    }

    /// Edges that are exactly parallel have a local minimum, and are left to `necks`.
    pub(super) fn exact_web(
        &self,
        edges: [[u32; 2]; 2],
        squared_limit: &Number,
    ) -> Result<Option<ExactSpan>> {
        let context = self.search.context;
        context.check()?;
        let point = |vertex: u32| self.search.mesh.vertices.point(vertex);
        let [[a, b], [c, d]] = &edges.map(|it| it.map(point));
        let ([a, b, c, d], unit) = over_one_denominator([a, b, c, d]);
        let ends @ [[a, b], [c, d]] = &[[a, b], [c, d]];
        let [edge, other_edge] = [sub(b, a), sub(d, c)];
        // These steps come times the square of the first edge.
        let [start, drift] = [square_to(&edge, &sub(c, a)), square_to(&edge, &other_edge)];
        let squared_drift = dot(&drift, &drift);
        if squared_drift.is_zero() || run_side_by_side(ends) != Some(true) {
            return Ok(None);
        }
        let leads = self.web_leads(edges, |vertices| integral(vertices.map(point).each_ref()));
        let Some(Stretch([first, last])) = Stretch::where_none_is_negative(margins(ends, leads)) else {
            return Ok(None);
        };
        let per = dot(&edge, &edge) * &unit;
        let step_at = |share: &Number| {
            let (part, whole) = share.fraction();
            Homogeneous {
                numerators: add(&scaled(&start, &whole), &scaled(&drift, &part)),
                denominator: whole * &per,
            }
        };
        let square_at = |share: &Number| {
            let Homogeneous { numerators, denominator } = step_at(share);
            Number::quotient(&dot(&numerators, &numerators), &denominator.pow(2))
        };
        let nearest = Number::quotient(&-dot(&start, &drift), &squared_drift);
        let least = nearest.clone().clamp(first.clone(), last.clone());
        let squared_thickness = square_at(&least);
        if squared_thickness >= *squared_limit {
            return Ok(None);
        }
        // Where more than two faces share an edge, the margins do not say that the segment enters the material.
        let step = step_at(&((&first + &last) / Number::from(2))).numerators;
        let back = square_to(&other_edge, &step).map(|it| -it);
        if !self.stars.holds_neck(&edges[0], &step, context)?
            || !self.stars.holds_neck(&edges[1], &back, context)?
        {
            return Ok(None);
        }
        let room = (&self.search.squared_limit - square_at(&nearest))
            * Number::quotient(&per.pow(2), &squared_drift);
        let room = room.root_below(20);
        let within_limit =
            [(&nearest - &room).clamp(first, least.clone()), (nearest + room).clamp(least.clone(), last)];
        let segment = |share: &Number| {
            let (part, whole) = share.fraction();
            let end = add(&scaled(c, &whole), &scaled(&other_edge, &part));
            let Homogeneous { numerators, denominator } = step_at(share);
            [
                Homogeneous { numerators: sub(&scaled(&end, &dot(&edge, &edge)), &numerators), denominator },
                Homogeneous { numerators: end, denominator: whole * &unit },
            ]
        };
        let segments = [&least].into_iter().chain(&within_limit).map(segment).collect();
        Ok(Some(ExactSpan { squared_thickness, segments, area: 0.0 }))
    }

    /// For each face at the two edges, a vector that a segment from the first must not lean against.
    fn web_leads<T: Ring>(
        &self,
        edges: [[u32; 2]; 2],
        corners: impl Fn([u32; 3]) -> [[T; 3]; 3] + Copy,
    ) -> impl Iterator<Item = [T; 3]> {
        let wings = |ends @ [from, to]: [u32; 2]| {
            self.stars.along_edge(ends).map(move |(_, apex)| corners([from, to, apex]))
        };
        let of_other = wings(edges[1]).map(|[c, d, apex]| cross(&normal(&c, &d, &apex), &sub(&d, &c)));
        wings(edges[0]).map(|[a, _, apex]| sub(&a, &apex)).chain(of_other)
    }
}

/// The part of a vector that is square to an edge, times the square of that.
fn square_to<T: Ring>(edge: &[T; 3], vector: &[T; 3]) -> [T; 3] {
    sub(&scaled(vector, &dot(edge, edge)), &scaled(edge, &dot(vector, edge)))
}

/// For the segments to the two ends of the second edge: how far each starts within each end of the first, and how far it
/// follows each lead.
fn margins<T: Ring>(
    [[a, b], [c, d]]: &[[[T; 3]; 2]; 2],
    leads: impl Iterator<Item = [T; 3]>,
) -> impl Iterator<Item = [T; 2]> {
    let edge = sub(b, a);
    let [start, end] = [sub(c, a), sub(d, a)];
    let within = [[dot(&start, &edge), dot(&end, &edge)], [dot(&sub(b, c), &edge), dot(&sub(b, d), &edge)]];
    let steps = [square_to(&edge, &start), square_to(&edge, &end)];
    within.into_iter().chain(leads.map(move |lead| [dot(&steps[0], &lead), dot(&steps[1], &lead)]))
}

/// Whether cos² > 16/25.
fn run_side_by_side<T: Signed>([[a, b], [c, d]]: &[[[T; 3]; 2]; 2]) -> Option<bool> {
    let [edge, other] = [sub(b, a), sub(d, c)];
    let two = T::ONE.plus(&T::ONE);
    let four = two.plus(&two);
    let five_times = dot(&edge, &other).times(&four.plus(&T::ONE));
    let bound = four.times(&four).times(&dot(&edge, &edge)).times(&dot(&other, &other));
    Some(five_times.times(&five_times).minus(&bound).known_sign()?.is_gt())
}
