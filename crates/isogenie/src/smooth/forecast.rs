//! What an isogeny would run and cost, without a curve or a kernel.

use isogenie_field::{Count, Field};
use isogenie_plan::strategy::Step;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Plan;
use super::step::{Kind, Run, passes};
use crate::torsion::proceed;
use crate::{Error, IsogenyOptions, Monitor, degree, velu};

const MAX_POINTS: usize = 64;

/// The plans and the cost of [`MontgomeryCurve::isogeny`](crate::MontgomeryCurve::isogeny) on one thread, with
/// the default options and without the check of the kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The chain, unless the degree is 1 or an odd prime.
    pub chain: Option<Plan>,
    /// The plan of each odd step that is not a chain's 3-isogeny, each once.
    pub odd_steps: Vec<velu::Plan>,
    /// The multiplications and squarings in the field itself, so in Fp² for Fp², counted on the formulas. A
    /// step too large for one formula counts as in [`velu::operations`], and past its limits gives `None`.
    pub operations: Option<[u64; 2]>,
    /// The estimated cycles.
    pub cycles: f64,
}

impl Forecast {
    /// The forecast for the codomain and the images of `points` abscissas, up to 64.
    pub fn new(
        field: &Field,
        degree: impl Into<BigUint>,
        points: usize,
        monitor: Option<&dyn Monitor>,
    ) -> Result<Forecast, Error> {
        let degree = degree.into();
        degree::check_size(field, &degree)?;
        if points > MAX_POINTS {
            return Err(Error::CountTooLarge);
        }
        let mut forecast = Forecast { chain: None, odd_steps: vec![], operations: Some([0, 0]), cycles: 0.0 };
        if let Some(odd) = degree.to_u64().filter(|&odd| degree::is_one_odd_step(odd)) {
            let (plan, cycles, count) = velu::chosen(field, odd, points)?;
            forecast.add(count);
            return Ok(Forecast { odd_steps: vec![plan], cycles, ..forecast });
        }
        let chain =
            Plan::with_options(field, degree, points, &IsogenyOptions { monitor, ..IsogenyOptions::new() })?;
        let (run, base) = (|index| Run::new(chain.step(index).kind, 1), chain.engine().prime_subfield());
        for instruction in chain.strategy().steps() {
            proceed(monitor)?;
            match *instruction {
                Step::Multiply { ref steps, .. } => {
                    steps
                        .clone()
                        .for_each(|index| forecast.add(Some(run(index).multiplication(base).count())));
                }
                Step::Isogeny { index, pending } => {
                    let (run, points) = (run(index), points + pending);
                    if let Kind::LargePrime(plan) = run.kind {
                        let (plan, _, count) = velu::chosen(field, plan.partition().degree(), points)?;
                        forecast.note(plan);
                        forecast.add(count);
                        continue;
                    } else if let Kind::SmallPrime(plan) = run.kind {
                        forecast.note(plan);
                    }
                    passes(points, true)
                        .for_each(|outputs| forecast.add(Some(run.isogeny(base, outputs).count())));
                }
            }
        }
        Ok(Forecast { cycles: chain.cycles(), chain: Some(chain), ..forecast })
    }

    fn add(&mut self, count: Option<Count>) {
        let both = self.operations.zip(count);
        self.operations = both.map(|([m, s], count)| [m + count.multiplications, s + count.squarings]);
    }

    fn note(&mut self, plan: velu::Plan) {
        if !self.odd_steps.contains(&plan) {
            self.odd_steps.push(plan);
        }
    }
}
