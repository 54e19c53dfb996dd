//! Branch and bound over all increasing addition chains, for small exponents.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::program::{Program, TOLERANCE};
use super::{Error, Options, pivot};

/// Below 2^`EXACT_BITS` the budget lets the search run to its end; up to `MAX_BITS` the effort sets it.
const EXACT_BITS: u64 = 10;
const MAX_BITS: u64 = 20;

struct Search<'a> {
    target: u64,
    options: &'a Options,
    chain: Vec<u64>,
    best: Program,
    best_cost: f64,
    budget: u64,
    interrupted: &'a mut dyn FnMut() -> bool,
}

/// A cheaper program than `found` if there is one, or else `found`.
pub(super) fn improve(
    exponent: &BigUint,
    found: Program,
    options: &Options,
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Program, Error> {
    let Some(target) = exponent.to_u64().filter(|_| exponent.bits() <= MAX_BITS) else { return Ok(found) };
    let budget = match options.effort {
        0 => 1 << 12,
        _ if exponent.bits() <= EXACT_BITS => 1 << 26,
        effort => 1 << (15 + 2 * effort),
    };
    let best_cost = found.cost(options.sqr_cost);
    let mut search = Search { target, options, chain: vec![1], best: found, best_cost, budget, interrupted };
    search.extend(0.0, 0)?;
    Ok(search.best)
}

impl Search<'_> {
    /// A lower bound on the cost from `value` on. No step more than doubles the largest value. Only a
    /// multiplication raises the largest Hamming `weight`, to at most its double, and only a multiplication
    /// lowers the number of values that are still `unread`, by one.
    fn least_cost(&self, value: u64, weight: u32, unread: u32) -> f64 {
        let doublings = |from: u64, to: u64| {
            let shift = to.ilog2().saturating_sub(from.ilog2());
            shift + u32::from(from << shift < to)
        };
        let mut steps = doublings(value, self.target);
        let mut sums = doublings(weight.into(), self.target.count_ones().into()).max(unread);
        if value << steps != self.target {
            // Some step is a sum of two different values: at best, that turns 2v + v into 3v.
            let last = self.chain[self.chain.len() - 1];
            sums = sums.max(1);
            steps += u32::from(((value + last) << (steps - 1)).max((3 * value) << steps >> 2) < self.target);
        }
        f64::from(sums) + f64::from(steps.saturating_sub(sums)) * self.options.sqr_cost.min(1.0)
    }

    /// Tries every next value. Bit i of `read` says that a later value is made from value i.
    fn extend(&mut self, cost: f64, read: u64) -> Result<(), Error> {
        let length = self.chain.len();
        let last = self.chain[length - 1];
        if last == self.target {
            if read.count_ones() as usize == length - 1 {
                let program = Program::allocate(&pivot::table(&self.chain));
                if program.registers <= self.options.max_registers
                    && program.beats(&self.best, self.options.sqr_cost)
                {
                    (self.best_cost, self.best) = (program.cost(self.options.sqr_cost), program);
                }
            }
            return Ok(());
        }
        if self.budget == 0 || length == 63 {
            return Ok(());
        }
        self.budget -= 1;
        if self.budget.is_multiple_of(1 << 14) && (self.interrupted)() {
            return Err(Error::Interrupted);
        }
        let weight = self.chain.iter().map(|value| value.count_ones()).max().unwrap_or(1);
        let steps = ((self.best_cost - TOLERANCE - cost) / self.options.sqr_cost.min(1.0)) as u32;
        let floor = last.max((self.target - 1).unbounded_shr(steps.saturating_sub(1)));
        for high in (0..length).rev() {
            if 2 * self.chain[high] <= floor {
                break;
            }
            for low in (0..=high).rev() {
                let value = self.chain[high] + self.chain[low];
                if value <= floor {
                    break;
                }
                let cost = cost + if high == low { self.options.sqr_cost } else { 1.0 };
                let read = read | 1 << high | 1 << low;
                let (weight, unread) = (weight.max(value.count_ones()), length as u32 - read.count_ones());
                // Each value is tried once, with the split that the table will choose.
                if value > self.target
                    || cost + self.least_cost(value, weight, unread) > self.best_cost - TOLERANCE
                    || pivot::splits(&self.chain, value).next() != Some((high, low))
                {
                    continue;
                }
                self.chain.push(value);
                let outcome = self.extend(cost, read);
                self.chain.pop();
                outcome?;
            }
        }
        Ok(())
    }
}
