//! The search for a dictionary: random starts, then annealing, each judged by the beam search.
//!
//! Work is counted, not timed, and the generator is seeded, so the result is the same on every machine.

use num_bigint::BigUint;

use super::beam::{self, Beam, DIGIT_BITS, LONG_RUN, Place};
use super::dictionary::Dictionary;
use super::pivot::{insert, is_sum};
use super::program::{Program, TOLERANCE};
use super::runs::RunChains;
use super::{Error, Options, windows};

/// The scale, in multiplications, of the losses that the annealing accepts at first.
const HEAT: f64 = 0.3;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(z ^ z >> 31) * bound as u128) >> 64) as usize
    }

    /// Roughly exponential, from exact operations only: a logarithm may differ between machines.
    fn exponential(&mut self) -> f64 {
        f64::from(self.below(1 << 16).trailing_zeros().min(16)) + self.below(1024) as f64 / 1024.0
    }

    fn one_in(&mut self, n: usize) -> bool {
        self.below(n) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// A point of the search space.
#[derive(Clone)]
struct Candidate {
    dictionary: Dictionary,
    /// Which chains long runs get: an index into the short and the lean ones, or none past those.
    chains: usize,
}

/// Makes and changes candidates at random.
struct Proposals<'a> {
    random: Random,
    places: &'a [Place],
    bits: usize,
    /// The length of the leading run of ones, and the lengths of all long ones.
    leading_run: usize,
    runs: Vec<usize>,
    /// The positions at which a one follows a zero, or starts the exponent.
    edges: Vec<usize>,
    max_registers: usize,
}

impl<'a> Proposals<'a> {
    fn new(places: &'a [Place], bits: usize, max_registers: usize) -> Self {
        let edges: Vec<_> =
            (0..bits).filter(|&i| places[i].ones > 0 && (i == 0 || places[i - 1].ones == 0)).collect();
        let leading_run = bits - edges[edges.len() - 1];
        let runs = edges.iter().map(|&i| places[i].ones).filter(|&ones| ones >= LONG_RUN / 2).collect();
        Self { random: Random(0), places, bits, leading_run, runs, edges, max_registers }
    }

    /// A fresh candidate, of about the size that suits the irregular part of the exponent.
    fn start(&mut self) -> Candidate {
        let irregular = 4 * self.edges.len();
        let usual = 2 * irregular / (irregular.ilog2() as usize).pow(2) + irregular.isqrt() / 4;
        let size = (usual * (5 + self.random.below(9)) / 10).min(self.max_registers.saturating_add(1)).max(1);
        let joined = self.random.below(4) < [0, 1, 3][(2 * self.leading_run / LONG_RUN).min(2)];
        let mut dictionary = Dictionary::new(if joined { vec![1] } else { self.chain_to_prefix(size) });
        while dictionary.values.len() < size {
            self.add_sum(&mut dictionary.values);
        }
        if joined {
            self.regrow_runs(&mut dictionary);
        }
        let chains = if self.max_registers < 2 * usual + 8 { self.random.below(5) / 2 } else { 0 };
        self.fitted(Candidate { dictionary, chains })
    }

    /// A chain of about `size` values to the leading bits of the exponent. Euclid's algorithm makes one
    /// with few doublings, so that nearly every value is a new digit and saves a squaring too.
    fn chain_to_prefix(&mut self, size: usize) -> Vec<u64> {
        let width = (size * (5 + self.random.below(3)) / 10 + 1).min(self.bits).min(28);
        let prefix = self.places[self.bits - width].word;
        let attempt = |_| {
            let (mut a, mut b) = (prefix, prefix / 2 + 1 + self.random.below(prefix as usize / 4 + 1) as u64);
            let mut values = vec![1, a];
            while a > 1 {
                (a, b) = match (a - b.min(a), a % 2) {
                    (0, _) => (a, 1),
                    (rest, 0) if rest > 2 * b || b == 1 => ((a / 2).max(b), (a / 2).min(b)),
                    (rest, _) if rest > 4 * b => (a - 1, b),
                    (rest, _) => (rest.max(b), rest.min(b)),
                };
                values.extend([a, b]);
            }
            values.sort_unstable();
            values.dedup();
            values
        };
        (0..6).map(attempt).min_by_key(Vec::len).expect("six attempts")
    }

    fn add_sum(&mut self, values: &mut Vec<u64>) {
        let high = self.random.below(values.len()).max(self.random.below(values.len()));
        let sum = values[high] + self.random.pick(values);
        if sum >> (DIGIT_BITS - 2) == 0 {
            insert(values, sum);
        }
    }

