//! The strategies and steps of isogenies of smooth degree.

use isogenie::plan::strategy::Vertex;
use isogenie::smooth::Plan;
use pyo3::prelude::*;

use crate::curve::PyXPoint;
use crate::error::{OrRaise, exception};
use crate::maps::PyIsogeny;

/// The order of a chain's multiplications and steps, from `plan` or `Isogeny.strategy`. Printing it shows each.
///
/// >>> strategy = plan(GF("2^216*3^137 - 1", 2), "2^5 * 3^2 * 7").strategy
/// >>> strategy.degrees, strategy.optimal
/// ([4, 4, 2, 3, 3, 7], True)
#[pyclass(module = "isogenie", frozen)]
pub struct Strategy(pub Plan);

#[pymethods]
impl Strategy {
    /// The degree of each step, in the order they are taken.
    #[getter]
    fn degrees(&self) -> Vec<u64> {
        self.0.degrees()
    }

    /// The number of steps that each multiplication removes: the notation of SIKE's specification.
    #[getter]
    fn splits(&self) -> Vec<usize> {
        self.0.strategy().splits()
    }

    /// The tree's edges, from parent to child. The vertex (i, j) is a point on curve i that generates the
    /// kernel of the steps from i up to, but not including, j.
    #[getter]
    fn edges(&self) -> Vec<((usize, usize), (usize, usize))> {
        let pair = |vertex: Vertex| (vertex.curve, vertex.end);
        self.0.strategy().edges().into_iter().map(|(parent, child)| (pair(parent), pair(child))).collect()
    }

    /// The most kernel points that are pushed through one step.
    #[getter]
    fn max_pending(&self) -> usize {
        self.0.strategy().max_pending()
    }

    /// Whether the search proved that no strategy for these steps is cheaper.
    #[getter]
    fn optimal(&self) -> bool {
        self.0.strategy().is_optimal()
    }

    /// The estimated CPU cycles.
    #[getter]
    fn cycles(&self) -> f64 {
        self.0.cycles()
    }

    /// The share of the lanes that do useful work, or None if the chain is faster without lanes.
    #[getter]
    fn occupancy(&self, py: Python) -> Option<f64> {
        py.detach(|| self.0.occupancy())
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<PyAny>) -> Bound<'py, Self> {
        this
    }

    fn __reduce__(&self) -> PyResult<()> {
        let why = "a strategy or a plan is priced for one backend and does not pickle; send its attributes";
        Err(exception("InputTypeError", why))
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.0)
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.0)
    }
}

#[pymethods]
impl PyIsogeny {
    /// The strategy that computed it, or None if it was a single step of odd degree or not made from one
    /// point of a MontgomeryCurve.
    fn strategy(&self) -> Option<Strategy> {
        self.montgomery()?.chain().cloned().map(Strategy)
    }

    /// The degree and the kernel's generator of each step. Each generator lies on the codomain of the step
    /// before.
    fn steps(&self) -> PyResult<Vec<(u64, PyXPoint)>> {
        let refusal = || {
            exception(
                "InputError",
                "only an isogeny between Montgomery curves from one point has steps; see factors()",
            )
        };
        let steps = self.montgomery().ok_or_else(refusal)?.steps().or_raise()?;
        Ok(steps.into_iter().map(|(degree, kernel)| (degree, PyXPoint(kernel))).collect())
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Strategy>()
}
