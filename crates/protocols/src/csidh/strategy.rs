//! The prices of a round's steps, and its strategy.

use std::sync::Arc;

use isogenie::circuit::{Engine, Footprint, Machine};
use isogenie::plan::strategy::{CurveChain, Strategy};
use isogenie::velu::{Algorithm, Plan};
use isogenie::{Context, Error};

use crate::class_group::{Curves, Tier};

/// What the price of a step depends on, besides its prime.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pricing {
    /// The points that a round carries together: one on each side if the signs are secret.
    pub sides: usize,
    /// Whether an isogeny may be a dummy.
    pub dummies: bool,
    pub tier: Tier,
}

/// A strategy for a round's primes, in ascending or in descending order.
pub struct Schedule {
    pub strategy: Arc<Strategy>,
    pub descending: bool,
}

impl Footprint for Schedule {
    fn heap_bytes(&self) -> usize {
        self.strategy.heap_bytes()
    }
}

/// The estimated cycles of an isogeny's codomain and of each of its images, on the better engine.
fn isogeny_cycles(machine: &Machine, prime: u32) -> [f64; 2] {
    *machine.widest().remember(prime, |widest, &prime| {
        let on = |engine: Engine| {
            let plan = Plan::best_on(engine, prime.into(), 4, Algorithm::Automatic).expect("an odd degree");
            [plan.cycles_on(engine, 0), (plan.cycles_on(engine, 4) - plan.cycles_on(engine, 2)) / 2.0]
        };
        std::cmp::min_by(on(widest), on(widest.machine().scalar()), |a, b| a[1].total_cmp(&b[1]))
    })
}

impl Pricing {
    /// The cycles of multiplying one entry of the stack by a prime, and of pushing it through that prime's step.
    fn step_cycles(self, curves: &Curves, prime: usize) -> [f64; 2] {
        let [_, image] = isogeny_cycles(curves.field.machine(), curves.primes[prime]);
        let multiply = curves.multipliers[prime].cycles(curves.engine(), self.tier, self.sides);
        // A real isogeny takes its prime from the orders on the kernel's side. The other points are multiplied.
        let cleared = self.sides - usize::from(!self.dummies);
        [multiply, image * self.sides as f64 + multiply * cleared as f64 / self.sides as f64]
    }

    /// The cheaper of the optimal strategies for ascending and for descending primes. The machine remembers it.
    pub fn schedule(
        self,
        curves: &Curves,
        targets: &[usize],
        context: &Context,
    ) -> Result<Arc<Schedule>, Error> {
        let key = (self, targets.iter().map(|&index| curves.primes[index]).collect::<Vec<_>>());
        curves.engine().try_remember(
            (curves, targets, context),
            key,
            |(curves, targets, context), (pricing, _)| {
                let plan = |order: &mut dyn Iterator<Item = &usize>| {
                    let chain = order.fold(CurveChain::new(0), |chain, &prime| {
                        let [multiply, push] = pricing.step_cycles(curves, prime);
                        chain.steps(1, multiply as u64, push as u64)
                    });
                    chain.optimal_in(context)
                };
                let ascending = plan(&mut targets.iter())?;
                let descending = plan(&mut targets.iter().rev())?;
                Ok(if descending.cost() < ascending.cost() {
                    Schedule { strategy: descending, descending: true }
                } else {
                    Schedule { strategy: ascending, descending: false }
                })
            },
        )
    }

    /// Roughly the cycles of an action with so many isogenies of each prime, to report its progress by.
    pub fn action_cycles(self, curves: &Curves, counts: &[u32], context: &Context) -> Result<f64, Error> {
        // Each round multiplies by every prime, and in a balanced strategy a step is as often multiplied as pushed.
        let rounds = f64::from(counts.iter().copied().max().unwrap_or(0));
        let depth = (counts.iter().filter(|&&count| count > 0).count() as f64).log2().max(0.0) / 2.0;
        context.open_task(|context| {
            let mut cycles = 0.0;
            for (prime, &count) in counts.iter().enumerate().filter(|_| rounds > 0.0) {
                // Planning a prime may take a millisecond.
                context.advance(1e6)?;
                cycles += rounds * curves.multipliers[prime].cycles(curves.engine(), self.tier, self.sides);
                if count > 0 {
                    let [codomain, _] = isogeny_cycles(curves.field.machine(), curves.primes[prime]);
                    let [multiply, push] = self.step_cycles(curves, prime);
                    cycles += f64::from(count) * (codomain + depth * (multiply + push));
                }
            }
            Ok(cycles)
        })
    }
}
