//! Branch and bound over all increasing addition chains, for small exponents.

use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::options::Options;
use super::pivot;
use super::program::{Node, Program, TOLERANCE};

/// Below 2^`EXACT_BITS` the budget lets the search run to its end; up to `MAX_BITS` the effort sets it.
const EXACT_BITS: u64 = 10;
const MAX_BITS: u64 = 20;
/// The golden ratio φ, rounded up.
const GOLDEN: f64 = 1.618_034;

struct Search<'a> {
    target: u64,
    options: &'a Options,
    chain: Vec<u64>,
    /// How each value of the chain is made.
    nodes: Vec<Node>,
    /// See [`growth_costs`]; empty unless a squaring costs more than a product.
    growth: Vec<(f64, f64)>,
    best: Program,
    best_cost: f64,
    budget: u64,
    context: &'a Context<'a>,
}

/// Pairs (g, c) by increasing g: no steps that cost less than c raise the potential by a factor of g or more.
///
/// The *potential* of a chain that ends in b < a is a + b/φ. A product makes it at most (a + b) + a/φ, which is φ
/// times as much. A squaring makes it at most 2a + a/φ, which is at most twice as much, since b ≥ a/2.
fn growth_costs(sqr_cost: f64) -> Vec<(f64, f64)> {
    let mut costs = Vec::new();
    let mut golden_power = 1.0;
    // φ^31 > 2^21, which no potential reaches.
    for products in 0..32 {
        let with = |squarings| {
            (
                golden_power * f64::from(1u32 << squarings),
                f64::from(products) + f64::from(squarings) * sqr_cost,
            )
        };
        costs.extend((0..=MAX_BITS as u32 + 1).map(with));
        golden_power *= GOLDEN;
    }
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    for i in (1..costs.len()).rev() {
        costs[i - 1].1 = costs[i - 1].1.min(costs[i].1);
    }
    costs
}

/// A cheaper program than `found` if there is one, or else `found`.
pub(super) fn improve(
    exponent: &BigUint,
    found: Program,
    options: &Options,
    context: &Context,
) -> Result<Program, Interrupted> {
    let Some(target) = exponent.to_u64().filter(|_| exponent.bits() <= MAX_BITS) else { return Ok(found) };
    let budget = match options.effort {
        0 => 1 << 12,
        _ if exponent.bits() <= EXACT_BITS => 1 << 22,
        effort => 1 << (15 + 2 * effort),
    };
    let best_cost = found.cost(options.sqr_cost);
    let growth = if options.sqr_cost > 1.0 { growth_costs(options.sqr_cost) } else { Vec::new() };
    let mut search = Search {
        target,
        options,
        chain: vec![1],
        nodes: vec![Node::Input],
        growth,
        best: found,
        best_cost,
        budget,
        context,
    };
    // With dear squarings `found` can cost hundreds of products too much, and bounds nothing. So first look under
    // ceilings that rise by a product, from the one squaring that every chain has.
    let mut ceiling = if options.sqr_cost > 1.0 { options.sqr_cost } else { best_cost };
    loop {
        search.best_cost = ceiling.min(best_cost);
        search.extend(0.0, 0)?;
        if search.best_cost < ceiling || ceiling >= best_cost {
            break;
        }
        ceiling += 1.0;
    }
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
        let last = self.chain[self.chain.len() - 1];
        if value << steps != self.target {
            // Some step is a sum of two different values: at best, that turns 2v + v into 3v.
            sums = sums.max(1);
            steps += u32::from(((value + last) << (steps - 1)).max((3 * value) << steps >> 2) < self.target);
        }
        let by_steps =
            f64::from(sums) + f64::from(steps.saturating_sub(sums)) * self.options.sqr_cost.min(1.0);
        if self.growth.is_empty() {
            return by_steps;
        }
        // The chain's last value but one is at least half the target. The margin covers the rounding of φ.
        let needed = 0.9999 * self.target as f64 * (GOLDEN + 0.5) / (value as f64 * GOLDEN + last as f64);
        by_steps.max(self.growth[self.growth.partition_point(|&(growth, _)| growth < needed)].1)
    }

    /// Whether the chain so far can run within the limit on registers. A value is alive from its step to its last
    /// reader, and those not `read` yet must outlive the whole.
    fn fits(&self, read: u64) -> bool {
        let length = self.chain.len();
        let mut alive = !read & ((1 << length) - 1);
        length <= self.options.max_registers
            || (1..length).rev().all(|step| {
                let registers = alive.count_ones() as usize;
                alive = self.nodes[step].operands().fold(alive & !(1 << step), |alive, i| alive | 1 << i);
                registers <= self.options.max_registers
            })
    }

    /// Whether this way to make `value` is tried. Mostly only the cheapest is, and among those the most balanced.
    fn tries(&self, value: u64, split: (usize, usize)) -> bool {
        let mut splits = pivot::splits(&self.chain, value);
        if self.options.sqr_cost <= 1.0 {
            return splits.next() == Some(split);
        }
        // Chains of products alone are long, and in few registers they cannot do without the unbalanced splits.
        self.options.max_registers <= 4
            || splits.find(|(high, low)| high != low).is_none_or(|first| first == split)
    }

    /// Tries every next value. Bit i of `read` says that a later value is made from value i.
    fn extend(&mut self, cost: f64, read: u64) -> Result<(), Interrupted> {
        if !self.fits(read) {
            return Ok(());
        }
        let length = self.chain.len();
        let last = self.chain[length - 1];
        if last == self.target {
            if read.count_ones() as usize == length - 1 {
                let program = Program::allocate(&self.nodes);
                if program.registers <= self.options.max_registers && program.beats(&self.best, self.options)
                {
                    self.best_cost = program.cost(self.options.sqr_cost);
                    self.best = program;
                }
            }
            return Ok(());
        }
        if self.budget == 0 || length == 62 {
            return Ok(());
        }
        self.budget -= 1;
        self.context.advance(500.0)?;
        let weight = self.chain.iter().map(|value| value.count_ones()).max().unwrap_or(1);
        // At most so many steps are still affordable, and each after the next at most doubles.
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
                let weight = weight.max(value.count_ones());
                let unread = length as u32 - read.count_ones();
                if value > self.target
                    || cost + self.least_cost(value, weight, unread) > self.best_cost - TOLERANCE
                    || !self.tries(value, (high, low))
                {
                    continue;
                }
                self.chain.push(value);
                self.nodes.push(Node::Sum(high, low));
                self.extend(cost, read)?;
                self.chain.pop();
                self.nodes.pop();
            }
        }
        Ok(())
    }
}
