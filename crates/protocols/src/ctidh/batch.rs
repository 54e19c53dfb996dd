//! A batch of primes, one of which is chosen in secret. Nothing that is done with it depends on the choice.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use isogenie::circuit::{Choice, Copies, Engine};
use isogenie::field::Mask;
use once_cell::race::OnceBox;

use super::matryoshka::{self, Codomain, Domain};
use super::strategy::{MAX_PUSHED, Prices};
use crate::class_group::{Multiplier, PrimeChains, Random, Tier};
use isogenie::velu::looped;

pub struct Batch {
    /// Its place among the batches.
    pub index: usize,
    /// Its places among all the primes.
    pub range: Range<usize>,
    /// The isogenies, real or dummy, that an action takes from it.
    pub bound: u8,
    pub primes: Vec<u32>,
    /// The multiplication by the chosen prime.
    pub chosen: Multiplier,
    /// The multiplications by the others: the j-th is by prime j, or by prime j + 1 from the chosen one on.
    pub others: Vec<Multiplier>,
    /// By the number of points, for one curve and for one in each lane.
    isogenies: [[OnceBox<Copies<Domain, Codomain>>; 2]; MAX_PUSHED + 1],
    /// Looped; and unrolled for one curve, and for as many as fill the lanes.
    prices: [OnceBox<Prices>; 3],
}

impl Batch {
    pub fn new(
        index: usize,
        all: &[u32],
        chains: &[Arc<PrimeChains>],
        range: Range<usize>,
        bound: u8,
    ) -> Self {
        let primes = all[range.clone()].to_vec();
        let chains = &chains[range.clone()];
        let other =
            |j| (0..primes.len()).map(|chosen| chains[j + usize::from(chosen <= j)].clone()).collect();
        let others = (0..primes.len() - 1).map(other).map(Multiplier::new).collect();
        let chosen = Multiplier::new(chains.to_vec());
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
    pub fn prices(&self, engine: Engine, tier: Tier, curves: usize) -> Prices {
        let sharing = if tier == Tier::Looped || curves < 4 { 1 } else { engine.lanes() };
        let isogeny = |points| match tier {
            Tier::Looped => looped::cycles(engine, self.primes[self.primes.len() - 1], points),
            Tier::Unrolled => matryoshka::plan(engine, &self.primes, points).cycles_on(engine, points),
        };
        let multiply = |points| self.chosen.cycles(engine, tier, points * sharing) / sharing as f64;
        let slot = &self.prices[tier as usize + usize::from(sharing > 1)];
        *slot.get_or_init(|| Box::new(Prices { multiply: from_fn(multiply), isogeny: from_fn(isogeny) }))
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

    /// The unrolled isogeny that pushes so many points: for one curve, or for one in each lane.
    pub fn isogeny(&self, engine: Engine, points: usize, in_lanes: bool) -> &Copies<Domain, Codomain> {
        let copies = if in_lanes { engine.lanes() } else { 1 };
        self.isogenies[points][usize::from(in_lanes)]
            .get_or_init(|| Box::new(matryoshka::compile(engine, &self.primes, points, copies)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coin_makes_every_prime_succeed_as_often_as_the_smallest() {
        let primes = [3, 5, 7, 101];
        let batch = Batch::new(0, &primes, &primes.map(PrimeChains::new).map(Arc::new), 0..4, 1);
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
