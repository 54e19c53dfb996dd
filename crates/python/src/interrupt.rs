//! Runs long work without the GIL, while listening for Ctrl-C.

use std::sync::OnceLock;

use isogenie::Monitor;
use pyo3::prelude::*;

use crate::error::{OrRaise, Refusal};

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
    let result = py.detach(|| work(&monitor));
    raised.into_inner().map_or_else(|| result.or_raise(), Err)
}
