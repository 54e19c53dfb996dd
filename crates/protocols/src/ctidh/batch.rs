//! A batch of primes, one of which is chosen in secret. Nothing that is done with it depends on the choice.

use std::array::from_fn;
use std::ops::Range;

use isogenie::circuit::{Choice, Copies, Engine, Selector, Wire};
use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::Mask;
use isogenie::velu::formula::KernelValues;
use isogenie::velu::{Evaluation, IndexSystem, Partition, Plan};
use once_cell::race::OnceBox;

use super::strategy::{MAX_PUSHED, Prices};
use crate::class_group::{Multiplier, Random, select};

/// A curve, a kernel point, the points to push, and the prime that is the kernel's order.
type Domain = (Curve, Xz, Vec<Xz>, Choice);
/// The codomain and the images.
type Codomain = (Curve, Vec<Xz>);

pub struct Batch {
    /// Its place among the batches.
    pub index: usize,
    /// Its places among all the primes.
    pub range: Range<usize>,
    /// The isogenies, real or dummy, that an action takes from it.
    pub bound: u8,
    primes: Vec<u32>,
    /// The multiplication by the chosen prime.
    pub chosen: Multiplier,
    /// The multiplications by the others: the j-th is by prime j, or by prime j + 1 from the chosen one on.
    pub others: Vec<Multiplier>,
    /// By the number of points, for one curve and for one in each lane.
    isogenies: [[OnceBox<Copies<Domain, Codomain>>; 2]; MAX_PUSHED + 1],
    /// For one curve, and for as many as fill the lanes.
    prices: [OnceBox<Prices>; 2],
}

impl Batch {
    pub fn new(index: usize, all: &[u32], range: Range<usize>, bound: u8) -> Self {
        let primes = all[range.clone()].to_vec();
        let other = |j| (0..primes.len()).map(|chosen| primes[j + usize::from(chosen <= j)]).collect();
        let others = (0..primes.len() - 1).map(other).map(Multiplier::new).collect();
        let chosen = Multiplier::new(primes.clone());
        Batch {
            index,
            range,
            bound,
            primes,
            chosen,
            others,
            isogenies: Default::default(),
            prices: Default::default(),
        }
    }

    /// What each of so many curves in lockstep pays.
    pub fn prices(&self, engine: Engine, curves: usize) -> Prices {
        let sharing = if curves < 4 { 1 } else { engine.lanes() };
        *self.prices[usize::from(sharing > 1)].get_or_init(|| {
            Box::new(Prices {
                multiply: from_fn(|points| self.chosen.cycles(engine, points * sharing) / sharing as f64),
                isogeny: from_fn(|points| self.plan(engine, points).cycles_on(engine, points)),
            })
        })
    }

    /// A random point has ℓ-torsion with probability 1 − 1/ℓ. This coin is set with the probability
    /// (1 − 1/ℓ₁)/(1 − 1/ℓ), so that both hold as often for the chosen ℓ as for the batch's smallest, ℓ₁.
    pub fn coin(&self, choice: Choice, random: &mut Random) -> Mask {
        let smallest = u64::from(self.primes[0]);
        let prime = choice.of(self.primes.iter().map(|&l| l.into()));
        // The probability is ℓ·(ℓ₁ − 1) out of ℓ₁·(ℓ − 1).
        let toss = random.below(smallest.wrapping_mul(prime.wrapping_sub(1)));
        Mask::from_bit(toss.wrapping_sub(prime.wrapping_mul(smallest - 1)) >> 63)
    }

    /// The isogeny that pushes so many points: for one curve, or for one in each lane.
    pub fn isogeny(&self, engine: Engine, points: usize, in_lanes: bool) -> &Copies<Domain, Codomain> {
        self.isogenies[points][usize::from(in_lanes)].get_or_init(|| {
            let plan = self.plan(engine, points);
            Box::new(if in_lanes {
                engine
                    .compile_in_lanes::<Domain, Codomain>(
                        engine.lanes(),
                        &[points],
                        |_, (curve, kernel, points, choice)| {
                            self.matryoshka(&plan, curve, kernel, &points, choice)
                        },
                    )
                    .expect("the engine has lanes")
            } else {
                engine.compile_repeated::<Domain, Codomain>(
                    1,
                    &[points],
                    |_, (curve, kernel, points, choice)| {
                        self.matryoshka(&plan, curve, kernel, &points, choice)
                    },
                )
            })
        })
    }

    /// The cheapest plan for the largest prime whose I ± J fits the smallest.
    fn plan(&self, engine: Engine, points: usize) -> Plan {
        let [smallest, largest] = [self.primes[0], self.primes[self.primes.len() - 1]].map(u64::from);
        let nested = (1..=smallest.isqrt() as usize).map(|b| {
            let giant_steps = Partition::most_giant_steps(smallest, IndexSystem::Nested, b);
            Partition::new(largest, IndexSystem::Nested, b, giant_steps)
        });
        let plans = [Partition::velu(largest)].into_iter().chain(nested).flatten().flat_map(|partition| {
            [Evaluation::Direct, Evaluation::RemainderTree].map(|evaluation| Plan::new(partition, evaluation))
        });
        let rated = plans.map(|plan| (plan.cycles_on(engine, points), plan));
        rated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("Vélu is a candidate").1
    }

    /// The isogeny of the largest degree holds those of the smaller ones: they lack the last elements of K,
    /// and have another exponent in the codomain (a^ℓ·h(∞)⁸ : d^ℓ·h(0)⁸).
    fn matryoshka<'t>(
        &self,
        plan: &Plan,
        curve: Curve<Wire<'t>>,
        kernel: Xz<Wire<'t>>,
        points: &[Xz<Wire<'t>>],
        choice: Selector<'t>,
    ) -> (Curve<Wire<'t>>, Vec<Xz<Wire<'t>>>) {
        let primes = &self.primes;
        let largest = primes[primes.len() - 1];
        // Half of the kernel grows by one element from each odd degree to the next.
        let exceeds = |degree| choice.has(primes.len(), |index| primes[index] > degree);
        let present: Vec<_> = (primes[0]..largest).step_by(2).map(exceeds).collect();
        let values = KernelValues::new(plan, curve, kernel, points, &present);

        // Square and multiply through the bits of ℓ. The values of h join at bit 3, and so are squared thrice.
        let one = [curve.a.tracer().constant(1); 2];
        let power = (0..=largest.ilog2().max(3)).rev().fold(one, |power, bit| {
            let base = select(choice, primes, |prime| Some(prime >> bit & 1 == 1), [one, curve.into_array()]);
            let h = if bit == 3 { values.codomain } else { one };
            [0, 1].map(|k| power[k].square() * base[k] * h[k])
        });
        (power.into(), values.images(points))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coin_makes_every_prime_succeed_as_often_as_the_smallest() {
        let batch = Batch::new(0, &[3, 5, 7, 101], 0..4, 1);
        let mut random = Random::new().unwrap();
        let tosses = 40_000;
        for (index, &prime) in batch.primes.iter().enumerate() {
            let choice = Choice::first((0..4).map(|k| Mask::from(k == index)));
            let heads = (0..tosses).filter(|_| batch.coin(choice, &mut random).declassify()).count();
            let success = heads as f64 / f64::from(tosses) * (1.0 - 1.0 / f64::from(prime));
            // Eight standard deviations.
            assert!((success - 2.0 / 3.0).abs() < 0.02, "{prime}: {success}");
        }
    }
}
