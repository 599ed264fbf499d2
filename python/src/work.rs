//! Running a call so that Python stays free, and Ctrl-C stops it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use exact_geometry_core::service::Failure;
use exact_geometry_core::{Cancellation, Context};
use pyo3::prelude::*;

/// Only Python's own thread can run a signal's handler, so the work gets another. A panic becomes a refusal.
pub fn run<T: Send>(py: Python, work: impl FnOnce(Context) -> Result<T, Failure> + Send) -> PyResult<T> {
    const STACK_BYTES: usize = 8 << 20;
    const GLANCE: Duration = Duration::from_millis(50);
    let cancellation = &Cancellation::default();
    let context = Context::default().with_cancellation(cancellation);
    let outcome = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            worker.spawn_scoped(scope, move || {
                sender.send(Failure::catching_panics(|| work(context))).is_ok()
            })?;
            loop {
                match receiver.recv_timeout(GLANCE) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| cancellation.cancel())?;
                    }
                    outcome => return PyResult::Ok(outcome.expect("the worker sends before it ends")),
                }
            }
        })
    });
    outcome?.map_err(|failure| raised(py, &failure))
}

/// As a `GeometryError`.
pub fn raised(py: Python, failure: &Failure) -> PyErr {
    let error =
        py.import("exact_geometry._results").and_then(|it| it.call_method1("refusal", (failure.to_json(),)));
    error.map_or_else(|other| other, PyErr::from_value)
}
