//! The arguments and results that several tools share. Internal: it may change in any release.

#![allow(missing_docs)]

mod casting;
mod destination;
mod elements;
mod file;
mod inline_file;
mod label;

mod mesh;

mod numbers;
mod placement;
mod plane;
mod repairs;
mod results;
mod robot;
mod scene;
mod way_up;

pub use crate::geometry::query::rays::first_crossing::FirstHit;
pub use crate::picture::Picture;
pub use casting::{Casting, PlainHit, RayExtras, RayFields, RayOfMany};
pub use destination::{Delivery, DestinationFields};
pub use elements::{ElementFields, SkippedCells};
pub use label::{Label, Names};
pub use mesh::shaping::{outline_of, size_of_mesh, warn_if_inverted, warn_if_open};
pub use mesh::{MeshFields, MeshList};
pub use placement::PlacedBox;
pub(super) use placement::Placement;
pub use plane::PlaneFields;
pub use repairs::RepairReport;
pub use results::{
    Extent, FewListed, Listing, MassFields, MaxListed, ObjectListing, OrientationName, Stretch,
    ToleranceField, UnitField,
};
pub use robot::{JointMotion, Links};
pub use scene::{PictureFields, SceneFields};
pub use way_up::WayUp;
