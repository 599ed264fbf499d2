//! Questions about triangle meshes.

mod cast_rays_at_mesh;
mod check_motion;
mod closest_points;
mod compare_meshes;
mod draw_mesh;
mod export_mesh;
mod find_holes;
mod find_overhangs;
mod find_thin_walls;
mod inspect_mesh;
mod intersect_ray_mesh;
mod locate_points;
mod measure_clearance;
mod section_mesh;
mod skipping;

use exact_geometry_core::service::{DRAWING_OF_MESHES, Defaults, Entry, Function};

pub static FUNCTION: Function = Function {
    name: "ray-mesh",
    summary: "Rays, distances, walls and faults of a triangle mesh, in exact fractions.",
    guide: "Start an unknown file with inspect_mesh: its size and faults. draw_mesh: a picture. closest_points: how far a point is from it. \
        locate_points: inside or outside. measure_clearance: whether parts fit, touch or clash. check_motion: whether \
        one slides or turns clear. compare_meshes: what a revision changed. find_thin_walls: whether any wall is too \
        thin. find_holes: bores and nut traps. find_overhangs: whether it prints without supports. section_mesh: areas in a \
        plane. cast_rays_at_mesh: picking, scans and line of sight. intersect_ray_mesh: one ray, face by face. \
        export_mesh, if it is listed: write a mended or cut mesh to a file. \
        For volume, mass and meshes of tetrahedra use the tetrahedron function, and for rays at boxes ray-box.",
    method: "Seen along a ray, a triangle is hit if it covers the ray's one point, which three signs decide. Floats \
        with a proven error bound settle most signs, and whole numbers settle the rest. Neighbouring triangles get \
        opposite signs for the edge that they share, so no ray slips between them.",
    default_port: 9102,
    tools: &[
        Entry::of::<intersect_ray_mesh::IntersectRayMesh>(),
        Entry::of::<cast_rays_at_mesh::CastRaysAtMesh>(),
        Entry::of::<locate_points::LocatePoints>(),
        Entry::of::<inspect_mesh::InspectMesh>(),
        Entry::of::<closest_points::ClosestPoints>(),
        Entry::of::<measure_clearance::MeasureClearance>(),
        Entry::of::<find_thin_walls::FindThinWalls>(),
        Entry::of::<find_holes::FindHoles>(),
        Entry::of::<find_overhangs::FindOverhangs>(),
        Entry::of::<section_mesh::SectionMesh>(),
        Entry::of::<check_motion::CheckMotion>(),
        Entry::of::<compare_meshes::CompareMeshes>(),
        Entry::of::<draw_mesh::DrawMesh>(),
        Entry::of::<export_mesh::ExportMesh>(),
    ],
    drawing_route: &DRAWING_OF_MESHES,
    drawings: &[
        include_str!("drawing/probes.js"),
        include_str!("drawing/part.js"),
        include_str!("drawing/features.js"),
        include_str!("drawing/fit.js"),
    ],
    defaults: Defaults::EXACT,
    is_local: false,
};
