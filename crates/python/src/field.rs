//! Fields and backends.

use isogenie::curve::random_elements;
use isogenie::field::{Polynomial, cpu_features as features};
use isogenie::plan::named;
use isogenie::{Backend, BigUint, Field};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::compare;
use crate::construction::{builder, generator_name};
use crate::convert::{self, integer, text, to_python, wrong_type};
use crate::curve::{hash, seed_bytes};
use crate::element::PyElement;
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;
use crate::polynomial::PyPolynomial;

/// The field of p^degree elements, for an odd prime of up to 16384 bits and a degree of up to 512.
///
/// p is an integer, an expression or a name; without a degree it may be a power of a prime. `modulus` is an irreducible
/// polynomial, its coefficients from the constant up, or text such as "x^3 + x + 1"; in degree 2, `nonresidue` may give
/// i^2 instead. The default is a fixed sparse modulus, and i^2 + 1 where that is irreducible. `name` is how the
/// generator is written. Sage's `impl` and `proof` have no effect.
///
/// `backend` is one of `backends()` or "pmns"; the default is ISOGENIE_BACKEND or else the fastest. `sum_of_products`
/// forces "lazy", "interleaved" or "separate". Calling the field makes an element.
///
/// >>> K = GF("2^127 - 1", 2)
/// >>> K((3, 4)) * K((3, -4))
/// 25
/// >>> GF(7**3, "a", modulus=[1, 1, 0, 1]).gen() ** 3
/// 6*a + 6
#[pyclass(name = "GF", module = "isogenie", frozen)]
pub struct PyField(pub Field);

/// A field as an argument.
pub fn field<'a>(value: &'a Bound<PyAny>) -> PyResult<&'a Field> {
    Ok(&value.cast::<PyField>().map_err(|_| wrong_type("the field", "a GF", value))?.get().0)
}

/// The backend that an optional argument names.
pub fn backend(name: Option<&Bound<PyAny>>) -> PyResult<Option<Backend>> {
    let written =
        |name| Bound::str(name).map_err(|_| crate::convert::wrong_type("backend", "a string", name));
    name.map(|name| written(name)?.to_string_lossy().parse().or_raise()).transpose()
}

