//! What a call that makes or applies a map may use, and who watches it.

use isogenie::{Context, Error, Field, image_bytes};
use pyo3::prelude::*;

use crate::error::{OrRaise, Refusal};
use crate::interrupt::interruptible;
use crate::point::PyPoint;

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    context: Context<'static>,
    progress: Option<&'a Py<PyAny>>,
}

impl<'a> Budget<'a> {
    pub const DEFAULT: Self = Budget { context: Context::new(), progress: None };

    pub fn new(threads: usize, memory_limit: u64, progress: Option<&'a Py<PyAny>>) -> Self {
        Budget { context: Context::new().threads(threads).memory_limit(memory_limit), progress }
    }

    /// What is left beside copies of so many points, or a refusal before any of them is made.
    pub fn beside(self, field: &Field, points: usize) -> PyResult<Self> {
        let context = self.context.reserve(image_bytes(field, points)).map_err(Error::from).or_raise()?;
        Ok(Budget { context, ..self })
    }

    /// [`Budget::beside`] the full points of a list. Copies of a Montgomery curve's x-only points share their memory.
    pub fn beside_full_points(self, field: &Field, values: &[Bound<PyAny>]) -> PyResult<Self> {
        self.beside(field, 2 * values.iter().filter(|value| value.is_instance_of::<PyPoint>()).count())
    }

    pub fn run<T: Send, E: Refusal + Send>(
        self,
        py: Python,
        work: impl FnOnce(&Context) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        interruptible(py, self.progress, |watched| self.context.monitor(watched).open_task(work))
    }
}
