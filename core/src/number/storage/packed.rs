//! A long list of numbers in eight bytes each. Large meshes are limited by memory traffic, not by arithmetic.

use std::sync::LazyLock;

use crate::number::{Compact, Number, short_power};

/// The low bits of a word, which say what its high bits count.
const CODE_BITS: u32 = 6;
/// The code for an index into the numbers that do not fit.
const OTHER: usize = 63;

/// Each word is `factor * base^exponent`. The first number that is not whole decides the base; few lists mix the two.
#[derive(Clone, Debug)]
pub(crate) struct PackedNumbers {
    words: Vec<i64>,
    base: Base,
    /// The nearest float to each code's power.
    units: [f64; OTHER + 1],
    /// Each with its approximation.
    others: Vec<(Compact, f64)>,
    other_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Base {
    Ten,
    Two,
}

impl Base {
    /// Binary exponents go in steps of four, so that few codes span many sizes.
    fn exponent(self, code: usize) -> i32 {
        match self {
            Self::Ten => code as i32 - 47,
            Self::Two => 4 * code as i32 - 200,
        }
    }

    fn units(self) -> [f64; OTHER + 1] {
        std::array::from_fn(|code| match self {
            // The standard parser rounds correctly.
            Self::Ten => format!("1e{}", self.exponent(code)).parse().unwrap_or(f64::INFINITY),
            Self::Two => f64::from_bits(((1023 + self.exponent(code)) as u64) << 52),
        })
    }

    #[inline(always)]
    fn pack(self, number: &Compact) -> Option<i64> {
        let (factor, code) = match (self, number) {
            (Self::Ten, Compact::Decimal { digits, exponent }) => {
                (*digits, i32::from(*exponent) - self.exponent(0))
            }
            (Self::Two, Compact::Binary { odd, exponent }) => {
                let above_least = i32::from(*exponent) - self.exponent(0);
                (odd << (above_least & 3), above_least >> 2)
            }
            // Whole numbers belong to both bases.
            (Self::Two, &Compact::Decimal { digits, exponent: 0 }) if digits.unsigned_abs() >> 53 == 0 => {
                (digits, -self.exponent(0) / 4)
            }
            (Self::Ten, &Compact::Binary { odd, exponent: exponent @ 0..=4 }) => {
                (odd << exponent, -self.exponent(0))
            }
            _ => return None,
        };
        let word = factor << CODE_BITS;
        (word >> CODE_BITS == factor && (0..OTHER as i32).contains(&code)).then_some(word | i64::from(code))
    }
}

impl Default for PackedNumbers {
    fn default() -> Self {
        static DECIMAL_UNITS: LazyLock<[f64; OTHER + 1]> = LazyLock::new(|| Base::Ten.units());
        Self { words: Vec::new(), base: Base::Ten, units: *DECIMAL_UNITS, others: Vec::new(), other_bytes: 0 }
    }
}

impl PackedNumbers {
    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, number: Compact) {
        match self.base.pack(&number) {
            Some(word) => self.words.push(word),
            None => self.push_other(number),
        }
    }

    #[cold]
    fn push_other(&mut self, number: Compact) {
        if self.base == Base::Ten && matches!(number, Compact::Binary { .. }) && self.turn_binary() {
            return self.push(number);
        }
        self.words.push((self.others.len() << CODE_BITS | OTHER) as i64);
        let exact = number.exact();
        self.other_bytes += size_of::<(Compact, f64)>() + size_of::<Number>() + exact.bytes();
        self.others.push((number, exact.approximate()));
    }

    /// Changes to base two, if all numbers so far are short and whole.
    fn turn_binary(&mut self) -> bool {
        let whole = |word: &i64| word & OTHER as i64 == -i64::from(Base::Ten.exponent(0));
        let is_short = |word: &i64| word.unsigned_abs() >> (53 + CODE_BITS) == 0;
        if !self.others.is_empty() || !self.words.iter().all(|word| whole(word) && is_short(word)) {
            return false;
        }
        self.words
            .iter_mut()
            .for_each(|word| *word = *word & !(OTHER as i64) | -i64::from(Base::Two.exponent(0) / 4));
        self.base = Base::Two;
        self.units = Base::Two.units();
        true
    }

    #[inline(always)]
    pub(crate) fn has_unpacked(&self) -> bool {
        !self.others.is_empty()
    }

    pub(crate) fn is_decimal(&self) -> bool {
        self.base == Base::Ten
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + self.other_bytes
    }

