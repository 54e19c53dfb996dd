//! The engine of the prime search; `isogenie._primes` gives it its Python form.

use isogenie::field::is_prime_in;
use isogenie::plan::expression::{Factor, Shape};
use isogenie::plan::search::{Batches, Error, Query, Search, Sign, every_core};
use isogenie::{BigInt, Context, Field};
use pyo3::prelude::*;

use crate::convert::{count, integer, text, to_python};
use crate::error::{OrRaise, Refusal};
use crate::interrupt::interruptible;

impl Refusal for Error {
    fn class(&self) -> &'static str {
        match self {
            Error::TooLarge | Error::TooManyCombinations | Error::Threads(_) | Error::ThreadStart(_) => {
                "LimitError"
            }
            _ => "InputError",
        }
    }
}

/// A checked query or a shard of one. Ranges are inclusive pairs.
#[pyclass(name = "PrimeSearch", module = "isogenie._core", frozen)]
struct PySearch(Search);

#[pymethods]
impl PySearch {
    #[new]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python,
        factors: Vec<(u32, (u32, u32))>,
        odd_primes: usize,
        cofactors: (u64, u64),
        prime_cofactor: bool,
        signs: Vec<i8>,
        bits: Option<(u64, u64)>,
        balance: Option<u32>,
    ) -> PyResult<Self> {
        let signs: Vec<_> =
            signs.into_iter().map(|sign| if sign < 0 { Sign::Minus } else { Sign::Plus }).collect();
        let query = Query::default().odd_primes(odd_primes).signs(&signs);
        let query = query.cofactors(cofactors.0..=cofactors.1).prime_cofactor(prime_cofactor);
        let query = factors.into_iter().fold(query, |query, (l, (low, high))| query.factor(l, low..=high));
        let query = bits.map(|(low, high)| low..=high).into_iter().fold(query, Query::bits);
        let query = balance.into_iter().fold(query, Query::balance);
        interruptible(py, None, |context| Search::new_in(query, context)).map(Self)
    }

    #[getter]
    fn size(&self) -> u128 {
        self.0.size()
    }

    fn estimated_seconds(&self) -> f64 {
        self.0.estimated_seconds()
    }

    fn shard(&self, index: u64, count: u64) -> PyResult<Self> {
        self.0.shard(index, count).map(Self).or_raise()
    }

    fn run(&self, threads: usize) -> PyResult<PyRun> {
        let threads = if threads == 0 { every_core() } else { threads };
        Context::new().threads(threads).thread_limit().map_err(Error::from).or_raise()?;
        Ok(PyRun { batches: self.0.batches(), threads })
    }
}

/// An iterator of (share of the size, primes).
#[pyclass(name = "PrimeBatches", module = "isogenie._core")]
struct PyRun {
    batches: Batches,
    threads: usize,
}

/// The expression, the factors, the cofactor, the sign and the value.
type Found<'py> = (String, Vec<(u32, u32)>, u64, i8, Bound<'py, PyAny>);

#[pymethods]
impl PyRun {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<(u128, Vec<Found<'py>>)>> {
        let batch = interruptible(py, None, |context| {
            self.batches.next_in(is_prime_in, &context.threads(self.threads))
        })?;
        let Some(batch) = batch else { return Ok(None) };
        let primes = batch.primes.into_iter().map(|prime| {
            let sign = if prime.sign == Sign::Minus { -1 } else { 1 };
            Ok((prime.to_string(), prime.factors, prime.cofactor, sign, to_python(py, &prime.value)?))
        });
        Ok(Some((batch.size, primes.collect::<PyResult<_>>()?)))
    }
}

/// Each prime with its range of exponents, as text that `isogenie.primes` reads.
type Powers = Vec<(String, String)>;

/// The powers of a shape, and its final ±1, if there is one.
#[pyfunction]
fn prime_shape(py: Python, words: Vec<Bound<PyAny>>) -> PyResult<(Powers, Option<i8>)> {
    let words: Vec<_> = words.iter().map(|word| text("a factor", word)).collect::<PyResult<_>>()?;
    let shape = interruptible(py, None, |context| Shape::parse_in(&words, context))?;
    let written = |value: BigInt| format!("{value:#x}");
    let factor = |Factor { base, exponents }| {
        (written(base), exponents.map(|end| end.map(written).unwrap_or_default()).join(".."))
    };
    Ok((shape.factors.into_iter().map(factor).collect(), shape.offset))
}

/// An integer or an expression, as a machine word.
#[pyfunction]
fn word(what: &str, value: &Bound<PyAny>) -> PyResult<u64> {
    count(what, value)
}

/// The cycles that the cost model gives a product modulo p on the scalar kernels.
#[pyfunction]
fn product_cycles(p: &Bound<PyAny>) -> PyResult<f64> {
    let py = p.py();
    let p = integer("the prime", p)?;
    Ok(interruptible(py, None, |context| Field::builder(p).build_in(context))?
        .machine()
        .scalar()
        .costs()
        .dot(1))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PySearch>()?;
    module.add_function(wrap_pyfunction!(prime_shape, module)?)?;
    module.add_function(wrap_pyfunction!(word, module)?)?;
    module.add_function(wrap_pyfunction!(product_cycles, module)?)
}
