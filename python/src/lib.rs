//! The native part of `exact_geometry`. It carries values between Python and the tools, and has no geometry.

mod encoding;
mod mesh;
mod work;

use std::ffi::OsString;
use std::sync::LazyLock;

use exact_geometry::every_tool;
use exact_geometry_core::service::{Defaults, Embedded};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

static TOOLS: LazyLock<Embedded> = LazyLock::new(Embedded::default);

/// Each tool's name, purpose and two schemas, as JSON.
#[pyfunction]
fn describe_tools() -> String {
    let tools = every_tool().tools.iter().map(|tool| {
        let schema = tool.input_schema(Defaults::EMBEDDED);
        json!({"name": tool.name, "purpose": tool.purpose, "schema": schema, "result": tool.output_schema()})
    });
    json!(tools.collect::<Vec<_>>()).to_string()
}

/// A tool's result, as JSON.
#[pyfunction]
fn call(py: Python, name: &str, arguments: &Bound<PyDict>) -> PyResult<String> {
    let tool = every_tool().tools.iter().find(|tool| tool.name == name);
    let tool = tool.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
    let message = encoding::encode(arguments)?;
    work::run(py, |context| TOOLS.call(tool, &message, context))
}

/// The command `exact-geometry`. It gives the exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| every_tool().run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::mesh::NativeMesh;
    #[pymodule_export]
    use super::{call, describe_tools, run_command};
}
