//! The watertight ray–triangle test of Woop, Benthin and Wald: look along the ray, and ask whether the triangle
//! covers the eye.
//!
//! Seen along the ray, each corner is a point of a plane in which the ray is the origin. The signed areas
//! that the origin spans with the three edges are barycentric weights, up to one factor. Two triangles
//! compute opposite areas for an edge that they share, so no ray slips between them.

use std::cmp::Ordering;

use super::orientation::weights_along;
use crate::geometry::vector::{Point, divide, dot, normal, sum};
use crate::number::{Approx, Exact, Number, Ring, StaticBound};

/// A projection along a ray.
pub(crate) struct Projection<T> {
    /// The two axes of the image, then the axis of depth.
    axes: [usize; 3],
    /// Both in the order of `axes`.
    origin: [T; 3],
    direction: [T; 3],
}

/// The axes for a direction whose component on `depth` is not zero. With this handedness, the weights sum to a
/// positive multiple of normal · direction.
#[inline]
pub(crate) fn axes_for(depth: usize, is_rising: bool) -> [usize; 3] {
    const AXES: [[[usize; 3]; 2]; 3] =
        [[[2, 1, 0], [1, 2, 0]], [[0, 2, 1], [2, 0, 1]], [[1, 0, 2], [0, 1, 2]]];
    AXES[depth][usize::from(is_rising)]
}

impl<T: Ring> Projection<T> {
    #[inline]
    pub(crate) fn new(axes: [usize; 3], origin: &[T; 3], direction: &[T; 3]) -> Self {
        let reordered =
            |vector: &[T; 3]| [vector[axes[0]].clone(), vector[axes[1]].clone(), vector[axes[2]].clone()];
        Self { axes, origin: reordered(origin), direction: reordered(direction) }
    }

    #[inline(always)]
    fn offset(&self, point: &[T; 3], axis: usize) -> T {
        point[self.axes[axis]].minus(&self.origin[axis])
    }

    #[inline(always)]
    pub(crate) fn image(&self, point: &[T; 3]) -> [T; 2] {
        let [across, up, along] = &self.direction;
        let depth = self.offset(point, 2);
        let sheared =
            |axis: usize, slope: &T| self.offset(point, axis).times(along).minus(&depth.times(slope));
        [sheared(0, across), sheared(1, up)]
    }

    #[inline(always)]
    pub(crate) fn weights(&self, [a, b, c]: &[[T; 3]; 3]) -> [T; 3] {
        edge_areas(&self.image(a), &self.image(b), &self.image(c))
    }

    /// The t at which the ray meets the plane of a triangle with these weights, as a numerator and a denominator.
    #[inline]
    pub(crate) fn meeting(&self, [a, b, c]: &[[T; 3]; 3], weights: &[T; 3]) -> [T; 2] {
        let depths = [self.offset(a, 2), self.offset(b, 2), self.offset(c, 2)];
        [dot(weights, &depths), sum(weights).times(&self.direction[2])]
    }
}

impl Projection<Approx> {
    pub(crate) fn plain(&self) -> Projection<f64> {
        Projection {
            axes: self.axes,
            origin: self.origin.map(Approx::value),
            direction: self.direction.map(Approx::value),
        }
    }

    /// Its error is infinite if the ray may be parallel to the triangle.
    #[cfg(feature = "service")]
    #[inline]
    pub(crate) fn approx_t(&self, corners: &[[Approx; 3]; 3], weights: &[Approx; 3]) -> Approx {
        let [numerator, denominator] = self.meeting(corners, weights);
        numerator.over(denominator)
    }
}

/// A semi-static filter for the triangles in a box: plain floats, with one bound on the error of every image. It takes a
/// third of the work of [`Approx`] weights.
pub(crate) struct Sight {
    axes: [usize; 3],
    origin: [f64; 3],
    direction: [f64; 3],
    offset: StaticBound,
    image: StaticBound,
}

