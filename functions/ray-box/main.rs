//! Where rays meet boxes.

fn main() -> std::process::ExitCode {
    exact_geometry::ray_box::FUNCTION.run(std::env::args_os().collect()).into()
}
