//! Where rays meet boxes.

mod cast_rays_at_boxes;
mod intersect_ray_box;
mod passage;

use exact_geometry_core::service::{DRAWING_OF_BOXES, Defaults, Entry, Function};

pub static FUNCTION: Function = Function {
    name: "ray-box",
    summary: "Where rays meet boxes, in exact fractions.",
    guide: "intersect_ray_box: one ray and one upright box. cast_rays_at_boxes: many rays, and boxes that may be \
        turned. For mesh files, their faults, distances, clearance (of boxes too) and wall thickness use the ray-mesh \
        function, and for volume, mass and meshes of tetrahedra the tetrahedron function.",
    method: "On each axis, a ray is between a box's two sides for one range of t. It is in the box where the three \
        ranges overlap. Their ends are compared as fractions, so a graze is told from a near miss at any scale. For \
        a turned box, the ray is first moved into the box's own frame.",
    default_port: 9101,
    tools: &[
        Entry::of::<intersect_ray_box::IntersectRayBox>(),
        Entry::of::<cast_rays_at_boxes::CastRaysAtBoxes>(),
    ],
    drawing_route: &DRAWING_OF_BOXES,
    drawings: &[include_str!("drawing.js")],
    defaults: Defaults::EXACT,
    is_local: false,
};
