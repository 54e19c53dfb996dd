//! The cost model of a chain of isogenies between curves.

use std::iter::repeat_n;
use std::sync::Arc;

use super::uniform::{self, Formulas};
use super::{Cache, Error, MAX_LENGTH, MAX_PENDING, Step, Strategy, mixed, saturate};

static CACHE: Cache<Chain> = Cache::new();

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepCost {
    pub multiply: u64,
    /// By the number of pending points, with the extra points included.
    pub push: [u64; MAX_PENDING + 1],
}

impl StepCost {
    pub fn is_affine(&self) -> bool {
        let slope = self.push[1].checked_sub(self.push[0]);
        slope.is_some() && self.push.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == slope)
    }

    fn formulas(&self) -> Formulas {
        let (multiply, isogeny) = (self.multiply as f64, self.push.map(|cost| cost as f64).into());
        Formulas { inverting: false, prepare: 0.0, call: 0.0, multiply, isogeny, unprepared: 0.0 }
    }
}

/// The costs of a chain's steps, in the order they are taken and in any one unit.
///
/// ```
/// use isogenie_plan::strategy::Chain;
///
/// // A 2-isogeny, then 107 4-isogenies that push four points for the price of one; 3 extra points.
/// let chain = Chain::new(3).steps(1, 6, 4).steps_in_lanes(107, 12, |k| 8 * k.div_ceil(4) as u64);
/// let strategy = chain.optimal()?;
/// assert!(strategy.is_optimal() && strategy.check().is_ok());
/// # Ok::<(), isogenie_plan::strategy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chain {
    counts: Vec<usize>,
    costs: Vec<StepCost>,
    extra_points: usize,
    max_pending: usize,
}

impl Chain {
    /// An empty chain. `extra_points` are pushed through every step, beside the pending ones.
    pub fn new(extra_points: usize) -> Self {
        Self { counts: Vec::new(), costs: Vec::new(), extra_points, max_pending: MAX_PENDING }
    }

    /// Appends `count` steps. `multiply` is the cost of multiplying a point by one step's degree,
    /// and `evaluate` that of pushing one point through one step.
    #[must_use]
    pub fn steps(self, count: usize, multiply: u64, evaluate: u64) -> Self {
        self.steps_in_lanes(count, multiply, |k| evaluate.saturating_mul(k as u64))
    }

    /// Appends `count` steps through which `k` points at once, extra ones included, cost `push(k)`.
    #[must_use]
    pub fn steps_in_lanes(mut self, count: usize, multiply: u64, push: impl Fn(usize) -> u64) -> Self {
        let push = std::array::from_fn(|k| push(k.saturating_add(self.extra_points)));
        let cost = StepCost { multiply, push };
        match self.counts.last_mut() {
            Some(last) if self.costs.last() == Some(&cost) => *last = last.saturating_add(count),
            _ if count == 0 => {}
            _ => {
                self.counts.push(count);
                self.costs.push(cost);
            }
        }
        self
    }

    /// Lowers the limit on pending points, which is kept within `1..=MAX_PENDING`.
    #[must_use]
    pub fn max_pending(mut self, limit: usize) -> Self {
        self.max_pending = limit.clamp(1, MAX_PENDING);
        self
    }

    /// The cheapest strategy, from the cache if it was planned before.
    ///
    /// The search is exact at every length when the steps after the first are alike and pushing more
    /// points never costs less. For unlike steps it is exact up to 660 steps, or about 200 in lanes;
    /// longer chains are planned in blocks, and [`Strategy::is_optimal`] says so.
    pub fn optimal(&self) -> Result<Arc<Strategy>, Error> {
        CACHE.get_or_plan(self, || {
            let steps = self.cost_indices()?;
            let strategy = match steps[..] {
                [] | [_] => Strategy { optimal: true, ..Strategy::from_splits(steps.len(), &[])? },
                [first, second, ..] if second == self.costs.len() - 1 => {
                    let rest = self.costs[second].formulas();
                    let first = Formulas { multiply: rest.multiply, ..self.costs[first].formulas() };
                    uniform::plan(steps.len(), self.max_pending, &[first], &[rest])?
                }
                _ => mixed::plan(&self.costs, &steps, self.max_pending)?,
            };
            self.priced(&steps, strategy)
        })
    }

    /// Checks and prices a strategy given as its [`splits`](Strategy::splits).
    pub fn price(&self, splits: &[usize]) -> Result<Strategy, Error> {
        let steps = self.cost_indices()?;
        self.priced(&steps, Strategy::from_splits(steps.len(), splits)?)
    }

    /// Each step's index in `costs`.
    fn cost_indices(&self) -> Result<Vec<usize>, Error> {
        let length = self.counts.iter().fold(0usize, |sum, &count| sum.saturating_add(count));
        if length > MAX_LENGTH {
            return Err(Error::TooLong(length));
        }
        Ok(self.counts.iter().enumerate().flat_map(|(index, &count)| repeat_n(index, count)).collect())
    }

    fn priced(&self, indices: &[usize], strategy: Strategy) -> Result<Strategy, Error> {
        if strategy.max_pending() > self.max_pending {
            return Err(Error::Costs("the strategy keeps too many points pending"));
        }
        let mut before = vec![0u128];
        for (s, &index) in indices.iter().enumerate() {
            before.push(before[s] + u128::from(self.costs[index].multiply));
        }
        let cost = strategy.steps.iter().map(|step| match *step {
            Step::Multiply { ref steps, .. } => before[steps.end] - before[steps.start],
            Step::Isogeny { index, pending } => self.costs[indices[index]].push[pending].into(),
        });
        Ok(Strategy { cost: saturate(cost.sum()), ..strategy })
    }
}
