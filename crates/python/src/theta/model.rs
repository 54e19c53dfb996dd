//! Curves of either class as the Montgomery curves that theta chains take.

use isogenie::{CoordinateChange, EllipticCurve, Error, MontgomeryCurve, Point, XPoint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::wrong_type;
use crate::curve::{PyCurve, PyXPoint};
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;
use crate::point::PyPoint;
use crate::weierstrass::{PyEllipticCurve, PyEllipticPoint, PyEllipticXPoint, any_point};

/// Exactly N items.
pub fn exactly<T, const N: usize>(
    what: &str,
    value: &Bound<PyAny>,
    convert: impl Fn(&Bound<PyAny>) -> PyResult<T>,
) -> PyResult<[T; N]> {
    let list =
        value.try_iter().map_err(|_| wrong_type(what, if N == 2 { "a pair" } else { "a list" }, value))?;
    let list = list.take(N + 1).map(|item| convert(&item?)).collect::<PyResult<Vec<_>>>()?;
    let count = ["two", "three", "four"][N - 2];
    list.try_into().map_err(|_| exception("InputError", format!("{what} must have exactly {count} entries")))
}

#[derive(Clone)]
pub struct Model {
    pub montgomery: MontgomeryCurve,
    /// The caller's curve if it is a Weierstrass one, and the changes of coordinates from it and back.
    weierstrass: Option<(EllipticCurve, [CoordinateChange; 2])>,
}

impl From<MontgomeryCurve> for Model {
    fn from(montgomery: MontgomeryCurve) -> Self {
        Model { montgomery, weierstrass: None }
    }
}

impl Model {
    pub fn new(what: &str, value: &Bound<PyAny>) -> PyResult<Model> {
        if let Ok(curve) = value.cast::<PyCurve>() {
            return Ok(curve.get().0.clone().into());
        }
        let curve = &value.cast::<PyEllipticCurve>().map_err(|_| wrong_type(what, "a curve", value))?.get().0;
        let (montgomery, change) =
            interruptible(value.py(), None, |context| curve.montgomery_model_vartime(context))?;
        Ok(Model { montgomery, weierstrass: Some((curve.clone(), [change.clone(), change.inverse()])) })
    }

    /// A point of the caller's curve, on the Montgomery curve.
    pub fn take(&self, what: &str, value: &Bound<PyAny>) -> PyResult<Point> {
        let Some((curve, [change, _])) = &self.weierstrass else { return PyPoint::partner(what, value) };
        let point = any_point(what, value)?;
        if point.curve() != curve {
            return Err(Error::DifferentCurves).or_raise();
        }
        change.point(&point).and_then(|point| point.as_montgomery().ok_or(Error::DifferentCurves)).or_raise()
    }

    /// The caller's curve in Weierstrass form.
    pub fn general(&self) -> EllipticCurve {
        self.weierstrass.as_ref().map_or_else(|| self.montgomery.weierstrass(), |(curve, _)| curve.clone())
    }

    pub fn curve(&self, py: Python) -> PyResult<Py<PyAny>> {
        match &self.weierstrass {
            Some((curve, _)) => PyEllipticCurve(curve.clone()).into_py_any(py),
            None => PyCurve(self.montgomery.clone()).into_py_any(py),
        }
    }

    pub fn point(&self, py: Python, point: &Point) -> PyResult<Py<PyAny>> {
        match &self.weierstrass {
            Some((_, [_, back])) => {
                PyEllipticPoint(back.point(&point.weierstrass()).or_raise()?).into_py_any(py)
            }
            None => PyPoint(point.clone()).into_py_any(py),
        }
    }

    pub fn x_point(&self, py: Python, point: &XPoint) -> PyResult<Py<PyAny>> {
        match &self.weierstrass {
            Some((_, [_, back])) => {
                PyEllipticXPoint(back.x_point(&point.weierstrass()).or_raise()?).into_py_any(py)
            }
            None => PyXPoint(point.clone()).into_py_any(py),
        }
    }
}
