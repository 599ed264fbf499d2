//! Sums of square roots, to a proven number of digits.
//!
//! No term is negative, so the sum's relative error is no more than the worst term's.

use std::collections::BTreeMap;

use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};

use super::{Integer, Number};

pub(crate) struct RootSum {
    /// Each term's relative error is below `2^-bits`.
    bits: usize,
    /// The sum of the terms in each unit, by that unit's exponent of two.
    long: BTreeMap<i64, Integer>,
    /// The same for [short](Self::add_length) terms, by how far their vectors were shifted right, plus `SHORT_BITS`.
    short: [u128; 128],
}

/// A short term has about this many bits, so 2^32 of them fit a `u128`.
const SHORT_BITS: u32 = 86;

impl RootSum {
    /// The sum will be within a thousandth of its last digit.
    pub(crate) fn new(significant_digits: u8) -> Self {
        Self { bits: (usize::from(significant_digits) + 4) * 10 / 3, long: BTreeMap::new(), short: [0; 128] }
    }

    /// Adds the root of `numerator / denominator`.
    pub(crate) fn add_root(&mut self, numerator: &Integer, denominator: &Integer) {
        // The quotient gets at least 2 bits + 3 bits, and dividing and rooting each lose under one unit.
        let half_shift =
            self.bits as i64 + 3 + (denominator.bit_len() as i64 - numerator.bit_len() as i64) / 2;
        let shift = 2 * half_shift.unsigned_abs() as usize;
        let quotient = if half_shift < 0 {
            numerator / (denominator << shift)
        } else {
            (numerator << shift) / denominator
        };
        *self.long.entry(-half_shift).or_default() += quotient.unsigned_abs().sqrt();
    }

    pub(crate) fn takes_short_terms(&self) -> bool {
        self.bits <= SHORT_BITS as usize - 4
    }

    /// Adds the length of a vector, with a relative error below `2^(4 - SHORT_BITS)`.
    #[inline]
    pub(crate) fn add_length(&mut self, vector: [i128; 3]) {
        let sizes = vector.map(i128::unsigned_abs);
        let Some(top) = (sizes[0] | sizes[1] | sizes[2]).checked_ilog2() else { return };
        // The longest component gets `SHORT_BITS` bits and one more. Cutting them loses under 2 units of length.
        let [x, y, z] = sizes.map(|size| (size << (127 - top)) >> (127 - SHORT_BITS));
        let coarse = |size: u128| (size >> 30) as i64 as f64;
        let guess = (coarse(x) * coarse(x) + coarse(y) * coarse(y) + coarse(z) * coarse(z)).sqrt();
        let root = u128::from(guess as i64 as u64) << 30;
        // The guess is within 2^37 of a length below 2^88, so the difference of their squares fits, though they wrap.
        let excess = [x, y, z]
            .iter()
            .fold(0_u128, |sum, x| sum.wrapping_add(x.wrapping_mul(*x)))
            .wrapping_sub(root.wrapping_mul(root));
        // One step of Newton's method leaves under 2 more.
        let step = ((excess as i128 >> 64) as i64 as f64) * (1_u64 << 33) as f64 / guess;
        self.short[top as usize] += root.wrapping_add_signed((step as i64).into());
    }

    pub(crate) fn total(&self) -> Number {
        let short = (-i64::from(SHORT_BITS)..).zip(self.short.map(Integer::from));
        let terms: Vec<_> = short.chain(self.long.clone()).filter(|(_, sum)| !sum.is_zero()).collect();
        let least = terms.iter().map(|&(exponent, _)| exponent).fold(0, i64::min);
        let sum: Integer = terms.into_iter().map(|(exponent, sum)| sum << (exponent - least) as usize).sum();
        Number::quotient(&sum, &(Integer::ONE << least.unsigned_abs() as usize))
    }
}

impl Number {
    /// The square root of a number that is not negative, short of the true one by under a thousandth of that digit.
    pub(crate) fn root_below(&self, significant_digits: u8) -> Self {
        let (numerator, denominator) = self.fraction();
        let mut sum = RootSum::new(significant_digits);
        sum.add_root(&numerator, &denominator);
        sum.total()
    }
}
