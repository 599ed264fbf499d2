//! Volume, centre of mass and inertia.

mod cones;
mod integrator;
pub(crate) mod moments;
pub(crate) mod solid_measures;
pub(crate) mod tetrahedra;
