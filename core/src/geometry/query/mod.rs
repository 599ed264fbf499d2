//! Questions to put to a mesh, one to a file.

pub(crate) mod box_cast;
pub(crate) mod ray_cast;
pub(crate) mod ray_triangle;
pub(crate) mod scan;
pub(crate) mod solid;
pub(crate) mod winding;
