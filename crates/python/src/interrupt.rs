//! Runs long work without the GIL, while listening for Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;

use isogenie::Monitor;
use isogenie::field::interrupt::watched;
use pyo3::prelude::*;

use crate::error::{OrRaise, Refusal};

/// Does `work`, unless a signal's handler raises an exception during one of its long loops.
pub fn stoppable<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    fn check_signals() {
        if let Err(error) = Python::attach(|py| py.check_signals()) {
            resume_unwind(Box::new(error));
        }
    }
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(|| watched(check_signals, work))));
    result.map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Does `work` with a monitor that handles signals and calls `progress`. An exception from either stops the
/// work and is raised.
pub fn interruptible<T: Send, E: Refusal + Send>(
    py: Python,
    progress: Option<&Py<PyAny>>,
    work: impl FnOnce(&dyn Monitor) -> Result<T, E> + Send,
) -> PyResult<T> {
    let raised = OnceLock::new();
    let monitor = |fraction: f64| {
        let report = |py: Python| {
            py.check_signals()?;
            progress.map_or(Ok(()), |progress| progress.call1(py, (fraction,)).map(drop))
        };
        Python::attach(report).map_err(|error| raised.set(error)).is_ok()
    };
    let result = stoppable(py, || work(&monitor))?;
    raised.into_inner().map_or_else(|| result.or_raise(), Err)
}
