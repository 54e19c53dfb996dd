//! Operation counts of the real formulas, and the parallel paper's model to set beside them.

use std::sync::{Mutex, PoisonError};

use isogenie_context::ForkJoin;
use isogenie_field::{Backend, Count, Field, SumOfProducts};

use super::map::whole_formula;
use super::stages::Stages;
use super::{Algorithm, Outputs, Plan};
use crate::Error;
use crate::workers::Workers;

/// The largest degree, and the most points, that are counted.
const LIMITS: (u64, usize) = (1 << 24, 64);
/// The largest degree for which every candidate plan is counted.
const EXHAUSTIVE: u64 = 2000;

/// Counts do not depend on the prime. Lazy reduction takes Karatsuba all the way down.
fn counting_field(degree: u64, points: usize) -> Result<Field, Error> {
    if degree > LIMITS.0 || points > LIMITS.1 {
        return Err(Error::CountTooLarge);
    }
    Ok(Field::builder(1_000_003)
        .backend(Backend::Portable)
        .sum_of_products(SumOfProducts::Lazy)
        .counting()
        .build()?)
}

fn run_in_stages(field: &Field, workers: &Workers, plan: &Plan, points: usize) {
    let (stages, zeros) = (Stages { field, workers }, field.zeros(2 + 2 * points));
    let kernel = stages.kernel(plan, zeros.slice(..2), zeros.slice(..2));
    stages.evaluate(
        &kernel,
        plan.partition().degree(),
        zeros.slice(..2),
        zeros.slice(2..),
        Outputs { codomain: true, points },
    );
}

/// The operations of a plan for a projective codomain and `points` images, from a projective curve and
/// kernel, counted by running its formulas on a counting field. The degree goes up to 2^24.
pub fn operations(plan: &Plan, points: usize) -> Result<Count, Error> {
    let field = counting_field(plan.partition().degree(), points)?;
    if plan.partition().degree() <= 4 * EXHAUSTIVE {
        let program = field.compile(|t| whole_formula(t, &(*plan, Outputs { codomain: true, points })));
        program.run(&[field.zeros(4 + 2 * points).all()]);
    } else {
        run_in_stages(&field, &Workers::serial(), plan, points);
    }
    Ok(field.count().unwrap_or_default())
}

/// The plan with the fewest M + S, and its [`operations`]. Above degree 2000 it is the cost model's choice.
///
/// ```
/// use isogenie::velu::{Algorithm, fewest_operations};
///
/// let (_, velu) = fewest_operations(191, 1, Algorithm::Velu)?;
/// let (_, best) = fewest_operations(191, 1, Algorithm::Automatic)?;
/// assert!(best.products() < velu.products());
/// # Ok::<(), isogenie::Error>(())
/// ```
pub fn fewest_operations(degree: u64, points: usize, algorithm: Algorithm) -> Result<(Plan, Count), Error> {
    counting_field(degree, points)?;
    // Additions are cheapest beside products for a large prime, so its best plan has about the fewest.
    let plans = if degree <= EXHAUSTIVE {
        Plan::candidates(degree, algorithm)?.collect()
    } else {
        vec![Plan::best(
            &Field::builder("2^2203 - 1").backend(Backend::Portable).counting().build()?,
            degree,
            points,
            algorithm,
        )?]
    };
    let counted = plans
        .into_iter()
        .inspect(|_| isogenie_field::interrupt::poll())
        .map(|plan| Ok((plan, operations(&plan, points)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    Ok(counted.into_iter().min_by_key(|(_, count)| count.products()).expect("there is always a candidate"))
}

/// The products on the longest path of a plan, for each number of threads. The plan runs once while its
/// forks and counted products are recorded, and those are then scheduled: a prediction for a machine with
/// that many cores. The one inversion is left out.
pub fn longest_path(plan: &Plan, points: usize, threads: &[usize]) -> Result<Vec<u64>, Error> {
    let (field, record) =
        (counting_field(plan.partition().degree(), points)?, Mutex::new(ForkJoin::default()));
    run_in_stages(&field, &Workers::recording(&record), plan, points);
    let record = record.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(threads.iter().map(|&threads| record.longest_path(threads)).collect())
}

/// The products on the longest path for a codomain and two images, by the cost functions of "On the
/// Parallelization of Square-Root Vélu's Formulas": its (5) for one core and its (6) for more.
pub fn paper_model(degree: u64, cores: usize) -> f64 {
    let (steps, n, karatsuba) = (degree.saturating_sub(1) as f64, cores as f64, |x: f64| x.powf(3f64.log2()));
    if cores <= 1 {
        let b = steps.sqrt() / 2.0;
        return 52.0 * karatsuba(b) + 8.0 * b.log2() + 21.0 * b + 14.0;
    }
    let b = (steps / (2.0 * n)).sqrt();
    let trees = 62.0 / 3.0 * karatsuba(b) + 6.0 * (n * n - n + 2.0) * karatsuba(b / n);
    trees + 7.0 * b.log2() + 13.0 * b / n + 16.0 * b + 1.5 * n.log2() + (39.0 * n - 25.0) / 2.0
}
