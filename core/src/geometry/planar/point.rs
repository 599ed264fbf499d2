//! Points of a plane, and the predicates on them.

use std::cmp::Ordering;

use dashu_int::ops::BitTest;

use crate::error::Result;
use crate::geometry::homogeneous::{approx_quotients, cancel_common_factor};
use crate::geometry::predicates::orientation::orient2d;
use crate::geometry::vector::{cross, dot, sub};
use crate::number::{Approx, Exact, Integer, Ring, Signed};
use crate::runtime::context::Context;

/// `[x, y, w]` stands for `(x / w, y / w)`, with w above 0. With w at 0 it is the point at infinity in that direction.
#[derive(Clone)]
pub(crate) struct PlanePoint {
    pub(super) exact: [Integer; 3],
    /// With w at 1 or 0.
    approx: [Approx; 3],
}

impl PlanePoint {
    pub(super) fn new(exact: [Integer; 3]) -> Self {
        let [x, y] = approx_quotients([&exact[0], &exact[1]], &exact[2]);
        Self { exact, approx: [x, y, Approx::ONE] }
    }

    pub(super) fn at_infinity([x, y]: [i16; 2]) -> Self {
        Self {
            exact: [x, y, 0].map(Integer::from),
            approx: [Approx::near(x.into()), Approx::near(y.into()), Approx::ZERO],
        }
    }

    #[inline]
    pub(super) fn is_finite(&self) -> bool {
        self.approx[2].value() != 0.0
    }

    /// Floats near it, to put points in a good order by.
    pub(super) fn near(&self) -> [f64; 3] {
        self.approx.map(Approx::value)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.exact.iter().map(|entry| entry.bit_len() / 8).sum::<usize>()
    }
}

/// The points whose product with it is zero.
pub(super) struct Line([Integer; 3]);

impl Line {
    /// A long one has its common factor cancelled, which leaves it no longer than the two planes that meet in it.
    pub(super) fn through(from: &PlanePoint, to: &PlanePoint) -> Self {
        const SHORT_BITS: usize = 384;
        let mut coefficients = cross(&from.exact, &to.exact);
        if coefficients.iter().any(|it| it.bit_len() > SHORT_BITS) {
            cancel_common_factor(coefficients.each_mut());
        }
        Self(coefficients)
    }

    /// The lines must not be parallel.
    pub(super) fn meet(&self, other: &Self) -> PlanePoint {
        let point = cross(&self.0, &other.0);
        let sign = point[2].sign();
        PlanePoint::new(point.map(|entry| entry * sign))
    }
}

/// Greater if the three turn anticlockwise.
#[inline]
pub(crate) fn turn([a, b, c]: [&PlanePoint; 3], context: Context) -> Result<Ordering> {
    let approx = if a.is_finite() && b.is_finite() && c.is_finite() {
        orient2d(&a.approx, &b.approx, &c.approx, 2)
    } else {
        dot(&a.approx, &cross(&b.approx, &c.approx))
    };
    match approx.certain_sign() {
        Some(sign) => Ok(sign),
        None => context.check().map(|()| Exact::signum(&dot(&a.exact, &cross(&b.exact, &c.exact)))),
    }
}

/// Whether floats prove that `point` lies within the circle through an anticlockwise triangle. All four are finite.
#[inline]
pub(super) fn is_certainly_in_circle(triangle: [&PlanePoint; 3], point: &PlanePoint) -> bool {
    let [a, b, c] = triangle.map(|corner| {
        let [x, y, _] = sub(&corner.approx, &point.approx);
        [x, y, x.times(&x).plus(&y.times(&y))]
    });
    dot(&a, &cross(&b, &c)).certainly_positive()
}
