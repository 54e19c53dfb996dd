//! Isogenies from a kernel point.

use isogenie::{Context, Isogeny, IsogenyOptions};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{count_or, integer, to_python};
use crate::curve::{PyCurve, x_point};
use crate::interrupt::interruptible;
use crate::points::Points;
use crate::velu;

/// An isogeny, made by `MontgomeryCurve.isogeny`. Calling it maps a point of either kind to one of that kind.
#[pyclass(name = "Isogeny", module = "isogenie", frozen)]
pub struct PyIsogeny(
    pub Isogeny,
    /// The images that the isogeny itself does not keep.
    pub Points,
);

#[pymethods]
impl PyCurve {
    /// The isogeny of this degree whose kernel the point `kernel` generates.
    ///
    /// `points` are pushed through in the same pass. `check` tests that the kernel's order is exactly the
    /// degree; without it a wrong order gives a meaningless result. `algorithm` ("velu", "sqrt-velu" or
    /// "sqrt-velu-original") and `partition` (b, b') overrule the cost model. Work estimated to need more than
    /// `memory_limit` bytes (4 GiB) is refused. `progress` is called with the fraction done.
    ///
    /// >>> E = MontgomeryCurve(GF(83), 0)
    /// >>> phi = E.isogeny(12 * E.x_point(2), 7, points=[E.x_point(3)])
    /// >>> phi.codomain().A, phi.images
    /// (70, ((44 : 1),))
    #[pyo3(signature = (kernel, degree, points=None, check=true, threads=None, *, algorithm=None, partition=None, memory_limit=None, progress=None))]
    #[allow(clippy::too_many_arguments)]
    fn isogeny(
        &self,
        kernel: &Bound<PyAny>,
        degree: &Bound<PyAny>,
        points: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = crate::convert::flag)] check: bool,
        threads: Option<&Bound<PyAny>>,
        algorithm: Option<&Bound<PyAny>>,
        partition: Option<&Bound<PyAny>>,
        memory_limit: Option<&Bound<PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<PyIsogeny> {
        let (py, kernel) = (kernel.py(), x_point("the kernel", kernel)?);
        let degree = integer("the degree", degree)?.to_biguint().unwrap_or_default();
        let Points { abscissas, full, places } = Points::list(points)?;
        let algorithm = velu::algorithm(algorithm)?;
        let mut options = IsogenyOptions::new().check(check).algorithm(algorithm);
        let threads = count_or("threads", threads, 1)?;
        let memory_limit = count_or("memory_limit", memory_limit, Context::MEMORY_LIMIT)?;
        if let Some(sizes) = partition {
            let count = abscissas.len() + 2 * full.len();
            options = options.plan(velu::plan_with_sizes(self.0.field(), &degree, count, algorithm, sizes)?);
        }
        interruptible(py, progress.as_ref(), |context| {
            self.0.isogeny_with_points(
                &kernel,
                degree,
                &abscissas,
                &full,
                &options.context(context.threads(threads).memory_limit(memory_limit)),
            )
        })
        .map(|(isogeny, full)| PyIsogeny(isogeny, Points { abscissas: vec![], full, places }))
    }
}

#[pymethods]
impl PyIsogeny {
    /// The curve it starts from.
    fn domain(&self) -> PyCurve {
        PyCurve(self.0.domain().clone())
    }

    /// The curve it ends on.
    fn codomain(&self) -> PyCurve {
        PyCurve(self.0.codomain().clone())
    }

    /// The degree.
    fn degree<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.degree())
    }

    /// The images of the points that it was made with.
    #[getter]
    fn images<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.1.to_python(py, self.0.images())?)
    }

    /// Whether codomain() is the quadratic twist of the quotient curve, which then has no model
    /// y^2 = x^3 + A*x^2 + x. The j-invariant and the map on abscissas are right either way. It never happens
    /// for an odd degree, over GF(p) with p = 3 mod 4, or for a supersingular curve over GF(p^2).
    fn is_twisted(&self) -> bool {
        self.0.is_twisted()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyIsogeny>()
}
