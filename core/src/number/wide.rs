//! Fixed-width integers for sums that are known not to overflow.
//!
//! `bnum` has the same types, but also tracks overflow, which made these sums slower.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::{Approx, Exact, Number, Ring};

/// Two's complement, with the least significant word first. Arithmetic wraps.
#[derive(Clone, Copy)]
pub(crate) struct Wide<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Wide<WORDS> {
    fn is_negative(&self) -> bool {
        (self.0[WORDS - 1] as i64) < 0
    }

    #[inline(always)]
    fn as_two_words(&self) -> Option<[u64; 2]> {
        let sign = (self.0[1] as i64 >> 63) as u64;
        self.0[2..].iter().all(|&higher| higher == sign).then_some([self.0[0], self.0[1]])
    }

    #[inline]
    pub(crate) fn widen<const MORE: usize>(&self) -> Wide<MORE> {
        let mut words = [if self.is_negative() { u64::MAX } else { 0 }; MORE];
        words[..WORDS].copy_from_slice(&self.0);
        Wide(words)
    }

    #[inline]
    fn long_product(&self, other: &Self) -> Self {
        let mut words = [0; WORDS];
        for i in 0..WORDS {
            let mut carry = 0;
            for j in 0..WORDS - i {
                (words[i + j], carry) = self.0[i].carrying_mul_add(other.0[j], words[i + j], carry);
            }
        }
        Self(words)
    }
}

impl<const WORDS: usize> Exact for Wide<WORDS> {
    #[inline]
    fn signum(&self) -> Ordering {
        if self.is_negative() { Ordering::Less } else { self.0.iter().any(|&word| word != 0).cmp(&false) }
    }

    fn exact(&self) -> Number {
        Number::from_integer(BigInt::from_signed_bytes_le(self.0.map(u64::to_le_bytes).as_flattened()))
    }

    fn approx(&self) -> Approx {
        const WORD: f64 = (1_u128 << 64) as f64;
        let words = self.magnitude().0;
        let top = words.iter().rposition(|&word| word != 0).unwrap_or(0).max(1);
        // The top two words take three roundings, and multiplying by a power of two takes none.
        let size = (1..top).fold(words[top] as f64 * WORD + words[top - 1] as f64, |size, _| size * WORD);
        Approx::near(if self.is_negative() { -size } else { size })
    }
}

impl<const WORDS: usize> From<i128> for Wide<WORDS> {
    #[inline]
    fn from(integer: i128) -> Self {
        Wide([integer as u64, (integer >> 64) as u64]).widen()
    }
}

impl<const WORDS: usize> Ring for Wide<WORDS> {
    const ZERO: Self = Self([0; WORDS]);

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let mut words = self.0;
        let mut carry = false;
        for (word, &addend) in words.iter_mut().zip(&other.0) {
            (*word, carry) = word.carrying_add(addend, carry);
        }
        Self(words)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        let mut words = self.0;
        let mut borrow = false;
        for (word, &subtrahend) in words.iter_mut().zip(&other.0) {
            (*word, borrow) = word.borrowing_sub(subtrahend, borrow);
        }
        Self(words)
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        // Ordinary meshes need only two words for each factor.
        match (self.as_two_words(), other.as_two_words()) {
            (Some(a), Some(b)) => short_product(a, b).widen(),
            _ => self.long_product(other),
        }
    }
}

#[inline(always)]
fn short_product([a, b]: [u64; 2], [c, d]: [u64; 2]) -> Wide<4> {
    let (first, carry) = a.carrying_mul(c, 0);
    let (middle, high) = a.carrying_mul(d, carry);
    let (second, carry) = b.carrying_mul_add(c, middle, 0);
    let (third, fourth) = b.carrying_mul_add(d, high, carry);
    // Read without its sign, a negative factor is 2^128 too large.
    let excess = |top: u64, [low, high]: [u64; 2]| {
        let mask = (top as i64 >> 63) as u64;
        Wide([0, 0, low & mask, high & mask])
    };
    Wide([first, second, third, fourth]).minus(&excess(b, [c, d])).minus(&excess(d, [a, b]))
}
