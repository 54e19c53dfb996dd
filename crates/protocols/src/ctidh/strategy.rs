//! The cheapest way through a round's batches.
//!
//! The search is not that of `isogenie::plan::strategy`, whose recurrence keeps the steps in their order and has one
//! point for each run of them. Here the order is free: a run of batches is cut in two, and either part may go
//! first. And points come in pairs, one on each side, until they serve a single batch, whose sign then picks one.
//! Once the order is chosen, the result is a plain [`Strategy`] for it.

use std::ops::Range;

use isogenie::circuit::Footprint;
use isogenie::plan::strategy::{CurveChain, Strategy};

/// The most points that one isogeny pushes.
pub const MAX_PUSHED: usize = 6;

/// The cycles of one batch, for 0 to [`MAX_PUSHED`] points.
#[derive(Clone, Copy)]
pub struct Prices {
    pub multiply: [f64; MAX_PUSHED + 1],
    pub isogeny: [f64; MAX_PUSHED + 1],
}

/// The order of a round's batches, and a strategy whose steps they are.
pub struct Schedule {
    /// Places in the round's list.
    pub order: Vec<usize>,
    pub strategy: Strategy,
}

impl Footprint for Schedule {
    fn heap_bytes(&self) -> usize {
        self.order.heap_bytes() + self.strategy.heap_bytes()
    }
}

/// The points that serve a run of batches.
fn width(run: &Range<usize>) -> usize {
    run.len().min(2)
}

/// The optimal strategy, by dynamic programming over a run and the number of points stacked under its own.
pub fn plan(prices: &[Prices]) -> Schedule {
    let n = prices.len();
    // The multiplications of no, one and two points by all the batches before each place.
    let mut sums = vec![[0.0; 3]];
    for (k, batch) in prices.iter().enumerate() {
        sums.push([0, 1, 2].map(|points| sums[k][points] + batch.multiply[points]));
    }
    let cuts = |run: Range<usize>| {
        (run.start + 1..run.end)
            .flat_map(move |cut| [[run.start..cut, cut..run.end], [cut..run.end, run.start..cut]])
    };
    let place = |run: &Range<usize>| run.start * n + run.end - 1;
    let mut best = vec![[f64::INFINITY; MAX_PUSHED + 3]; n * n];
    // A copy of the run's points is multiplied by `later`, and serves `first` while they wait under it.
    let price = |best: &[[f64; MAX_PUSHED + 3]], [first, later]: &[Range<usize>; 2], under: usize| {
        let multiply = sums[later.end][width(first)] - sums[later.start][width(first)];
        multiply + best[place(first)][under + width(later)] + best[place(later)][under]
    };
    for run in (1..=n).flat_map(|len| (0..=n - len).map(move |start| start..start + len)) {
        for under in 0..=MAX_PUSHED {
            // The waiting points are multiplied by the batch's prime, and pushed through its isogeny.
            let single = prices[run.start].multiply[under] + prices[run.start].isogeny[under];
            let cut = cuts(run.clone()).map(|parts| price(&best, &parts, under)).reduce(f64::min);
            best[place(&run)][under] = cut.unwrap_or(single);
        }
    }

    let mut order = Vec::with_capacity(n);
    let mut splits = Vec::with_capacity(n);
    let mut stack = vec![(0..n, 0)];
    while let Some((run, under)) = stack.pop() {
        match cuts(run.clone()).min_by(|a, b| price(&best, a, under).total_cmp(&price(&best, b, under))) {
            None => order.push(run.start),
            Some([first, later]) => {
                splits.push(later.len());
                let waiting = under + width(&later);
                stack.extend([(later, under), (first, waiting)]);
            }
        }
    }
    // A strategy's cost serves only as the size of its task, so each batch gets an equal share of the whole.
    let share = (best[place(&(0..n))][0] / n as f64) as u64;
    let strategy = CurveChain::new(0).steps_in_lanes(n, 0, |_| share).price(&splits);
    Schedule { order, strategy: strategy.expect("the splits are those of a tree") }
}

#[cfg(test)]
mod tests {
    use isogenie::plan::strategy::StrategyStep;

    use super::*;

    fn prices(multiply: f64, image: f64) -> Prices {
        let times = |cost: f64| std::array::from_fn(|points| cost * points as f64);
        Prices { multiply: times(multiply), isogeny: times(image) }
    }

    /// The most points that the strategy pushes, after checking that it serves each batch once.
    fn most_pushed(prices: &[Prices]) -> usize {
        let Schedule { mut order, strategy } = plan(prices);
        order.sort_unstable();
        assert!(order.into_iter().eq(0..prices.len()));
        assert_eq!(strategy.check(), Ok(()));
        let mut waiting = Vec::new();
        let mut most = 0;
        for step in strategy.steps() {
            match step {
                StrategyStep::Multiply { steps, .. } => waiting.push(width(steps)),
                StrategyStep::Isogeny { .. } => {
                    most = most.max(waiting.iter().sum());
                    waiting.pop();
                }
            }
        }
        most
    }

    #[test]
    fn cheap_images_are_used_up_to_the_limit_and_dear_ones_are_not() {
        assert_eq!(most_pushed(&[prices(1.0, 1.0)]), 0);
        assert_eq!(most_pushed(&[prices(1.0, 100.0); 24]), 2);
        let in_lanes = Prices { multiply: [1.0; MAX_PUSHED + 1], ..prices(0.0, 0.0) };
        assert_eq!(most_pushed(&[in_lanes; 24]), MAX_PUSHED);
    }

    #[test]
    fn the_dearest_isogeny_goes_last() {
        let [cheap, dear] = [prices(1.0, 1.0), prices(1.0, 50.0)];
        assert_eq!(plan(&[cheap, cheap, dear]).order.last(), Some(&2));
        assert_eq!(plan(&[dear, cheap, cheap]).order.last(), Some(&0));
    }
}
