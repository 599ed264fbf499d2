//! Seeded property tests: every fast path against plain rationals, and invariants that need no second version.

mod boxes;
mod measures;
mod placement;
mod plain;
mod rays;
mod scenes;
mod solids;
mod welding;