    /// Adds `target` if that takes at most one more value, which is not `banned`.
    fn reach(&mut self, values: &mut Vec<u64>, target: u64, banned: u64) {
        if !is_sum(values, target) {
            let differences = values.iter().take_while(|&&value| value < target).map(|value| target - value);
            let helpers = differences.chain(target.is_multiple_of(2).then_some(target / 2));
            let helpers: Vec<_> =
                helpers.filter(|&helper| helper != banned && is_sum(values, helper)).collect();
            if helpers.is_empty() {
                return;
            }
            insert(values, self.random.pick(&helpers));
        }
        insert(values, target);
    }

    /// Removes a value, and those built on it that cannot be reached another way.
    fn remove(&mut self, values: &mut Vec<u64>) {
        if values.len() > 1 {
            let above = values.split_off(1 + self.random.below(values.len() - 1));
            above[1..].iter().for_each(|&value| self.reach(values, value, above[0]));
        }
    }

    /// Cuts the chain of runs somewhere and grows it towards the leading run, or another.
    fn regrow_runs(&mut self, dictionary: &mut Dictionary) {
        let mut lengths: Vec<_> = dictionary.small_runs().collect();
        let runs = &mut dictionary.runs;
        runs.truncate(self.random.below(runs.len() + 1));
        if runs.is_empty() {
            runs.push(self.random.pick(&lengths).max(self.random.pick(&lengths)));
        }
        lengths.extend(&runs[1..]);
        let goal = if self.leading_run >= LONG_RUN / 2 {
            self.leading_run
        } else {
            self.random.pick(&self.runs) / 2
        };
        loop {
            let last = runs[runs.len() - 1];
            let joins: Vec<_> = lengths
                .iter()
                .filter(|&&low| low <= last && last + low <= goal)
                .map(|low| last + low)
                .collect();
            // A length is promising if doublings take it to a run of the exponent, but for a known rest.
            let run = self.random.pick(&self.runs);
            let promising = |&length: &usize| {
                let rest = run.checked_sub(length << (run / length).max(1).ilog2());
                rest.is_some_and(|rest| rest == 0 || lengths.contains(&rest))
            };
            let promising: Vec<_> = joins.iter().copied().filter(promising).collect();
            let next = match self.random.below(4) {
                _ if joins.is_empty() => return,
                0 | 1 if !promising.is_empty() => {
                    self.random.pick(&promising).max(self.random.pick(&promising))
                }
                0..=2 if 2 * last <= goal => 2 * last,
                _ => self.random.pick(&joins),
            };
            runs.push(next);
            lengths.push(next);
        }
    }

    /// A neighbour of `candidate`.
    fn change(&mut self, candidate: &Candidate) -> Candidate {
        let Candidate { mut dictionary, mut chains } = candidate.clone();
        let had_runs = !dictionary.runs.is_empty();
        let mut regrow = false;
        for _ in 0..1 + self.random.below(3) {
            let values = &mut dictionary.values;
            match self.random.below(if had_runs { 13 } else { 10 }) {
                0..=3 => self.remove(values),
                4..=6 => self.add_sum(values),
                7 => {
                    let window =
                        self.places[self.random.pick(&self.edges)].word & ((4 << self.random.below(12)) - 1);
                    self.reach(values, window, 0);
                }
                8 => {
                    let width = values[values.len() - 1].ilog2() as usize + 1 + self.random.below(3);
                    let prefix = self.places[self.bits.saturating_sub(width.min(DIGIT_BITS - 2))].word;
                    self.reach(values, prefix, 0);
                }
                9 if self.max_registers < values.len() + 8 => {
                    dictionary.transient.pop();
                    chains = if self.random.one_in(4) { self.random.below(3) } else { chains };
                }
                9 if !had_runs && !self.random.one_in(8) => self.add_sum(values),
                9 | 10 => {
                    let length = 2 + self.random.below(values[values.len() - 1].ilog2() as usize + 1);
                    self.reach(values, (1 << length.min(DIGIT_BITS - 2)) - 1, 0);
                    if had_runs
                        && dictionary.small_runs().any(|small| small == length)
                        && length < dictionary.runs[0]
                    {
                        dictionary.runs.insert(0, length);
                    }
                    regrow |= self.random.one_in(2);
                }
                _ => regrow = true,
            }
        }
        let longest = dictionary.runs.last().copied();
        dictionary.trim_runs();
        if !self.runs.is_empty() && (regrow || dictionary.runs.last().copied() != longest) {
            self.regrow_runs(&mut dictionary);
        }
        self.fitted(Candidate { dictionary, chains })
    }

