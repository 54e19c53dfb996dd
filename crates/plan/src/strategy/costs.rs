//! The one cost model, of chains between curves and between surfaces alike, and the price of a strategy in it.

use std::iter::repeat_n;

use super::error::{Error, MAX_LENGTH, MAX_PENDING};
use super::program::{Strategy, StrategyStep};

/// A cost for each number of pending points.
pub(super) type ByPending = [u64; MAX_PENDING + 1];

/// One way to work on one curve: to multiply there, and to take the isogeny from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Formulas {
    pub inverting: bool,
    /// Paid once if any multiplication happens on the curve.
    pub prepare: u64,
    /// Paid in place of `prepare` if none does.
    pub unprepared: u64,
    /// Paid for each multiplication instruction.
    pub call: u64,
    /// Paid for each step that a multiplication on this curve removes.
    pub multiply: u64,
    /// The isogeny, with the push of the pending and the extra points.
    pub isogeny: ByPending,
}

impl Formulas {
    /// Formulas that cost nothing but the isogeny.
    pub fn plain(isogeny: ByPending) -> Self {
        Formulas { inverting: false, prepare: 0, unprepared: 0, call: 0, multiply: 0, isogeny }
    }
}

/// Consecutive steps that cost the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Run {
    pub count: usize,
    /// Paid by a multiplication, on whichever curve, for each of these steps that it removes.
    pub removal: u64,
    /// The choice that each of these steps has: at most one with inversions, after at most one without.
    pub formulas: Vec<Formulas>,
}

/// The costs of a chain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Costs {
    /// In the order of the steps. None is empty.
    pub runs: Vec<Run>,
    /// From 1 to [`MAX_PENDING`].
    pub max_pending: usize,
}

impl Costs {
    /// For each step, the index of its run.
    pub fn run_indices(&self) -> Result<Vec<usize>, Error> {
        let length = self.runs.iter().fold(0usize, |sum, run| sum.saturating_add(run.count));
        if length > MAX_LENGTH {
            return Err(Error::TooLong(length));
        }
        Ok(self.runs.iter().enumerate().flat_map(|(index, run)| repeat_n(index, run.count)).collect())
    }

    /// Checks and prices a strategy given as its [`splits`](Strategy::splits) and its choices of formulas.
    pub fn price(&self, splits: &[usize], inverts: impl Fn(usize) -> bool) -> Result<Strategy, Error> {
        let indices = self.run_indices()?;
        let mut strategy = Strategy::from_splits(indices.len(), splits)?;
        if strategy.max_pending() > self.max_pending {
            return Err(Error::Costs("the strategy keeps too many points pending"));
        }
        strategy.inverting = (0..indices.len()).map(inverts).collect();
        // removals[s] is the cost of removing the steps before s. At most 2^16 instructions, each below 2^81,
        // cannot overflow the total.
        let mut removals = vec![0u128];
        for (s, &index) in indices.iter().enumerate() {
            removals.push(removals[s] + u128::from(self.runs[index].removal));
        }
        let mut total = 0u128;
        let mut prepared = false;
        for step in &strategy.steps {
            let (StrategyStep::Multiply { curve, .. } | StrategyStep::Isogeny { index: curve, .. }) = *step;
            let mut offered = self.runs[indices[curve]].formulas.iter();
            let formulas = offered
                .find(|formulas| formulas.inverting == strategy.inverting[curve])
                .ok_or(Error::Costs("a step uses formulas that were not offered"))?;
            match *step {
                StrategyStep::Multiply { ref steps, .. } => {
                    total += u128::from(formulas.call) + steps.len() as u128 * u128::from(formulas.multiply);
                    total += removals[steps.end] - removals[steps.start];
                    prepared = true;
                }
                StrategyStep::Isogeny { pending, .. } => {
                    total += u128::from(if prepared { formulas.prepare } else { formulas.unprepared });
                    total += u128::from(formulas.isogeny[pending]);
                    prepared = false;
                }
            }
        }
        strategy.cost = total.try_into().unwrap_or(u64::MAX);
        Ok(strategy)
    }
}

/// What a search finds: a tree that is not yet checked or priced.
pub(super) struct Tree {
    /// As [`Strategy::splits`] gives them.
    pub splits: Vec<usize>,
    /// For each step, whether it takes the formulas with inversions.
    pub inverting: Vec<bool>,
    /// Whether every cut was tried, or proved useless.
    pub exact: bool,
}
