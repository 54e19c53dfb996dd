//! The action of one private key on several curves, in lockstep.
//!
//! A round takes one random point of each curve and one of its twist, and tries one isogeny from each batch
//! that is not yet finished. Which tries succeed is public; nothing else is.

use isogenie::field::{Slice, Vector, wipe_scratch};
use isogenie::{Element, Field, MontgomeryCurve};
use zeroize::Zeroizing;

use super::Parameters;
use super::batch::Batch;
use super::strategy::{self, Step};
use crate::class_group::{Choice, Error, Multiplier, Points, Random, after_step, is_negative, is_zero};

/// The progress of one curve.
struct Walk {
    curve: Zeroizing<Vector>,
    /// The strategy's stack of (X, Z). In a pair the curve's point comes before the twist's. The order of a
    /// point divides the product of the chosen primes of the batches that it serves.
    stack: Zeroizing<Vector>,
    /// What is left of the key.
    exponents: Zeroizing<Vec<i32>>,
    /// In each batch, the first prime that had an exponent left when the round began.
    choices: Zeroizing<Vec<Choice>>,
    /// The isogenies left in each batch, real and dummy. Public.
    left: Vec<u8>,
}

/// The coefficients of the curves that `exponents` take these curves to. The exponents must be within bounds.
pub fn act(set: &Parameters, exponents: &[u8], coefficients: &[Element]) -> Result<Vec<Element>, Error> {
    let Parameters { curves, batches, .. } = set;
    let (field, mut random) = (&curves.engine, Random::new()?);
    let start = |coefficient| {
        Ok(Walk {
            curve: Zeroizing::new(field.load(MontgomeryCurve::new(coefficient)?.edwards())),
            // At its greatest length, so that growing never leaves a copy behind.
            stack: Zeroizing::new(field.zeros(2 * (strategy::MAX_PUSHED + 2))),
            exponents: Zeroizing::new(exponents.iter().map(|&byte| (byte as i8).into()).collect()),
            choices: Zeroizing::new(vec![Choice::default(); batches.len()]),
            left: batches.iter().map(|batch| batch.bound).collect(),
        })
    };
    let mut all = coefficients.iter().map(start).collect::<Result<Vec<_>, Error>>()?;
    let mut points = Points::new(field);
    loop {
        let walks: Vec<_> = all.iter_mut().filter(|walk| walk.left.iter().any(|&left| left > 0)).collect();
        if walks.is_empty() {
            break;
        }
        Round { set, walks, points: &mut points }.run(&mut random)?;
    }
    wipe_scratch();
    all.iter().map(|walk| Ok(walk.montgomery(&curves.field)?.coefficient())).collect()
}

impl Walk {
    fn montgomery(&self, field: &Field) -> Result<MontgomeryCurve, Error> {
        Ok(MontgomeryCurve::from_edwards(field.read_array(self.curve.all()))?)
    }

    /// The exponent of a batch's chosen prime. Zero calls for a dummy.
    fn exponent(&self, batch: &Batch) -> i32 {
        let exponents = self.exponents[batch.range.clone()].iter();
        self.choices[batch.index].of(exponents.map(|&exponent| exponent as u64)) as i32
    }

    /// Keeps one point of the pair at `start` of the stack: the one on the side of the batch's sign.
    fn keep_side(&mut self, start: usize, batch: &Batch) {
        let (negative, len) = (is_negative(self.exponent(batch)), self.stack.len());
        self.stack.swap_if(start, start + 2, 2, negative);
        for place in (start + 2..len - 2).step_by(2) {
            self.stack.swap_if(place, place + 2, 2, true.into());
        }
        self.stack.resize(len - 2);
    }

    /// Keeps an isogeny's codomain and images, unless it is a dummy.
    fn advance(&mut self, batch: &Batch, outputs: Slice) {
        let (choice, real) = (self.choices[batch.index], !is_zero(self.exponent(batch)));
        self.curve.assign_if(0, outputs.slice(..2), real);
        self.stack.assign_if(0, outputs.slice(2..), real);
        for (index, exponent) in self.exponents[batch.range.clone()].iter_mut().enumerate() {
            *exponent = after_step(*exponent, real & choice.is(index));
        }
        self.left[batch.index] -= 1;
    }
}

struct Round<'a, 'f> {
    set: &'a Parameters,
    /// Their stacks all have one length.
    walks: Vec<&'a mut Walk>,
    points: &'a mut Points<'f>,
}

