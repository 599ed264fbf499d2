//! Questions to put to a mesh, one to a file.

pub(crate) mod bounds;
pub(crate) mod box_cast;
mod fans;
pub(crate) mod ray_cast;
pub(crate) mod ray_triangle;
pub(crate) mod scan;
mod self_intersection;
pub(crate) mod solid;
pub(crate) mod winding;
