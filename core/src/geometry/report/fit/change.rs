//! What a revision added or removed.

use crate::geometry::listed::Listed;
use crate::geometry::query::bounds::Bounds;
use crate::number::Number;

/// What one closed mesh has and another lacks. Each volume is within a thousandth of its last digit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MaterialChanges {
    /// What only the later mesh has.
    pub added_volume: Number,
    /// What only the earlier mesh has.
    pub removed_volume: Number,
    /// Greatest first. A count of 0 proves that the materials are one, however they are divided into faces.
    pub changes: Listed<Change>,
}

/// A connected body that was added or removed. Bodies that share only an edge or a corner are two.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Which mesh has it.
    pub kind: ChangeKind,
    /// Within a thousandth of its last digit.
    pub volume: Number,
    /// Exact, or with a `thicker_than` grown by twice that.
    pub bounds: Bounds,
}

/// The kinds of [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// Only the later mesh has it.
    Added,
    /// Only the earlier mesh has it.
    Removed,
}
