//! A nearest pair of points on two meshes, by branch and bound on both BVHs.
//!
//! Floats bound the distance of each pair of triangles from both sides. Every pair whose lower bound is within the
//! least upper bound is then measured exactly.

use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};

use super::leaf_pairs::search_leaf_pairs;
use super::slab::Slab;
use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::{BoxedTriangle, Instance, InstanceTriangle, TriangleId};
use crate::geometry::predicates::common_point::common_point;
use crate::geometry::predicates::nearest::{PAIRINGS, paired_weights};
use crate::geometry::predicates::triangle_triangle::meet_beyond_shared;
use crate::geometry::predicates::{filtered, in_integers};
use crate::geometry::spatial::bvh::{Narrowing, Subtree};
use crate::geometry::spatial::gjk::gap;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::vector::{Point, dot, mix, scaled, sub, sum};
use crate::number::{Exact, Integer, Number, over_one_denominator};
use crate::runtime::context::Context;

pub(crate) struct Nearest {
    pub(crate) triangles: [TriangleId; 2],
    pub(crate) points: [Point; 2],
    pub(crate) squared_distance: Number,
}

/// A pair of triangles that do not meet, and that floats have not ruled out.
struct Candidate {
    triangles: [TriangleId; 2],
    least: f64,
    /// The corner and face, or the two edges, that floats take to be nearest.
    pairing: usize,
}

struct Search<'a> {
    meshes: [&'a Assembly; 2],
    context: Context<'a>,
    candidates: Vec<Candidate>,
    /// The direction between the nearest pair so far. It is a good separating axis for the other pairs.
    way: [f64; 3],
    best: Option<Nearest>,
    /// The slab between the best pair, which prunes those that tie with it.
    slab: &'a RefCell<Option<Slab>>,
}

/// Only faces with an area count. `None` if they are certainly further apart than `upper_bound`.
pub(crate) fn nearest_points(
    meshes: [&Assembly; 2],
    upper_bound: f64,
    context: Context,
) -> Result<Option<Nearest>> {
    let slab = RefCell::new(None::<Slab>);
    let is_parted = |instances: [&Instance; 2], pair: [Subtree; 2]| {
        slab.borrow_mut().as_mut().map_or(Ok(false), |slab| slab.parts_subtrees(instances, pair, context))
    };
    let mut search =
        Search { meshes, context, candidates: Vec::new(), way: [0.0; 3], best: None, slab: &slab };
    let visit = |instances, leaves: [Subtree; 2], upper_bound| search.visit(instances, leaves, upper_bound);
    // It breaks if they meet, and no candidate can be nearer than that.
    if let Continue(upper_bound) =
        search_leaf_pairs(meshes, upper_bound, |a, b| Some(a.gap(b)), is_parted, visit, context)?
    {
        search.settle(upper_bound)?;
    }
    Ok(search.best)
}

