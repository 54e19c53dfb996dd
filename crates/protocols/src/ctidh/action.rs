//! The action of one private key on several curves, in lockstep.
//!
//! A round takes one random point of each curve and one of its twist, and tries one isogeny from each batch
//! that is not yet finished. Which tries succeed is public; nothing else is.

use isogenie::field::{Slice, Vector, wipe_scratch};
use isogenie::{Element, Field, MontgomeryCurve};
use zeroize::Zeroizing;

use super::batch::Batch;
use crate::class_group::{Choice, Curves, Error, Random, after_step, is_negative, is_zero};

/// The progress of one curve.
struct Walk {
    curve: Zeroizing<Vector>,
    /// What is left of the key.
    exponents: Zeroizing<Vec<i32>>,
    /// The isogenies left in each batch, real and dummy. Public.
    left: Vec<u8>,
}

impl Walk {
    /// The batch's first prime that has an exponent left.
    fn choice(&self, batch: &Batch) -> Choice {
        Choice::first(self.exponents[batch.range.clone()].iter().map(|&exponent| !is_zero(exponent)))
    }

    /// The exponent of the chosen prime. Zero calls for a dummy.
    fn exponent(&self, batch: &Batch, choice: Choice) -> i32 {
        choice.of(self.exponents[batch.range.clone()].iter().map(|&exponent| exponent as u64)) as i32
    }
}

/// The coefficients of the curves that `exponents` take these curves to. The exponents must be within bounds.
pub fn act(
    curves: &Curves,
    batches: &[Batch],
    exponents: &[u8],
    coefficients: &[Element],
) -> Result<Vec<Element>, Error> {
    let (field, mut random) = (&curves.engine, Random::new()?);
    let start = |coefficient| {
        Ok(Walk {
            curve: Zeroizing::new(field.load(MontgomeryCurve::new(coefficient)?.edwards())),
            exponents: Zeroizing::new(exponents.iter().map(|&byte| (byte as i8).into()).collect()),
            left: batches.iter().map(|batch| batch.bound).collect(),
        })
    };
    let mut walks = coefficients.iter().map(start).collect::<Result<Vec<_>, Error>>()?;
    loop {
        let unfinished: Vec<_> =
            walks.iter_mut().filter(|walk| walk.left.iter().any(|&left| left > 0)).collect();
        if unfinished.is_empty() {
            break;
        }
        Round::new(curves, batches, unfinished, &mut random)?.run(&mut random);
    }
    wipe_scratch();
    walks.iter().map(|walk| Ok(montgomery(curves, &walk.curve)?.coefficient())).collect()
}

fn montgomery(curves: &Curves, curve: &Vector) -> Result<MontgomeryCurve, Error> {
    Ok(MontgomeryCurve::from_edwards(curves.field.read_array(curve.all()))?)
}

struct Round<'a> {
    field: &'a Field,
    batches: &'a [Batch],
    walks: Vec<&'a mut Walk>,
    /// The batches that some walk has not finished, in the order of their isogenies.
    targets: Vec<usize>,
    /// For each batch, the prime of each walk.
    choices: Zeroizing<Vec<Vec<Choice>>>,
    /// For each walk, a point of its curve and one of its twist, whose orders divide the product of the
    /// chosen primes of the targets that are left. For the last target, only the one on its side.
    points: Zeroizing<Vector>,
}

impl<'a> Round<'a> {
    fn new(
        curves: &'a Curves,
        batches: &'a [Batch],
        walks: Vec<&'a mut Walk>,
        random: &mut Random,
    ) -> Result<Self, Error> {
        // A kernel costs a multiplication by each later prime, so large primes go first. But the last two
        // isogenies push fewer points, which saves most on the two largest.
        let mut targets: Vec<_> =
            (0..batches.len()).filter(|&batch| walks.iter().any(|walk| walk.left[batch] > 0)).collect();
        let smaller = targets.len().saturating_sub(2);
        targets[..smaller].reverse();

        let (field, choose) = (&curves.engine, |batch| walks.iter().map(|walk| walk.choice(batch)).collect());
        let choices = Zeroizing::new(batches.iter().map(choose).collect());
        let mut points = Zeroizing::new(field.zeros(4 * walks.len()));
        for (k, walk) in walks.iter().enumerate() {
            points.assign(4 * k, curves.sample(&montgomery(curves, &walk.curve)?, random)?.all());
        }
        let mut round = Round { field, batches, walks, targets, choices, points };
        if let [last] = round.targets[..] {
            round.points = round.on_side(last, &round.all());
        }
        let current = round.curves(&round.all());
        for (index, batch) in batches.iter().enumerate() {
            let targeted = round.targets.contains(&index);
            for multiplier in if targeted { &batch.others } else { &curves.multipliers[batch.range.clone()] }
            {
                multiplier.apply(field, current.all(), &mut round.points, |k| round.choices[index][k]);
            }
        }
        Ok(round)
    }