#[pymethods]
impl PyField {
    #[new]
    #[pyo3(signature = (
        p, degree=None, *, modulus=None, name=None, names=None, nonresidue=None, backend=None, sum_of_products=None,
        counting=false, r#impl=None, proof=None
    ))]
    #[allow(clippy::too_many_arguments, unused_variables, reason = "they are Python's keywords, and Sage's")]
    fn new(
        p: &Bound<PyAny>,
        degree: Option<&Bound<PyAny>>,
        modulus: Option<&Bound<PyAny>>,
        name: Option<&Bound<PyAny>>,
        names: Option<&Bound<PyAny>>,
        nonresidue: Option<&Bound<PyAny>>,
        backend: Option<&Bound<PyAny>>,
        sum_of_products: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = crate::convert::flag)] counting: bool,
        r#impl: Option<&Bound<PyAny>>,
        proof: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let builder =
            builder(p, degree, modulus, generator_name(name, names)?)?.backend(self::backend(backend)?);
        let sums = sum_of_products.map(|name| text("sum_of_products", name)?.parse().or_raise());
        let builder = builder.sum_of_products(sums.transpose()?);
        let builder = match (nonresidue, modulus) {
            (Some(_), Some(_)) => {
                return Err(exception("InputError", "give a modulus or a nonresidue, not both"));
            }
            (Some(nonresidue), None) => builder.nonresidue(integer("the nonresidue", nonresidue)?),
            (None, _) => builder,
        };
        let builder = if counting { builder.counting() } else { builder };
        interruptible(p.py(), None, |context| builder.build_in(context)).map(PyField)
    }

    /// Besides what stands for an element anywhere, it takes an element of another extension that lies in Fp, and a
    /// polynomial over Fp for its value at the generator.
    fn __call__(&self, value: &Bound<PyAny>) -> PyResult<PyElement> {
        let field = &self.0;
        let base = field.prime_subfield();
        if let Ok(element) = value.cast::<PyElement>()
            && let element = &element.get().0
            && element.field() != field
            && element.field().prime_subfield() == base
        {
            let components = element.components();
            if components[1..].iter().all(|part| part.is_zero().declassify()) {
                return convert::lifted(field, &components[0]).map(PyElement);
            }
        } else if let Ok(f) = value.cast::<PyPolynomial>() {
            let f = &f.get().0;
            if f.degree() <= Some(0) {
                return self.__call__(&PyElement(f.coefficient(0)).into_bound_py_any(value.py())?);
            } else if field.degree() > 1 && f.field() == base {
                let reduced = interruptible(value.py(), None, |context| {
                    Polynomial::new(base, f.coefficients().to_vec()).rem(&field.modulus(), context)
                })?;
                return Ok(PyElement(field.from_components(reduced.coefficients())));
            }
        }
        convert::element(field, value).map(PyElement)
    }

    fn __contains__(&self, value: &Bound<PyAny>) -> bool {
        (value.is_instance_of::<PyElement>() || convert::index(value).is_some())
            && self.__call__(value).is_ok()
    }

    /// Every element, in the order of counting with the constant as the lowest digit.
    fn __iter__(&self) -> Elements {
        Elements { field: self.0.clone(), next: Some(vec![BigUint::ZERO; self.0.degree()]) }
    }

    /// 0.
    fn zero(&self) -> PyElement {
        PyElement(self.0.zero())
    }

    /// 1.
    fn one(&self) -> PyElement {
        PyElement(self.0.one())
    }

    /// A uniform element. The same seed, an integer or bytes, gives the same one.
    #[pyo3(signature = (seed=None))]
    fn random_element(&self, py: Python, seed: Option<Bound<PyAny>>) -> PyResult<PyElement> {
        Ok(PyElement(random_elements(&self.0, &seed_bytes(py, seed)?).next().expect("they never end")))
    }

    /// The minimal polynomial of the generator over Fp.
    fn modulus(&self) -> PyPolynomial {
        self.0.modulus().into()
    }

    /// Fp.
    fn prime_subfield(&self) -> Self {
        PyField(self.0.prime_subfield().clone())
    }

    /// How the generator is written.
    fn variable_name(&self) -> &str {
        self.0.name()
    }

    /// p.
    fn characteristic<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.characteristic())
    }

    /// The degree over Fp.
    fn degree(&self) -> usize {
        self.0.degree()
    }

    /// The number of elements.
    fn order<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.order())
    }

    /// Sage's other name for order.
    fn cardinality<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.order(py)
    }

    /// The root of the modulus, such as i; in Fp it is 1.
    fn r#gen(&self) -> PyElement {
        PyElement(self.0.generator())
    }

    /// What Sage's `K.<a> = ...` calls.
    fn _first_ngens(&self, _count: &Bound<PyAny>) -> (PyElement,) {
        (self.r#gen(),)
    }

    /// The name of the backend.
    #[getter]
    fn backend(&self) -> String {
        self.0.backend().to_string()
    }

    /// (M, S): the products and squarings in Fp so far, in a field made with counting=True.
    fn count(&self) -> PyResult<(u64, u64)> {
        let count = self
            .0
            .count()
            .ok_or_else(|| exception("InputError", "only a field made with counting=True counts"))?;
        Ok((count.multiplications, count.squarings))
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        match other.cast::<PyField>() {
            Ok(field) => (self.0 == field.get().0).into_py_any(other.py()),
            Err(_) => compare::foreign("field", other),
        }
    }

    fn __hash__(&self) -> u64 {
        hash(&self.0)
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

/// The iterator over a field.
#[pyclass(name = "_Elements", module = "isogenie")]
struct Elements {
    field: Field,
    next: Option<Vec<BigUint>>,
}

#[pymethods]
impl Elements {
    fn __iter__(own: PyRef<Self>) -> PyRef<Self> {
        own
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<PyElement>> {
        // `list` runs no Python code, which would see Ctrl-C.
        py.check_signals()?;
        let Some(mut digits) = self.next.take() else { return Ok(None) };
        let element = self.field.from_coefficients(digits.clone()).or_raise()?;
        let stops_carry = |digit: &mut BigUint| {
            *digit = (&*digit + 1u32) % self.field.characteristic();
            digit.bits() > 0
        };
        self.next = digits.iter_mut().any(stops_carry).then_some(digits);
        Ok(Some(PyElement(element)))
    }
}

/// The backends that this CPU runs, fastest first.
#[pyfunction]
fn backends() -> Vec<String> {
    Backend::available().iter().map(Backend::to_string).collect()
}

#[pyfunction]
fn default_backend() -> PyResult<String> {
    Ok(Backend::from_environment().or_raise()?.to_string())
}

#[pyfunction]
fn cpu_features() -> Vec<(&'static str, bool)> {
    features()
}

/// (name, bits, description) of each prime that has a name.
#[pyfunction]
fn named_primes() -> Vec<(&'static str, u64, &'static str)> {
    named::all().iter().map(|prime| (prime.name(), prime.value().bits(), prime.description())).collect()
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyField>()?;
    module.add_function(wrap_pyfunction!(backends, module)?)?;
    module.add_function(wrap_pyfunction!(default_backend, module)?)?;
    module.add_function(wrap_pyfunction!(cpu_features, module)?)?;
    module.add_function(wrap_pyfunction!(named_primes, module)?)
}