impl Sight {
    /// For a ray and corners that are results of `approximate`. The corners are at most `magnitude` in size.
    #[inline(always)]
    pub(crate) fn new(Projection { axes, origin, direction }: Projection<f64>, magnitude: f64) -> Self {
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let bound = |[x, y, z]: [f64; 3]| StaticBound::up_to(larger(larger(x.abs(), y.abs()), z.abs()));
        let offset = StaticBound::up_to(magnitude).minus(&bound(origin));
        let term = offset.times(&bound(direction));
        Self { axes, origin, direction, offset, image: term.minus(&term) }
    }

    /// The corners as the other methods take them.
    #[inline(always)]
    pub(crate) fn arranged(&self, [a, b, c]: [&[f64; 3]; 3]) -> [[f64; 3]; 3] {
        let [x, y, z] = [self.axes[0].min(2), self.axes[1].min(2), self.axes[2].min(2)];
        [[a[x], a[y], a[z]], [b[x], b[y], b[z]], [c[x], c[y], c[z]]]
    }

    #[inline(always)]
    pub(crate) fn weights(&self, [a, b, c]: &[[f64; 3]; 3]) -> [Approx; 3] {
        let plain = Projection::new([0, 1, 2], &self.origin, &self.direction);
        let images @ [a, b, c] = &[plain.image(a), plain.image(b), plain.image(c)];
        let size =
            images.as_flattened().iter().fold(0.0, |most, it| if it.abs() > most { it.abs() } else { most });
        let image = [StaticBound::of_both([self.image, StaticBound::ZERO], size); 2];
        let [bound, ..] = edge_areas(&image, &image, &image);
        let [u, v, w] = edge_areas(a, b, c);
        [bound.around(u), bound.around(v), bound.around(w)]
    }

    /// Where the ray meets the triangle's plane. It is measured from one corner, so that the error of a weight is
    /// multiplied by the triangle's size and not by its distance.
    #[inline(always)]
    pub(crate) fn t(&self, [a, b, c]: &[[f64; 3]; 3], weights @ [_, v, w]: &[Approx; 3]) -> Approx {
        let depth = |corner: &[f64; 3]| self.offset.around(corner[2] - self.origin[2]);
        let rise = v.times(&depth(b).minus(&depth(a))).plus(&w.times(&depth(c).minus(&depth(a))));
        depth(a).plus(&rise.over(sum(weights))).over(Approx::near(self.direction[2]))
    }
}

#[inline(always)]
pub(crate) fn has_both_signs_beyond([u, v, w]: [f64; 3], margin: f64) -> bool {
    ((u > margin) | (v > margin) | (w > margin)) & ((u < -margin) | (v < -margin) | (w < -margin))
}

/// The sign of normal · direction, if the ray's line certainly passes through the triangle's interior.
#[inline]
pub(crate) fn certain_facing([a, b, c]: [Approx; 3]) -> Option<Ordering> {
    a.certain_sign().filter(|&sign| b.certain_sign() == Some(sign) && c.certain_sign() == Some(sign))
}

/// Twice the signed area between the origin and the edge opposite each corner.
#[inline(always)]
pub(crate) fn edge_areas<T: Ring>(a: &[T; 2], b: &[T; 2], c: &[T; 2]) -> [T; 3] {
    let area = |p: &[T; 2], q: &[T; 2]| p[0].times(&q[1]).minus(&p[1].times(&q[0]));
    [area(b, c), area(c, a), area(a, b)]
}

/// Weights of both signs put the origin outside the triangle, and the ray outside its plane.
#[inline]
pub(crate) fn certainly_misses([a, b, c]: [Approx; 3]) -> bool {
    (a.certainly_positive() | b.certainly_positive() | c.certainly_positive())
        & (a.certainly_negative() | b.certainly_negative() | c.certainly_negative())
}

pub(crate) fn has_both_signs<T: Exact>(values: &[T]) -> bool {
    values.iter().any(|value| value.signum().is_gt()) && values.iter().any(|value| value.signum().is_lt())
}

/// The weights of a point in the triangle's plane, unless the triangle is degenerate.
pub(crate) fn barycentric(corners @ [a, b, c]: &[Point; 3], point: &Point) -> Option<[Number; 3]> {
    let area = normal(a, b, c);
    let axis = (0..3).find(|&axis| !area[axis].is_zero())?;
    Some(divide(&weights_along(corners, point, axis), &area[axis]))
}
