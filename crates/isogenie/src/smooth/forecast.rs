//! What an isogeny would run and cost, without a curve or a kernel.

use isogenie_context::Context;
use isogenie_field::{Count, Field};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::plan::Plan;
use super::step::StepKind;
use super::tally::Tally;
use crate::velu::{self, Algorithm};
use crate::{Error, degree};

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
        context: &Context,
    ) -> Result<Forecast, Error> {
        let degree = degree.into();
        degree::check_size(field, &degree)?;
        if points > MAX_POINTS {
            return Err(Error::CountTooLarge);
        }
        let mut forecast = Forecast { chain: None, odd_steps: vec![], operations: Some([0, 0]), cycles: 0.0 };
        if let Some(odd) = degree.to_u64().filter(|&odd| degree::is_one_odd_step(odd)) {
            let (plan, cycles, count) = velu::chosen(field, odd, points, context)?;
            forecast.add(count);
            return Ok(Forecast { odd_steps: vec![plan], cycles, ..forecast });
        }
        let chain = Plan::under(field, degree, points, Algorithm::Automatic, context)?;
        // Over Fp, the same formulas count whole elements.
        let base = field.prime_subfield().machine().engine(chain.route.unit);
        let Tally { sums, large_steps, .. } = Tally::new(&chain.route, base, context)?;
        forecast.add(Some(sums.count));
        for kind in chain.route.kinds() {
            if let StepKind::SmallPrime(plan) = kind {
                forecast.note(plan);
            }
        }
        for (plan, points) in large_steps {
            let (plan, _, count) = velu::chosen(field, plan.partition().degree(), points, context)?;
            forecast.note(plan);
            forecast.add(count);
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
