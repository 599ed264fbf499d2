//! Bounds on the distance between points or triangles, from a guess at where they are nearest. Any two points give an
//! upper bound and any separating axis a lower one, so a poor guess only loosens them.

use super::aabb::Aabb;
use super::gjk::{Convex, Polytope};
use super::turning::Pose;
use super::{SLACK, TINY, l1_norm, unit};
use crate::geometry::predicates::nearest::{PAIRINGS, paired_weights};
use crate::geometry::vector::{add, cross, dot, length, normal, scaled, sub};
use crate::number::Approx;

/// The convex hull of some points, each within `slack` of these floats. The slack also covers the rounding below.
pub(crate) struct Hull<const N: usize> {
    pub(crate) corners: [[f64; 3]; N],
    slack: f64,
}

impl<const N: usize> Hull<N> {
    #[inline(always)]
    pub(crate) fn of(points: &[[Approx; 3]; N]) -> Self {
        let mut corners = [[0.0; 3]; N];
        let mut slack = TINY;
        for (corner, [x, y, z]) in corners.iter_mut().zip(points) {
            *corner = [x.value(), y.value(), z.value()];
            slack += SLACK * l1_norm(corner) + x.error_bound() + y.error_bound() + z.error_bound();
        }
        Self { corners, slack }
    }

    /// Quicker, for results of `approximate` whose coordinates are at most `size`.
    #[inline(always)]
    pub(crate) fn within(corners: [[f64; 3]; N], size: f64) -> Self {
        Self { corners, slack: SLACK * 3.0 * size + TINY }
    }

    /// Its slack doubles, as that of a [`Turned`](super::turning::Turned) set does.
    #[inline]
    pub(crate) fn turned(&self, pose: &Pose) -> Self {
        Self { corners: self.corners.map(|corner| pose.apply(&corner)), slack: 2.0 * self.slack }
    }

    /// A point in it, near where these weights say.
    #[inline]
    pub(crate) fn point_at(&self, weights: [f64; N]) -> [f64; 3] {
        let weights = weights.map(|weight| if weight > 0.0 { weight } else { 0.0 });
        let total: f64 = weights.iter().sum();
        if !(1e-280..1e280).contains(&total) {
            return self.corners[0];
        }
        self.corners
            .iter()
            .zip(weights)
            .fold([0.0; 3], |sum, (corner, weight)| add(&sum, &scaled(corner, &(weight / total))))
    }

    /// At most the distance to `other`, judged along a unit vector from this towards that. Overflow gives 0.
    #[inline(always)]
    pub(crate) fn gap_along<const M: usize>(&self, other: &Hull<M>, direction: &[f64; 3]) -> f64 {
        // A coordinate that could overflow here has already made the slack vast, infinite or NaN.
        let slack = self.slack + other.slack;
        let front = self
            .corners
            .iter()
            .map(|it| dot(it, direction))
            .fold(f64::NEG_INFINITY, |a, b| if b > a { b } else { a });
        let back = other
            .corners
            .iter()
            .map(|it| dot(it, direction))
            .fold(f64::INFINITY, |a, b| if b < a { b } else { a });
        if slack < 1e140 && back - front > slack { back - front - slack } else { 0.0 }
    }

    /// Whether the boxes around the two are certainly further apart than `distance`.
    #[inline(always)]
    pub(crate) fn is_box_beyond<const M: usize>(&self, other: &Hull<M>, distance: f64) -> bool {
        let reach = distance * (1.0 + SLACK) + self.slack + other.slack;
        Aabb::spanning(&self.corners).squared_gap(&Aabb::spanning(&other.corners)) > reach * reach
    }

    /// From a [point](Self::point_at) of each: a lower and an upper bound on their distance, and the way between.
    #[inline(always)]
    pub(crate) fn distance<const M: usize>(
        &self,
        other: &Hull<M>,
        [from, to]: [[f64; 3]; 2],
    ) -> ([f64; 2], Option<[f64; 3]>) {
        let step = sub(&to, &from);
        let slack = self.slack + other.slack;
        let direction = unit(step);
        let most = dot(&step, &step).sqrt() + slack;
        (
            [
                direction.map_or(0.0, |it| self.gap_along(other, &it)),
                if most < 1e150 { most } else { f64::INFINITY },
            ],
            direction,
        )
    }
}

impl Hull<1> {
    /// [`Self::distance`] to where floats take a triangle to be nearest.
    #[inline(always)]
    pub(crate) fn distance_to_triangle(&self, triangle: &Hull<3>) -> ([f64; 2], Option<[f64; 3]>) {
        self.distance(triangle, [self.corners[0], nearest_on_triangle(&triangle.corners, &self.corners[0])])
    }
}

impl Hull<3> {
    /// A point of each of two triangles that do not meet, where floats take them to be nearest, and that pairing.
    #[inline]
    pub(crate) fn guess_nearest(&self, other: &Self) -> (usize, [[f64; 3]; 2]) {
        let plain = [self.corners, other.corners];
        let guesses = (0..PAIRINGS).filter_map(|it| {
            paired_weights(&plain, it).map(|[u, v]| (it, [self.point_at(u), other.point_at(v)]))
        });
        let square = |[from, to]: &[[f64; 3]; 2]| dot(&sub(to, from), &sub(to, from));
        guesses
            .min_by(|a, b| square(&a.1).total_cmp(&square(&b.1)))
            .unwrap_or((0, [plain[0][0], plain[1][0]]))
    }
}

impl<const N: usize> Convex for Hull<N> {
    #[inline(always)]
    fn lowest(&self, direction: &[f64; 3]) -> [f64; 3] {
        Polytope { points: &self.corners, slack: self.slack }.lowest(direction)
    }

    #[inline(always)]
    fn slack(&self) -> f64 {
        self.slack
    }
}

/// An upper bound on the distance to a triangle, but for roundings: that to some point of it.
#[inline]
pub(crate) fn distance_to_triangle(corners: &[[f64; 3]; 3], point: &[f64; 3]) -> f64 {
    length(&sub(&nearest_on_triangle(corners, point), point))
}

/// A point of a triangle, but for roundings. Its edges are always tried, since the float projection onto a sliver can be
/// far off.
#[inline(always)]
fn nearest_on_triangle(corners @ [a, b, c]: &[[f64; 3]; 3], point: &[f64; 3]) -> [f64; 3] {
    let up = normal(a, b, c);
    let mut weights = [0.0; 3];
    let mut feet = [[0.0; 3]; 3];
    for (at, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
        let (edge, offset) = (sub(to, from), sub(point, from));
        let share = dot(&offset, &edge) / (dot(&edge, &edge) + 1e-300);
        let share = if share > 0.0 { share } else { 0.0 };
        feet[at] = add(from, &scaled(&edge, &if share < 1.0 { share } else { 1.0 }));
        weights[(at + 2) % 3] = dot(&cross(&edge, &offset), &up);
    }
    let square = |foot: &[f64; 3]| dot(&sub(foot, point), &sub(foot, point));
    // The choice among the edges cannot be predicted, so it takes no branch.
    let squares = [square(&feet[0]), square(&feet[1]), square(&feet[2])];
    let nearest = usize::from((squares[1] < squares[0]) | (squares[2] < squares[0]))
        << usize::from(squares[2] < squares[1]);
    if (weights[0] > 0.0) & (weights[1] > 0.0) & (weights[2] > 0.0) {
        let within = Hull::within(*corners, 0.0).point_at(weights);
        if square(&within) <= squares[nearest] {
            return within;
        }
    }
    feet[nearest]
}
