//! Addition chains.

use isogenie::Field;
use isogenie::plan::chain::{self, AdditionChain, Error, Family, Options, PowerStep};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{count, integer, items, text, to_python, wrong_type};
use crate::error::{OrRaise, Refusal};
use crate::interrupt::interruptible;

impl Refusal for Error {
    fn class(&self) -> &'static str {
        if matches!(self, Error::ExponentTooLarge(_)) { "LimitError" } else { "InputError" }
    }
}

/// A method or a format, by its name.
fn named<T: std::str::FromStr<Err = Error>>(what: &str, name: &Bound<PyAny>) -> PyResult<T> {
    text(what, name)?.parse().or_raise()
}

/// A verified program that raises its input to a fixed exponent.
#[pyclass(name = "AdditionChain", module = "isogenie", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyChain(pub AdditionChain);

#[pymethods]
impl PyChain {
    /// For pickles: the chain with this program, which is verified again.
    #[staticmethod]
    fn _from_program(exponent: &Bound<PyAny>, program: &Bound<PyAny>) -> PyResult<Self> {
        let step = |step: &Bound<PyAny>| {
            let (name, registers): (String, Vec<usize>) = step.extract()?;
            match (name.as_str(), &registers[..]) {
                ("sqr", &[dst, a]) => Ok(PowerStep::Sqr { dst, a }),
                ("mul", &[dst, a, b]) => Ok(PowerStep::Mul { dst, a, b }),
                ("inv", &[dst, a]) => Ok(PowerStep::Inv { dst, a }),
                _ => Err(Error::NotAChain).or_raise(),
            }
        };
        let exponent = integer("the exponent", exponent)?.to_biguint().unwrap_or_default();
        AdditionChain::from_steps(&exponent, items("the program", Some(program), step)?)
            .or_raise()
            .map(PyChain)
    }

    /// The exponent reached.
    #[getter]
    fn exponent<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0.exponent())
    }

    /// The steps ("sqr", dst, a), ("mul", dst, a, b) and ("inv", dst, a). Register 0 starts as the input,
    /// and the last dst is the result. The exponent 1 has no steps.
    #[getter]
    fn program(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let tuple = |step: &PowerStep| match *step {
            PowerStep::Sqr { dst, a } => ("sqr", dst, a).into_py_any(py),
            PowerStep::Mul { dst, a, b } => ("mul", dst, a, b).into_py_any(py),
            PowerStep::Inv { dst, a } => ("inv", dst, a).into_py_any(py),
        };
        self.0.steps().iter().map(tuple).collect()
    }

    /// The number of multiplications.
    #[getter(M)]
    fn multiplications(&self) -> usize {
        self.0.multiplications()
    }

    /// The number of squarings.
    #[getter(S)]
    fn squarings(&self) -> usize {
        self.0.squarings()
    }

    /// The number of inversions: 0 or 1, unless the search was given their cost.
    #[getter(I)]
    fn inversions(&self) -> usize {
        self.0.inversions()
    }

    /// The number of registers, counting the input.
    #[getter]
    fn registers(&self) -> usize {
        self.0.registers()
    }

    /// The chain as text in the format "json", "c", "rust", "python" or "addchain".
    fn emit(&self, format: &Bound<PyAny>) -> PyResult<String> {
        self.0.emit(named("the format", format)?).or_raise()
    }

    fn __repr__(&self) -> String {
        format!("<addition chain of {}>", self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

/// A chain for the exponent e, of up to 16384 bits. The result depends on the arguments alone.
///
/// method is "best", "binary", "k-ary", "window", "hybrid" or "subtraction". sqr_cost (0.8) is the price of a
/// squaring in multiplications. max_registers is a hard limit, which counts the input. effort (3) runs from 0,
/// about a millisecond, to 8. window fixes the width that the window methods would otherwise choose.
///
/// inv_cost is the price of an inversion in multiplications. With it, "subtraction" and "best" invert as often as
/// pays. At 0, as on an elliptic curve, the chain costs no more than the non-adjacent form.
///
/// >>> print(addition_chain(15))
/// 2M + 3S in 2 registers
#[pyfunction]
#[pyo3(
    signature = (e, method=None, sqr_cost=None, max_registers=None, *, effort=None, window=None, inv_cost=None),
    text_signature = "(e, method='best', sqr_cost=0.8, max_registers=None, *, effort=3, window=None, inv_cost=None)"
)]
fn addition_chain(
    e: &Bound<PyAny>,
    method: Option<&Bound<PyAny>>,
    sqr_cost: Option<&Bound<PyAny>>,
    max_registers: Option<&Bound<PyAny>>,
    effort: Option<&Bound<PyAny>>,
    window: Option<&Bound<PyAny>>,
    inv_cost: Option<&Bound<PyAny>>,
) -> PyResult<PyChain> {
    let exponent = integer("the exponent", e)?.to_biguint().ok_or(Error::ExponentNotPositive).or_raise()?;
    let mut options = Options::default();
    if let Some(method) = method {
        options = options.method(named("the method", method)?);
    }
    if let Some(cost) = sqr_cost {
        options = options.sqr_cost(cost.extract().map_err(|_| wrong_type("sqr_cost", "a number", cost))?);
    }
    if let Some(cost) = inv_cost {
        options = options.inv_cost(cost.extract().map_err(|_| wrong_type("inv_cost", "a number", cost))?);
    }
    if let Some(limit) = max_registers {
        options = options.max_registers(count("the register limit", limit)?);
    }
    if let Some(effort) = effort {
        options = options.effort(count("the effort", effort)?);
    }
    if let Some(window) = window {
        options = options.window(count("the window", window)?);
    }
    interruptible(e.py(), None, |context| chain::find_in(&exponent, &options, context).map(PyChain))
}

/// For an odd prime: its value, its family, and the paper's methods for inverses and for roots.
#[pyfunction]
fn prime_family<'py>(
    p: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyAny>, String, &'static str, &'static str)> {
    let py = p.py();
    let p = integer("the prime", p)?;
    let field = interruptible(py, None, |context| Field::builder(p).build_in(context))?;
    let family = Family::of(field.characteristic());
    let p = to_python(py, field.characteristic())?;
    Ok((p, family.to_string(), family.inversion_method().name(), family.root_method().name()))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyChain>()?;
    module.add_function(wrap_pyfunction!(addition_chain, module)?)?;
    module.add_function(wrap_pyfunction!(prime_family, module)?)
}
