//! Turns most of a mesh's coordinates into machine integers, by counting them in one small unit.

use crate::number::{Compact, Number, PackedNumbers};

/// The multiples of `base^exponent` that are below `2^bits` steps in size.
pub(crate) struct Grid {
    base: u8,
    exponent: i32,
    bits: u32,
    /// The powers of the base from 0, as far as an `i128` holds them.
    powers: Vec<i128>,
    /// For each code of the packed list, the steps in its unit, and a size below which a factor is on the grid. Both
    /// are 0 if the steps are no short whole number.
    multipliers: [(i64, u64); 64],
}

impl Grid {
    /// For each width, a grid that holds most of `values`. The floats here only choose it; [`Self::steps`] is exact.
    pub(crate) fn fit_each<const N: usize>(values: &PackedNumbers, widths: [u32; N]) -> [Self; N] {
        let (base, finest_in_use) = values.finest_place();
        let magnitude = values.typical_magnitude();
        widths.map(|bits| {
            let finest = ((magnitude.log2() - f64::from(bits)) / f64::from(base).log2()).ceil() as i32;
            let exponent = finest_in_use.max(finest.min(0));
            let powers: Vec<i128> = (0..).map_while(|n| i128::from(base).checked_pow(n)).collect();
            let multiplier =
                |own: i32| i64::try_from(*powers.get(usize::try_from(own - exponent).ok()?)?).ok();
            let with_limit = |steps: i64| {
                (steps, u64::try_from((1_u128 << bits).div_ceil(steps as u128)).unwrap_or(u64::MAX))
            };
            let multipliers =
                values.exponents().map(|own| own.and_then(multiplier).map_or((0, 0), with_limit));
            Self { base, exponent, bits, powers, multipliers }
        })
    }

    /// [`Self::steps`] for a number of the list that this was fitted to.
    #[inline(always)]
    pub(crate) fn steps_at(&self, values: &PackedNumbers, index: usize) -> Option<i128> {
        let (factor, code) = values.split(index);
        let (multiplier, limit) = self.multipliers[code];
        if factor.unsigned_abs() < limit {
            Some(i128::from(factor) * i128::from(multiplier))
        } else if multiplier == 0 {
            self.steps_of_unusual(values, index)
        } else {
            None
        }
    }

    #[cold]
    fn steps_of_unusual(&self, values: &PackedNumbers, index: usize) -> Option<i128> {
        self.steps(&values.get(index))
    }

    pub(crate) fn unit(&self) -> Number {
        Number::scaled(1, self.base, self.exponent)
    }

    /// `value` in units, if it lies on the grid.
    #[inline(never)]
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
        (Compact::Decimal { digits: factor, exponent }, 10)
        | (Compact::Binary { odd: factor, exponent }, 2) => Some((*factor, (*exponent).into())),
        _ => None,
    }
}
