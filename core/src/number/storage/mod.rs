//! Numbers as long lists hold them.

mod compact;
mod grid;
mod packed;

pub(crate) use compact::Compact;
pub(crate) use grid::Grid;
pub(crate) use packed::PackedNumbers;
