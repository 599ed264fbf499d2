//! Questions to put to a mesh, by what they are asked about.

pub(crate) mod bounds;
pub(crate) mod local_frame;
pub(crate) mod pairs;
pub(crate) mod points;
pub(crate) mod rays;
