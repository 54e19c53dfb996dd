//! The cheapest way through a round's batches.
//!
//! It differs from a strategy for a plain chain in two ways. Points come in pairs, one on each side, until
//! they serve a single batch, whose sign then picks one. And the order is free: a run of batches is cut in
//! two, and either part may go first.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// The most points that one isogeny pushes.
pub const MAX_PUSHED: usize = 6;

/// An instruction for a stack that starts with the points of all the batches. These are given by their places
/// in the round's list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The top pair is to serve `later`, and a copy, multiplied by those primes, is stacked to serve `first`.
    Split { first: Range<usize>, later: Range<usize> },
    /// Unstack the batch's kernel, multiply the rest of the stack by its prime, and try its isogeny.
    Isogeny(usize),
}

/// The cycles of one batch, for 0 to [`MAX_PUSHED`] points.
#[derive(Clone, Copy)]
pub struct Prices {
    pub multiply: [f64; MAX_PUSHED + 1],
    pub isogeny: [f64; MAX_PUSHED + 1],
}

/// A round's batches, as a set of bits, and its number of curves.
type Round = (u32, usize);

/// The strategies of earlier rounds.
#[derive(Default)]
pub struct Strategies(Mutex<HashMap<Round, Arc<[Step]>>>);

impl Strategies {
    /// It is emptied when full, which bounds its memory.
    const CAPACITY: usize = 1024;

    pub fn get(&self, key: Round, prices: impl FnOnce() -> Vec<Prices>) -> Arc<[Step]> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let (steps, mut all) = (plan(&prices()), lock());
            if all.len() >= Self::CAPACITY {
                all.clear();
            }
            all.entry(key).or_insert(steps.into()).clone()
        })
    }
}

/// The points that serve a run of batches.
fn width(run: &Range<usize>) -> usize {
    run.len().min(2)
}

/// The optimal strategy, by dynamic programming over a run and the number of points stacked under its own.
fn plan(prices: &[Prices]) -> Vec<Step> {
    let n = prices.len();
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
    let price = |best: &[[f64; MAX_PUSHED + 3]], [first, later]: &[Range<usize>; 2], under: usize| {
        let multiply = sums[later.end][width(first)] - sums[later.start][width(first)];
        multiply + best[place(first)][under + width(later)] + best[place(later)][under]
    };
    for run in (1..=n).flat_map(|len| (0..=n - len).map(move |start| start..start + len)) {
        for under in 0..=MAX_PUSHED {
            let single = prices[run.start].multiply[under] + prices[run.start].isogeny[under];
            let cut = cuts(run.clone()).map(|parts| price(&best, &parts, under)).reduce(f64::min);
            best[place(&run)][under] = cut.unwrap_or(single);
        }
    }

    let (mut steps, mut stack) = (Vec::new(), vec![(0..n, 0)]);
    while let Some((run, under)) = stack.pop() {
        match cuts(run.clone()).min_by(|a, b| price(&best, a, under).total_cmp(&price(&best, b, under))) {
            None => steps.push(Step::Isogeny(run.start)),
            Some([first, later]) => {
                stack.extend([(later.clone(), under), (first.clone(), under + width(&later))]);
                steps.push(Step::Split { first, later });
            }
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prices(multiply: f64, image: f64) -> Prices {
        let times = |cost: f64| std::array::from_fn(|points| cost * points as f64);
        Prices { multiply: times(multiply), isogeny: times(image) }
    }

    /// The most points that the strategy pushes, after checking that each kernel serves just its own batch.
    fn most_pushed(prices: &[Prices]) -> usize {
        let (mut stack, mut most) = (Vec::from_iter(Some(0..prices.len())), 0);
        for step in plan(prices) {
            let top = stack.pop().unwrap();
            match step {
                Step::Split { first, later } => {
                    let mut served: Vec<_> = first.clone().chain(later.clone()).collect();
                    served.sort_unstable();
                    assert!(served.into_iter().eq(top));
                    stack.extend([later, first]);
                }
                Step::Isogeny(batch) => {
                    assert_eq!(top, batch..batch + 1);
                    most = most.max(stack.iter().map(width).sum());
                }
            }
        }
        assert!(stack.is_empty());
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
        assert_eq!(plan(&[cheap, cheap, dear]).last(), Some(&Step::Isogeny(2)));
        assert_eq!(plan(&[dear, cheap, cheap]).last(), Some(&Step::Isogeny(0)));
    }
}
