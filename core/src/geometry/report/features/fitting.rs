//! Least squares in floats, for the answers that are estimates.

use std::array::from_fn;

use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, cross, dot, longest_axis, scaled};
use crate::number::Number;

pub(super) type Vector = [f64; 3];

/// The normal equations of a linear fit in `N` unknowns.
pub(super) struct LeastSquares<const N: usize> {
    matrix: [[f64; N]; N],
    right: [f64; N],
}

impl<const N: usize> LeastSquares<N> {
    pub(super) fn of(rows: impl Iterator<Item = ([f64; N], f64)>) -> Self {
        let mut sums = Self { matrix: [[0.0; N]; N], right: [0.0; N] };
        for (row, value) in rows {
            for (at, entry) in row.into_iter().enumerate() {
                sums.right[at] += entry * value;
                sums.matrix[at] = from_fn(|column| sums.matrix[at][column] + entry * row[column]);
            }
        }
        sums
    }

    /// By Gauss and Jordan. A little damping leaves at 0 whatever the rows do not decide.
    pub(super) fn solve(mut self, damping: f64) -> [f64; N] {
        let floor = damping * (0..N).map(|at| self.matrix[at][at]).sum::<f64>() + f64::MIN_POSITIVE;
        (0..N).for_each(|at| self.matrix[at][at] += floor);
        for pivot in 0..N {
            for row in (0..N).filter(|&row| row != pivot) {
                let factor = self.matrix[row][pivot] / self.matrix[pivot][pivot];
                self.matrix[row] =
                    from_fn(|column| self.matrix[row][column] - factor * self.matrix[pivot][column]);
                self.right[row] -= factor * self.right[pivot];
            }
        }
        from_fn(|at| self.right[at] / self.matrix[at][at])
    }
}

/// The weighted sum of some vectors' outer products.
#[derive(Clone, Copy, Default)]
pub(super) struct Scatter([Vector; 3]);

impl Scatter {
    pub(super) fn add(&mut self, vector: &Vector, weight: f64) {
        self.0 = from_fn(|row| add(&self.0[row], &scaled(vector, &(weight * vector[row]))));
    }

    /// The direction in which they spread most, by repeated squaring.
    pub(super) fn widest(self) -> Option<Vector> {
        let mut rows = self.0;
        for _ in 0..8 {
            let trace = rows[0][0] + rows[1][1] + rows[2][2];
            let normed = rows.map(|row| row.map(|it| it / trace));
            rows = normed.map(|row| normed.map(|column| dot(&row, &column)));
        }
        unit(rows[longest_axis(from_fn(|at| rows[at][at]))])
    }

    /// That in which they spread least is the widest of the adjugate.
    pub(super) fn narrowest(self) -> Option<Vector> {
        let [a, b, c] = &self.0;
        Self([cross(b, c), cross(c, a), cross(a, b)]).widest()
    }
}

/// Two unit vectors that make a right-handed frame with a third.
pub(super) fn square_to(axis: &Vector) -> [Vector; 2] {
    let other = from_fn(|at| f64::from(at == (longest_axis(*axis) + 1) % 3));
    let first = unit(cross(&other, axis)).unwrap_or(other);
    [first, cross(axis, &first)]
}

/// The nearest multiple of a power of ten.
pub(super) fn to_place(number: &Number, exponent: i32) -> Number {
    let place = Number::scaled(1, 10, exponent);
    ((number / &place + Number::scaled(1, 2, -1)).floor() * place).lowest_terms()
}

/// 0 if it is not finite.
pub(super) fn exactly(float: f64) -> Number {
    float.try_into().unwrap_or_default()
}
