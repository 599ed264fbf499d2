//! What tetrahedra and solids measure.

fn main() -> std::process::ExitCode {
    exact_geometry::tetrahedron::FUNCTION.run(std::env::args_os().collect()).into()
}
