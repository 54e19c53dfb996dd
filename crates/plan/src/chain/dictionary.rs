//! The powers that a chain makes first and then multiplies into its accumulator.
//!
//! The run Rₐ = 2^a − 1 is joined from two shorter ones: Rₐ₊ᵦ = Rₐ·2^b + Rᵦ. Its squarings are not lost if
//! the accumulator starts from it, or from a value on the way to it.

use super::beam::{DIGIT_BITS, Digit, Summand};
use super::horner::{Expansion, Term};
use super::pivot::{self, splits};
use super::program::Node;
use super::runs::RunChains;

/// An addition chain of small values, and on top of it a chain of runs of ones.
#[derive(Clone, Debug)]
pub(super) struct Dictionary {
    /// Increasing from 1; each is the sum of two others.
    pub values: Vec<u64>,
    /// Values that only help to make others, and then give up their register.
    pub transient: Vec<u64>,
    /// Increasing lengths of runs, or none. The first is among the values. Each later one joins its
    /// [`Self::trunk`] to a run that is among the values or comes earlier.
    pub runs: Vec<usize>,
    /// The length of the run with which the exponent starts.
    leading_run: usize,
}

fn ones(length: usize) -> Option<u64> {
    (length <= DIGIT_BITS).then(|| (1 << length) - 1)
}

impl Dictionary {
    pub fn new(values: Vec<u64>, leading_run: usize) -> Self {
        Self { values, transient: Vec::new(), runs: Vec::new(), leading_run }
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
        let joined = || Some(self.values.len() + self.runs.get(1..)?.binary_search(&length).ok()?);
        self.small_run(length).or_else(joined)
    }

    /// The run that is shifted to make the `i`-th: the one before it, except that runs longer than the
    /// leading run all branch off that one, since the accumulator must shift it anyway.
    pub fn trunk(&self, i: usize) -> usize {
        let branches = self.leading_run > 1 && self.runs[..i].contains(&self.leading_run);
        if branches { self.leading_run } else { self.runs[i - 1] }
    }

    /// Drops the runs that can no longer be made.
    pub fn trim_runs(&mut self) {
        let base = self.runs.iter().rposition(|&length| self.small_run(length).is_some());
        self.runs.drain(..base.unwrap_or(self.runs.len()));
        let broken = (1..self.runs.len()).find(|&i| self.run(self.runs[i] - self.trunk(i)).is_none());
        self.runs.truncate(broken.unwrap_or(self.runs.len()));
    }

    /// The values, then the joined runs. Two more can lead the sum: the shifted trunk of the last run, and
    /// the last run plus 1.
    pub fn digits(&self) -> Vec<Digit> {
        let small = self.values.iter().map(|value| Digit::small(*value, !self.transient.contains(value)));
        let mut digits: Vec<_> = small.chain(self.runs.iter().skip(1).map(|&run| Digit::run(run))).collect();
        if let [_, .., last] = self.runs[..] {
            let trunk = self.trunk(self.runs.len() - 1);
            digits.push(Digit { shift: last - trunk, kept: false, ..Digit::run(trunk) });
            digits.push(Digit { shift: last, kept: false, ..Digit::run(1) });
        }
        digits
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
        let joins = self.runs.len().saturating_sub(1);
        // In the order of `digits`: the values, the joined runs, the shifted trunk, and the last run plus 1.
        let mut needed = vec![false; count + joins + 2];
        summands.iter().for_each(|summand| needed[usize::from(summand.digit)] = true);
        let mut cost = f64::from(needed[count + joins + 1]);
        needed[count + joins - 1] |= needed[count + joins] || needed[count + joins + 1];
        needed[count + joins] = true;
        for i in (1..=joins).rev() {
            if needed[count + i - 1] {
                let parts = [self.trunk(i), self.runs[i] - self.trunk(i)];
                parts.into_iter().filter_map(|length| self.run(length)).for_each(|part| needed[part] = true);
            }
        }
        let mut kept = [true].into_iter().chain(needed[count..].iter().copied());
        self.runs.retain(|_| kept.next() == Some(true));
        if let [base, .., last] = self.runs[..] {
            let shifts = self.shifts_of_base();
            // A product for each join, and a squaring for each bit from the first run to the last.
            cost += (self.runs.len() - 1) as f64 + (last - base - shifts.len()) as f64 * sqr_cost;
            shifts.into_iter().for_each(|shift| needed[shift] = true);
        } else {
            self.runs.clear();
        }
        needed[0] = true;
        for i in (1..count).rev() {
            if needed[i] {
                let lacking =
                    |&(a, b): &(usize, usize)| u8::from(!needed[a]) + u8::from(a != b && !needed[b]);
                let (a, b) = splits(&self.values, self.values[i]).min_by_key(lacking).expect("a chain");
                needed[a] = true;
                needed[b] = true;
                cost += if a == b { sqr_cost } else { 1.0 };
            }
        }
        let before = |n: &mut u16, &needed: &bool| Some(std::mem::replace(n, *n + u16::from(needed)));
        let index: Vec<_> = needed.iter().scan(0, before).collect();
        summands.iter_mut().for_each(|summand| summand.digit = index[usize::from(summand.digit)]);
        let mut needed = needed.into_iter();
        self.values.retain(|_| needed.next() == Some(true));
        self.transient.retain(|value| self.values.contains(value));
        cost
    }

    pub fn expansion(&self, summands: &[Summand], chains: Option<&RunChains>) -> Expansion {
        let mut table = pivot::table(&self.values);
        let mut entries: Vec<usize> = (0..table.len()).collect();
        let mut add = |a, b| {
            table.push(Node::Sum(a, b));
            table.len() - 1
        };
        // The entry `high` holds the run `trunk`, shifted by `shift`.
        let shifts = self.shifts_of_base();
        let mut trunk = self.runs.first().copied();
        let mut shift = shifts.len();
        let mut high = shifts.last().copied();
        for (i, &length) in self.runs.iter().enumerate().skip(1) {
            let entry = |length| entries[self.run(length).expect("the runs are trimmed")];
            let low = length - self.trunk(i);
            if trunk.replace(self.trunk(i)) != trunk {
                shift = 0;
                high = None;
            }
            let shifted = (shift..low).fold(high.unwrap_or(entry(self.trunk(i))), |high, _| add(high, high));
            shift = low;
            high = Some(shifted);
            entries.push(add(shifted, entry(low)));
        }
        if let Some(high) = high {
            entries.extend([high, add(entries[entries.len() - 1], 0)]);
        }
        let term = |summand: &Summand| Term {
            position: summand.position.into(),
            digit: entries[usize::from(summand.digit)],
            negative: false,
            run: chains.filter(|_| summand.run > 0).map_or(Vec::new(), |c| c.chain(summand.run.into())),
        };
        Expansion::new(table, summands.iter().map(term).collect())
    }
}
