//! Points with both coordinates.

use isogenie::Point;
use isogenie::curve::rank;
use num_bigint::Sign;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::compare;
use crate::convert::{element, index, is_zero, truth, wrong_type};
use crate::curve::{PyCurve, PyXPoint};
use crate::element::PyElement;
use crate::error::{OrRaise, exception};
use crate::interrupt::stoppable;

/// A point of a curve, made by calling the curve. Points add, subtract and are multiplied by ints. As in
/// Sage, infinity is false and equal to 0.
///
/// >>> P = MontgomeryCurve(GF(83), 0)(2, 33)
/// >>> P + P == 2 * P, 84 * P
/// (True, (0 : 1 : 0))
#[pyclass(name = "Point", module = "isogenie", frozen)]
pub struct PyPoint(pub Point);

/// A point with both coordinates.
pub fn point(what: &str, value: &Bound<PyAny>) -> PyResult<Point> {
    let point = value.cast::<PyPoint>().map_err(|_| wrong_type(what, "a point E(x, y)", value))?;
    Ok(point.get().0.clone())
}

impl PyPoint {
    /// Does an operation with another point, or with the integer 0 for infinity.
    fn binary<'py, T: IntoPyObject<'py>>(
        &self,
        other: &Bound<'py, PyAny>,
        operation: impl Fn(&Point, &Point) -> PyResult<T>,
    ) -> PyResult<Py<PyAny>> {
        match other.cast::<PyPoint>() {
            Ok(point) => operation(&self.0, &point.get().0)?.into_py_any(other.py()),
            Err(_) if is_zero(other) => operation(&self.0, &self.0.curve().zero())?.into_py_any(other.py()),
            Err(_) => Ok(other.py().NotImplemented()),
        }
    }
}

fn sum(p: &Point, q: &Point) -> PyResult<PyPoint> {
    p.try_add(q).or_raise().map(PyPoint)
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

    /// The point with this abscissa whose ordinate `sqrt` chooses. With all=True it is the list of all such
    /// points, perhaps empty, in Sage's order.
    ///
    /// >>> MontgomeryCurve(GF(83), 0).lift_x(2, all=True)
    /// [(2 : 33 : 1), (2 : 50 : 1)]
    #[pyo3(signature = (x, all=None), text_signature = "($self, x, all=False)")]
    fn lift_x(&self, x: &Bound<PyAny>, all: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
        let py = x.py();
        let abscissa = self.0.x_point(&element(self.0.field(), x)?).or_raise()?;
        let point = stoppable(py, || abscissa.lift())?;
        if !truth(all)? {
            let refusal = || exception("NotOnCurveError", "the abscissa lies on the twist only");
            return PyPoint(point.ok_or_else(refusal)?).into_py_any(py);
        }
        let mut points: Vec<_> = point.into_iter().flat_map(|point| [-&point, point]).collect();
        points.dedup();
        points.sort_by_cached_key(|point| point.affine().map(|[_, y]| rank(&y)));
        points.into_iter().map(PyPoint).collect::<Vec<_>>().into_py_any(py)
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

    /// (x, y), or None at infinity.
    fn xy(&self) -> Option<(PyElement, PyElement)> {
        self.0.affine().map(|xy| xy.map(PyElement).into())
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

    fn __add__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, sum)
    }

    fn __radd__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, sum)
    }

    fn __sub__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |p, q| sum(p, &-q))
    }

    fn __rsub__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |p, q| sum(q, &-p))
    }

    fn __neg__(&self) -> PyPoint {
        PyPoint(-&self.0)
    }

    fn __mul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let (py, Some(n)) = (n.py(), index(n)) else { return Ok(n.py().NotImplemented()) };
        let multiple = stoppable(py, || self.0.multiply(n.magnitude()))?;
        PyPoint(if n.sign() == Sign::Minus { -multiple } else { multiple }).into_py_any(py)
    }

    fn __rmul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.__mul__(n)
    }

    fn __bool__(&self) -> bool {
        !self.is_zero()
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let data = |point: &Point| {
            [point.curve().coefficient()]
                .into_iter()
                .chain(point.affine().into_iter().flatten())
                .collect::<Vec<_>>()
        };
        if !other.is_instance_of::<PyPoint>() && !is_zero(other) {
            // An x-only point is asked next.
            return compare::not_a_point(other);
        }
        self.binary(other, |p, q| match p.curve().field() == q.curve().field() {
            true => Ok(p == q),
            false => compare::all_equal(&data(p), &data(q)),
        })
    }

    fn __hash__(&self) -> u64 {
        self.0.x_point().x().map_or(0, |x| compare::hash([&x]))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyPoint>()
}
