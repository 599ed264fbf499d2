//! Volume, centre of mass and inertia.

mod area;
mod cones;
mod cuts;
mod integrator;
pub(crate) mod material;
pub(crate) mod moments;
pub(crate) mod outline;
mod pieces;
mod short_sums;
pub(crate) mod solid_measures;
pub(crate) mod tetrahedra;
