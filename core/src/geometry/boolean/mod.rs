//! Booleans by a mesh arrangement with winding numbers, as in Zhou, Grinspun, Zorin and Jacobson. Every corner is
//! exact, so no cut can contradict another.
//!
//! 1. `material` says which points count: a fill rule for each operand, and an expression over them.
//! 2. `contacts` finds the triangles that meet others, and `cuts` gathers those that must be cut, by their planes.
//! 3. `uncut` judges the other triangles, with one ray for each patch of them.
//! 4. `regions` cuts each group once, in two dimensions, and keeps what has material on exactly one side.
//! 5. `stitching` joins the regions at their corners, and splits them into triangles that agree along every edge.
//! 6. `outline` runs these steps.

mod contacts;
mod cuts;
pub(crate) mod fill_rule;
pub(crate) mod material;
pub(crate) mod operations;
mod outline;
mod outward;

mod point_arrays;
mod regions;
mod rounds;
pub(crate) mod solid;
mod stitching;
mod traces;
mod uncut;
