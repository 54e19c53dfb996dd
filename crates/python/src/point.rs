//! Points with both coordinates.

use isogenie::Point;
use num_bigint::Sign;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{element, index, wrong_type};
use crate::curve::{PyCurve, PyXPoint, hash};
use crate::element::PyElement;
use crate::error::{OrRaise, exception};

/// A point of a curve, made by calling the curve. Points add, subtract and are multiplied by ints.
///
/// >>> P = MontgomeryCurve(GF(83), 0)(2, 33)
/// >>> P + P == 2 * P, 84 * P
/// (True, (0 : 1 : 0))
#[pyclass(name = "Point", module = "isogenie", frozen, eq)]
#[derive(PartialEq)]
pub struct PyPoint(pub Point);

/// A point with both coordinates.
pub fn point(what: &str, value: &Bound<PyAny>) -> PyResult<Point> {
    let point = value.cast::<PyPoint>().map_err(|_| wrong_type(what, "a point E(x, y)", value))?;
    Ok(point.get().0.clone())
}

#[pymethods]
impl PyCurve {
    fn __call__(&self, x: &Bound<PyAny>, y: &Bound<PyAny>) -> PyResult<PyPoint> {
        let field = self.0.field();
        self.0.point(&element(field, x)?, &element(field, y)?).or_raise().map(PyPoint)
    }

    /// The point at infinity.
    fn zero(&self) -> PyPoint {
        PyPoint(self.0.zero())
    }

    /// One of the two points with this abscissa.
    fn lift_x(&self, x: &Bound<PyAny>) -> PyResult<PyPoint> {
        let point = self.0.x_point(&element(self.0.field(), x)?).or_raise()?.lift();
        point.map(PyPoint).ok_or_else(|| exception("NotOnCurveError", "the abscissa lies on the twist only"))
    }
}

#[pymethods]
impl PyPoint {
    /// The abscissa, or None at infinity.
    fn x(&self) -> Option<PyElement> {
        self.0.affine().map(|[x, _]| PyElement(x))
    }

    /// The ordinate, or None at infinity.
    fn y(&self) -> Option<PyElement> {
        self.0.affine().map(|[_, y]| PyElement(y))
    }

    /// The point up to sign.
    fn x_point(&self) -> PyXPoint {
        PyXPoint(self.0.x_point())
    }

    /// The curve.
    fn curve(&self) -> PyCurve {
        PyCurve(self.0.curve().clone())
    }

    /// Whether it is the point at infinity.
    fn is_zero(&self) -> bool {
        self.0.is_zero().declassify()
    }

    fn __add__(&self, other: &PyPoint) -> PyResult<PyPoint> {
        self.0.try_add(&other.0).or_raise().map(PyPoint)
    }

    fn __sub__(&self, other: &PyPoint) -> PyResult<PyPoint> {
        self.__add__(&other.__neg__())
    }

    fn __neg__(&self) -> PyPoint {
        PyPoint(-&self.0)
    }

    fn __mul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let (py, Some(n)) = (n.py(), index(n)) else { return Ok(n.py().NotImplemented()) };
        let multiple = py.detach(|| self.0.multiply(n.magnitude()));
        PyPoint(if n.sign() == Sign::Minus { -multiple } else { multiple }).into_py_any(py)
    }

    fn __rmul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.__mul__(n)
    }

    fn __hash__(&self) -> u64 {
        hash(self.0.affine())
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyPoint>()
}
