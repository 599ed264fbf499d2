//! Questions about triangle meshes.

fn main() -> std::process::ExitCode {
    exact_geometry::ray_mesh::FUNCTION.run(std::env::args_os().collect()).into()
}
