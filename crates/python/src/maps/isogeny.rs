//! The class of isogenies from a kernel.

use isogenie::{EllipticMorphism, Isogeny, Piece};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::budget::Budget;
use super::form::Form;
use super::map::{Body, Map};
use super::methods::point_list;
use super::pieces;
use crate::convert::items;
use crate::curve::PyXPoint;
use crate::error::{OrRaise, exception};
use crate::points::Points;

/// An isogeny, made by a curve's `isogeny`. Calling it maps a point of either kind to one of that kind.
#[pyclass(name = "Isogeny", module = "isogenie", frozen)]
pub struct PyIsogeny(pub(super) Map, pub(super) Images);

/// The images of the points that an isogeny was made with.
pub enum Images {
    /// Those that a Montgomery isogeny does not keep itself.
    Montgomery(Points),
    Objects(Vec<Py<PyAny>>),
}

impl Images {
    pub fn none() -> Images {
        Images::Objects(vec![])
    }
}

impl PyIsogeny {
    /// The isogeny, if it came from one point of a Montgomery curve and ends on one.
    pub fn montgomery(&self) -> Option<&Isogeny> {
        if let Body::Isogeny(map) = &self.0.body { Some(map) } else { None }
    }

    /// The isogeny with the images of these points.
    pub(super) fn with_points(
        py: Python,
        map: Map,
        points: &[Bound<PyAny>],
        budget: Budget,
    ) -> PyResult<PyIsogeny> {
        let images =
            if points.is_empty() { vec![] } else { map.images(py, "each of points", points, budget)? };
        Ok(PyIsogeny(map, Images::Objects(images)))
    }
}

#[pymethods]
impl PyIsogeny {
    /// The images of the points that it was made with.
    #[getter]
    fn images<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        match &self.1 {
            Images::Montgomery(rest) => {
                PyTuple::new(py, rest.to_python(py, self.montgomery().map_or(&[], Isogeny::images))?)
            }
            Images::Objects(images) => PyTuple::new(py, images),
        }
    }

    /// Whether one of its curves is a TwistedMontgomeryCurve and the other a MontgomeryCurve. That never happens for
    /// an odd degree, over a field in which -1 is no square, or for a supersingular curve over GF(p^2).
    fn is_twisted(&self) -> bool {
        self.montgomery().is_some_and(Isogeny::is_twisted)
    }

    /// The generator of the kernel up to sign, for an isogeny that was made from one.
    fn kernel_point(&self, py: Python) -> PyResult<Py<PyAny>> {
        if let Some(map) = self.montgomery() {
            return PyXPoint(map.kernel().clone()).into_py_any(py);
        }
        let (map, degree) = self.0.ask(py, |map, context| {
            Ok((map.singles().next().expect("there is one"), map.degree_vartime(context)?))
        })?;
        let x = match map.piece() {
            Some(Piece::Point(x, own)) if *own == degree => Some(x.clone()),
            Some(Piece::Montgomery(map, false)) => map.kernel().x(),
            _ if degree.bits() == 1 => None,
            _ => {
                return Err(exception(
                    "KernelError",
                    "this isogeny was not made from one point; see kernel_gens()",
                ));
            }
        };
        let point = map.domain().x_point(x.as_ref()).or_raise()?;
        Ok(self.0.forms[0].points(py, map.domain(), vec![], vec![point])?[1].swap_remove(0))
    }

    /// The isogenies of prime degree that it is composed of, in the order they are applied. The curves between them
    /// are Vélu's. Only a step whose kernel is all of E[l] may stay whole.
    ///
    /// >>> E = MontgomeryCurve(GF(431, 2), 0)
    /// >>> [step.degree() for step in E.isogeny(E.torsion_basis(12)[0]).factors()]
    /// [2, 2, 3]
    fn factors(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        match self.0.ask(py, EllipticMorphism::prime_factors_vartime)? {
            steps if steps.len() == 1 => Ok(vec![PyIsogeny(self.0.clone(), Images::none()).into_py_any(py)?]),
            steps => pieces::factors(py, steps, self.0.forms, true),
        }
    }

    /// For pickles: the isogeny with these as its images.
    fn _with_images(&self, images: &Bound<PyAny>) -> PyResult<PyIsogeny> {
        Ok(PyIsogeny(
            self.0.clone(),
            Images::Objects(items("images", Some(images), |image| Ok(image.clone().unbind()))?),
        ))
    }

    /// For pickles: whether it came from one point of a MontgomeryCurve, and ends on one or on its twist.
    fn _is_montgomery(&self) -> bool {
        self.montgomery().is_some() && self.0.forms[0] == Form::Montgomery
    }

    /// For twisted curves: the twist of such an isogeny, with the images of `points`.
    #[pyo3(signature = (points=None))]
    fn _twist(&self, py: Python, points: Option<&Bound<PyAny>>) -> PyResult<Option<PyIsogeny>> {
        let points = point_list(py, points)?;
        self.montgomery()
            .map(|map| PyIsogeny::with_points(py, Map::isogeny(map.clone(), true), &points, Budget::DEFAULT))
            .transpose()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        self.0.describe(py, "isogeny")
    }
}
