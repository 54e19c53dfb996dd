//! A batch of primes, one of which is chosen in secret. Nothing that is done with it depends on the choice.

use std::array::from_fn;
use std::ops::Range;
use std::sync::OnceLock;

use isogenie::Field;
use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::{Mask, Tracer};
use isogenie::velu::formula::KernelValues;
use isogenie::velu::{Evaluation, IndexSystem, Partition, Plan};

use super::strategy::{MAX_PUSHED, Prices};
use crate::class_group::{Choice, Multiplier, Random, Switch, Switched};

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
    isogenies: [[OnceLock<Switched>; 2]; MAX_PUSHED + 1],
    /// For one curve, and for as many as fill the lanes.
    prices: [OnceLock<Prices>; 2],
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
    pub fn prices(&self, field: &Field, curves: usize) -> Prices {
        let sharing = if curves < 4 { 1 } else { field.costs().lanes };
        *self.prices[usize::from(sharing > 1)].get_or_init(|| Prices {
            multiply: from_fn(|points| self.chosen.cycles(field, points * sharing) / sharing as f64),
            isogeny: from_fn(|points| self.plan(field, points).cycles(field, points)),
        })
    }

    /// A random point has ℓ-torsion with probability 1 − 1/ℓ. This coin is set with the probability
    /// (1 − 1/ℓ₁)/(1 − 1/ℓ), so that both hold as often for the chosen ℓ as for the batch's smallest, ℓ₁.
    pub fn coin(&self, choice: Choice, random: &mut Random) -> Mask {
        let (smallest, prime) = (u64::from(self.primes[0]), choice.of(self.primes.iter().map(|&l| l.into())));
        let toss = random.below(smallest.wrapping_mul(prime.wrapping_sub(1)));
        Mask::from_bit(toss.wrapping_sub(prime.wrapping_mul(smallest - 1)) >> 63)
    }

    /// From a curve, a kernel point of the chosen order and `points` points, to the codomain and the images;
    /// with `copies`, for one curve in each lane.
    pub fn isogeny(&self, field: &Field, points: usize, copies: bool) -> &Switched {
        self.isogenies[points][usize::from(copies)].get_or_init(|| {
            let plan = self.plan(field, points);
            Switched::compile(field, self.primes.len(), copies, |t, switch| {
                self.matryoshka(t, switch, &plan, points)
            })
        })
    }

    /// The cheapest plan for the largest prime whose I ± J fits the smallest.
    fn plan(&self, field: &Field, points: usize) -> Plan {
        let [smallest, largest] = [self.primes[0], self.primes[self.primes.len() - 1]].map(u64::from);
        let nested = (1..=smallest.isqrt() as usize).map(|b| {
            let giant_steps = Partition::most_giant_steps(smallest, IndexSystem::Nested, b);
            Partition::new(largest, IndexSystem::Nested, b, giant_steps)
        });
        let plans = [Partition::velu(largest)].into_iter().chain(nested).flatten().flat_map(|partition| {
            [Evaluation::Direct, Evaluation::RemainderTree].map(|evaluation| Plan::new(partition, evaluation))
        });
        let rated = plans.map(|plan| (plan.cycles(field, points), plan));
        rated.min_by(|a, b| a.0.total_cmp(&b.0)).expect("Vélu is a candidate").1
    }

    /// The isogeny of the largest degree holds those of the smaller ones: they lack the last elements of K,
    /// and have another exponent in the codomain (a^ℓ·h(∞)⁸ : d^ℓ·h(0)⁸).
    fn matryoshka<'t>(&self, t: &'t Tracer, switch: &mut Switch<'t>, plan: &Plan, points: usize) {
        let (curve, kernel) = (Curve::input(t), Xz::input(t));
        let points: Vec<_> = (0..points).map(|_| Xz::input(t)).collect();
        let (primes, largest) = (&self.primes, plan.partition().degree() as u32);
        let present: Vec<_> = (primes[0]..largest)
            .step_by(2)
            .map(|below| switch.flag(0, |index| primes[index] > below))
            .collect();
        let values = KernelValues::new(plan, curve, kernel, &points, &present);

        let one = [t.constant(1); 2];
        let power = (0..=largest.ilog2().max(3)).rev().fold(one, |power, bit| {
            let base = switch.select(0, |index| Some(primes[index] >> bit & 1 == 1), [one, curve.wires()]);
            let kernel = if bit == 3 { values.codomain } else { one };
            [0, 1].map(|k| power[k].square() * base[k] * kernel[k])
        });
        t.output(power.into_iter().chain(values.images(&points).into_iter().flat_map(Xz::wires)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coin_makes_every_prime_succeed_as_often_as_the_smallest() {
        let (batch, mut random, tosses) =
            (Batch::new(0, &[3, 5, 7, 101], 0..4, 1), Random::new().unwrap(), 40_000);
        for (index, &prime) in batch.primes.iter().enumerate() {
            let choice = Choice::first((0..4).map(|k| Mask::from(k == index)));
            let heads = (0..tosses).filter(|_| batch.coin(choice, &mut random).declassify()).count();
            let success = heads as f64 / f64::from(tosses) * (1.0 - 1.0 / f64::from(prime));
            // Eight standard deviations.
            assert!((success - 2.0 / 3.0).abs() < 0.02, "{prime}: {success}");
        }
    }
}
