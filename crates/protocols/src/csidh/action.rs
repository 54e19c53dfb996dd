//! The group action one prime at a time, along optimal strategies.
//!
//! A round takes a random point, or one on each side, and tries one isogeny of each prime that has any left.
//! Which tries succeed is public.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use isogenie::field::{Mask, Slice, Vector, wipe_scratch};
use isogenie::plan::strategy::{Chain, Step};
use isogenie::velu::{Algorithm, Plan};
use isogenie::{Element, IsogenyOptions, Monitor, MontgomeryCurve};
use zeroize::Zeroizing;

use super::Style;
use crate::class_group::{Choice, Curves, Error, Points, Random, after_step, is_negative, is_zero};

/// The cycles that make a thread worth starting.
const THREAD_CYCLES: f64 = 1e6;
/// The multiplications between two looks at the clock, and the time between two calls of the monitor.
const RUN: usize = 32;
const REPORT: Duration = Duration::from_millis(30);

/// What one action needs besides its exponents.
pub struct Action<'a> {
    pub curves: &'a Curves,
    /// `None` for public exponents.
    pub style: Option<Style>,
    pub threads: usize,
    pub monitor: Option<&'a dyn Monitor>,
}

struct Walk<'a> {
    action: &'a Action<'a>,
    curve: MontgomeryCurve,
    /// What is left of the exponents.
    exponents: Zeroizing<Vec<i32>>,
    /// The isogenies left of each prime, real and dummy. Public.
    left: Vec<u32>,
    total: u64,
    reported: Mutex<Instant>,
}

impl Action<'_> {
    /// The curve reached by `counts` isogenies of each prime, which must suit the exponents and the style.
    pub fn run(&self, curve: MontgomeryCurve, exponents: &[i32], counts: Vec<u32>) -> Result<Element, Error> {
        let (exponents, total) =
            (Zeroizing::new(exponents.to_vec()), counts.iter().copied().map(u64::from).sum());
        let mut walk =
            Walk { action: self, curve, exponents, left: counts, total, reported: Instant::now().into() };
        let result = walk.finish();
        wipe_scratch();
        result.map(|()| walk.curve.coefficient())
    }

    /// The points that a round carries together: one on each side if the signs are secret.
    fn sides(&self) -> usize {
        if matches!(self.style, Some(Style::DummyFree | Style::Oayt)) { 2 } else { 1 }
    }

    fn has_dummies(&self) -> bool {
        matches!(self.style, Some(Style::Oayt | Style::Mcr))
    }

    /// The cheaper of the optimal strategies for ascending and for descending primes, with its order.
    fn strategy(&self, mut targets: Vec<usize>) -> (Vec<Step>, Vec<usize>) {
        let Curves { field, engine, primes, multipliers, .. } = self.curves;
        let (sides, cleared) = (self.sides(), self.sides() - usize::from(!self.has_dummies()));
        let plan = |order: &[usize]| {
            let chain = order.iter().fold(Chain::new(0), |chain, &index| {
                let image = field.remember(primes[index], |field, &prime| {
                    let cycles = |field: &isogenie::Field| {
                        let plan =
                            Plan::best(field, prime.into(), 4, Algorithm::Automatic).expect("an odd degree");
                        (plan.cycles(field, 4) - plan.cycles(field, 2)) / 2.0
                    };
                    cycles(field).min(cycles(field.scalar()))
                });
                let multiply = multipliers[index].cycles(engine, sides);
                let push = *image * sides as f64 + multiply * cleared as f64 / sides as f64;
                chain.steps(1, multiply as u64, push as u64)
            });
            chain.optimal().expect("the size of p limits the number of primes")
        };
        let descending: Vec<_> = targets.iter().rev().copied().collect();
        let (mut best, other) = (plan(&targets), plan(&descending));
        if other.cost() < best.cost() {
            (best, targets) = (other, descending);
        }
        (best.steps().to_vec(), targets)
    }
}

