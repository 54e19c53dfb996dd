//! The costs of a chain of isogenies between curves.

use std::sync::Arc;

use isogenie_context::Context;

use super::costs::{Costs, Formulas, Run};
use super::error::{Error, MAX_PENDING};
use super::program::Strategy;
use super::search;

/// The costs of a chain's steps, in the order they are taken and in any one unit.
///
/// ```
/// use isogenie_plan::strategy::CurveChain;
///
/// // A 2-isogeny, then 107 4-isogenies that push four points for the price of one; 3 extra points.
/// let chain = CurveChain::new(3).steps(1, 6, 4).steps_in_lanes(107, 12, |k| 8 * k.div_ceil(4) as u64);
/// let strategy = chain.optimal()?;
/// assert!(strategy.is_optimal() && strategy.check().is_ok());
/// # Ok::<(), isogenie_plan::strategy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CurveChain {
    costs: Costs,
    extra_points: usize,
}

impl CurveChain {
    /// An empty chain. `extra_points` are pushed through every step, beside the pending ones.
    pub fn new(extra_points: usize) -> Self {
        Self { costs: Costs { runs: Vec::new(), max_pending: MAX_PENDING }, extra_points }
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
        let isogeny = std::array::from_fn(|pending| push(pending.saturating_add(self.extra_points)));
        let formulas = vec![Formulas::plain(isogeny)];
        match self.costs.runs.last_mut() {
            Some(last) if last.removal == multiply && last.formulas == formulas => {
                last.count = last.count.saturating_add(count);
            }
            _ if count == 0 => {}
            _ => self.costs.runs.push(Run { count, removal: multiply, formulas }),
        }
        self
    }

    /// Lowers the limit on pending points, which is kept from 1 to 32.
    #[must_use]
    pub fn max_pending(mut self, limit: usize) -> Self {
        self.costs.max_pending = limit.clamp(1, MAX_PENDING);
        self
    }

    /// The cheapest strategy.
    ///
    /// The search is exact at every length when the steps after the first are alike and pushing more
    /// points never costs less. For unlike steps it is exact up to 660 steps, or about 200 in lanes;
    /// longer chains are planned in blocks, and [`Strategy::is_optimal`] says so.
    pub fn optimal(&self) -> Result<Arc<Strategy>, Error> {
        self.optimal_in(&Context::new())
    }

    /// [`optimal`](Self::optimal), which the context's monitor can stop.
    pub fn optimal_in(&self, context: &Context) -> Result<Arc<Strategy>, Error> {
        search::optimal(&self.costs, context)
    }

    /// Checks and prices a strategy given as its [`splits`](Strategy::splits).
    pub fn price(&self, splits: &[usize]) -> Result<Strategy, Error> {
        self.costs.price(splits, |_| false)
    }
}
