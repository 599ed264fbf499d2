//! Where rays meet triangle meshes, and what lies inside them.

mod cast_rays_at_mesh;
mod inspect_mesh;
mod intersect_ray_mesh;
mod locate_points;

use exact_geometry_core::service::{Entry, Function};

const FUNCTION: Function = Function {
    name: "ray-mesh",
    summary: "Where rays meet a triangle mesh, and what lies inside it, in exact fractions.",
    method: "Seen along a ray, a triangle is hit if it covers the ray's one point, which three signs decide. Floats \
        with a proven error bound settle most signs, and whole numbers settle the rest. Neighbouring triangles get \
        opposite signs for the edge that they share, so no ray slips between them.",
    default_port: 9102,
    tools: &[
        Entry::of::<intersect_ray_mesh::IntersectRayMesh>(),
        Entry::of::<cast_rays_at_mesh::CastRaysAtMesh>(),
        Entry::of::<locate_points::LocatePoints>(),
        Entry::of::<inspect_mesh::InspectMesh>(),
    ],
    drawing: include_str!("drawing.js"),
};

fn main() -> std::process::ExitCode {
    FUNCTION.run()
}
