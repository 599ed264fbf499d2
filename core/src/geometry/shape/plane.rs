//! A plane with a front.

use crate::error::{Error, Result};
use crate::geometry::homogeneous::{Homogeneous, approx_quotients};
use crate::geometry::predicates::integral;
use crate::geometry::vector::{Point, dot, is_zero, scaled};
use crate::number::{Approx, Exact, Integer, Ring};

/// A plane to take a [section](crate::Mesh::section) in.
#[derive(Clone, Debug)]
pub struct CuttingPlane {
    pub(crate) point: Homogeneous,
    pub(crate) normal: [Integer; 3],
    /// The axis on which the normal is longest.
    pub(crate) axis: usize,
    /// The normal times the denominator of `point`, and its product with the numerators.
    equation: ([Integer; 3], Integer),
}

impl CuttingPlane {
    /// The normal may have any length but zero.
    pub fn new(point: Point, normal: Point) -> Result<Self> {
        if is_zero(&normal) {
            return Err(Error::invalid("normal", "the normal is zero; make at least one component nonzero"));
        }
        let [normal] = integral([&normal]);
        let axis = (0..3).max_by_key(|&axis| normal[axis].magnitude()).unwrap_or(0);
        let point = Homogeneous::from(&point);
        let equation = (scaled(&normal, &point.denominator), dot(&normal, &point.numerators));
        Ok(Self { point, normal, axis, equation })
    }

    /// How far in front a point lies, times its denominator and a positive factor of the plane's own.
    pub(crate) fn height(&self, point: &Homogeneous) -> Integer {
        let (slopes, offset) = &self.equation;
        let terms = slopes.iter().zip(&point.numerators).filter(|(slope, _)| !slope.is_zero());
        terms.fold(-offset.times(&point.denominator), |sum, (slope, numerator)| sum + slope.times(numerator))
    }

    /// With a longest component of size 1.
    pub(crate) fn approx_normal(&self) -> [Approx; 3] {
        approx_quotients(self.normal.each_ref(), &self.normal[self.axis].magnitude())
    }

    /// Whether all its points have the same coordinate on this axis.
    pub(crate) fn is_level_on(&self, axis: usize) -> bool {
        (0..3).all(|other| other == axis || self.normal[other].is_zero())
    }

    /// Whether the normal points up its [axis](Self::axis).
    pub(crate) fn is_rising(&self) -> bool {
        Exact::signum(&self.normal[self.axis]).is_gt()
    }
}
