//! The choice between Vélu and √élu, and their operation counts.

use isogenie::velu::{self, Algorithm, Evaluation, IndexSystem, Partition, Plan};
use isogenie::{BigUint, Field};
use pyo3::prelude::*;

use crate::convert::{count, count_or, items};
use crate::error::{OrRaise, exception};

pub fn algorithm(name: Option<&str>) -> PyResult<Algorithm> {
    match name.map(|name| name.trim().to_ascii_lowercase()).as_deref() {
        None => Ok(Algorithm::Automatic),
        Some("velu") => Ok(Algorithm::Velu),
        Some("sqrt-velu") => Ok(Algorithm::SqrtVelu(IndexSystem::Final)),
        Some("sqrt-velu-original") => Ok(Algorithm::SqrtVelu(IndexSystem::Original)),
        Some(other) => Err(exception(
            "InputError",
            format!("unknown algorithm {other:?}; choose velu, sqrt-velu or sqrt-velu-original"),
        )),
    }
}

/// The faster plan on the partition with the sizes (b, b′).
pub fn plan_with_sizes(
    field: &Field,
    degree: &BigUint,
    points: usize,
    algorithm: Algorithm,
    sizes: &Bound<PyAny>,
) -> PyResult<Plan> {
    let system = match algorithm {
        Algorithm::Velu => return Err(exception("InputError", "Vélu's formulas take no partition")),
        Algorithm::SqrtVelu(system) => system,
        _ => IndexSystem::Final,
    };
    let [b, b_prime] = items("partition", Some(sizes), |size| count("each size of a partition", size))?[..]
    else {
        return Err(exception("InputError", "a partition is a pair (b, b')"));
    };
    let degree = degree
        .try_into()
        .map_err(|_| exception("LimitError", "a partition needs a degree of at most 2^32"))?;
    let partition = Partition::new(degree, system, b, b_prime).or_raise()?;
    let [direct, trees] =
        [Evaluation::Direct, Evaluation::RemainderTree].map(|evaluation| Plan::new(partition, evaluation));
    Ok(if direct.cycles(field, points) <= trees.cycles(field, points) { direct } else { trees })
}

/// The counted operations of one isogeny.
#[pyclass(module = "isogenie", frozen, get_all)]
#[allow(non_snake_case)]
struct IsogenyCost {
    /// Multiplications.
    M: u64,
    /// Squarings.
    S: u64,
    /// The sizes (b, b') of J and I; (0, 0) for Vélu's formulas.
    partition: (usize, usize),
}

#[pymethods]
impl IsogenyCost {
    fn __repr__(&self) -> String {
        format!("IsogenyCost(M={}, S={}, partition={:?})", self.M, self.S, self.partition)
    }
}

/// The operations for the codomain and `points` images of an isogeny of odd degree, up to 2^24.
///
/// They are counted by running the real formulas on a counting field, at the partition with the fewest
/// M + S; above degree 2000, at the one that the cost model expects to have the fewest.
///
/// >>> isogeny_cost(7, algorithm="velu")
/// IsogenyCost(M=28, S=12, partition=(0, 0))
#[pyfunction]
#[pyo3(signature = (degree, points=None, *, algorithm=None))]
fn isogeny_cost(
    degree: &Bound<PyAny>,
    points: Option<&Bound<PyAny>>,
    algorithm: Option<&str>,
) -> PyResult<IsogenyCost> {
    let (py, degree, points) = (degree.py(), count("the degree", degree)?, count_or("points", points, 1)?);
    let algorithm = self::algorithm(algorithm)?;
    let (plan, count) = py.detach(|| velu::fewest_operations(degree, points, algorithm)).or_raise()?;
    Ok(IsogenyCost { M: count.multiplications, S: count.squarings, partition: plan.partition().sizes() })
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<IsogenyCost>()?;
    module.add_function(wrap_pyfunction!(isogeny_cost, module)?)
}
