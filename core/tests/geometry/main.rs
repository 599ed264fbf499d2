//! Seeded property tests: every fast path against plain rationals, and invariants that need no second version.

mod boxes;
mod distances;
mod inspection;
mod material;
mod measures;
mod placement;
mod plain;
mod plain_solids;
mod rays;
mod scenes;
mod sheets;
mod solids;
mod welding;
