//! Orders, generators and torsion bases of curves.

use isogenie::{EllipticCurve, EllipticPoint, MontgomeryCurve};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{choice, count_or, element, integer, to_python, truth};
use crate::curve::PyCurve;
use crate::error::{OrRaise, exception};
use crate::field;
use crate::group::{either, order, watched};
use crate::interrupt::interruptible;
use crate::point::PyPoint;
use crate::weierstrass::{PyEllipticCurve, PyEllipticPoint};

#[pymethods]
impl PyCurve {
    /// The curve over `field` with this j-invariant whose A has the least coefficients.
    ///
    /// >>> MontgomeryCurve.from_j_invariant(GF(431, 2), 1728).A
    /// 0
    #[staticmethod]
    fn from_j_invariant(field: &Bound<PyAny>, j: &Bound<PyAny>) -> PyResult<PyCurve> {
        let value = element(field::field(field)?, j)?;
        interruptible(j.py(), None, |context| MontgomeryCurve::from_j_invariant_vartime_in(&value, context))
            .map(PyCurve)
    }
}

#[pymethods]
impl PyEllipticCurve {
    /// Sage's curve over `field` with this j-invariant.
    #[staticmethod]
    fn from_j_invariant(field: &Bound<PyAny>, j: &Bound<PyAny>) -> PyResult<PyEllipticCurve> {
        Ok(PyEllipticCurve(EllipticCurve::from_j_invariant_vartime(&element(field::field(field)?, j)?)))
    }
}

impl PyCurve {
    /// A point of a curve that was derived from this one: a Point again if the curve is in Montgomery form.
    pub fn related_point(py: Python, point: EllipticPoint) -> PyResult<Py<PyAny>> {
        match point.as_montgomery() {
            Some(point) => PyPoint(point).into_py_any(py),
            None => PyEllipticPoint(point).into_py_any(py),
        }
    }
}

impl PyEllipticCurve {
    /// A point of a curve that was derived from this one.
    pub fn related_point(py: Python, point: EllipticPoint) -> PyResult<Py<PyAny>> {
        PyEllipticPoint(point).into_py_any(py)
    }
}