    /// The exponent that each code stands for.
    pub(super) fn exponents(&self) -> [Option<i32>; OTHER + 1] {
        std::array::from_fn(|code| (code != OTHER).then(|| self.base.exponent(code)))
    }

    /// A number's factor and code.
    #[inline(always)]
    pub(super) fn split(&self, index: usize) -> (i64, usize) {
        let word = self.words[index];
        (word >> CODE_BITS, word as usize & OTHER)
    }

    /// As close as [`Number::approximate`]: the factor, the unit and their product are each rounded once.
    #[inline(always)]
    pub(crate) fn approximate(&self, index: usize) -> f64 {
        let (factor, code) = self.split(index);
        if code == OTHER { self.others[factor as usize].1 } else { factor as f64 * self.units[code] }
    }

    /// The same for the three numbers from `3 * index`, with fewer checks.
    #[inline(always)]
    pub(crate) fn approximate_triple(&self, index: usize) -> [f64; 3] {
        if self.has_unpacked() {
            return self.approximate_each(3 * index);
        }
        let [x, y, z] = self.words.as_chunks().0[index];
        let near = |word: i64| (word >> CODE_BITS) as f64 * self.units[word as usize & OTHER];
        [near(x), near(y), near(z)]
    }

    #[inline(never)]
    fn approximate_each(&self, first: usize) -> [f64; 3] {
        [self.approximate(first), self.approximate(first + 1), self.approximate(first + 2)]
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Compact {
        match (self.split(index), self.base) {
            ((other, OTHER), _) => self.others[other as usize].0.clone(),
            ((digits, code), Base::Ten) => {
                Compact::Decimal { digits, exponent: Base::Ten.exponent(code) as i16 }
            }
            ((factor, code), Base::Two) => Compact::dyadic(factor, Base::Two.exponent(code) as i16),
        }
    }

    /// A size that all but a few stray numbers stay within, judged from a sample.
    pub(crate) fn typical_magnitude(&self) -> f64 {
        // A stride of 3k + 1 meets every axis of a list of points.
        let sample = (0..self.len()).step_by(self.len() / 1500 * 3 + 1);
        let mut sizes: Vec<f64> = sample.map(|index| self.approximate(index).abs()).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        2.0 * sizes.get(sizes.len() * 99 / 100).unwrap_or(&1.0)
    }

    /// The base, and the least exponent that a nonzero number has in it.
    pub(in crate::number) fn finest_place(&self) -> (u8, i32) {
        let code = |word: &i64| if word >> CODE_BITS == 0 { OTHER } else { *word as usize & OTHER };
        let packed = self
            .words
            .iter()
            .map(code)
            .min()
            .filter(|&code| code != OTHER)
            .map(|code| self.base.exponent(code));
        let others = self.others.iter().filter_map(|(number, _)| match number {
            Compact::Decimal { exponent, .. } | Compact::Binary { exponent, .. } => {
                Some(i32::from(*exponent))
            }
            Compact::Other(_) => None,
        });
        (if self.base == Base::Ten { 10 } else { 2 }, others.chain(packed).min().unwrap_or(0))
    }

    /// Some of the numbers as integers, and their common positive denominator, if those are quick to find.
    #[inline]
    pub(crate) fn over_one_denominator<const N: usize>(
        &self,
        indices: [usize; N],
    ) -> Option<([i128; N], i128)> {
        let power = |exponent: i32| short_power(if self.is_decimal() { 10 } else { 2 }, exponent as u32);
        let mut factors = [0; N];
        let mut exponents = [0; N];
        for at in 0..N {
            match self.split(indices[at]) {
                (_, OTHER) => return None,
                (0, _) => {}
                (factor, code) => (factors[at], exponents[at]) = (factor.into(), self.base.exponent(code)),
            }
        }
        let least = exponents.into_iter().fold(0, i32::min);
        for (factor, exponent) in factors.iter_mut().zip(exponents) {
            *factor *= i128::from(i64::try_from(power(exponent - least)?).ok()?);
        }
        Some((factors, power(-least)?))
    }

    pub(crate) fn exact(&self, index: usize) -> Number {
        self.get(index).exact()
    }
}

impl FromIterator<Compact> for PackedNumbers {
    fn from_iter<I: IntoIterator<Item = Compact>>(numbers: I) -> Self {
        let mut packed = Self::default();
        numbers.into_iter().for_each(|number| packed.push(number));
        packed
    }
}
