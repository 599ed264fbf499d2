//! The ray–triangle predicate: look along the ray, and ask whether the triangle covers the eye.
//!
//! Seen along the ray, each corner is a point of a plane in which the ray is the origin. The signed areas
//! that the origin spans with the three edges are barycentric weights, up to one factor. Two triangles
//! compute opposite areas for an edge that they share, so no ray slips between them.

use std::array::from_fn;

use crate::geometry::shape::ray::{Interval, Ray};
use crate::geometry::vector::{Point, divide, dot, is_zero, normal, sub, sum};
use crate::number::{Number, Ring, Rough};

/// A projection along a ray.
pub(crate) struct Projection<T> {
    /// The two axes of the image, then the axis on which the direction is longest.
    axes: [usize; 3],
    /// Both in the order of `axes`.
    origin: [T; 3],
    direction: [T; 3],
}

impl Projection<Number> {
    pub(crate) fn convert<T>(&self, convert: impl Fn(&Number) -> T) -> Projection<T> {
        Projection {
            axes: self.axes,
            origin: self.origin.each_ref().map(&convert),
            direction: self.direction.each_ref().map(convert),
        }
    }
}

impl<T: Ring> Projection<T> {
    #[inline(always)]
    pub(crate) fn image(&self, point: &[T; 3]) -> [T; 2] {
        let offset = |axis: usize| point[self.axes[axis]].minus(&self.origin[axis]);
        let ([across, up, along], depth) = (&self.direction, offset(2));
        [offset(0).times(along).minus(&depth.times(across)), offset(1).times(along).minus(&depth.times(up))]
    }

    #[inline]
    pub(crate) fn weights(&self, [a, b, c]: &[[T; 3]; 3]) -> [T; 3] {
        edge_areas(&self.image(a), &self.image(b), &self.image(c))
    }
}

/// Twice the signed area between the origin and the edge opposite each corner.
#[inline]
pub(crate) fn edge_areas<T: Ring>(a: &[T; 2], b: &[T; 2], c: &[T; 2]) -> [T; 3] {
    let area = |p: &[T; 2], q: &[T; 2]| p[0].times(&q[1]).minus(&p[1].times(&q[0]));
    [area(b, c), area(c, a), area(a, b)]
}

/// Weights of both signs put the origin outside the triangle, and the ray outside its plane.
#[inline]
pub(crate) fn certainly_misses([a, b, c]: [Rough; 3]) -> bool {
    (a.certainly_positive() | b.certainly_positive() | c.certainly_positive())
        & (a.certainly_negative() | b.certainly_negative() | c.certainly_negative())
}

pub(crate) fn misses(weights: &[Number; 3]) -> bool {
    weights.iter().any(|weight| weight.sign().is_gt()) && weights.iter().any(|weight| weight.sign().is_lt())
}

/// How a ray meets one triangle.
pub(crate) enum Meeting {
    Miss,
    At(Crossing),
    /// The ray's line lies in a plane with the triangle, which may be degenerate.
    InPlane,
}

/// The one point that a ray shares with a triangle that it is not parallel to.
pub(crate) struct Crossing {
    pub(crate) t: Number,
    pub(crate) barycentric: [Number; 3],
    pub(crate) front_facing: bool,
}

/// A ray, made ready to test many triangles.
pub(crate) struct Sight<'a> {
    ray: &'a Ray,
    pub(crate) exact: Projection<Number>,
    pub(crate) rough: Projection<Rough>,
}

impl<'a> Sight<'a> {
    pub(crate) fn along(ray: &'a Ray) -> Self {
        let Ray { origin, direction, .. } = ray;
        let depth = (0..3).max_by_key(|&axis| direction[axis].abs()).unwrap_or(0);
        let (next, last) = ((depth + 1) % 3, (depth + 2) % 3);
        // With this handedness, the weights sum to a positive multiple of normal · direction.
        let axes = if direction[depth].sign().is_gt() { [next, last, depth] } else { [last, next, depth] };
        let reordered = |vector: &Point| axes.map(|axis| vector[axis].clone());
        let exact = Projection { axes, origin: reordered(origin), direction: reordered(direction) };
        Self { ray, rough: exact.convert(|number| number.into()), exact }
    }

    pub(crate) fn meet(&self, corners: &[Point; 3]) -> Meeting {
        let weights = self.exact.weights(corners);
        if misses(&weights) {
            return Meeting::Miss;
        }
        if is_zero(&weights) {
            return Meeting::InPlane;
        }
        let (total, depth) = (sum(&weights), self.exact.axes[2]);
        let depths = from_fn(|corner| &corners[corner][depth] - &self.ray.origin[depth]);
        let t = dot(&weights, &depths) / (&total * &self.ray.direction[depth]);
        if !self.ray.reaches(&t) {
            return Meeting::Miss;
        }
        Meeting::At(Crossing { t, barycentric: divide(&weights, &total), front_facing: total.sign().is_lt() })
    }

    /// The stretch that runs along a triangle [in plane](Meeting::InPlane), and the weights at its start.
    pub(crate) fn slide(&self, corners: &[Point; 3]) -> Option<(Interval, [Number; 3])> {
        // The weights are linear in t.
        let first = barycentric(corners, &self.ray.origin)?;
        let slopes = sub(&barycentric(corners, &self.ray.at(&Number::ONE))?, &first);
        let stretch = self.ray.clip(first.iter().cloned().zip(slopes.iter().cloned()))?;
        let weights = from_fn(|corner| &first[corner] + &stretch.start * &slopes[corner]);
        Some((stretch, weights))
    }
}

/// The weights of a point in the triangle's plane, unless the triangle is degenerate.
pub(crate) fn barycentric([a, b, c]: &[Point; 3], point: &Point) -> Option<[Number; 3]> {
    let area = normal(a, b, c);
    let axis = (0..3).find(|&axis| !area[axis].is_zero())?;
    let image = |corner: &Point| [1, 2].map(|step| &corner[(axis + step) % 3] - &point[(axis + step) % 3]);
    Some(divide(&edge_areas(&image(a), &image(b), &image(c)), &area[axis]))
}
