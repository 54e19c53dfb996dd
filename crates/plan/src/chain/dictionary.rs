//! The powers that a chain makes first and then multiplies into its accumulator.

use super::beam::{DIGIT_BITS, Digit, Summand};
use super::horner::{Expansion, Term};
use super::pivot::{self, splits};
use super::program::Node;
use super::runs::RunChains;

/// An addition chain of small values, and on top of it a star chain of runs of ones.
#[derive(Clone, Debug)]
pub(super) struct Dictionary {
    /// Increasing from 1; each is the sum of two others.
    pub values: Vec<u64>,
    /// Values that only help to make others, and then give up their register.
    pub transient: Vec<u64>,
    /// Lengths of runs of ones. The first is among the values; each later one is its predecessor joined
    /// to a run that is among the values or comes earlier. May be empty.
    pub runs: Vec<usize>,
}

fn ones(length: usize) -> Option<u64> {
    (length <= DIGIT_BITS).then(|| (1 << length) - 1)
}

impl Dictionary {
    pub fn new(values: Vec<u64>) -> Self {
        Self { values, transient: Vec::new(), runs: Vec::new() }
    }

    /// The lengths of the runs among the values.
    pub fn small_runs(&self) -> impl Iterator<Item = usize> {
        self.values.iter().filter(|&&value| value & (value + 1) == 0).map(|value| value.count_ones() as usize)
    }

    fn small_run(&self, length: usize) -> Option<usize> {
        self.values.binary_search(&ones(length)?).ok()
    }

    /// The index in [`Self::digits`] of the run of this length.
    fn run(&self, length: usize) -> Option<usize> {
        self.small_run(length)
            .or_else(|| Some(self.values.len() + self.runs.get(1..)?.binary_search(&length).ok()?))
    }

    /// Drops the runs that can no longer be made.
    pub fn trim_runs(&mut self) {
        let Some(base) = self.runs.iter().rposition(|&length| self.small_run(length).is_some()) else {
            return self.runs.clear();
        };
        self.runs.drain(..base);
        let joins = |pair: &&[usize]| pair[1] <= 2 * pair[0] && self.run(pair[1] - pair[0]).is_some();
        self.runs.truncate(1 + self.runs.windows(2).take_while(joins).count());
    }

    /// The values, then the joined runs.
    pub fn digits(&self) -> Vec<Digit> {
        let small = self.values.iter().map(|value| Digit::small(*value, !self.transient.contains(value)));
        small.chain(self.runs.iter().skip(1).map(|&length| Digit::run(length))).collect()
    }

    /// The indices of the values that are the first run shifted by 1, 2, …, as far as its join needs.
    fn shifts_of_base(&self) -> Vec<usize> {
        let [base, next, ..] = self.runs[..] else { return Vec::new() };
        let shifted = |shift| self.values.binary_search(&(ones(base)? << shift)).ok();
        (1..=(next - base).min(63 - base)).map_while(shifted).collect()
    }

    /// Drops whatever `summands` do not need, renumbers their digits, and returns the cost of the rest.
    pub fn prune(&mut self, summands: &mut [Summand], sqr_cost: f64) -> f64 {
        let count = self.values.len();
        let mut needed = vec![false; count + self.runs.len().saturating_sub(1)];
        summands.iter().for_each(|summand| needed[usize::from(summand.digit)] = true);
        let joins = needed[count..].iter().rposition(|&needed| needed).map_or(0, |last| last + 1);
        needed[count..count + joins].fill(true);
        self.runs.truncate(if joins == 0 { 0 } else { joins + 1 });
        let mut cost = 0.0;
        if let [base, .., last] = self.runs[..] {
            let shifts = self.shifts_of_base();
            cost = joins as f64 + (last - base - shifts.len()) as f64 * sqr_cost;
            let lengths = self.runs.windows(2).map(|pair| pair[1] - pair[0]).chain([base]);
            lengths.filter_map(|length| self.small_run(length)).chain(shifts).for_each(|i| needed[i] = true);
        }
        needed[0] = true;
        for i in (1..count).rev() {
            if needed[i] {
                let lacking =
                    |&(a, b): &(usize, usize)| usize::from(!needed[a]) + usize::from(a != b && !needed[b]);
                let (a, b) = splits(&self.values, self.values[i]).min_by_key(lacking).expect("a chain");
                (needed[a], needed[b]) = (true, true);
                cost += if a == b { sqr_cost } else { 1.0 };
            }
        }
        let index: Vec<u16> =
            needed.iter().scan(0, |n, &needed| Some(std::mem::replace(n, *n + u16::from(needed)))).collect();
        summands.iter_mut().for_each(|summand| summand.digit = index[usize::from(summand.digit)]);
        let mut needed = needed.into_iter();
        self.values.retain(|_| needed.next() == Some(true));
        self.transient.retain(|value| self.values.contains(value));
        cost
    }

    pub fn expansion(&self, summands: &[Summand], chains: Option<&RunChains>) -> Expansion {
        let mut table = pivot::table(&self.values);
        let mut entries: Vec<usize> = (0..table.len()).collect();
        let mut shifts = self.shifts_of_base();
        for pair in self.runs.windows(2) {
            let entry = |length| entries[self.run(length).expect("the runs are trimmed")];
            let mut high = shifts.last().copied().unwrap_or(entry(pair[0]));
            for _ in std::mem::take(&mut shifts).len()..pair[1] - pair[0] {
                table.push(Node::Sum(high, high));
                high = table.len() - 1;
            }
            table.push(Node::Sum(high, entry(pair[1] - pair[0])));
            entries.push(table.len() - 1);
        }
        let term = |summand: &Summand| Term {
            position: summand.position.into(),
            digit: entries[usize::from(summand.digit)],
            run: chains.filter(|_| summand.run > 0).map_or(Vec::new(), |c| c.chain(summand.run.into())),
        };
        Expansion::new(table, summands.iter().map(term).collect())
    }
}
