//! Rings of polynomials, which make them.

use isogenie::Field;
use isogenie::curve::random_elements;
use isogenie::field::{Error, Polynomial, is_name};
use pyo3::prelude::*;

use crate::construction::generator_name;
use crate::convert::count_or;
use crate::curve::{hash, seed_bytes};
use crate::error::{OrRaise, exception};
use crate::field::{PyField, field};
use crate::polynomial::{PyPolynomial, polynomial_in};

/// The polynomials in one variable over a field. Calling it makes one from a list of coefficients, lowest first, from
/// an element or from text.
///
/// >>> R = PolynomialRing(GF(83))
/// >>> x = R.gen()
/// >>> R([-4, 0, 1]) == x**2 - 4 == R("x^2 - 4")
/// True
#[pyclass(name = "PolynomialRing", module = "isogenie", frozen)]
pub struct PyPolynomialRing {
    pub field: Field,
    pub variable: String,
}

impl PyPolynomialRing {
    fn member(&self, f: Polynomial) -> PyPolynomial {
        PyPolynomial(f, self.variable.clone())
    }

    fn over(field: &Field, name: Option<String>) -> PyResult<Self> {
        let taken = |name: &str| field.degree() > 1 && name.eq_ignore_ascii_case(field.name());
        let variable = name.unwrap_or_else(|| if taken("x") { "y" } else { "x" }.into());
        if !is_name(&variable) {
            return Err(Error::Name(variable)).or_raise();
        } else if taken(&variable) {
            return Err(exception(
                "InputError",
                format!("{variable} is already the name of the field's generator"),
            ));
        }
        Ok(PyPolynomialRing { field: field.clone(), variable })
    }
}

#[pymethods]
impl PyPolynomialRing {
    #[new]
    #[pyo3(signature = (base_ring, name=None, *, names=None))]
    fn new(
        base_ring: &Bound<PyAny>,
        name: Option<&Bound<PyAny>>,
        names: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        Self::over(field(base_ring)?, generator_name(name, names)?)
    }

    fn __call__(&self, value: &Bound<PyAny>) -> PyResult<PyPolynomial> {
        polynomial_in(&self.field, &self.variable, value).map(|f| self.member(f))
    }

    /// The field of the coefficients.
    fn base_ring(&self) -> PyField {
        PyField(self.field.clone())
    }

    /// The variable.
    fn r#gen(&self) -> PyPolynomial {
        self.member(Polynomial::x(&self.field))
    }

    /// What Sage's `R.<x> = ...` calls.
    fn _first_ngens(&self, _count: &Bound<PyAny>) -> (PyPolynomial,) {
        (self.r#gen(),)
    }

    /// How the variable is written.
    fn variable_name(&self) -> &str {
        &self.variable
    }

    /// 0.
    fn zero(&self) -> PyPolynomial {
        self.member(Polynomial::zero(&self.field))
    }

    /// 1.
    fn one(&self) -> PyPolynomial {
        self.member(Polynomial::one(&self.field))
    }

    /// A uniform polynomial of exactly this degree. The same seed gives the same one.
    #[pyo3(signature = (degree=None, *, seed=None), text_signature = "($self, degree=2, *, seed=None)")]
    fn random_element(
        &self,
        py: Python,
        degree: Option<&Bound<PyAny>>,
        seed: Option<Bound<PyAny>>,
    ) -> PyResult<PyPolynomial> {
        let degree = count_or("the degree", degree, 2usize)?;
        self.field.check_polynomial_degree(Some(degree)).or_raise()?;
        let mut elements = random_elements(&self.field, &seed_bytes(py, seed)?);
        let leading = elements.find(|element| !element.is_zero().declassify());
        let checked =
            elements.take(degree).chain(leading).map(|element| py.check_signals().map(|()| element));
        Ok(self.member(Polynomial::new(&self.field, checked.collect::<PyResult<_>>()?)))
    }

    /// As for polynomials, the variable's name does not count.
    fn __eq__(&self, other: &Self) -> bool {
        self.field == other.field
    }

    fn __hash__(&self) -> u64 {
        hash(&self.field)
    }

    fn __repr__(&self) -> String {
        format!("{}[{}]", self.field, self.variable)
    }
}

#[pymethods]
impl PyField {
    /// K["x"] is PolynomialRing(K, "x").
    fn __getitem__(&self, name: &Bound<PyAny>) -> PyResult<PyPolynomialRing> {
        PyPolynomialRing::over(&self.0, generator_name(Some(name), None)?)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyPolynomialRing>()
}
