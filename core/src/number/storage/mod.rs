//! Numbers as long lists hold them.

mod compact;
mod grid;
mod lattice;
mod packed;

pub(crate) use compact::Compact;
pub(crate) use grid::Grid;
pub(crate) use lattice::on_small_lattice;
pub(crate) use packed::PackedNumbers;
