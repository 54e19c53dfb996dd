//! The search for special PMNS bases.

use isogenie::plan::pmns::{self, Bounds, Candidate, DEFAULT_MAX_E};
use isogenie::{Backend, Field, field};
use num_bigint::Sign;
use pyo3::prelude::*;

use crate::convert::{count_or, integer, to_python};
use crate::error::Refusal;
use crate::interrupt::interruptible;

impl Refusal for pmns::Error {
    fn class(&self) -> &'static str {
        match self {
            pmns::Error::NotPrime => "NotPrimeError",
            pmns::Error::TooLarge { .. } => "LimitError",
            _ => "InputError",
        }
    }
}

/// The fields of `isogenie.PMNSBasis`.
#[derive(IntoPyObject)]
struct Basis<'py> {
    k: usize,
    n: usize,
    words: usize,
    e: i64,
    g: Bound<'py, PyAny>,
    g_expression: String,
    rho_bits: u32,
    terms: u64,
    products: u64,
    cost: u64,
    selected: bool,
}

#[pyfunction]
fn special_bases<'py>(p: &Bound<'py, PyAny>, max_e: Option<&Bound<PyAny>>) -> PyResult<Vec<Basis<'py>>> {
    let py = p.py();
    let p = integer("p", p)?;
    let max_e = count_or("max_e", max_e, DEFAULT_MAX_E)?;
    let selected = interruptible(py, None, |context| {
        match Field::builder(&p).backend(Backend::Pmns).build_in(context) {
            Err(field::Error::NoPmnsBasis) => Ok(None),
            field => field.map(|field| field.pmns_coefficients()),
        }
    })?;
    let candidates =
        interruptible(py, None, |context| pmns::special_bases_in(p.magnitude(), max_e, context))?;
    let basis = |Candidate { special, words, bounds, g_expression, cost, .. }| {
        let k = special.basis().k();
        let n = special.basis().n();
        let size = to_python(py, special.g().magnitude())?;
        let g = if special.g().sign() == Sign::Minus { size.neg()? } else { size };
        let Bounds { rho_bits, terms, products, .. } = bounds;
        let selected = k == 1 && Some(n) == selected;
        Ok(Basis { k, n, words, e: special.e(), g, g_expression, rho_bits, terms, products, cost, selected })
    };
    candidates.into_iter().map(basis).collect()
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(special_bases, module)?)
}