    fn all(&self) -> Vec<usize> {
        (0..self.walks.len()).collect()
    }

    /// The curves of some walks.
    fn curves(&self, walks: &[usize]) -> Zeroizing<Vector> {
        let mut curves = Zeroizing::new(self.field.zeros(2 * walks.len()));
        walks.iter().enumerate().for_each(|(place, &k)| curves.assign(2 * place, self.walks[k].curve.all()));
        curves
    }

    /// For some walks, the point on the side of the sign of their exponent in a batch.
    fn on_side(&self, batch: usize, walks: &[usize]) -> Zeroizing<Vector> {
        let (mut chosen, width) = (Zeroizing::new(self.field.zeros(2 * walks.len())), self.width());
        for (place, &k) in walks.iter().enumerate() {
            let negative = is_negative(self.walks[k].exponent(&self.batches[batch], self.choices[batch][k]));
            let own = self.points.slice(k * width..(k + 1) * width);
            chosen.assign(2 * place, own.slice(..2));
            chosen.assign_if(2 * place, own.slice(width - 2..), negative);
        }
        chosen
    }

    /// The coordinates that each walk has in `points`.
    fn width(&self) -> usize {
        self.points.len() / self.walks.len()
    }

    fn run(mut self, random: &mut Random) {
        let (field, batches, all) = (self.field, self.batches, self.all());
        let targets = std::mem::take(&mut self.targets);
        for (position, &target) in targets.iter().enumerate() {
            let later = &targets[position + 1..];
            let trying: Vec<_> = all.iter().copied().filter(|&k| self.walks[k].left[target] > 0).collect();
            let (mut kernels, curves) = (self.on_side(target, &trying), self.curves(&trying));
            for &batch in later {
                batches[batch]
                    .chosen
                    .apply(field, curves.all(), &mut kernels, |k| self.choices[batch][trying[k]]);
            }
            match *later {
                [] => self.points.resize(0),
                [last] => self.points = self.on_side(last, &all),
                _ => {}
            }
            // An isogeny would take this prime from one point's order, but a dummy or a failure from neither.
            let curves = self.curves(&all);
            batches[target].chosen.apply(field, curves.all(), &mut self.points, |k| self.choices[target][k]);
            for (place, &k) in trying.iter().enumerate() {
                let kernel = kernels.slice(2 * place..2 * place + 2);
                let coin = batches[target].coin(self.choices[target][k], random);
                // Public: it is set with probability 1 − 1/ℓ₁ for every prime of the batch, on either side
                // and on every curve, and the point and the coin stay secret.
                if (!field.all_zero(kernel.slice(1..)) & coin).declassify() {
                    self.step(k, target, kernel);
                }
            }
        }
    }

    /// Computes an isogeny, and keeps the result unless it is a dummy.
    fn step(&mut self, k: usize, target: usize, kernel: Slice) {
        let (batch, choice, width) = (&self.batches[target], self.choices[target][k], self.width());
        let walk = &mut *self.walks[k];
        let inputs = [walk.curve.all(), kernel, self.points.slice(k * width..(k + 1) * width)];
        let mut outputs = Zeroizing::new(self.field.zeros(0));
        batch.isogeny(self.field, width / 2).append(&mut outputs, &inputs, |_| choice);

        let real = !is_zero(walk.exponent(batch, choice));
        walk.curve.assign_if(0, outputs.slice(..2), real);
        self.points.assign_if(k * width, outputs.slice(2..), real);
        for (index, exponent) in walk.exponents[batch.range.clone()].iter_mut().enumerate() {
            *exponent = after_step(*exponent, real & choice.is(index));
        }
        walk.left[target] -= 1;
    }
}
