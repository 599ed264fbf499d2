//! Seeded property tests: every fast path against plain rationals, and invariants that need no second version.

mod arrays;
mod booleans;
mod boxes;
mod distances;
mod inspection;
mod material;
mod measures;
mod placement;
mod plain;
mod plain_solids;
mod rays;
mod repair;
mod scenes;
#[path = "../support/seed.rs"]
mod seed;
mod sheets;
mod solids;
mod welding;
mod writing;
