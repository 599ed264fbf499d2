//! Points as integers over one denominator, which is how cutting makes them.

use std::array::from_fn;

use dashu_int::ops::{Abs, BitTest, Gcd};

use super::vector::{Point, add, scaled, sub};
use crate::number::{Approx, Integer, Number, Ring, approx_after_shift, over_one_denominator};

/// The point `numerators / denominator`, with a positive denominator. Equal points compare as equal once they are
/// [reduced](Self::reduced).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Homogeneous {
    pub(crate) numerators: [Integer; 3],
    pub(crate) denominator: Integer,
}

impl From<&Point> for Homogeneous {
    fn from(point: &Point) -> Self {
        let ([numerators], denominator) = over_one_denominator([point]);
        Self { numerators, denominator }
    }
}

impl Homogeneous {
    pub(crate) fn reduced(mut self) -> Self {
        let [x, y, z] = &mut self.numerators;
        cancel_common_factor([&mut self.denominator, x, y, z]);
        self
    }

    pub(crate) fn to_point(&self) -> Point {
        self.numerators.each_ref().map(|numerator| Number::quotient(numerator, &self.denominator))
    }

    pub(crate) fn approx(&self) -> [Approx; 3] {
        let [x, y, z] = &self.numerators;
        approx_quotients([x, y, z], &self.denominator)
    }

    /// The vector from `origin` to this point, times both denominators.
    pub(crate) fn scaled_offset_from(&self, origin: &Self) -> [Integer; 3] {
        sub(&scaled(&self.numerators, &origin.denominator), &scaled(&origin.numerators, &self.denominator))
    }

    /// The point of a segment at which an affine function is zero. Its values at the two ends have opposite signs,
    /// and come multiplied by those ends' denominators.
    pub(crate) fn zero_between([from, to]: [&Self; 2], [at_from, at_to]: [&Integer; 2]) -> Self {
        let share_of_from = at_to.abs();
        let share_of_to = at_from.abs();
        Self {
            numerators: add(&scaled(&from.numerators, &share_of_from), &scaled(&to.numerators, &share_of_to)),
            denominator: from.denominator.times(&share_of_from) + to.denominator.times(&share_of_to),
        }
    }

    /// A point within a triangle. It is off the centre, from which a ray would meet the edges of a symmetric part.
    pub(crate) fn inner_point(corners: &[Self; 3]) -> Self {
        const SHARES: [u8; 3] = [2, 3, 6];
        let others = |at: usize| &corners[(at + 1) % 3].denominator * &corners[(at + 2) % 3].denominator;
        let [a, b, c] = from_fn(|at| scaled(&corners[at].numerators, &(others(at) * SHARES[at])));
        let denominator = others(0) * &corners[0].denominator * SHARES.iter().sum::<u8>();
        Self { numerators: add(&add(&a, &b), &c), denominator }
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.numerators.iter().chain([&self.denominator]).map(|it| it.bit_len() / 8).sum::<usize>()
    }
}

pub(crate) fn approx_quotients<const N: usize>(
    numerators: [&Integer; N],
    denominator: &Integer,
) -> [Approx; N] {
    let shift = denominator.bit_len();
    let divisor = approx_after_shift(denominator, shift);
    numerators.map(|numerator| approx_after_shift(numerator, shift).over(divisor))
}

/// Divides the integers by their greatest common divisor.
pub(crate) fn cancel_common_factor<const N: usize>(integers: [&mut Integer; N]) {
    let mut nonzero = integers.iter().map(|integer| &**integer).filter(|integer| !integer.is_zero());
    let Some(mut factor) = nonzero.next().map(|first| first.abs()) else { return };
    for integer in nonzero {
        if factor.is_one() {
            return;
        }
        factor = (&factor).gcd(integer).into();
    }
    integers.into_iter().for_each(|integer| *integer /= &factor);
}
