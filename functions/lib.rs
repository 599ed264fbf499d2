//! The tools, by function. Internal to the binaries and the Python package: it may change in any release.
//!
//! A binary names only its own function, so the linker leaves out the others' tools.
#![doc(hidden)]

#[path = "ray-box/mod.rs"]
pub mod ray_box;
#[path = "ray-mesh/mod.rs"]
pub mod ray_mesh;
#[path = "tetrahedron/mod.rs"]
pub mod tetrahedron;

use std::sync::LazyLock;

use exact_geometry_core::service::{DRAWING_OF_MESHES, Defaults, Entry, Function};

/// The most asked for come first, since a list of tools describes the keys of a mesh in its first.
const FIRST: [&str; 10] = [
    "inspect_mesh",
    "draw_mesh",
    "measure_solid",
    "find_thin_walls",
    "find_holes",
    "find_overhangs",
    "section_mesh",
    "measure_clearance",
    "check_motion",
    "compare_meshes",
];

static FUNCTIONS: [&Function; 3] = [&ray_mesh::FUNCTION, &tetrahedron::FUNCTION, &ray_box::FUNCTION];

static TOOLS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut tools: Vec<Entry> = FUNCTIONS.iter().flat_map(|function| function.tools).copied().collect();
    tools.sort_by_key(|tool| FIRST.iter().position(|&name| name == tool.name).unwrap_or(FIRST.len()));
    tools
});

static DRAWINGS: LazyLock<Vec<&str>> =
    LazyLock::new(|| FUNCTIONS.iter().flat_map(|function| function.drawings).copied().collect());

/// The command `exact-geometry`.
pub fn every_tool() -> Function {
    Function {
        name: "exact-geometry",
        summary: "Questions about meshes, parts and rays, with answers that are proven or say that they are not.",
        guide: "Start an unknown file with inspect_mesh, and look at it with draw_mesh. measure_solid: volume, mass and \
            inertia. find_thin_walls: is a wall too thin? find_holes: bores and nut traps. find_overhangs: does it print \
            unsupported? section_mesh: areas in a plane. measure_clearance: do parts \
            fit? check_motion: does one slide or turn clear? compare_meshes: what changed? export_mesh, if it is listed: \
            save a mended or cut part. closest_points, locate_points and the ray tools probe a shape, and the tetrahedra \
            tools check a volume mesh. Every mesh argument takes the keys that inspect_mesh describes. Lengths are in the \
            result's unit, or if it has none the file's own. Heed warnings, and if a mesh is refused as open, set its repair.",
        method: "Every decision is the sign of an exact expression. Floats with a proven error bound settle most signs, \
            and whole numbers settle the rest, so there is no tolerance to tune. A figure that needs a root is rounded to \
            proven digits, and a search that stops at a bound says what that is.",
        default_port: 9100,
        tools: &TOOLS,
        drawing_route: &DRAWING_OF_MESHES,
        drawings: &DRAWINGS,
        defaults: Defaults::READABLE,
        is_local: true,
    }
}
