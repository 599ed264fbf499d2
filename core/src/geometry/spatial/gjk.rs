//! Lower bounds on the distance between convex sets, by the search of Gilbert, Johnson and Keerthi.
//!
//! Two sets are at least as far apart as their shadows on any line. The search only proposes lines, so its own
//! rounding cannot make a bound wrong.

use std::ops::Range;

use super::aabb::Aabb;
use super::{SLACK, TINY, l1_norm, unit};
use crate::geometry::vector::{add, cross, dot, normal, scaled, sub};

type Vector = [f64; 3];

pub(crate) trait Convex {
    /// Its point whose product with `direction` is least.
    fn lowest(&self, direction: &Vector) -> Vector;
    /// The true set lies within this of the floats. It also covers the rounding of a shadow on a unit vector.
    fn slack(&self) -> f64;
}

/// The convex hull of at least one point.
#[derive(Clone, Copy)]
pub(crate) struct Polytope<'a> {
    pub(crate) points: &'a [Vector],
    pub(crate) slack: f64,
}

impl Convex for Polytope<'_> {
    #[inline(always)]
    fn lowest(&self, direction: &Vector) -> Vector {
        let mut lowest = self.points[0];
        let mut least = dot(&lowest, direction);
        for point in &self.points[1..] {
            let height = dot(point, direction);
            if height < least {
                lowest = *point;
                least = height;
            }
        }
        lowest
    }

    #[inline(always)]
    fn slack(&self) -> f64 {
        self.slack
    }
}

/// All that a set passes through when it moves by any one of `steps`.
pub(crate) struct Swept<'a, A> {
    pub(crate) start: &'a A,
    pub(crate) steps: Aabb,
}

impl<A: Convex> Convex for Swept<'_, A> {
    #[inline(always)]
    fn lowest(&self, direction: &Vector) -> Vector {
        let end = |axis: usize| self.steps.corners[usize::from(direction[axis] < 0.0)][axis];
        let step = [end(0), end(1), end(2)];
        let start = self.start.lowest(direction);
        if dot(&step, direction) < 0.0 { add(&start, &step) } else { start }
    }

    #[inline(always)]
    fn slack(&self) -> f64 {
        self.start.slack() + SLACK * 3.0 * self.steps.magnitude()
    }
}

pub(crate) fn are_apart(a: &impl Convex, b: &impl Convex) -> bool {
    gap(a, b, 0.0..0.0) > 0.0
}

/// At most the distance between two sets. It is close to that if the distance is of `interest`: the search stops once
/// it knows that the distance lies beyond that range, or seems to lie short of it.
#[inline]
pub(crate) fn gap(a: &impl Convex, b: &impl Convex, interest: Range<f64>) -> f64 {
    const MOST_STEPS: usize = 24;
    let slack = a.slack() + b.slack() + TINY;
    // A coordinate that could overflow has already made the slack vast, infinite or NaN.
    if slack.is_nan() || slack > 1e140 {
        return 0.0;
    }
    let lowest = |direction: &Vector| sub(&a.lowest(direction), &b.lowest(&scaled(direction, &-1.0)));
    let mut nearest = lowest(&[0.6, 0.64, 0.48]);
    let mut simplex = Simplex { corners: [nearest; 3], count: 1 };
    let mut least = 0.0;
    for _ in 0..MOST_STEPS {
        let Some(direction) = unit(nearest) else { break };
        let estimate = dot(&nearest, &direction);
        let corner = lowest(&direction);
        let shadow = dot(&corner, &direction);
        if shadow - slack > least {
            least = shadow - slack;
        }
        let has_converged = estimate - shadow <= SLACK * l1_norm(&corner);
        if least > interest.end || estimate <= interest.start + slack || has_converged {
            break;
        }
        let Some(nearer) = simplex.take(corner) else { break };
        nearest = nearer;
    }
    least
}

struct Simplex {
    corners: [Vector; 3],
    count: usize,
}

impl Simplex {
    /// Adds a corner, and keeps the side that is nearest to the origin. It gives the nearest point, unless the origin
    /// is enclosed. That point is built from cross products, which keeps its direction good when it is small.
    #[inline]
    fn take(&mut self, new: Vector) -> Option<Vector> {
        let old @ [a, b, c] = &self.corners.clone();
        let count = self.count;
        if count == 3 {
            let volume = |p: &Vector, q: &Vector, r: &Vector| dot(p, &cross(q, r));
            let volumes = [-volume(a, b, c), volume(&new, a, b), volume(&new, b, c), volume(&new, c, a)];
            if volumes.iter().all(|&it| it > 0.0) || volumes.iter().all(|&it| it < 0.0) {
                return None;
            }
        }
        let mut nearest = new;
        *self = Self { corners: [new; 3], count: 1 };
        let mut offer = |point: Vector, corners: [Vector; 3], count: usize| {
            if dot(&point, &point) < dot(&nearest, &nearest) {
                nearest = point;
                *self = Self { corners, count };
            }
        };
        for (at, first) in old[..count].iter().enumerate() {
            let edge = sub(first, &new);
            if dot(&new, &edge) < 0.0 && dot(first, &edge) > 0.0 {
                let foot = scaled(&cross(&cross(&edge, &new), &edge), &dot(&edge, &edge).recip());
                offer(foot, [new, *first, *first], 2);
            }
            for second in &old[..at] {
                let up = normal(&new, first, second);
                let is_within = |from: &Vector, to: &Vector| dot(&up, &cross(from, &sub(to, from))) > 0.0;
                if is_within(&new, first) && is_within(first, second) && is_within(second, &new) {
                    offer(scaled(&up, &(dot(&up, &new) / dot(&up, &up))), [new, *first, *second], 3);
                }
            }
        }
        Some(nearest)
    }
}
