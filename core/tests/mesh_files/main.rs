//! The mesh file readers, on small files written for these tests.

#[cfg(feature = "vtu")]
mod cells;
mod damage;
#[cfg(all(feature = "robots", feature = "step", feature = "vtu"))]
mod designs;
mod formats;
mod polygons;
mod samples;
#[cfg(all(feature = "3mf", feature = "gltf"))]
mod scenes;
#[path = "../support/seed.rs"]
mod seed;
#[cfg(all(feature = "3mf", feature = "gltf"))]
mod slicers;
#[cfg(all(feature = "gltf", feature = "vtu"))]
mod spellings;

use exact_geometry_core::{CastOptions, Deadline, Error, Mesh, MeshFormat, Ray, Surface, SurfaceHit};

fn read(format: MeshFormat, file: impl AsRef<[u8]>) -> Result<Mesh, Error> {
    Mesh::read(format, file.as_ref(), Deadline::NEVER)
}

fn volume(format: MeshFormat, file: impl AsRef<[u8]>) -> String {
    let measures = read(format, file).and_then(|mesh| mesh.measure(&1.into(), Deadline::NEVER));
    measures.map_or_else(|error| error.to_string(), |measures| measures.signed_volume.to_string())
}

/// The hits of a ray that falls straight down through (x, y).
fn hits_below(mesh: &Mesh, x: &str, y: &str) -> Vec<SurfaceHit> {
    let ray = Ray::new([x, y, "9"].map(|text| text.parse().unwrap()), [0, 0, -1].map(Into::into)).unwrap();
    Surface::new(mesh, Deadline::NEVER).unwrap().cast(&ray, CastOptions::default(), Deadline::NEVER).unwrap()
}
