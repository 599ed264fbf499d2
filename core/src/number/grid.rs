//! Turns most of a mesh's coordinates into machine integers, by counting them in one small unit.

use super::compact::odd_and_exponent;
use super::{Compact, Number};

/// The multiples of `base^exponent` that are below `2^bits` steps in size.
pub(crate) struct Grid {
    base: u8,
    exponent: i32,
    bits: u32,
    /// The powers of the base from 0, as far as an `i128` holds them.
    powers: Vec<i128>,
}

impl Grid {
    /// A grid that holds most of `values`. The floats here only choose it; [`Self::steps`] is exact.
    pub(crate) fn fit(values: &[Compact], bits: u32) -> Self {
        let base = if matches!(values.first(), Some(Compact::Binary(_))) { 2 } else { 10 };
        // A stride of 3k + 1 meets every axis, and the percentile ignores a stray far vertex.
        let sample = values.iter().step_by(values.len() / 3000 * 3 + 1);
        let mut sizes: Vec<f64> = sample.map(|value| value.approximate().abs()).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let typical = sizes.get(sizes.len() * 99 / 100).copied().unwrap_or(1.0);
        let finest = ((typical.log2() + 1.0 - f64::from(bits)) / f64::from(base).log2()).ceil() as i32;
        let in_use = values.iter().filter_map(|value| split(value, base)).filter(|&(factor, _)| factor != 0);
        let exponent = in_use.map(|(_, exponent)| exponent).min().unwrap_or(0).max(finest.min(0));
        Self { base, exponent, bits, powers: (0..).map_while(|n| i128::from(base).checked_pow(n)).collect() }
    }

    pub(crate) fn unit(&self) -> Number {
        Number::scaled(1, self.base, self.exponent)
    }

    /// `value` in units, if it lies on the grid.
    #[inline]
    pub(crate) fn steps(&self, value: &Compact) -> Option<i128> {
        let (factor, exponent) = split(value, self.base)?;
        let factor = i128::from(factor);
        let power = || self.powers.get(exponent.abs_diff(self.exponent) as usize);
        let steps = if exponent == self.exponent || factor == 0 {
            factor
        } else if exponent > self.exponent {
            factor.checked_mul(*power()?)?
        } else {
            power().filter(|&power| factor % power == 0).map(|power| factor / power)?
        };
        (steps.unsigned_abs() >> self.bits == 0).then_some(steps)
    }
}

/// `value` as `factor * base^exponent`, if it is held that way.
#[inline]
fn split(value: &Compact, base: u8) -> Option<(i64, i32)> {
    match (value, base) {
        (Compact::Decimal { digits, exponent }, 10) => Some((*digits, (*exponent).into())),
        (Compact::Binary(float), 2) => Some(odd_and_exponent(*float)),
        _ => None,
    }
}
