//! Questions to put to a mesh, one to a file.

pub(crate) mod arrays;
pub(crate) mod bounds;
pub(crate) mod box_cast;
pub(crate) mod closest_arrays;
pub(crate) mod closest_point;
pub(crate) mod distance;
mod fans;
#[cfg(feature = "service")]
pub(crate) mod first_crossing;
pub(crate) mod furthest;
mod groups;
mod leaf_lanes;
pub(crate) mod leaf_pairs;
pub(crate) mod local_frame;
pub(crate) mod point_location;
pub(crate) mod ray_cast;
pub(crate) mod ray_triangle;
pub(crate) mod scan;
mod self_intersection;
mod sheets;
pub(crate) mod slab;

pub(crate) mod winding;
