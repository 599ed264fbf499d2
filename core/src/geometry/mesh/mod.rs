//! Meshes, and what they know of themselves.

pub(crate) mod assembly;
pub(crate) mod indexed;
pub(crate) mod instance;
mod joint_topology;
pub(crate) mod repair;
pub(crate) mod static_filter;
pub(crate) mod tetrahedral;
pub(crate) mod topology;
pub(crate) mod triangulate;
pub(crate) mod union_find;
pub(crate) mod validity;
pub(crate) mod vertices;
pub(crate) mod weld;
