//! Fields and backends.

use isogenie::field::cpu_features as features;
use isogenie::plan::named;
use isogenie::{Backend, Field};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::compare;
use crate::convert::{self, count_or, integer, text, to_python, wrong_type};
use crate::curve::hash;
use crate::element::PyElement;
use crate::error::{OrRaise, exception};
use crate::interrupt::interruptible;

/// The field Fp (degree 1) or Fp[i] (degree 2), for an odd prime of up to 16384 bits.
///
/// p is an integer, an expression or a name. i^2 is -1 unless `nonresidue` gives another non-square.
/// `backend` is one of `backends()` or "pmns"; the default is ISOGENIE_BACKEND or else the fastest. `sum_of_products`
/// forces "lazy", "interleaved" or "separate". Calling the field makes an element.
///
/// >>> K = GF("2^127 - 1", 2)
/// >>> K((3, 4)) * K((3, -4))
/// 25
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
    #[pyo3(signature = (p, degree=None, *, nonresidue=None, backend=None, sum_of_products=None, counting=false))]
    fn new(
        p: &Bound<PyAny>,
        degree: Option<&Bound<PyAny>>,
        nonresidue: Option<&Bound<PyAny>>,
        backend: Option<&Bound<PyAny>>,
        sum_of_products: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = crate::convert::flag)] counting: bool,
    ) -> PyResult<Self> {
        let builder = Field::builder(integer("p", p)?).backend(self::backend(backend)?);
        let sums = sum_of_products.map(|name| text("sum_of_products", name)?.parse().or_raise());
        let builder = builder.sum_of_products(sums.transpose()?);
        let builder = match (count_or("the extension degree", degree, 1usize)?, nonresidue) {
            (1, None) => builder,
            (2, None) => builder.quadratic(),
            (2, Some(nonresidue)) => builder.nonresidue(integer("the nonresidue", nonresidue)?),
            (1, Some(_)) => return Err(exception("InputError", "a nonresidue needs the extension degree 2")),
            (other, _) => {
                return Err(exception(
                    "InputError",
                    format!("the extension degree must be 1 or 2, not {other}"),
                ));
            }
        };
        let builder = if counting { builder.counting() } else { builder };
        interruptible(p.py(), None, |context| builder.build_in(context)).map(PyField)
    }

    fn __call__(&self, value: &Bound<PyAny>) -> PyResult<PyElement> {
        convert::element(&self.0, value).map(PyElement)
    }

    /// p.
    fn characteristic<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.characteristic())
    }

    /// 1 for Fp and 2 for Fp[i].
    fn degree(&self) -> usize {
        self.0.degree()
    }

    /// The number of elements.
    fn order<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.characteristic().pow(self.0.degree() as u32))
    }

    /// i in Fp[i], and 1 in Fp.
    fn r#gen(&self) -> PyElement {
        PyElement(self.0.pair(0, 1).unwrap_or_else(|_| self.0.one()))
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
