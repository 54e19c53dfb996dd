//! Field elements and their operators.

use std::borrow::Cow;

use isogenie::Element;
use num_bigint::Sign;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyTuple};

use crate::compare;
use crate::convert::{self, fraction, index, is_from_sage, to_python, wrong_type};
use crate::error::exception;
use crate::field::PyField;
use crate::interrupt::interruptible;

/// An element of a field, made by calling the field. In arithmetic an int or a pair may stand for one.
#[pyclass(name = "FieldElement", module = "isogenie", frozen)]
pub struct PyElement(pub Element);

/// Refuses to divide by zero.
pub fn nonzero(element: &Element) -> PyResult<&Element> {
    if element.is_zero().declassify() {
        return Err(exception("DivisionByZeroError", "division by zero in the field"));
    }
    Ok(element)
}

fn inverse(element: &Element) -> PyResult<Element> {
    nonzero(element).map(Element::invert)
}

/// Whether a value is of a type that arithmetic takes.
fn is_operand(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyElement>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PyList>()
        || index(value).is_some()
        || fraction(value).is_some()
        || is_sage_number(value)
}

/// Whether it is an integer, a rational, a residue or an element of a finite field of Sage's.
fn is_sage_number(value: &Bound<PyAny>) -> bool {
    let ask = || value.py().import("isogenie._sage")?.call_method1("_is_number", (value,))?.is_truthy();
    is_from_sage(value) && ask().unwrap_or(false)
}

impl PyElement {
    /// Both operands in one field, which is Fp[i] if either is in it; `None` for a foreign type.
    fn operands<'a>(&'a self, other: &'a Bound<PyAny>) -> PyResult<Option<[Cow<'a, Element>; 2]>> {
        let (own, field) = (Cow::Borrowed(&self.0), self.0.field());
        Ok(match other.cast::<PyElement>().ok().map(|other| &other.get().0) {
            Some(other) if field.owns(other) => Some([own, Cow::Borrowed(other)]),
            Some(larger) if larger.field().degree() > field.degree() => {
                let lifted = convert::element(
                    larger.field(),
                    &PyElement(self.0.clone()).into_bound_py_any(other.py())?,
                )?;
                Some([Cow::Owned(lifted), Cow::Borrowed(larger)])
            }
            _ if is_operand(other) => Some([own, Cow::Owned(convert::element(field, other)?)]),
            _ => None,
        })
    }

    fn binary(
        &self,
        other: &Bound<PyAny>,
        operation: impl Fn(&Element, &Element) -> PyResult<Element>,
    ) -> PyResult<Py<PyAny>> {
        match self.operands(other)? {
            Some([a, b]) => PyElement(operation(&a, &b)?).into_py_any(other.py()),
            None => Ok(other.py().NotImplemented()),
        }
    }
}

#[pymethods]
impl PyElement {
    /// The field.
    fn parent(&self) -> PyField {
        PyField(self.0.field().clone())
    }

    /// (a,) in Fp, and (a, b) for a + b*i, as ints below p.
    fn coefficients<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(
            py,
            self.0.coefficients().iter().map(|part| to_python(py, part)).collect::<PyResult<Vec<_>>>()?,
        )
    }

    /// Whether it is 0.
    fn is_zero(&self) -> bool {
        self.0.is_zero().declassify()
    }

    /// a - b*i for a + b*i.
    fn conjugate(&self) -> Self {
        PyElement(self.0.conjugate())
    }

    /// The norm, in Fp.
    fn norm(&self) -> Self {
        PyElement(self.0.norm())
    }

    fn __add__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |a, b| Ok(a + b))
    }

    fn __radd__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.__add__(other)
    }

    fn __sub__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |a, b| Ok(a - b))
    }

    fn __rsub__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |a, b| Ok(b - a))
    }

    fn __mul__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |a, b| Ok(a * b))
    }

    fn __rmul__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.__mul__(other)
    }

    fn __truediv__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |a, b| Ok(inverse(b)? * a))
    }

    fn __rtruediv__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        self.binary(other, |a, b| Ok(inverse(a)? * b))
    }

    fn __neg__(&self) -> Self {
        PyElement(-&self.0)
    }

    fn __invert__(&self) -> PyResult<Self> {
        inverse(&self.0).map(PyElement)
    }

    fn __pow__(&self, exponent: &Bound<PyAny>, modulus: Option<&Bound<PyAny>>) -> PyResult<Self> {
        if let Some(modulus) = modulus {
            return Err(wrong_type("the modulus of a power in a field", "absent", modulus));
        }
        let (sign, size) =
            index(exponent).ok_or_else(|| wrong_type("an exponent", "an integer", exponent))?.into_parts();
        let base = if sign == Sign::Minus { inverse(&self.0)? } else { self.0.clone() };
        // A positive exponent stays positive, which keeps 0^n = 0.
        let group = base.field().characteristic().pow(base.field().degree() as u32) - 1u32;
        let size = if size > group { (size - 1u32) % group + 1u32 } else { size };
        Ok(PyElement(interruptible(exponent.py(), None, |context| base.pow_in(&size, context))?))
    }

    fn __bool__(&self) -> bool {
        !self.is_zero()
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match &self.0.coefficients()[..] {
            [_, im] if im.bits() > 0 => {
                Err(exception("MismatchError", "an element outside Fp is not an integer"))
            }
            parts => to_python(py, &parts[0]),
        }
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let py = other.py();
        if let Ok(other) = other.cast::<PyElement>() {
            return compare::equal(&self.0, &other.get().0)?.into_py_any(py);
        } else if is_sage_number(other) {
            let own = PyElement(self.0.clone());
            return Ok(py.import("isogenie._sage")?.call_method1("_equals", (own, other))?.unbind());
        } else if other.is_instance_of::<PyFloat>() {
            return Err(wrong_type("what an element is compared with", "exact", other));
        }
        match self.operands(other) {
            Ok(Some([a, b])) => (a == b).into_py_any(py),
            _ => Ok(py.NotImplemented()),
        }
    }

    /// That of its int in Fp, and of its pair outside.
    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.__int__(py).or_else(|_| self.coefficients(py).map(Bound::into_any))?.hash()
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyElement>()
}
