//! What tetrahedra and solids measure.

mod locate_in_tetrahedra;
mod measure_solid;
mod measure_tetrahedra;
mod measure_tetrahedron;
mod weighing;

use exact_geometry_core::service::{DRAWING_OF_MESHES, Defaults, Entry, Function};

pub static FUNCTION: Function = Function {
    name: "tetrahedron",
    summary: "What tetrahedra and closed meshes measure, in exact fractions.",
    guide: "measure_solid: the volume, mass and inertia of a part. measure_tetrahedra: the \
        totals and bad elements of a volume mesh. locate_in_tetrahedra: which element holds a point, and a value there. \
        measure_tetrahedron: one element. For a part's faults, distances, clearance, wall thickness and rays use the \
        ray-mesh function, and for rays at boxes ray-box.",
    method: "A tetrahedron's signed volume is a sixth of the determinant of three of its edges. That is computed \
        without rounding, so a sliver is never taken for flat, nor a flat one for inverted. A solid is the signed sum \
        of the tetrahedra from one point to each of its faces, and so are its centre of mass and its inertia.",
    default_port: 9103,
    tools: &[
        Entry::of::<measure_tetrahedron::MeasureTetrahedron>(),
        Entry::of::<measure_tetrahedra::MeasureTetrahedra>(),
        Entry::of::<measure_solid::MeasureSolid>(),
        Entry::of::<locate_in_tetrahedra::LocateInTetrahedra>(),
    ],
    drawing_route: &DRAWING_OF_MESHES,
    drawings: &[include_str!("drawing.js")],
    defaults: Defaults::EXACT,
    is_local: false,
};
