//! Rigid maps in floats.

use std::array::from_fn;

use crate::geometry::report::features::fitting::Vector;
use crate::geometry::shape::transform::Transform;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, cross, dot, sub};

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) rows: [Vector; 3],
    pub(super) shift: Vector,
}

/// A point and three square unit vectors.
pub(super) type Frame = (Vector, [Vector; 3]);

/// The frame whose first axis is `first`, and whose second leans towards `second`.
pub(super) fn frame(origin: Vector, first: Vector, second: &Vector) -> Option<Frame> {
    let third = unit(cross(&first, second))?;
    Some((origin, [first, cross(&third, &first), third]))
}

impl Pose {
    /// The one that takes the first frame to the second.
    pub(super) fn between((from, own): &Frame, (to, other): &Frame) -> Self {
        let rows =
            from_fn(|row| from_fn(|column| (0..3).map(|axis| other[axis][row] * own[axis][column]).sum()));
        Self { rows, shift: sub(to, &rows.map(|row| dot(&row, from))) }
    }

    pub(super) fn turn(&self, vector: &Vector) -> Vector {
        self.rows.map(|row| dot(&row, vector))
    }

    pub(super) fn apply(&self, point: &Vector) -> Vector {
        add(&self.turn(point), &self.shift)
    }

    /// This, and then a small turn about `center` and a step.
    pub(super) fn nudged(&self, center: &Vector, spin: Vector, step: &Vector) -> Self {
        let half = spin.map(|it| it / 2.0);
        let matrix =
            Transform::quaternion_matrix(&1.0, &half).map(|row| row.map(|it| it / (1.0 + dot(&half, &half))));
        let rows = matrix.map(|row| from_fn(|column| dot(&row, &self.rows.map(|it| it[column]))));
        Self { rows, shift: add(&add(&matrix.map(|row| dot(&row, &sub(&self.shift, center))), center), step) }
    }
}
