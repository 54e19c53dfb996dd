//! The search for special PMNS bases.

use isogenie::plan::pmns::{self, Candidate, DEFAULT_MAX_E};
use isogenie::{Backend, Field, field};
use num_bigint::Sign;
use pyo3::prelude::*;

use crate::convert::{count_or, integer, to_python};
use crate::error::{OrRaise, Refusal};

impl Refusal for pmns::Error {
    fn class(&self) -> &'static str {
        match self {
            pmns::Error::NotPrime => "NotPrimeError",
            pmns::Error::TooLarge { .. } => "LimitError",
            _ => "InputError",
        }
    }
}

/// A special basis: polynomials modulo X^n - e, read at a root gamma with gamma^k = g.
///
/// `terms` and `products` are proved for signed coefficients below 2^rho_bits.
#[pyclass(name = "PMNSBasis", module = "isogenie", frozen)]
struct PyBasis {
    candidate: Candidate,
    /// Whether backend="pmns" computes in this basis on this CPU.
    #[pyo3(get)]
    selected: bool,
}

#[pymethods]
impl PyBasis {
    /// 1 for a basis of Fp, 2 for one of Fp2.
    #[getter]
    fn k(&self) -> usize {
        self.candidate.special.basis().k()
    }

    /// The number of coefficients.
    #[getter]
    fn n(&self) -> usize {
        self.candidate.special.basis().n()
    }

    /// The 64-bit words in a coefficient. A reduction divides by 2^(64*words).
    #[getter]
    fn words(&self) -> usize {
        self.candidate.words
    }

    /// gamma^n.
    #[getter]
    fn e(&self) -> i64 {
        self.candidate.special.e()
    }

    /// gamma^k.
    #[getter]
    fn g<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let g = self.candidate.special.g();
        let size = to_python(py, g.magnitude())?;
        if g.sign() == Sign::Minus { size.neg() } else { Ok(size) }
    }

    /// g as text, in powers of its small primes.
    #[getter]
    fn g_expression(&self) -> &str {
        &self.candidate.g_expression
    }

    /// A reduced coefficient is below 2^rho_bits in absolute value.
    #[getter]
    fn rho_bits(&self) -> u32 {
        self.candidate.bounds.rho_bits
    }

    /// How many reduced values may be added before a reduction of the coefficients; at most 2^64 - 1.
    #[getter]
    fn terms(&self) -> u64 {
        self.candidate.bounds.terms
    }

    /// How many products one Montgomery reduction takes; at most 2^64 - 1.
    #[getter]
    fn products(&self) -> u64 {
        self.candidate.bounds.products
    }

    /// An estimate of one product in Fp2, in word products.
    #[getter]
    fn cost(&self) -> u64 {
        self.candidate.cost
    }

    fn __repr__(&self) -> String {
        format!("<PMNSBasis {}>", self.candidate)
    }
}

/// The special PMNS bases of Fp, then of Fp2, with |e| <= max_e and proved bounds; each kind cheapest first.
///
/// max_e is 2^20 unless given, and at most 2^24. Most primes have no such basis.
///
/// >>> pmns_bases("p736")[0]
/// <PMNSBasis 4x3: k = 1, E = X^4 - 8, gamma = 2^91*3^59>
#[pyfunction]
#[pyo3(signature = (p, *, max_e=None))]
fn pmns_bases(p: &Bound<PyAny>, max_e: Option<&Bound<PyAny>>) -> PyResult<Vec<PyBasis>> {
    let (py, p, max_e) = (p.py(), integer("p", p)?, count_or("max_e", max_e, DEFAULT_MAX_E)?);
    let selected = match py.detach(|| Field::builder(&p).backend(Backend::Pmns).build()) {
        Err(field::Error::NoPmnsBasis) => None,
        field => field.or_raise()?.pmns_coefficients(),
    };
    let basis = |candidate: Candidate| {
        let basis = candidate.special.basis();
        PyBasis { selected: basis.k() == 1 && Some(basis.n()) == selected, candidate }
    };
    Ok(py.detach(|| pmns::special_bases(p.magnitude(), max_e)).or_raise()?.into_iter().map(basis).collect())
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyBasis>()?;
    module.add_function(wrap_pyfunction!(pmns_bases, module)?)
}
