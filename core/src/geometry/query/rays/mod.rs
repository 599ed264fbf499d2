//! Where rays meet meshes and boxes.

pub(crate) mod arrays;
pub(crate) mod box_cast;
pub(crate) mod caster;
#[cfg(feature = "service")]
pub(crate) mod first_crossing;
pub(crate) mod ray_cast;
mod ray_triangle;
pub(crate) mod scan;
