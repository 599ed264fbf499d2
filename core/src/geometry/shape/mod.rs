//! Single shapes, and the maps that place them.

pub(crate) mod cuboid;
pub(crate) mod plane;
pub(crate) mod ray;
mod rotation;
pub(crate) mod tetrahedron;
pub(crate) mod transform;
