//! Triangles against triangles: distances between two meshes, and crossings within one.

pub(crate) mod distance;
mod fans;
pub(crate) mod furthest;
mod groups;
mod leaf_lanes;
pub(crate) mod leaf_pairs;
pub(crate) mod self_intersection;
mod sheets;
pub(crate) mod slab;
