//! Volume, centre of mass and inertia.

pub(crate) mod area;
mod cones;

mod integrator;
pub(crate) mod material;
pub(crate) mod moments;
mod rounded_cones;
mod short_sums;
pub(crate) mod solid_measures;
pub(crate) mod tetrahedra;
