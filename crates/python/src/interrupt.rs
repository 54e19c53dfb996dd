//! Runs long work without the GIL, in a context that Ctrl-C or a cancellation stops.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use isogenie::Context;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error::{OrRaise, Refusal, exception};

pyo3::import_exception!(concurrent.futures, CancelledError);

/// The least time between two looks at the signals. Each waits for the GIL, which a busy thread keeps for 5 ms.
const INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    /// The flag of the cancellation under which this thread runs.
    static CANCELLED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Stops calls on other threads, which see no signals.
#[pyclass(name = "_Cancellation", frozen)]
#[derive(Default)]
struct Cancellation(Arc<AtomicBool>);

#[pymethods]
impl Cancellation {
    #[new]
    fn new() -> Self {
        Cancellation::default()
    }

    /// From now on, long work under `call` raises `CancelledError`.
    fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// function(*arguments), under this cancellation.
    #[pyo3(signature = (function, /, *arguments))]
    fn call<'py>(
        &self,
        function: &Bound<'py, PyAny>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let outer = CANCELLED.replace(Some(self.0.clone()));
        let result = check_cancellation().and_then(|()| function.call1(arguments));
        CANCELLED.set(outer);
        result
    }
}

fn check_cancellation() -> PyResult<()> {
    let cancelled = CANCELLED.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Relaxed)));
    if cancelled { Err(CancelledError::new_err(())) } else { Ok(()) }
}

/// What the monitor of one call remembers.
#[derive(Default)]
struct Watch {
    /// When it last looked at the signals.
    looked: Option<Instant>,
    raised: Option<PyErr>,
}

impl Watch {
    fn report(&mut self, progress: Option<&Py<PyAny>>, fraction: f64) -> PyResult<()> {
        check_cancellation()?;
        let now = Instant::now();
        if progress.is_none() && now - *self.looked.get_or_insert(now) < INTERVAL {
            return Ok(());
        }
        self.looked = Some(now);
        Python::attach(|py| {
            py.check_signals()?;
            progress.map_or(Ok(()), |progress| progress.call1(py, (fraction,)).map(drop))
        })
    }
}

/// Does `work` in a context that handles signals and calls `progress`. An exception from either stops the work and
/// is raised.
pub fn interruptible<T: Send, E: Refusal + Send>(
    py: Python,
    progress: Option<&Py<PyAny>>,
    work: impl FnOnce(&Context) -> Result<T, E> + Send,
) -> PyResult<T> {
    // Short work never calls it, so only a check here refuses it every time.
    if progress.is_some_and(|progress| !progress.bind(py).is_callable()) {
        return Err(exception("InputTypeError", "progress must be a function"));
    }
    check_cancellation()?;
    let watch = Mutex::new(Watch::default());
    let monitor = |fraction: f64| {
        let watch = &mut *watch.lock().unwrap_or_else(PoisonError::into_inner);
        watch.raised = watch.raised.take().or_else(|| watch.report(progress, fraction).err());
        watch.raised.is_none()
    };
    let result = py.detach(|| Context::new().monitor(&monitor).open_task(work));
    let raised = watch.into_inner().unwrap_or_else(PoisonError::into_inner).raised;
    raised.map_or_else(|| result.or_raise(), Err)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    // It stays out of the module's `__all__`.
    module.setattr("_Cancellation", module.py().get_type::<Cancellation>())
}
