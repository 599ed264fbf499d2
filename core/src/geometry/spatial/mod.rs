//! Float volumes that certainly hold their contents, and the tree of them.

pub(crate) mod aabb;
pub(crate) mod bvh;
