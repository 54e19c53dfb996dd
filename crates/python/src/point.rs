//! The class of full points of Montgomery curves, and the methods of the points of both kinds of curve.

use isogenie::{Element, EllipticPoint, Error, Point};
use num_bigint::Sign;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::compare;
use crate::convert::{from_sage, index, is_zero, wrong_type};
use crate::curve::{PyCurve, PyXPoint};
use crate::element::PyElement;
use crate::error::OrRaise;
use crate::interrupt::interruptible;
use crate::weierstrass::{
    PyEllipticCurve, PyEllipticPoint, PyEllipticXPoint, any_point, any_x_point, is_full_point, is_x_point,
};

/// A point of a curve, made by calling the curve. Points add, subtract and are multiplied by ints. As in
/// Sage, infinity is false and equal to 0, and P[0], P[1] and P[2] are the coordinates.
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
    /// A full point of either class, as a partner for one of this class.
    pub fn partner(what: &str, value: &Bound<PyAny>) -> PyResult<Point> {
        if let Some(point) = from_sage("point", value)? {
            return Self::partner(what, &point);
        }
        match value.cast::<PyEllipticPoint>() {
            Ok(point) => point.get().0.as_montgomery().ok_or(Error::DifferentCurves).or_raise(),
            Err(_) => point(what, value),
        }
    }
}

impl PyEllipticPoint {
    /// A full point of either class, as a partner for one of this class.
    pub fn partner(what: &str, value: &Bound<PyAny>) -> PyResult<EllipticPoint> {
        any_point(what, from_sage("point", value)?.as_ref().unwrap_or(value))
    }
}

/// Compares points of any two classes, over any two fields. If either is x-only, ordinates do not count.
fn equality(point: &Bound<PyAny>, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
    if is_zero(other) {
        return (!point.is_truthy()?).into_py_any(other.py());
    } else if !is_full_point(other) && !is_x_point(other) {
        return compare::not_a_point(other);
    }
    let data = |value: &Bound<PyAny>| -> PyResult<Vec<Element>> {
        let abscissa = any_x_point("a point", value)?;
        let mut data = abscissa.curve().a_invariants().to_vec();
        match is_full_point(point) && is_full_point(other) {
            true => data.extend(any_point("a point", value)?.affine().into_iter().flatten()),
            false => data.extend(abscissa.x()),
        }
        Ok(data)
    };
    compare::all_equal(&data(point)?, &data(other)?)?.into_py_any(other.py())
}

/// What full and x-only points have in common.
macro_rules! point_methods {
    ($($point:ident $curve:ident),*) => {$(
        #[pymethods]
        impl $point {
            /// The curve.
            fn curve(&self) -> $curve {
                $curve(self.0.curve().clone())
            }

            /// Whether it is the point at infinity.
            fn is_zero(&self) -> bool {
                self.0.is_zero().declassify()
            }

            fn __rmul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                self.__mul__(n)
            }

            fn __bool__(&self) -> bool {
                !self.is_zero()
            }

            fn __eq__(this: &Bound<Self>, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                let own = &this.get().0;
                match other.cast::<Self>().map(|point| &point.get().0) {
                    Ok(point) if own.curve().field() == point.curve().field() => (own == point).into_py_any(other.py()),
                    _ => equality(this, other),
                }
            }

            /// That of the abscissa alone, since a full point equals its x-only point.
            fn __hash__(&self) -> u64 {
                self.x().map_or(0, |x| compare::hash([&x.0]))
            }

            fn __repr__(&self) -> String {
                format!("{:?}", self.0)
            }
        }
    )*};
}
point_methods!(PyPoint PyCurve, PyXPoint PyCurve, PyEllipticPoint PyEllipticCurve, PyEllipticXPoint PyEllipticCurve);

macro_rules! methods_by_kind {
    ($($point:ident $x_point:ident $inner:ident),*) => {$(
        impl $point {
            /// The sum with another point, or with the integer 0 for infinity, after `signs` has seen both.
            fn sum(&self, other: &Bound<PyAny>, signs: impl Fn(&$inner, $inner) -> Result<$inner, Error>) -> PyResult<Py<PyAny>> {
                let py = other.py();
                let other = if is_full_point(other) {
                    Self::partner("a summand", other)?
                } else if is_zero(other) {
                    self.0.curve().zero()
                } else {
                    return Ok(py.NotImplemented());
                };
                $point(signs(&self.0, other).or_raise()?).into_py_any(py)
            }
        }

        #[pymethods]
        impl $point {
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
            fn x_point(&self) -> $x_point {
                $x_point(self.0.x_point())
            }

            /// An item or a slice of (x, y, 1), or of (0, 1, 0) at infinity.
            fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
                let py = index.py();
                let field = self.0.curve().field();
                let infinity = || [field.zero(), field.one(), field.zero()];
                let xyz = self.0.affine().map_or_else(infinity, |[x, y]| [x, y, field.one()]);
                PyTuple::new(py, xyz.map(PyElement))?.as_any().get_item(index).map_err(|error| {
                    match error.is_instance_of::<PyIndexError>(py) {
                        true => PyIndexError::new_err("a point has the coordinates 0, 1 and 2"),
                        false => wrong_type("an index", "an integer or a slice", index),
                    }
                })
            }

            fn __add__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                self.sum(other, |p, q| p.try_add(&q))
            }

            fn __radd__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                self.__add__(other)
            }

            fn __sub__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                self.sum(other, |p, q| p.try_add(&-q))
            }

            fn __rsub__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                self.sum(other, |p, q| q.try_add(&-p))
            }

            fn __neg__(&self) -> Self {
                $point(-&self.0)
            }

            fn __mul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                let py = n.py();
                let Some(n) = index(n) else { return Ok(py.NotImplemented()) };
                let multiple = interruptible(py, None, |context| self.0.multiply_in(n.magnitude(), context))?;
                $point(if n.sign() == Sign::Minus { -multiple } else { multiple }).into_py_any(py)
            }
        }

        #[pymethods]
        impl $x_point {
            /// The abscissa, or None at infinity.
            fn x(&self) -> Option<PyElement> {
                self.0.x().map(PyElement)
            }

            /// The full point that the curve's lift_x gives, or NotOnCurveError if it lies on the twist only.
            ///
            /// >>> MontgomeryCurve(GF(83), 0).x_point(2).lift()
            /// (2 : 50 : 1)
            fn lift(&self, py: Python) -> PyResult<Py<PyAny>> {
                match self.x() {
                    Some(x) => self.curve().lift_x(&x.into_bound_py_any(py)?, None),
                    None => $point(self.0.curve().zero()).into_py_any(py),
                }
            }

            fn __mul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                let py = n.py();
                let Some(n) = index(n) else { return Ok(py.NotImplemented()) };
                $x_point(interruptible(py, None, |context| self.0.multiply_in(n.magnitude(), context))?).into_py_any(py)
            }
        }
    )*};
}
methods_by_kind!(PyPoint PyXPoint Point, PyEllipticPoint PyEllipticXPoint EllipticPoint);

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyPoint>()
}
