//! Rotations that are exactly rigid.
//!
//! Most angles have no rational matrix, but every quaternion of integers has one. So the angle is rounded, by
//! rounding the ratio of the quaternion's two parts, and the matrix then follows exactly.

use std::array::from_fn;

use super::transform::Transform;
use crate::error::{Error, Result};
use crate::geometry::vector::{Point, divide, dot, is_zero};
use crate::number::{Integer, Number, Ring, over_one_denominator};

/// Rounding a ratio of at most 1 to a multiple of `1 / STEPS` moves the angle by at most `2√3 / 2^44`, or 2e-13.
/// A ratio of 0 or ±1, as for quarter turns about x, y or z, survives the floats' far smaller error.
const STEPS: i64 = 1 << 43;

impl Transform {
    /// A right-handed turn about a line through the origin. The matrix is exactly rigid, keeps `axis` fixed, is
    /// within 1e-12 of the true one in each entry, and is the same on every platform. Quarter turns about x, y or z
    /// are exact.
    pub fn rotation(axis: &Point, degrees: &Number) -> Result<Self> {
        if is_zero(axis) {
            return Err(Error::invalid("axis", "the axis is zero; make at least one component nonzero"));
        }
        let longest = axis.iter().map(Number::abs).fold(Number::ZERO, Number::max);
        let axis = divide(axis, &longest).map(|component| component.lowest_terms());
        let turns = degrees / Number::from(360);
        // Lowest terms make the floats the same however the numbers were spelt.
        let half_angle = (&turns - turns.floor()).lowest_terms().approximate() * std::f64::consts::PI;
        let length = dot(&axis, &axis).lowest_terms().approximate().sqrt();
        let cosine = libm::cos(half_angle);
        let sine = libm::sin(half_angle) / length;
        let steps = |part: f64| Integer::from((part / cosine.abs().max(sine) * STEPS as f64).round() as i64);

        let ([axis], denominator) = over_one_denominator([&axis]);
        let w = steps(cosine) * denominator;
        let v = axis.map(|component| component * steps(sine));
        Ok(Self::linear(Self::quaternion_matrix(&w, &v), &w * &w + dot(&v, &v)))
    }

    /// The exactly rigid turn of a quaternion near this one, which must be finite and not zero.
    pub(crate) fn of_quaternion(real: f64, vector: [f64; 3]) -> Self {
        let largest = vector.iter().fold(real.abs(), |most, it| it.abs().max(most));
        let steps = |part: f64| Integer::from((part / largest * STEPS as f64).round() as i64);
        let (w, v) = (steps(real), vector.map(steps));
        Self::linear(Self::quaternion_matrix(&w, &v), &w * &w + dot(&v, &v))
    }

    /// By Euler and Rodrigues, `(w² - v·v) I + 2 v vᵀ + 2 w [v]×`: the turn times the quaternion's squared length.
    pub(crate) fn quaternion_matrix<T: Ring>(w: &T, v: &[T; 3]) -> [[T; 3]; 3] {
        let entry = |row: usize, column: usize| {
            let twice = |it: T| it.plus(&it);
            let outer = twice(v[row].times(&v[column]));
            match (column + 3 - row) % 3 {
                0 => outer.plus(&w.times(w).minus(&dot(v, v))),
                1 => outer.minus(&twice(w.times(&v[(row + 2) % 3]))),
                _ => outer.plus(&twice(w.times(&v[(row + 1) % 3]))),
            }
        };
        from_fn(|row| from_fn(|column| entry(row, column)))
    }
}
