//! Single shapes.

pub(crate) mod cuboid;
pub(crate) mod ray;
pub(crate) mod tetrahedron;
