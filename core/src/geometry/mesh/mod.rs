//! Meshes, and what they know of themselves.

mod arrays;
pub(crate) mod assembly;
pub(crate) mod blocks;
pub(crate) mod boundary;
mod cracks;
pub(crate) mod fault;
pub(crate) mod field;
pub(crate) mod flat_fans;
pub(crate) mod indexed;
pub(crate) mod instance;
mod joint_topology;
pub(crate) mod linkage;
pub(crate) mod outline;
pub(crate) mod parts;

pub(crate) mod round_shapes;
pub(crate) mod static_filter;
pub(crate) mod surface_mesh;
pub(crate) mod tetrahedral;
pub(crate) mod topology;
pub(crate) mod triangulate;

pub(crate) mod unit;
pub(crate) mod validity;
pub(crate) mod vertices;
pub(crate) mod weld;

pub use surface_mesh::Mesh;