impl Search<'_> {
    fn visit(
        &mut self,
        instances @ [a, b]: [&Instance; 2],
        leaves: [Subtree; 2],
        mut upper_bound: f64,
    ) -> Result<Narrowing> {
        const MOST_CANDIDATES: usize = 256;
        self.context.check()?;
        let with_hulls = |triangles: Vec<BoxedTriangle>| {
            triangles.into_iter().map(|it| (Hull::of(&it.1), it)).collect::<Vec<_>>()
        };
        let of_a = with_hulls(a.proper_triangles(leaves[0], self.context)?);
        let of_b = with_hulls(b.proper_triangles(leaves[1], self.context)?);
        for ((own, first), (other, second)) in
            of_a.iter().flat_map(|it| of_b.iter().map(move |other| (it, other)))
        {
            if own.gap_along(other, &self.way) > upper_bound
                || first.2.gap(&second.2) > upper_bound
                || gap(own, other, upper_bound..upper_bound) > upper_bound
            {
                continue;
            }
            let triangles = [a.id(first.0), b.id(second.0)];
            let (pairing, guess) = own.guess_nearest(other);
            let ([least, most], way) = own.distance(other, guess);
            if least == 0.0 && self.record_if_meeting(instances, [first, second])? {
                return Ok(Break(()));
            }
            self.candidates.extend((least <= upper_bound).then_some(Candidate { triangles, least, pairing }));
            self.way = way.filter(|_| most < upper_bound).unwrap_or(self.way);
            upper_bound = upper_bound.min(most);
        }
        if self.candidates.len() > MOST_CANDIDATES {
            self.candidates.retain(|candidate| candidate.least <= upper_bound);
        }
        // So many that floats cannot part are ties, which only a slab can end.
        if self.candidates.len() > MOST_CANDIDATES / 2 {
            self.settle(upper_bound)?;
        }
        Ok(Continue(upper_bound))
    }

    fn record_if_meeting(
        &mut self,
        [a, b]: [&Instance; 2],
        [first, second]: [&BoxedTriangle; 2],
    ) -> Result<bool> {
        let corners = || [a.corners(first.0), b.corners(second.0)];
        let meets = filtered!(self.context, [first.1, second.1], in_integers(&corners()).0, |pair| {
            meet_beyond_shared(&pair, 0)
        })?;
        if meets {
            let [own, other] = &corners();
            let point = common_point(own, other, self.context)?;
            let triangles = [a.id(first.0), b.id(second.0)];
            self.best =
                Some(Nearest { triangles, points: [point.clone(), point], squared_distance: Number::ZERO });
        }
        Ok(meets)
    }

    /// Measures the candidates exactly, the likeliest first.
    fn settle(&mut self, upper_bound: f64) -> Result<()> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|candidate| candidate.least <= upper_bound);
        candidates.sort_by(|a, b| b.least.total_cmp(&a.least));
        for Candidate { triangles, pairing, .. } in candidates {
            self.context.check()?;
            let pair = [0, 1].map(|which| self.meshes[which].find(triangles[which]));
            if let Some(slab) = self.slab.borrow_mut().as_mut()
                && slab.parts(pair, self.context)?
            {
                continue;
            }
            let points = nearest_on(&pair.map(InstanceTriangle::corners), pairing);
            let ([from, to], denominator) = over_one_denominator(points.each_ref());
            let squared_distance =
                Number::quotient(&dot(&sub(&to, &from), &sub(&to, &from)), &denominator.pow(2));
            if self.best.as_ref().is_none_or(|best| squared_distance < best.squared_distance) {
                self.slab.replace(Some(Slab::new(points.clone(), sub(&points[1], &points[0]))));
                self.best = Some(Nearest { triangles, points, squared_distance });
            }
        }
        Ok(())
    }
}

/// For triangles that do not meet. Two points are nearest if neither triangle enters the slab between them.
fn nearest_on(corners: &[[Point; 3]; 2], likely: usize) -> [Point; 2] {
    let (pair, denominator) = in_integers(corners);
    let proven = |pairing: usize| {
        let weights = paired_weights(&pair, pairing)?;
        let totals = weights.each_ref().map(sum);
        let points = [0, 1].map(|which| mix(&pair[which], &weights[which]));
        let way = sub(&scaled(&points[1], &totals[0]), &scaled(&points[0], &totals[1]));
        let side = |which: usize, corner: &[Integer; 3]| {
            Exact::signum(&dot(&way, &sub(&scaled(corner, &totals[which]), &points[which])))
        };
        let is_nearest =
            pair[0].iter().all(|it| side(0, it).is_le()) && pair[1].iter().all(|it| side(1, it).is_ge());
        is_nearest.then(|| {
            [0, 1].map(|which| {
                points[which]
                    .each_ref()
                    .map(|numerator| Number::quotient(numerator, &(&totals[which] * &denominator)))
            })
        })
    };
    [likely].into_iter().chain(0..PAIRINGS).find_map(proven).expect("one pairing is the nearest")
}