macro_rules! torsion_methods {
    ($($curve:ident $point:ident),*) => {$(
        #[pymethods]
        impl $curve {
            /// Whether it is supersingular. False is certain, and True is wrong with probability below 2^-64.
            ///
            /// >>> [A for A in range(3, 12) if MontgomeryCurve(GF(83), A).is_supersingular()]
            /// [6, 11]
            fn is_supersingular(&self, py: Python) -> PyResult<bool> {
                watched(py, None, |context| self.0.is_supersingular_vartime_in(context))
            }

            /// Whether it is not supersingular.
            fn is_ordinary(&self, py: Python) -> PyResult<bool> {
                Ok(!self.is_supersingular(py)?)
            }

            /// The number of points, over the field or over its extension of the given degree.
            ///
            /// The curve must be supersingular, or come from a field of up to 2^80 elements, or have had its
            /// order set. `progress` is called with the fraction that is done.
            ///
            /// >>> EllipticCurve(GF(103), [18, 11]).order()
            /// 95
            #[pyo3(signature = (*, extension_degree=None, progress=None))]
            fn order<'py>(
                &self,
                py: Python<'py>,
                extension_degree: Option<&Bound<PyAny>>,
                progress: Option<&Bound<PyAny>>,
            ) -> PyResult<Bound<'py, PyAny>> {
                let degree = count_or("the extension degree", extension_degree, 1)?;
                to_python(py, &watched(py, progress, |context| self.general().order_over_extension_vartime(degree, context))?)
            }

            /// Sage's other name for order.
            #[pyo3(signature = (*, extension_degree=None, progress=None))]
            fn cardinality<'py>(
                &self,
                py: Python<'py>,
                extension_degree: Option<&Bound<PyAny>>,
                progress: Option<&Bound<PyAny>>,
            ) -> PyResult<Bound<'py, PyAny>> {
                self.order(py, extension_degree, progress)
            }

            /// q + 1 minus the order, for a field of q elements.
            fn trace_of_frobenius<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                let field = self.0.field();
                to_python(py, &(field.characteristic().pow(field.degree() as u32) + 1u32))?.sub(self.order(py, None, None)?)
            }

            /// Declares the number of points, for this curve and its points. check=False tests only Hasse's bounds.
            #[pyo3(signature = (value, *, check=None), text_signature = "($self, value, *, check=True)")]
            fn set_order(&self, value: &Bound<PyAny>, check: Option<&Bound<PyAny>>) -> PyResult<()> {
                let order = integer("the order", value)?.to_biguint().unwrap_or_default();
                let check = check.is_none() || truth(check)?;
                watched(value.py(), None, |context| self.0.set_order_vartime(&order, check, context))
            }

            /// Generators of the cyclic factors of the group of points, the largest first; always the same ones.
            ///
            /// >>> [P.order() for P in MontgomeryCurve(GF(2003), 11).gens()]
            /// [140, 14]
            #[pyo3(signature = (*, progress=None))]
            fn gens<'py>(&self, py: Python<'py>, progress: Option<&Bound<PyAny>>) -> PyResult<Bound<'py, PyTuple>> {
                let generators = watched(py, progress, |context| self.0.generators_vartime(context))?;
                PyTuple::new(py, generators.into_iter().map(|(point, _)| $point(point)))
            }

            /// All points in Sage's order, over a field of up to 2^20 elements.
            ///
            /// >>> EllipticCurve(GF(5), [2, 0]).points()
            /// [(0 : 1 : 0), (0 : 0 : 1)]
            fn points(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
                let points = watched(py, None, |context| self.general().points_vartime(context))?;
                points.into_iter().map(|point| py.check_signals().and_then(|()| Self::related_point(py, point))).collect()
            }

            /// A basis (P, Q) of E[N], which must be rational; always the same one. Sage's name n may stand for N.
            ///
            /// For an even N, `above_origin` says whether N/2 times "P" or times "Q" is (0, 0), if that point
            /// has the order 2. With twist=True the points lie on `quadratic_twist()`, and `x_point` takes them
            /// back to abscissas of this curve.
            ///
            /// >>> P, Q = MontgomeryCurve(GF(431, 2), 6).torsion_basis(16)
            /// >>> P.order(), 8 * Q
            /// (16, (0 : 0 : 1))
            #[pyo3(
                signature = (N=None, *, above_origin=None, twist=None, n=None),
                text_signature = "($self, N=None, *, above_origin='Q', twist=False, n=None)"
            )]
            #[allow(non_snake_case)]
            fn torsion_basis(
                &self,
                py: Python,
                N: Option<&Bound<PyAny>>,
                above_origin: Option<&Bound<PyAny>>,
                twist: Option<&Bound<PyAny>>,
                n: Option<&Bound<PyAny>>,
            ) -> PyResult<(Py<PyAny>, Py<PyAny>)> {
                let n = order(either(N, n)?)?;
                let exchange = choice("above_origin", above_origin, &[("P", true), ("Q", false)])?;
                let twist = truth(twist)?.then(|| self.general().quadratic_twist_vartime(None)).transpose().or_raise()?;
                if exchange.is_some() {
                    has_origin(&twist.clone().unwrap_or_else(|| self.general()))?;
                }
                let [p, q] = match twist {
                    Some(twist) => watched(py, None, |context| twist.torsion_basis_vartime_in(&n, context))?
                        .map(|point| Self::related_point(py, point)),
                    None => watched(py, None, |context| self.0.torsion_basis_vartime_in(&n, context))?
                        .map(|point| $point(point).into_py_any(py)),
                };
                Ok(if exchange == Some(true) { (q?, p?) } else { (p?, q?) })
            }
        }
    )*};
}
torsion_methods!(PyCurve PyPoint, PyEllipticCurve PyEllipticPoint);

/// Refuses a curve on which (0, 0) is no point of order 2.
fn has_origin(curve: &EllipticCurve) -> PyResult<()> {
    let [_, _, a3, _, a6] = curve.a_invariants();
    match (a3.is_zero() & a6.is_zero()).declassify() {
        true => Ok(()),
        false => Err(exception("InputError", "above_origin needs a curve on which (0, 0) has the order 2")),
    }
}
