//! Isogenies between products of curves.

use isogenie::theta::{Formulas, Gluing, ProductIsogeny, ProductOptions};
use isogenie::{MontgomeryCurve, Point, XPoint};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{choice, count, items, wrong_type};
use crate::curve::{PyCurve, PyXPoint};
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;
use crate::point::{PyPoint, point};

/// The (2^n, 2^n)-isogeny from a product of two curves. Calling it maps a pair of points.
///
/// `kernel` holds two generators, each a point of the first curve and one of the second. They have order
/// 2^(n+2), and their quadruples span the kernel; with `extra_torsion=False` they have order 2^n. `points` are
/// mapped at once. `check` tests that the kernel is isotropic; without it, one that is not gives a meaningless
/// result. `formulas` ("mixed", "inversion-free" or "inverting") and `gluing` ("direct" or "ladder") overrule
/// the fastest choice. `progress` is called with the fraction done.
///
/// >>> E = MontgomeryCurve(GF(31, 2), 0)
/// >>> P, Q = E(0, 0), E((0, 1), 0)
/// >>> Phi = ProductIsogeny((E, E), ((P, P), (Q, Q)), 1, extra_torsion=False)
/// >>> [factor.j_invariant() == 1728 for factor in Phi.codomain()], Phi((Q, Q))
/// ([True, True], ((1 : 0), (1 : 0)))
#[pyclass(name = "ProductIsogeny", module = "isogenie", frozen)]
pub struct PyProductIsogeny(ProductIsogeny, Arguments);

/// The kernel, n, the points and `extra_torsion`, from which a pickle makes the isogeny again.
type Arguments = ([[Point; 2]; 2], usize, Vec<[Point; 2]>, bool);

fn two<T>(
    what: &str,
    value: &Bound<PyAny>,
    convert: impl Fn(&Bound<PyAny>) -> PyResult<T>,
) -> PyResult<[T; 2]> {
    let list = value.try_iter().map_err(|_| wrong_type(what, "a pair", value))?;
    let list = list.take(3).map(|item| convert(&item?)).collect::<PyResult<Vec<_>>>()?;
    list.try_into().map_err(|_| exception("InputError", format!("{what} must have exactly two entries")))
}

fn pair(what: &str, value: &Bound<PyAny>) -> PyResult<[Point; 2]> {
    two(what, value, |component| point("each component", component))
}

fn curves(curves: &[MontgomeryCurve; 2]) -> (PyCurve, PyCurve) {
    curves.clone().map(PyCurve).into()
}

fn abscissas(pair: [XPoint; 2]) -> (PyXPoint, PyXPoint) {
    pair.map(PyXPoint).into()
}

impl PyProductIsogeny {
    fn evaluate(&self, py: Python, pairs: &[[Point; 2]]) -> PyResult<Vec<(PyXPoint, PyXPoint)>> {
        let images = interruptible(py, None, |context| self.0.evaluate_all_in(pairs, context))?;
        Ok(images.into_iter().map(abscissas).collect())
    }
}

#[pymethods]
impl PyProductIsogeny {
    #[new]
    #[pyo3(signature = (domain, kernel, n, points=None, extra_torsion=true, check=true, *, formulas=None, gluing=None, progress=None))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        domain: &Bound<PyAny>,
        kernel: &Bound<PyAny>,
        n: &Bound<PyAny>,
        points: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = crate::convert::flag)] extra_torsion: bool,
        #[pyo3(from_py_with = crate::convert::flag)] check: bool,
        formulas: Option<&Bound<PyAny>>,
        gluing: Option<&Bound<PyAny>>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let py = domain.py();
        let domain = two("the domain", domain, |curve| {
            let factor =
                curve.cast::<PyCurve>().map_err(|_| wrong_type("each factor", "a MontgomeryCurve", curve));
            Ok(factor?.get().0.clone())
        })?;
        let kernel = two("the kernel", kernel, |generator| pair("each generator", generator))?;
        let n = count("n", n)?;
        let points = items("points", points, |point| pair("each of points", point))?;
        let known = [
            ("mixed", Formulas::Mixed),
            ("inversion-free", Formulas::InversionFree),
            ("inverting", Formulas::Inverting),
        ];
        let options = ProductOptions::new()
            .extra_torsion(extra_torsion)
            .check(check)
            .formulas(choice("formulas", formulas, &known)?.unwrap_or_default())
            .gluing(
                choice("gluing", gluing, &[("direct", Gluing::Direct), ("ladder", Gluing::Ladder)])?
                    .unwrap_or_default(),
            );
        interruptible(py, progress.as_ref(), |context| {
            ProductIsogeny::new(&domain, &kernel, n, &points, &options.context(*context))
        })
        .map(|isogeny| PyProductIsogeny(isogeny, (kernel, n, points, extra_torsion)))
    }

    /// For pickles: the kernel, n, the points and extra_torsion.
    fn _arguments(&self) -> (Vec<[PyPoint; 2]>, usize, Vec<[PyPoint; 2]>, bool) {
        let (kernel, n, points, extra_torsion) = &self.1;
        let pairs = |pairs: &[[Point; 2]]| pairs.iter().map(|pair| pair.clone().map(PyPoint)).collect();
        (pairs(kernel), *n, pairs(points), *extra_torsion)
    }

    /// The curves it starts from.
    fn domain(&self) -> (PyCurve, PyCurve) {
        curves(self.0.domain())
    }

    /// The curves it ends on, in no particular order. Raises NotSplitError for a Jacobian.
    fn codomain(&self) -> PyResult<(PyCurve, PyCurve)> {
        self.0.codomain().or_raise().map(curves)
    }

    /// Whether the codomain is a product of curves.
    fn is_split(&self) -> bool {
        self.0.is_split()
    }

    /// Whether the fast, constant-time path applied.
    fn is_generic(&self) -> bool {
        self.0.is_generic()
    }

    /// The images of the points that it was made with, each up to the signs of its components.
    #[getter]
    fn images<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.images().or_raise()?.iter().cloned().map(abscissas))
    }

    /// The images of several pairs, which is faster than mapping each.
    fn map(&self, points: &Bound<PyAny>) -> PyResult<Vec<(PyXPoint, PyXPoint)>> {
        self.evaluate(points.py(), &items("points", Some(points), |point| pair("each of points", point))?)
    }

    fn __call__(&self, point: &Bound<PyAny>) -> PyResult<(PyXPoint, PyXPoint)> {
        Ok(self.evaluate(point.py(), &[pair("the argument", point)?])?.swap_remove(0))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyProductIsogeny>()
}
