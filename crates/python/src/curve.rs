//! Montgomery curves and x-only points.

use std::hash::{DefaultHasher, Hash, Hasher};

use isogenie::{MontgomeryCurve, XPoint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::compare;
use crate::convert::{self, index, is_zero, wrong_type};
use crate::element::PyElement;
use crate::error::OrRaise;
use crate::field::{self, PyField};
use crate::interrupt::stoppable;
use crate::point::PyPoint;

/// The curve y^2 = x^3 + A*x^2 + x over a field.
///
/// >>> MontgomeryCurve(GF(83), 0).j_invariant() == 1728
/// True
#[pyclass(name = "MontgomeryCurve", module = "isogenie", frozen)]
pub struct PyCurve(pub MontgomeryCurve);

/// A point up to sign, on a curve or its twist. It can be multiplied by an int. Infinity is false and
/// equal to 0. It equals each of the full points that have its abscissa.
#[pyclass(name = "XPoint", module = "isogenie", frozen)]
pub struct PyXPoint(pub XPoint);

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The abscissa of either kind of point.
pub fn x_point(what: &str, value: &Bound<PyAny>) -> PyResult<XPoint> {
    if let Ok(point) = value.cast::<PyPoint>() {
        return Ok(point.get().0.x_point());
    }
    Ok(value
        .cast::<PyXPoint>()
        .map_err(|_| wrong_type(what, "a point, such as E.x_point(x)", value))?
        .get()
        .0
        .clone())
}

#[pymethods]
impl PyCurve {
    #[new]
    #[allow(non_snake_case)]
    fn new(field: &Bound<PyAny>, A: &Bound<PyAny>) -> PyResult<Self> {
        MontgomeryCurve::new(&convert::element(field::field(field)?, A)?).or_raise().map(PyCurve)
    }

    /// The coefficient A.
    #[getter(A)]
    fn coefficient(&self) -> PyElement {
        PyElement(self.0.coefficient())
    }

    /// The j-invariant.
    fn j_invariant(&self) -> PyElement {
        PyElement(self.0.j_invariant())
    }

    /// The field of definition.
    fn base_field(&self) -> PyField {
        PyField(self.0.field().clone())
    }

    /// The point with this abscissa, on the curve or its twist; None is the point at infinity.
    #[pyo3(signature = (x))]
    fn x_point(&self, x: Option<&Bound<PyAny>>) -> PyResult<PyXPoint> {
        let x = x.map(|x| convert::element(self.0.field(), x)).transpose()?;
        self.0.x_point(x.as_ref()).or_raise().map(PyXPoint)
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        match other.cast::<PyCurve>() {
            Ok(curve) => (self.0 == curve.get().0).into_py_any(other.py()),
            Err(_) => compare::foreign("curve", other),
        }
    }

    fn __hash__(&self) -> u64 {
        hash(self.0.coefficient())
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

#[pymethods]
impl PyXPoint {
    /// The abscissa, or None at infinity.
    fn x(&self) -> Option<PyElement> {
        self.0.x().map(PyElement)
    }

    /// The curve.
    fn curve(&self) -> PyCurve {
        PyCurve(self.0.curve().clone())
    }

    /// Whether it is the point at infinity.
    fn is_zero(&self) -> bool {
        self.0.is_zero().declassify()
    }

    fn __mul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let (py, Some(n)) = (n.py(), index(n)) else { return Ok(n.py().NotImplemented()) };
        PyXPoint(stoppable(py, || self.0.multiply(n.magnitude()))?).into_py_any(py)
    }

    fn __rmul__(&self, n: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.__mul__(n)
    }

    fn __bool__(&self) -> bool {
        !self.is_zero()
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        if is_zero(other) {
            return self.is_zero().into_py_any(other.py());
        } else if !other.is_instance_of::<PyXPoint>() && !other.is_instance_of::<PyPoint>() {
            return compare::not_a_point(other);
        }
        let point = x_point("the other point", other)?;
        if self.0.curve().field() == point.curve().field() {
            return (self.0 == point).into_py_any(other.py());
        }
        let data =
            |point: &XPoint| [point.curve().coefficient()].into_iter().chain(point.x()).collect::<Vec<_>>();
        compare::all_equal(&data(&self.0), &data(&point))?.into_py_any(other.py())
    }

    fn __hash__(&self) -> u64 {
        self.0.x().map_or(0, |x| compare::hash([&x]))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyCurve>()?;
    module.add_class::<PyXPoint>()
}
