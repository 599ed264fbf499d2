//! Necks between two hollow edges that run side by side, like the web between the corners of two pockets.
//!
//! The edges are within 36.87° of parallel. A segment leaves the first squarely, and seen along each edge it lies
//! between the inward normals of that edge's faces. Every condition is affine along the second edge.

use super::sites::Sites;
use super::span::{ExactSpan, Stretch};
use crate::error::Result;
use crate::geometry::predicates::integral;
use crate::geometry::spatial::gjk::gap;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::vector::{Point, add, cross, dot, normal, scaled, sub};
use crate::number::{Number, Ring, Signed};

impl Sites<'_> {
    pub(super) fn is_web_ruled_out(&self, edges @ [own, other]: [[u32; 2]; 2]) -> bool {
        let point = |vertex: u32| self.search.mesh.vertices.approx_point(vertex);
        let ends = edges.map(|it| it.map(point));
        if run_side_by_side(&ends) == Some(false) {
            return true;
        }
        // At a shared vertex every margin is exactly 0, but that to the far end of the first edge.
        let is_out = |end: usize| {
            let shared = own.iter().position(|&it| it == other[end]);
            let margins = self.web_margins(edges, end, point).into_iter().enumerate();
            margins.map(move |(at, it)| shared.map_or(it.certainly_negative(), |shared| at != 1 - shared))
        };
        let reach = self.search.reach;
        is_out(0).zip(is_out(1)).any(|both| both == (true, true))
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
        let ends @ [[a, b], [c, d]] = &edges.map(|it| it.map(point));
        let [at_start, at_end] = [0, 1].map(|end| self.web_margins(edges, end, point));
        let stretch = Stretch::where_none_is_negative(at_start.into_iter().zip(at_end).map(Into::into));
        let Some(Stretch([first, last])) = stretch.filter(|_| run_side_by_side(ends) == Some(true)) else {
            return Ok(None);
        };
        let [edge, other_edge] = [sub(b, a), sub(d, c)];
        let square_to =
            |edge: &Point, vector: &Point| sub(vector, &scaled(edge, &(dot(vector, edge) / dot(edge, edge))));
        let [start, drift] = [square_to(&edge, &sub(c, a)), square_to(&edge, &other_edge)];
        let squared_drift = dot(&drift, &drift);
        if squared_drift.is_zero() {
            return Ok(None);
        }
        let step_at = |share: &Number| add(&start, &scaled(&drift, share));
        let square_at = |share: &Number| dot(&step_at(share), &step_at(share));
        let nearest = -dot(&start, &drift) / &squared_drift;
        let least = nearest.clone().clamp(first.clone(), last.clone());
        let squared_thickness = square_at(&least);
        if squared_thickness >= *squared_limit {
            return Ok(None);
        }
        // Where more than two faces share an edge, the margins do not say that the segment enters the material.
        let middle = step_at(&((&first + &last) / Number::from(2)));
        let [step, back] = integral([&middle, &square_to(&other_edge, &middle).map(|it| -it)]);
        if !self.stars.holds_neck(&edges[0], &step, context)?
            || !self.stars.holds_neck(&edges[1], &back, context)?
        {
            return Ok(None);
        }
        let room = ((&self.search.squared_limit - square_at(&nearest)) / squared_drift).root_below(20);
        let within_limit =
            [(&nearest - &room).clamp(first, least.clone()), (nearest + room).clamp(least.clone(), last)];
        let segment = |share: &Number| {
            let end = add(c, &scaled(&other_edge, share));
            [(&sub(&end, &step_at(share))).into(), (&end).into()]
        };
        let segments = [&least].into_iter().chain(&within_limit).map(segment).collect();
        Ok(Some(ExactSpan { squared_thickness, segments, area: 0.0 }))
    }

    /// For the segment to one `end` of the second edge: how far it starts within each end of the first, and how far
    /// each face at the two edges leans away from it.
    fn web_margins<T: Ring>(
        &self,
        edges: [[u32; 2]; 2],
        end: usize,
        point: impl Fn(u32) -> [T; 3],
    ) -> Vec<T> {
        let [[a, b], other @ [c, d]] = &edges.map(|it| it.map(&point));
        let edge = sub(b, a);
        let offset = sub(&other[end], a);
        let [along, whole] = [dot(&offset, &edge), dot(&edge, &edge)];
        let step = sub(&scaled(&offset, &whole), &scaled(&edge, &along));
        let mut margins = vec![along.clone(), whole.minus(&along)];
        margins.extend(self.stars.along_edge(edges[0]).map(|(_, apex)| dot(&step, &sub(a, &point(apex)))));
        let wing = |apex: u32| cross(&normal(c, d, &point(apex)), &sub(d, c));
        margins.extend(self.stars.along_edge(edges[1]).map(|(_, apex)| dot(&step, &wing(apex))));
        margins
    }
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
