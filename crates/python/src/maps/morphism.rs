//! The class of maps that do not come straight from a kernel.

use isogenie::Factor;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::form::Form;
use super::isogeny::{Images, PyIsogeny};
use super::map::{Body, Map};
use super::pieces;
use crate::element::PyElement;
use crate::error::exception;

/// Any homomorphism of curves: a composition `psi * phi`, a sum, a multiple, a dual, an isomorphism or Frobenius.
/// Calling it maps a point. Equality is that of maps, also where all rational points have the same images.
///
/// >>> E = MontgomeryCurve(GF(431, 2), 0)
/// >>> phi = E.isogeny(E.torsion_basis(12)[0], 12)
/// >>> phi.dual() * phi == E.scalar_multiplication(12)
/// True
#[pyclass(name = "Morphism", module = "isogenie", frozen, subclass)]
pub struct PyMorphism(pub Map);

#[pymethods]
impl PyMorphism {
    /// The maps that it is composed of, in the order they are applied.
    fn factors(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let Some(map) = self.0.montgomery() else {
            let maps = self.0.ask(py, |map, context| {
                map.singles().map(|factor| Ok(context.advance(1e3).map(|()| factor)?)).collect()
            })?;
            return pieces::factors(py, maps, self.0.forms, false);
        };
        let mut form = self.0.forms[0];
        let object = |factor: &Factor| {
            py.check_signals()?;
            let map = Map::factor(factor, form == Form::Twisted);
            form = map.forms[1];
            match map.body {
                Body::Isogeny(_) => PyIsogeny(map, Images::none()).into_py_any(py),
                _ => PyMorphism(map).into_py_any(py),
            }
        };
        map.factors().iter().map(object).collect()
    }

    /// (u, r, s, t) of an isomorphism, which takes (u^2*x + r, u^3*y + s*u^2*x + t) to (x, y).
    ///
    /// >>> EllipticCurve(GF(103), [18, 11]).isomorphism(2, 3, 4, 5).tuple()
    /// (2, 3, 4, 5)
    fn tuple(&self, py: Python) -> PyResult<(PyElement, PyElement, PyElement, PyElement)> {
        let change = self.0.ask(py, |map, context| map.coordinate_change_vartime(context))?;
        let refusal = || {
            exception(
                "InputError",
                "only a composition of isomorphisms of Weierstrass curves has (u, r, s, t)",
            )
        };
        let change = change.filter(|_| !self.0.forms.contains(&Form::Twisted)).ok_or_else(refusal)?;
        Ok(change.parameters().clone().map(PyElement).into())
    }

    /// For pickles: (u, r) of a single isomorphism of Montgomery curves, or None.
    fn _parameters(&self) -> Option<(PyElement, PyElement)> {
        let map = self.0.montgomery()?;
        let [Factor::Isomorphism(map)] = map.factors() else { return None };
        Some(map.parameters().map(|parameter| PyElement(parameter.clone())).into())
    }

    /// For pickles: whether it is made of Montgomery isogenies and isomorphisms alone, from a MontgomeryCurve.
    fn _is_montgomery(&self) -> bool {
        !matches!(self.0.body, Body::General(_)) && self.0.forms[0] == Form::Montgomery
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        self.0.describe(py, "morphism")
    }
}
