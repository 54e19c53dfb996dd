//! Random dictionaries, and random changes to them.

use super::beam::{DIGIT_BITS, LONG_RUN, Place};
use super::dictionary::Dictionary;
use super::pivot::{insert, is_sum};

/// SplitMix64.
pub(super) struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(z ^ z >> 31) * bound as u128) >> 64) as usize
    }

    /// Roughly exponential, from exact operations only: a logarithm may differ between machines.
    pub fn exponential(&mut self) -> f64 {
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
pub(super) struct Candidate {
    pub dictionary: Dictionary,
    /// Which chains long runs get: an index into the short and the lean ones, or none past those.
    pub chains: usize,
}

/// Makes and changes candidates at random.
pub(super) struct Proposals<'a> {
    pub random: Random,
    places: &'a [Place],
    bits: usize,
    /// The length of the leading run of ones, and the lengths of all long ones.
    leading_run: usize,
    pub runs: Vec<usize>,
    /// The positions at which a one follows a zero, or starts the exponent.
    edges: Vec<usize>,
    max_registers: usize,
}

impl<'a> Proposals<'a> {
    pub fn new(places: &'a [Place], bits: usize, max_registers: usize) -> Self {
        let edges: Vec<_> =
            (0..bits).filter(|&i| places[i].ones > 0 && (i == 0 || places[i - 1].ones == 0)).collect();
        let leading_run = bits - edges[edges.len() - 1];
        let runs = edges.iter().map(|&i| places[i].ones).filter(|&ones| ones >= LONG_RUN / 2).collect();
        Self { random: Random(0), places, bits, leading_run, runs, edges, max_registers }
    }

    /// Whether the exponent is a few long runs, mostly.
    pub fn is_sparse(&self) -> bool {
        self.edges.len() < (self.bits / 12).max(12).min(self.bits / 8) && !self.runs.is_empty()
    }

    /// The lengths of all runs of ones, from the lowest.
    pub fn all_runs(&self) -> Vec<usize> {
        self.edges.iter().map(|&i| self.places[i].ones).collect()
    }

    /// A fresh candidate, of about the size that suits the irregular part of the exponent.
    pub fn start(&mut self) -> Candidate {
        let irregular = 4 * self.edges.len();
        let usual = 2 * irregular / (irregular.ilog2() as usize).pow(2) + irregular.isqrt() / 4;
        let size = (usual * (5 + self.random.below(9)) / 10).min(self.max_registers.saturating_add(1)).max(1);
        let sparse = self.is_sparse();
        let odds = [2 * usize::from(sparse), 1 + usize::from(sparse), 3];
        let joined = self.random.below(4) < odds[(2 * self.leading_run / LONG_RUN).min(2)];
        let values = if joined { vec![1] } else { self.chain_to_prefix(size) };
        let mut dictionary = Dictionary::new(values, self.leading_run);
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
        let whole = self.bits < DIGIT_BITS - 2 && self.random.one_in(2);
        let width = if whole { self.bits } else { (size * (5 + self.random.below(3)) / 10 + 1).min(28) };
        let prefix = self.places[self.bits.saturating_sub(width)].word;
        let attempt = |_| {
            let mut values = self.euclid(prefix, 0);
            values.sort_unstable();
            values.dedup();
            values
        };
        (0..6).map(attempt).min_by_key(Vec::len).expect("six attempts")
    }

    /// The values of a chain through `a` and the smaller `b`, along the continued fraction of a/b. If `b`
    /// asks for nothing, a random one takes its place.
    fn euclid(&mut self, a: u64, b: u64) -> Vec<u64> {
        if a <= 3 || (a.is_power_of_two() && b <= 1) {
            return (0..=a.ilog2()).map(|shift| 1 << shift).chain([a]).collect();
        }
        let b = match b {
            2.. => b,
            _ if self.random.one_in(2) || self.bits >= DIGIT_BITS => {
                a / 2 + 1 + self.random.below(a as usize / 4) as u64
            }
            _ => a >> (1 + self.random.below(a.ilog2() as usize - 1)),
        };
        let mut values = self.euclid(b, a % b);
        values.extend(self.euclid(a / b, 0).into_iter().map(|multiple| multiple * b).chain([a]));
        values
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

    /// Cuts the chain of runs somewhere and grows it towards the leading run, or else another.
    fn regrow_runs(&mut self, dictionary: &mut Dictionary) {
        let mut lengths: Vec<_> = dictionary.small_runs().collect();
        dictionary.runs.truncate(self.random.below(dictionary.runs.len() + 1));
        if dictionary.runs.is_empty() {
            dictionary.runs.push(self.random.pick(&lengths).max(self.random.pick(&lengths)));
        }
        lengths.extend(&dictionary.runs[1..]);
        let other = self.random.pick(&self.runs);
        let mut goal =
            if self.leading_run < LONG_RUN / 2 { other >> self.random.below(3) } else { self.leading_run };
        loop {
            let last = dictionary.runs[dictionary.runs.len() - 1];
            let trunk = dictionary.trunk(dictionary.runs.len());
            if trunk == self.leading_run && trunk > 1 {
                goal = if self.random.one_in(4) { trunk } else { self.random.pick(&self.runs) };
            }
            let joins =
                lengths.iter().map(|low| trunk + low).filter(|&length| last < length && length <= goal);
            let joins: Vec<_> = joins.collect();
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
                0..=2 if joins.contains(&(2 * last)) => 2 * last,
                _ => self.random.pick(&joins),
            };
            dictionary.runs.push(next);
            lengths.push(next);
        }
    }

    /// A neighbour of `candidate`.
    pub fn change(&mut self, candidate: &Candidate) -> Candidate {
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
