//! Floats that can also prove a zero, where it follows from equal inputs.
//!
//! Most ties in a drawn part are of that kind: its faces and edges lie square to the axes, so corners share coordinates.

use std::cmp::Ordering;

use super::approx::Approx;
use crate::number::{Number, Ring, Signed};

#[derive(Clone, Copy)]
pub(crate) struct Tagged {
    approx: Approx,
    tag: Tag,
}

/// Two numbers with one tag, unless that is `Unknown`, are equal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    Unknown,
    Zero,
    /// The first point that has this coordinate, and its axis.
    Input(u8, u8),
}

impl Tagged {
    /// From a few points, each in floats and exactly.
    pub(crate) fn of_points<const N: usize>(
        approx: [[Approx; 3]; N],
        exact: [&[Number; 3]; N],
    ) -> [[Self; 3]; N] {
        let mut tagged = [[Self::ZERO; 3]; N];
        for point in 0..N {
            for axis in 0..3 {
                let is_same = |&other: &usize| {
                    approx[other][axis].certain_order(approx[point][axis]).is_none()
                        && exact[other][axis] == exact[point][axis]
                };
                let first = (0..point).find(is_same).unwrap_or(point);
                tagged[point][axis] =
                    Self { approx: approx[point][axis], tag: Tag::Input(first as u8, axis as u8) };
            }
        }
        tagged
    }

    #[inline(always)]
    fn untagged(approx: Approx) -> Self {
        Self { approx, tag: Tag::Unknown }
    }
}

impl Ring for Tagged {
    const ZERO: Self = Self { approx: Approx::ZERO, tag: Tag::Zero };

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        if self.tag == Tag::Zero { *other } else { Self::untagged(self.approx.plus(&other.approx)) }
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        let are_equal = self.tag == other.tag && self.tag != Tag::Unknown;
        if are_equal { Self::ZERO } else { Self::untagged(self.approx.minus(&other.approx)) }
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        let has_zero = self.tag == Tag::Zero || other.tag == Tag::Zero;
        if has_zero { Self::ZERO } else { Self::untagged(self.approx.times(&other.approx)) }
    }
}

impl Signed for Tagged {
    const ONE: Self = Self { approx: Approx::ONE, tag: Tag::Unknown };

    #[inline(always)]
    fn known_sign(&self) -> Option<Ordering> {
        if self.tag == Tag::Zero { Some(Ordering::Equal) } else { self.approx.certain_sign() }
    }
}