impl<'a> Round<'a, '_> {
    fn run(mut self, random: &mut Random) -> Result<(), Error> {
        let (curves, field) = (&self.set.curves, &self.set.curves.engine);
        let unfinished = |batch: &&Batch| self.walks.iter().any(|walk| walk.left[batch.index] > 0);
        let targets: Vec<_> = self.set.batches.iter().filter(unfinished).collect();
        for walk in &mut self.walks {
            for batch in &targets {
                let exponents = walk.exponents[batch.range.clone()].iter();
                walk.choices[batch.index] = Choice::first(exponents.map(|&exponent| !is_zero(exponent)));
            }
            walk.stack.resize(4);
            let pair = curves.sample(&walk.montgomery(&curves.field)?, random)?;
            walk.stack.assign(0, pair.all());
            if let [only] = targets[..] {
                walk.keep_side(0, only);
            }
        }
        let unused = self.set.batches.iter().flat_map(|batch| {
            let targeted = targets.iter().any(|target| target.index == batch.index);
            let multipliers = if targeted { &batch.others } else { &curves.multipliers[batch.range.clone()] };
            multipliers.iter().map(move |multiplier| (batch, multiplier))
        });
        self.multiply(0, None, unused);

        let key = (targets.iter().map(|batch| 1 << batch.index).sum(), self.walks.len());
        let prices = || targets.iter().map(|batch| batch.prices(field, self.walks.len())).collect();
        for step in self.set.strategies.get(key, prices).iter().cloned() {
            match step {
                Step::Split { first, later } => self.split(&targets[first], &targets[later]),
                Step::Isogeny(target) => self.isogeny(targets[target], random),
            }
        }
        Ok(())
    }

    /// Multiplies each stack from `start` on; with `needed_by`, only if that batch has an isogeny left.
    fn multiply(
        &mut self,
        start: usize,
        needed_by: Option<&Batch>,
        factors: impl IntoIterator<Item = (&'a Batch, &'a Multiplier)>,
    ) {
        let needed = |walk: &&mut &mut Walk| needed_by.is_none_or(|batch| walk.left[batch.index] > 0);
        let mut walks: Vec<_> = self.walks.iter_mut().filter(needed).collect();
        self.points.set(walks.iter().map(|walk| (walk.curve.all(), walk.stack.slice(start..))));
        for (batch, multiplier) in factors {
            self.points.multiply(multiplier, |k| walks[k].choices[batch.index]);
        }
        walks.iter_mut().enumerate().for_each(|(k, walk)| walk.stack.assign(start, self.points.of(k)));
    }

    fn split(&mut self, first: &[&'a Batch], later: &[&'a Batch]) {
        let (top, single) = (self.walks[0].stack.len() - 4, (first.len() == 1).then_some(first[0]));
        for walk in &mut self.walks {
            walk.stack.extend_from_within(top..top + 4);
            single.into_iter().for_each(|batch| walk.keep_side(top + 4, batch));
        }
        self.multiply(top + 4, single, later.iter().map(|&batch| (batch, &batch.chosen)));
        if let [batch] = later {
            self.walks.iter_mut().for_each(|walk| walk.keep_side(top, batch));
        }
    }

    fn isogeny(&mut self, batch: &'a Batch, random: &mut Random) {
        let (field, top) = (&self.set.curves.engine, self.walks[0].stack.len() - 2);
        let mut kernels = Zeroizing::new(field.zeros(2 * self.walks.len()));
        for (k, walk) in self.walks.iter_mut().enumerate() {
            kernels.assign(2 * k, walk.stack.slice(top..));
            walk.stack.resize(top);
        }
        // An isogeny would take the prime from the orders on one side, but a dummy or a failure from none.
        self.multiply(0, None, [(batch, &batch.chosen)]);
        let kernel = |k: usize| kernels.slice(2 * k..2 * k + 2);
        let succeeds = |&k: &usize| {
            let coin = batch.coin(self.walks[k].choices[batch.index], random);
            // Public: it is set with probability 1 − 1/ℓ₁ for every prime of the batch, on either side and on
            // every curve, and the point and the coin stay secret.
            (!field.all_zero(kernel(k).slice(1..)) & coin).declassify()
        };
        let trying = (0..self.walks.len()).filter(|&k| self.walks[k].left[batch.index] > 0);
        let (lanes, lucky) = (field.costs().lanes, trying.filter(succeeds).collect::<Vec<_>>());
        for group in lucky.chunks(lanes) {
            // A formula of its own for each curve fills the lanes too, but transposes every product.
            let copies = lanes > 1 && 4 * group.len() >= 3 * lanes;
            let (program, taken) = (batch.isogeny(field, top / 2, copies), if copies { lanes } else { 1 });
            for part in group.chunks(taken) {
                let lane = |lane: usize| (part[lane % part.len()], &self.walks[part[lane % part.len()]]);
                let inputs = (0..taken)
                    .map(lane)
                    .flat_map(|(k, walk)| [walk.curve.all(), kernel(k), walk.stack.all()]);
                let mut outputs = Zeroizing::new(field.zeros(0));
                program.append(&mut outputs, &inputs.collect::<Vec<_>>(), |k| lane(k).1.choices[batch.index]);
                for (place, &k) in part.iter().enumerate() {
                    self.walks[k].advance(batch, outputs.slice(place * (2 + top)..).slice(..2 + top));
                }
            }
        }
    }
}
