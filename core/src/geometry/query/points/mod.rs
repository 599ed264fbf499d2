//! Where a point lies, and what is nearest to it.

pub(crate) mod closest_arrays;
pub(crate) mod closest_point;
pub(crate) mod point_location;
pub(crate) mod winding;
