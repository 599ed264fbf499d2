//! Moments of cells on the narrowest grid, where nearly all of an ordinary mesh lies.
//!
//! Each factor is split into parts that fit a machine word, and each pair of parts has a sum of its own. So a cell
//! takes plain multiplications, and the carries wait until the end.

use std::array::from_fn;

use super::moments::{Moments, Weighting, means};
use crate::number::Integer;

/// Coordinates and densities are below `2^BITS`. So a determinant is below `2^120`, and a mean below `2^81`.
pub(super) const BITS: u32 = 38;
/// Each product is below `2^101`.
pub(super) const MOST_CELLS: usize = 1 << 26;

const WEIGHT_PART: usize = 60;
const MEAN_PART: usize = 41;

#[derive(Default)]
pub(super) struct ShortSums {
    /// The two parts of the determinant, and of its size.
    determinants: [[i128; 2]; 2],
    /// Each part of the weight times 1, the three first means, and the low and then the high parts of the six second.
    weighted: [[i128; 16]; 3],
}

#[inline(always)]
fn split(value: i128, low_bits: usize) -> [i64; 2] {
    [value as i64 & ((1 << low_bits) - 1), (value >> low_bits) as i64]
}

impl ShortSums {
    #[inline(always)]
    pub(super) fn include(
        &mut self,
        weighting: Weighting,
        corners: &[[i128; 3]; 4],
        determinant: i128,
        density: Option<i128>,
    ) {
        let [signed, size] = [split(determinant, WEIGHT_PART), split(determinant.abs(), WEIGHT_PART)];
        for (sum, part) in self.determinants.as_flattened_mut().iter_mut().zip([signed, size].as_flattened())
        {
            *sum += i128::from(*part);
        }
        let means = means(corners);
        let mut factors = [1; 16];
        for axis in 0..3 {
            factors[1 + axis] = means[axis] as i64;
        }
        for pair in 0..6 {
            [factors[4 + pair], factors[10 + pair]] = split(means[3 + pair], MEAN_PART);
        }
        let [low, high] = if let Weighting::Signed = weighting { signed } else { size };
        let (weight, part_count) = density.map_or(([low, high, 0], 2), |density| {
            let [first, carry] = split(i128::from(low) * density, WEIGHT_PART);
            let [second, third] = split(i128::from(high) * density + i128::from(carry), WEIGHT_PART);
            ([first, second, third], 3)
        });
        for (sums, part) in self.weighted.iter_mut().zip(weight).take(part_count) {
            for (sum, factor) in sums.iter_mut().zip(factors) {
                *sum += i128::from(part) * i128::from(factor);
            }
        }
    }

    pub(super) fn total(&self) -> Moments<Integer> {
        let joined =
            |parts: &[i128]| parts.iter().rev().fold(Integer::ZERO, |high, &low| (high << WEIGHT_PART) + low);
        let weighted = |column: usize| joined(&self.weighted.each_ref().map(|sums| sums[column]));
        let high_part = |mean: usize| if mean < 3 { Integer::ZERO } else { weighted(7 + mean) << MEAN_PART };
        Moments {
            determinant: joined(&self.determinants[0]),
            absolute_determinant: joined(&self.determinants[1]),
            weight: weighted(0),
            means: from_fn(|mean| weighted(1 + mean) + high_part(mean)),
        }
    }
}
