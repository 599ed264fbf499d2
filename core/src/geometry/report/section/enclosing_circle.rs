//! The narrowest circle around a loop, by the pivoting of Elzinga and Hearn.
//!
//! The circle of at most three corners takes in the corner that is furthest from its centre, until that is within it.
//! Each step is exact and widens the circle, so the search ends, and at the narrowest.

use crate::error::Result;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::vector::{add, cross, dot, scaled, sub};
use crate::number::{Approx, Integer, Number, approx_after_shift};
use crate::runtime::context::Context;

type Vector = [Integer; 3];

struct Circle {
    /// The corners that fix it.
    support: Vec<Vector>,
    /// From the first of them to the centre, times `denominator`.
    spoke: Vector,
    denominator: Integer,
}

impl Circle {
    /// With two points as its diameter, or through three. `None` if those are in line.
    fn through(support: Vec<Vector>) -> Option<Self> {
        let u = sub(&support[1], &support[0]);
        let Some(third) = support.get(2) else {
            return Some(Self { spoke: u, denominator: 2.into(), support });
        };
        let v = sub(third, &support[0]);
        let normal = cross(&u, &v);
        let spoke = cross(&sub(&scaled(&v, &dot(&u, &u)), &scaled(&u, &dot(&v, &v))), &normal);
        let denominator: Integer = dot(&normal, &normal) * 2;
        (!denominator.is_zero()).then_some(Self { support, spoke, denominator })
    }

    fn holds(&self, point: &Vector) -> bool {
        let offset = sub(point, &self.support[0]);
        dot(&offset, &offset) * &self.denominator <= dot(&offset, &self.spoke) * 2
    }

    fn squared_radius(&self) -> Number {
        Number::quotient(&dot(&self.spoke, &self.spoke), &self.denominator.pow(2))
    }

    /// The narrowest circle around its support and a point outside it. That point lies on it.
    fn widened_to(&self, point: &Vector) -> Self {
        let old = &self.support;
        let pairs = old.iter().map(|it| vec![point.clone(), it.clone()]);
        let triples = (0..old.len()).flat_map(|first| {
            (0..first).map(move |second| vec![point.clone(), old[first].clone(), old[second].clone()])
        });
        let circles =
            pairs.chain(triples).filter_map(Self::through).filter(|it| old.iter().all(|at| it.holds(at)));
        circles.min_by_key(Self::squared_radius).expect("some two or three of any points fix their circle")
    }
}

/// In floats of about size 1, for coordinates of about `bits`.
pub(super) fn near([x, y, z]: &Vector, bits: usize) -> [Approx; 3] {
    [approx_after_shift(x, bits), approx_after_shift(y, bits), approx_after_shift(z, bits)]
}

/// The square of its radius, to a few steps of the grid. The corners also come [`near`].
pub(super) fn narrowest_circle(
    corners: &[Vector],
    near_corners: &[[Approx; 3]],
    bits: usize,
    plane: &CuttingPlane,
    context: Context,
) -> Result<Number> {
    // Rounding has taken the corners off their plane. This puts one back, and scales it to stay whole.
    let scale = &plane.normal[plane.axis];
    let in_plane = |corner: &Vector| {
        let mut point = scaled(corner, scale);
        point[plane.axis] -= dot(&plane.normal, corner);
        point
    };
    let furthest_from = |center: &Vector| {
        let near_center = near(center, bits);
        let square = |corner| {
            let offset = sub(corner, &near_center);
            dot(&offset, &offset)
        };
        let squares = Vec::from_iter(near_corners.iter().map(square));
        let floor =
            squares.iter().max_by(|a, b| a.value().total_cmp(&b.value())).map_or(0.0, |it| it.lower());
        let candidates = corners.iter().zip(squares).filter(|(_, square)| square.upper() >= floor);
        let exact_square = |corner: &&Vector| dot(&sub(corner, center), &sub(corner, center));
        in_plane(candidates.map(|(corner, _)| corner).max_by_key(exact_square).expect("a loop has corners"))
    };
    let mut circle =
        Circle::through(vec![in_plane(&corners[0]), furthest_from(&corners[0])]).expect("two points fix one");
    loop {
        context.check()?;
        let center = add(&circle.support[0], &circle.spoke.each_ref().map(|it| it / &circle.denominator));
        let furthest = furthest_from(&center.map(|it| it / scale));
        if circle.holds(&furthest) {
            return Ok(circle.squared_radius() / Number::quotient(&scale.pow(2), &Integer::ONE));
        }
        circle = circle.widened_to(&furthest);
    }
}
