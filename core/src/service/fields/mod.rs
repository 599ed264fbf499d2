//! The arguments and results that several tools share. Internal: it may change in any release.

#![allow(missing_docs)]

mod casting;
mod destination;
mod elements;
mod file;
mod mesh;
mod numbers;
mod placement;
mod repairs;
mod results;

pub use crate::geometry::query::first_crossing::FirstHit;
pub use casting::{Casting, PlainHit, RayExtras, RayFields, RayOfMany};
pub use destination::{Delivery, DestinationFields};
pub use elements::{ElementFields, SkippedCells};
pub use mesh::{MeshFields, MeshList, warn_if_inverted};
pub use placement::PlacedBox;
pub use repairs::RepairReport;
pub use results::{FewListed, Listing, MassFields, MaxListed, ObjectListing, OrientationName, Stretch};
