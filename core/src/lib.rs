//! Rays, boxes, triangle meshes and solids in exact rational arithmetic.
//!
//! Only roots and the measures of a union are rounded, to proven digits, and no epsilon decides anything.
//! Floats only skip work, under proven error bounds.
//!
//! | to find | use |
//! | --- | --- |
//! | where a ray meets a box, or many boxes | [`Cuboid::intersect`], [`BoxSet::cast`] |
//! | each triangle that one ray meets | [`Mesh::scan`] |
//! | one hit for each crossing, for many rays | [`Surface::cast`] |
//! | rays and points as arrays of floats | [`Mesh::cast_rays`], [`Solid::locate_points`], [`Mesh::closest_points`] |
//! | inside or outside | [`Solid::locate`] |
//! | every thin wall or narrow gap, and a section | [`Mesh::thin_walls`], [`Mesh::narrow_gaps`], [`Mesh::section`] |
//! | a mesh's faults, and a closed mesh from it | [`Mesh::inspect`], [`Mesh::repair`] |
//! | distances to points and between meshes | [`Surface::closest_point`], [`Mesh::clearances`] |
//! | whether parts clash, and how deep | [`Mesh::relations`], [`Mesh::clearances_with`] |
//! | whether a motion is clear, and what a revision changed | [`Mesh::check_motion`], [`Mesh::compare`] |
//! | what a real part measures, with overlaps counted once | [`Solid::measure`] |
//! | a union, difference or intersection as a mesh | [`Mesh::union`], [`Mesh::subtract`], [`Mesh::intersect`] |
//! | a file that stays sound when it is rounded | [`Mesh::write`] |
//! | the element that holds a point | [`TetrahedralMesh::locate`] |
//! | volume, centre of mass and inertia | [`Tetrahedron`], [`TetrahedralMesh::measure`], [`Mesh::measure`] |
//!
//! A mesh comes from [a file](Mesh::read) or [arrays](Mesh::from_f32), and gives back its [vertices](Mesh::vertices)
//! and [triangles](Mesh::triangles). [`Number::to_f64`] rounds a result. A [`Context`] limits or cancels a call, and
//! [`Error::fault`] says why a mesh is no solid. `examples/weigh_part.rs` puts these together.
//!
//! ```
//! use exact_geometry_core::{CastOptions, Deadline, Mesh, MeshFormat, Number, Ray, Surface};
//!
//! // A square of two triangles, and a ray through the edge that they share.
//! let file = b"v 0 0 0\nv 0.3 0 0\nv 0.3 0.3 0\nv 0 0.3 0\nf 1 2 3\nf 1 3 4\n";
//! let mesh = Mesh::read(MeshFormat::Obj, file, Deadline::NEVER)?;
//! let origin = ["0.1".parse()?, "0.1".parse()?, "1e30".parse()?];
//! let ray = Ray::new(origin, [0, 0, -3].map(Number::from))?;
//!
//! let hits = Surface::new(&mesh, Deadline::NEVER)?.cast(&ray, CastOptions::default(), Deadline::NEVER)?;
//! assert_eq!(hits.len(), 1);
//! assert_eq!(hits[0].faces, [0, 1]);
//! assert_eq!(hits[0].interval.start.to_string(), "1000000000000000000000000000000/3");
//! # Ok::<(), exact_geometry_core::Error>(())
//! ```
//!
//! The `service` feature is internal to the exact-geometry binaries, and may change in any release.

#![warn(missing_docs)]

// Each room uses only those that are declared before it. `tests/rooms.py` holds them to that.
mod error;

mod number;

mod runtime;

mod geometry;

mod mesh_file;

mod api;

#[cfg(feature = "service")]
mod picture;

#[cfg(feature = "service")]
#[doc(hidden)]
pub mod service;

#[cfg(test)]
#[path = "../tests/support/seed.rs"]
mod seed;

pub use error::{Error, ErrorKind};
pub use geometry::*;
pub use mesh_file::{MeshFile, MeshFormat};
pub use number::Number;
pub use runtime::cancellation::Cancellation;
pub use runtime::context::Context;
pub use runtime::deadline::Deadline;
