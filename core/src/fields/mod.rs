//! The arguments and results that several tools share. Internal: it may change in any release.

#![allow(missing_docs)]

mod casting;
mod mesh;
mod numbers;
mod results;

pub use casting::{Casting, RayFields, RayOfMany};
pub use mesh::MeshFields;
pub use results::{Listing, MassFields, MaxListed, OrientationName, Stretch};
