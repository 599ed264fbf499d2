//! The boundary of a material, as data. The room `boolean` finds it, and an assembly keeps its own.

use std::ops::{Not, RangeInclusive};

use crate::geometry::homogeneous::Homogeneous;

/// Which way a normal points, on a face that has material on exactly one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Facing {
    Outward,
    Inward,
}

impl Facing {
    /// The items in their order if outward, and else reversed.
    #[inline]
    pub(crate) fn turned_outward<T, const N: usize>(self, mut corners: [T; N]) -> [T; N] {
        if self == Self::Inward {
            corners.reverse();
        }
        corners
    }
}

impl Not for Facing {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Outward { Self::Inward } else { Self::Outward }
    }
}

/// Some whole triangles of an assembly, and pieces of the others.
#[derive(Debug)]
pub(crate) struct Outline {
    /// For each triangle, how it faces if all of it is kept as it is.
    pub(crate) whole: Vec<Option<Facing>>,
    pub(crate) corners: Vec<PieceCorner>,
    /// Triangles that are wound outward, as indices into `corners`.
    pub(crate) pieces: Vec<[u32; 3]>,
    /// The least and the greatest winding number that the first operand has anywhere.
    pub(crate) windings: RangeInclusive<i64>,
    /// Whether its assembly was made from it, and so is the same.
    pub(crate) is_whole_assembly: bool,
}

#[derive(Debug)]
pub(crate) struct PieceCorner {
    pub(crate) point: Homogeneous,
    /// The vertex of the assembly's topology that stands there, if one is known to.
    pub(crate) vertex: Option<u32>,
}

impl Outline {
    #[cfg(feature = "service")]
    pub(super) fn bytes(&self) -> usize {
        let corners: usize = self.corners.iter().map(|corner| corner.point.bytes()).sum();
        self.whole.len() + corners + size_of_val(&self.pieces[..])
    }
}
