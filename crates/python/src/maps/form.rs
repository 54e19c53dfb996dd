//! How the curve at one end of a map appears in Python. In Rust it is an [`EllipticCurve`] in each case.

use isogenie::{Element, EllipticCurve, EllipticPoint, EllipticXPoint, Error, MontgomeryCurve};
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, intern};

use crate::curve::{PyCurve, PyXPoint};
use crate::error::OrRaise;
use crate::point::PyPoint;
use crate::weierstrass::{
    PyEllipticCurve, PyEllipticPoint, PyEllipticXPoint, any_curve, any_x_point, is_full_point, is_x_point,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Weierstrass,
    Montgomery,
    /// B·y² = x³ + A·x² + x, whose coordinates times B and B² are those of the Weierstrass curve.
    Twisted,
}

/// The class of `isogenie._twisted` with this name.
fn twisted_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import(intern!(py, "isogenie._twisted"))?.getattr(name)
}

/// The Weierstrass curve or point behind a twisted one, or else the value itself.
pub fn unwrapped<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    if is_full_point(value) || is_x_point(value) {
        return Ok(value.clone());
    }
    Ok(value.getattr_opt(intern!(value.py(), "_isogenie_model"))?.unwrap_or_else(|| value.clone()))
}

/// A curve of any of the three classes.
pub fn curve(what: &str, value: &Bound<PyAny>) -> PyResult<(EllipticCurve, Form)> {
    let model = unwrapped(value)?;
    let form = match () {
        () if !model.is(value) => Form::Twisted,
        () if value.is_instance_of::<PyCurve>() => Form::Montgomery,
        () => Form::Weierstrass,
    };
    Ok((any_curve(what, &model)?, form))
}

/// B, and the curve with the same A and B = 1, for the Weierstrass model of a twisted curve.
fn untwisted(model: &EllipticCurve) -> Result<(Element, MontgomeryCurve), Error> {
    let (constant, _) = MontgomeryCurve::new(&model.field().zero())?.twisted_model_vartime();
    let line = MontgomeryCurve::new(&(constant.invert_vartime() * &model.a_invariants()[1]))?;
    Ok((constant, line))
}

impl Form {
    pub fn of_montgomery(twisted: bool) -> Form {
        if twisted { Form::Twisted } else { Form::Montgomery }
    }

    /// The Montgomery curve, or its twist.
    pub fn montgomery(self, py: Python, curve: &MontgomeryCurve) -> PyResult<Py<PyAny>> {
        let line = PyCurve(curve.clone()).into_py_any(py)?;
        if self != Form::Twisted {
            return Ok(line);
        }
        Ok(twisted_class(py, "TwistedMontgomeryCurve")?.call1((line,))?.unbind())
    }

    pub fn curve(self, py: Python, curve: &EllipticCurve) -> PyResult<Py<PyAny>> {
        match (self, curve.as_montgomery()) {
            (Form::Twisted, _) => self.montgomery(py, &untwisted(curve).or_raise()?.1),
            (Form::Montgomery, Some(curve)) => self.montgomery(py, curve),
            _ => PyEllipticCurve(curve.clone()).into_py_any(py),
        }
    }

    /// The factor from its abscissas to those of the Weierstrass curve, unless that is 1.
    pub fn stretch(self, curve: &EllipticCurve) -> PyResult<Option<Element>> {
        (self == Form::Twisted).then(|| untwisted(curve).map(|(constant, _)| constant)).transpose().or_raise()
    }

    /// A point of `curve`, or of a base change of it. The latter stays in Weierstrass form if the curve is twisted.
    pub fn point(self, py: Python, curve: &EllipticCurve, point: EllipticPoint) -> PyResult<Py<PyAny>> {
        match (self, point.as_montgomery()) {
            (Form::Twisted, _) if point.curve() == curve => Ok(twisted_class(py, "TwistedPoint")?
                .call1((self.curve(py, curve)?, PyEllipticPoint(point)))?
                .unbind()),
            (Form::Montgomery, Some(point)) => PyPoint(point).into_py_any(py),
            _ => PyEllipticPoint(point).into_py_any(py),
        }
    }

    /// [`Form::point`] for an abscissa. A twisted curve shares its x-only points with the one whose B is 1.
    pub fn x_point(self, py: Python, curve: &EllipticCurve, point: EllipticXPoint) -> PyResult<Py<PyAny>> {
        match (self, point.as_montgomery()) {
            (Form::Twisted, _) if point.curve() == curve => {
                let (constant, line) = untwisted(curve).or_raise()?;
                let [x, z] = point.projective();
                PyXPoint(line.projective_x_point(&[x.clone(), constant * z]).or_raise()?).into_py_any(py)
            }
            (Form::Montgomery, Some(point)) => PyXPoint(point).into_py_any(py),
            _ => PyEllipticXPoint(point).into_py_any(py),
        }
    }

    /// The abscissa of an argument for a map from `curve`.
    pub fn abscissa(
        self,
        what: &str,
        curve: &EllipticCurve,
        value: &Bound<PyAny>,
    ) -> PyResult<EllipticXPoint> {
        if let (Form::Twisted, Ok(point)) = (self, value.cast::<PyXPoint>()) {
            let (constant, line) = untwisted(curve).or_raise()?;
            if *point.get().0.curve() == line {
                let x = point.get().0.x().map(|x| curve.field().coerce(&x)).transpose().or_raise()?;
                return curve.x_point(x.map(|x| x * constant).as_ref()).or_raise();
            }
        }
        any_x_point(what, &unwrapped(value)?)
    }
}
