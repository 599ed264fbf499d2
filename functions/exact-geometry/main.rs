//! Every tool in one command, for local use.

fn main() -> std::process::ExitCode {
    exact_geometry::every_tool().run(std::env::args_os().collect()).into()
}
