//! How the curve at one end of a map appears in Python. In Rust it is an [`EllipticCurve`] in each case.

use isogenie::{
    Element, EllipticCurve, EllipticPoint, EllipticXPoint, MontgomeryCurve, TwistedMontgomeryCurve,
};
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, intern};

use crate::convert::from_sage;
use crate::curve::{PyCurve, PyXPoint};
use crate::point::PyPoint;
use crate::weierstrass::{
    PyEllipticCurve, PyEllipticPoint, PyEllipticXPoint, any_curve, any_point, any_x_point, is_full_point,
    is_x_point,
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

/// The Weierstrass curve or point behind a twisted one, our point for Sage's, or else the value itself.
pub fn unwrapped<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    if is_full_point(value) || is_x_point(value) {
        return Ok(value.clone());
    } else if let Some(point) = from_sage("point", value)? {
        return Ok(point);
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

    /// The twisted curve that `curve` is the model of. The conjugate of one has no such form if Frobenius
    /// moves B.
    pub fn twist(self, curve: &EllipticCurve) -> Option<TwistedMontgomeryCurve> {
        (self == Form::Twisted).then(|| TwistedMontgomeryCurve::from_weierstrass_vartime(curve)).flatten()
    }

    pub fn curve(self, py: Python, curve: &EllipticCurve) -> PyResult<Py<PyAny>> {
        match (self.twist(curve), curve.as_montgomery()) {
            (Some(twist), _) => self.montgomery(py, twist.untwisted()),
            (_, Some(curve)) if self == Form::Montgomery => self.montgomery(py, curve),
            _ => PyEllipticCurve(curve.clone()).into_py_any(py),
        }
    }

    /// The factor from its abscissas to those of the Weierstrass curve, unless that is 1.
    pub fn stretch(self, curve: &EllipticCurve) -> Option<Element> {
        self.twist(curve).map(|twist| twist.constant().clone())
    }

    /// The objects for points of `curve`, or of a base change of it. A twisted curve shares its x-only points
    /// with the one whose B is 1, and its full points over an extension stay on its Weierstrass model.
    pub fn points(
        self,
        py: Python,
        curve: &EllipticCurve,
        full: Vec<EllipticPoint>,
        abscissas: Vec<EllipticXPoint>,
    ) -> PyResult<[Vec<Py<PyAny>>; 2]> {
        let twist = self.twist(curve);
        let parent = twist.as_ref().map(|twist| self.montgomery(py, twist.untwisted())).transpose()?;
        let is_montgomery = self == Form::Montgomery;
        let point = |point: EllipticPoint| {
            py.check_signals()?;
            match (&parent, point.as_montgomery().filter(|_| is_montgomery)) {
                (Some(parent), _) if point.curve() == curve => {
                    Ok(twisted_class(py, "TwistedPoint")?.call1((parent, PyEllipticPoint(point)))?.unbind())
                }
                (_, Some(point)) => PyPoint(point).into_py_any(py),
                _ => PyEllipticPoint(point).into_py_any(py),
            }
        };
        let x_point = |point: EllipticXPoint| {
            py.check_signals()?;
            let untwisted = twist.as_ref().and_then(|twist| twist.x_point_from_model(&point).ok());
            match untwisted.or_else(|| point.as_montgomery().filter(|_| is_montgomery)) {
                Some(point) => PyXPoint(point).into_py_any(py),
                None => PyEllipticXPoint(point).into_py_any(py),
            }
        };
        let full = full.into_iter().map(point).collect::<PyResult<_>>()?;
        Ok([full, abscissas.into_iter().map(x_point).collect::<PyResult<_>>()?])
    }
}

/// A full point as an argument for a map from `domain`.
pub fn full_point(what: &str, domain: &EllipticCurve, value: &Bound<PyAny>) -> PyResult<EllipticPoint> {
    value
        .cast::<PyPoint>()
        .map_or_else(|_| any_point(what, value), |point| Ok(point.get().0.weierstrass_on(domain)))
}

/// An x-only point as an argument for a map from `domain`, which may be the model of a `twist`.
pub fn x_only_point(
    what: &str,
    domain: &EllipticCurve,
    twist: Option<&TwistedMontgomeryCurve>,
    value: &Bound<PyAny>,
) -> PyResult<EllipticXPoint> {
    let Ok(point) = value.cast::<PyXPoint>().map(|point| &point.get().0) else {
        return any_x_point(what, value);
    };
    Ok(twist
        .and_then(|twist| twist.x_point_on_model(point).ok())
        .unwrap_or_else(|| point.weierstrass_on(domain)))
}
