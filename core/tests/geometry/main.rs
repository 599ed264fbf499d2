//! Seeded property tests: every fast path against plain rationals, and invariants that need no second version.

mod arrays;
mod booleans;
mod boxes;
mod changes;
mod distances;
mod features;
mod fit;
mod flat_faces;
mod hulls;
mod inspection;
mod material;
mod measures;
mod motion;
mod placement;
mod plain;
mod plain_solids;
mod rational;
mod rays;
mod repair;
mod scenes;
mod sections;
#[path = "../support/seed.rs"]
mod seed;
mod sheets;
mod solids;
mod walls;
mod welding;
mod writing;