impl Walk<'_> {
    fn finish(&mut self) -> Result<(), Error> {
        let mut random = Random::new()?;
        loop {
            let mut targets: Vec<_> = (0..self.left.len()).filter(|&index| self.left[index] > 0).collect();
            let Some(&first) = targets.first() else { return Ok(()) };
            let mut points = self.action.curves.sample(&self.curve, &mut random)?;
            if self.action.style.is_none() {
                // The smallest prime fails most often, so its side goes first.
                let negative = self.exponents[first] < 0;
                targets.retain(|&index| (self.exponents[index] < 0) == negative);
                points.swap_if(0, 2, 2, negative.into());
            }
            points.resize(2 * self.action.sides());
            let others: Vec<_> =
                (0..self.left.len()).filter(|index| targets.binary_search(index).is_err()).collect();
            self.multiply(&mut points, &others)?;
            self.round(points, targets)?;
        }
    }

    /// Runs a strategy on a stack whose entries are one point, or a point of the curve and one of its twist.
    fn round(&mut self, mut stack: Zeroizing<Vector>, targets: Vec<usize>) -> Result<(), Error> {
        let (steps, order) = self.action.strategy(targets);
        let width = 2 * self.action.sides();
        for step in steps {
            let top = stack.len() - width;
            let mut copy = Zeroizing::new(stack.slice(top..).to_vector());
            match step {
                Step::Multiply { curve, steps } if steps.start > curve + 1 => {
                    self.multiply(&mut copy, &order[steps])?;
                    stack.extend(copy.all());
                }
                // The multiple is the next kernel, so only one side is needed.
                Step::Multiply { curve, steps } => {
                    self.own_side_first(&mut copy, order[curve]);
                    copy.resize(2);
                    self.multiply(&mut copy, &order[steps])?;
                    (0..self.action.sides()).for_each(|_| stack.extend(copy.all()));
                }
                Step::Isogeny { index, .. } => {
                    stack.resize(top);
                    self.own_side_first(&mut copy, order[index]);
                    self.step(order[index], copy.slice(..2), &mut stack)?;
                }
            }
        }
        Ok(())
    }

    /// Exchanges the points of each pair if the prime's exponent is negative.
    fn own_side_first(&self, points: &mut Vector, prime: usize) {
        for start in (0..points.len()).step_by(4).filter(|_| self.action.sides() == 2) {
            points.swap_if(start, start + 2, 2, is_negative(self.exponents[prime]));
        }
    }

    /// Tries one isogeny, and takes its prime from the order of every point on the stack.
    fn step(&mut self, prime: usize, kernel: Slice, stack: &mut Vector) -> Result<(), Error> {
        let Curves { field, engine, primes, .. } = self.action.curves;
        if self.action.has_dummies() {
            self.multiply(stack, &[prime])?;
        } else if self.action.sides() == 2 {
            // On the kernel's side the isogeny takes the prime, or the points never had it.
            self.own_side_first(stack, prime);
            let mut opposite = Zeroizing::new(engine.zeros(stack.len() / 2));
            let places: Vec<_> = (0..opposite.len()).step_by(2).map(|start| (start, 2 * start + 2)).collect();
            places.iter().for_each(|&(start, from)| opposite.assign(start, stack.slice(from..from + 2)));
            self.multiply(&mut opposite, &[prime])?;
            places.iter().for_each(|&(start, to)| stack.assign(to, opposite.slice(start..start + 2)));
            self.own_side_first(stack, prime);
        }
        // Public: a random point lacks ℓ-torsion with probability 1/ℓ, on either side and on every curve.
        if engine.all_zero(kernel.slice(1..)).declassify() {
            return Ok(());
        }

        let point = |xz: &[Element; 2]| self.curve.projective_x_point(xz);
        let (kernel, coordinates) =
            (Zeroizing::new(field.read_array(kernel)), Zeroizing::new(field.read(stack.all())));
        let points = coordinates.as_chunks().0.iter().map(point).collect::<Result<Vec<_>, _>>()?;
        let monitor = |_: f64| self.proceed();
        let options = IsogenyOptions::new().check(false).threads(self.action.threads).monitor(&monitor);
        let isogeny = self.curve.isogeny(&point(&kernel)?, primes[prime], &points, &options)?;

        let real = if self.action.has_dummies() { !is_zero(self.exponents[prime]) } else { Mask::from(true) };
        let images =
            Zeroizing::new(engine.load(isogeny.images().iter().flat_map(|image| image.projective())));
        stack.assign_if(0, images.all(), real);
        let mut curve = self.curve.edwards().clone();
        curve.iter_mut().zip(isogeny.codomain().edwards()).for_each(|(old, new)| old.assign_if(new, real));
        self.curve = MontgomeryCurve::from_edwards(curve)?;
        self.exponents[prime] = after_step(self.exponents[prime], real);
        self.left[prime] -= 1;
        Ok(())
    }

    /// Takes these primes from the orders of the points, which threads share out.
    fn multiply(&self, points: &mut Vector, primes: &[usize]) -> Result<(), Error> {
        let Curves { engine, multipliers, .. } = self.action.curves;
        let (curve, count) = (Zeroizing::new(engine.load(self.curve.edwards())), points.len() / 2);
        for run in primes.chunks(RUN) {
            if !self.proceed() {
                return Err(isogenie::Error::Interrupted.into());
            }
            let apply = |points: &mut Vector| {
                let mut multiples = Points::new(engine);
                multiples.set([(curve.all(), points.all())]);
                run.iter().for_each(|&index| multiples.multiply(&multipliers[index], |_| Choice::default()));
                points.assign(0, multiples.of(0));
            };
            let cycles = || run.iter().map(|&index| multipliers[index].cycles(engine, 1)).sum::<f64>();
            let threads = self.action.threads.min(count);
            if threads < 2 || cycles() * ((count / threads) as f64) < THREAD_CYCLES {
                apply(points);
                continue;
            }
            let start = |thread: usize| thread * count / threads * 2;
            let mut shares: Vec<_> = (0..threads)
                .map(|k| Zeroizing::new(points.slice(start(k)..start(k + 1)).to_vector()))
                .collect();
            let started = std::thread::scope(|scope| {
                let (own, others) = shares.split_at_mut(1);
                for share in others {
                    std::thread::Builder::new().spawn_scoped(scope, || {
                        apply(share);
                        wipe_scratch();
                    })?;
                }
                apply(&mut own[0]);
                Ok(())
            });
            started.map_err(|error: std::io::Error| isogenie::Error::ThreadStart(error.to_string()))?;
            shares.iter().enumerate().for_each(|(k, share)| points.assign(start(k), share.all()));
        }
        Ok(())
    }

    fn proceed(&self) -> bool {
        let Some(monitor) = self.action.monitor else { return true };
        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        if reported.elapsed() < REPORT {
            return true;
        }
        *reported = Instant::now();
        monitor.proceed(1.0 - self.left.iter().copied().map(f64::from).sum::<f64>() / self.total as f64)
    }
}
