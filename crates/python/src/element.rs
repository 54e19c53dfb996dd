//! Field elements and their operators.

use std::borrow::Cow;
use std::cmp::Ordering;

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
use crate::polynomial::PyPolynomial;

/// An element of a field, made by calling the field. In arithmetic an int or a list of coefficients may stand
/// for one. Elements are sorted as in Sage.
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
pub fn is_operand(value: &Bound<PyAny>) -> bool {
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
    /// Both operands in one field, which is the larger if one is in Fp; `None` for a foreign type.
    fn operands<'a>(&'a self, other: &'a Bound<PyAny>) -> PyResult<Option<[Cow<'a, Element>; 2]>> {
        let own = Cow::Borrowed(&self.0);
        let field = self.0.field();
        Ok(match other.cast::<PyElement>().ok().map(|other| &other.get().0) {
            Some(other) if field.owns(other) => Some([own, Cow::Borrowed(other)]),
            Some(larger) if larger.field().degree() > field.degree() => {
                Some([Cow::Owned(convert::lifted(larger.field(), &self.0)?), Cow::Borrowed(larger)])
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

    fn order(&self, other: &Bound<PyAny>) -> PyResult<Ordering> {
        let refusal = || wrong_type("what an element is compared with", "an element or a number", other);
        self.operands(other)?.map(|[a, b]| a.cmp_vartime(&b)).ok_or_else(refusal)
    }

    /// The power by any integer.
    pub fn power(&self, exponent: &Bound<PyAny>) -> PyResult<Element> {
        let (sign, size) =
            index(exponent).ok_or_else(|| wrong_type("an exponent", "an integer", exponent))?.into_parts();
        let base = if sign == Sign::Minus { inverse(&self.0)? } else { self.0.clone() };
        // A positive exponent stays positive, which keeps 0^n = 0.
        let group = base.field().order() - 1u32;
        let size = if size > group { (size - 1u32) % group + 1u32 } else { size };
        interruptible(exponent.py(), None, |context| base.pow_in(&size, context))
    }
}

#[pymethods]
impl PyElement {
    /// The field.
    fn parent(&self) -> PyField {
        PyField(self.0.field().clone())
    }

    /// Its k coefficients from the constant up, as ints below p: (a,) in Fp, and (a, b) for a + b*i.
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

    /// Whether it is 1.
    fn is_one(&self) -> bool {
        self.0 == self.0.field().one()
    }

    /// The power by p, which for a + b*i is a - b*i.
    fn conjugate(&self, py: Python) -> PyResult<Self> {
        if self.0.field().degree() <= 2 {
            Ok(PyElement(self.0.conjugate()))
        } else {
            self.frobenius(py, None)
        }
    }

    /// The power by p^n, for any integer n.
    ///
    /// >>> z = GF(83, 5).gen()
    /// >>> z.frobenius(2) == z ** 83**2, z.frobenius(-1) ** 83 == z
    /// (True, True)
    #[pyo3(signature = (n=None), text_signature = "($self, n=1)")]
    fn frobenius(&self, py: Python, n: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let degree = self.0.field().degree();
        let n = n.map_or(Ok(1.into()), |n| convert::integer("n", n))?;
        let n = usize::try_from(n % degree + degree).expect("it is from 1 to twice the degree");
        interruptible(py, None, |context| self.0.frobenius_in(n, context)).map(PyElement)
    }

    /// The trace, in Fp.
    fn trace(&self) -> Self {
        PyElement(self.0.trace())
    }

    /// The polynomial over Fp whose value at the generator it is.
    fn polynomial(&self) -> PyPolynomial {
        let field = self.0.field();
        PyPolynomial(
            isogenie::field::Polynomial::new(field.prime_subfield(), self.0.components()),
            field.name().into(),
        )
    }

    /// Its minimal polynomial over Fp.
    fn minpoly(&self, py: Python) -> PyResult<PyPolynomial> {
        interruptible(py, None, |context| self.0.minimal_polynomial(context)).map(Into::into)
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
        self.power(exponent).map(PyElement)
    }

    fn __bool__(&self) -> bool {
        !self.is_zero()
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match &self.0.coefficients()[..] {
            [_, rest @ ..] if rest.iter().any(|part| part.bits() > 0) => {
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

    fn __lt__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        self.order(other).map(Ordering::is_lt)
    }

    fn __le__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        self.order(other).map(Ordering::is_le)
    }

    fn __gt__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        self.order(other).map(Ordering::is_gt)
    }

    fn __ge__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        self.order(other).map(Ordering::is_ge)
    }

    /// That of its int in Fp, and of its coefficients outside.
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