    /// Leaves a register for the accumulator by making values transient.
    fn fitted(&mut self, mut candidate: Candidate) -> Candidate {
        candidate.dictionary.trim_runs();
        let Dictionary { values, transient, .. } = &mut candidate.dictionary;
        transient.retain(|value| values.contains(value));
        while values.len() - transient.len() >= self.max_registers {
            let value = self.random.pick(values);
            let is_double = value.is_multiple_of(2) && values.contains(&(value / 2));
            if !transient.contains(&value)
                && (is_double || self.random.one_in(if value == 1 { 64 } else { 8 }))
            {
                transient.insert(self.random.below(transient.len() + 1), value);
            }
        }
        candidate
    }
}

/// Prices candidates and remembers the best program.
struct Judge<'a> {
    beam: Beam<'a>,
    chains: Vec<RunChains>,
    options: &'a Options,
    best: Program,
    best_cost: f64,
}

impl Judge<'_> {
    /// The cost of `candidate`, which loses its unused values, if it is below `bound` and fits.
    fn price(&mut self, candidate: &mut Candidate, width: usize, bound: f64) -> Option<f64> {
        let Options { sqr_cost, max_registers, .. } = *self.options;
        let (dictionary, chains) = (&mut candidate.dictionary, self.chains.get(candidate.chains));
        self.beam.work += 200 + (dictionary.values.len() as u64).pow(2);
        let least = dictionary.values.len().saturating_sub(4) as f64 * sqr_cost.min(1.0);
        let (cost, mut summands) = self.beam.search(&dictionary.digits(), chains, width, bound - least)?;
        let cost = cost + dictionary.prune(&mut summands, sqr_cost);
        if cost >= bound {
            return None;
        }
        let may_overflow = dictionary.values.len() + dictionary.runs.len() + 8 > max_registers;
        if may_overflow || cost < self.best_cost - TOLERANCE {
            let program = dictionary.expansion(&summands, chains).program();
            self.beam.work += 16 * program.steps.len() as u64;
            if program.registers > max_registers {
                return None;
            }
            if program.beats(&self.best, sqr_cost) {
                (self.best_cost, self.best) = (program.cost(sqr_cost), program);
            }
        }
        Some(cost)
    }
}

/// The cheapest program found with the work that `options.effort` allows.
pub(super) fn search(
    exponent: &BigUint,
    options: &Options,
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Program, Error> {
    let bits = exponent.bits() as usize;
    let places = beam::places(exponent);
    let mut proposals = Proposals::new(&places, bits, options.max_registers);
    // Below 2^10 the exhaustive search follows, and only needs a bound.
    let effort = if bits <= 10 { 0 } else { options.effort };
    let chains = match proposals.runs.iter().max() {
        Some(&run) if run >= LONG_RUN => {
            let longest = bits.min(run + 2 * LONG_RUN);
            vec![RunChains::short(longest, if effort == 0 { 2 } else { 32 }), RunChains::lean(longest)]
        }
        _ => Vec::new(),
    };
    let best = windows::binary(exponent);
    let best_cost = best.cost(options.sqr_cost);
    let mut judge = Judge { beam: Beam::new(&places, options.sqr_cost), chains, options, best, best_cost };

    let budget = if effort == 0 { 250 * bits as u64 } else { (2000 * bits.min(4096) as u64) << (2 * effort) };
    let width = (2 << effort).max(8);
    // An exponent of few runs has few good dictionaries, far apart; fresh starts find them sooner.
    let rounds = u64::from(effort.max(1) * if proposals.edges.len() < bits / 8 { effort.max(1) } else { 1 });
    let sampling = if effort == 0 { 0.5 } else { 0.25 };
    for round in 0..rounds {
        let begin = judge.beam.work;
        let share = (budget * (round + 1) / rounds).saturating_sub(begin);
        let mut current: Option<(f64, Candidate)> = None;
        while judge.beam.work - begin < share {
            if interrupted() {
                return Err(Error::Interrupted);
            }
            let progress = (judge.beam.work - begin) as f64 / share as f64;
            let (bound, mut candidate) = match &current {
                Some((cost, candidate)) if progress > sampling => {
                    let allowance = HEAT * (1.0 - progress) * proposals.random.exponential();
                    (cost + allowance + TOLERANCE, proposals.change(candidate))
                }
                _ => (current.as_ref().map_or(f64::INFINITY, |current| current.0), proposals.start()),
            };
            if let Some(cost) = judge.price(&mut candidate, width, bound) {
                current = Some((cost, candidate));
            }
        }
    }
    Ok(judge.best)
}
