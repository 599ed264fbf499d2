//! What tetrahedra and solids measure.

mod measure_solid;
mod measure_tetrahedra;
mod measure_tetrahedron;

use exact_geometry_core::service::{Entry, Function};

const FUNCTION: Function = Function {
    name: "tetrahedron",
    summary: "What tetrahedra and closed meshes measure, in exact fractions.",
    method: "A tetrahedron's signed volume is a sixth of the determinant of three of its edges. That is computed \
        without rounding, so a sliver is never taken for flat, nor a flat one for inverted. A solid is the signed sum \
        of the tetrahedra from one point to each of its faces, and so are its centre of mass and its inertia.",
    default_port: 9103,
    tools: &[
        Entry::of::<measure_tetrahedron::MeasureTetrahedron>(),
        Entry::of::<measure_tetrahedra::MeasureTetrahedra>(),
        Entry::of::<measure_solid::MeasureSolid>(),
    ],
    drawing: include_str!("drawing.js"),
};

fn main() -> std::process::ExitCode {
    FUNCTION.run()
}
