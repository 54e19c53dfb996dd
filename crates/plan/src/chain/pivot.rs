//! Addition sequences: chains that pass through each of several targets.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use isogenie_context::{Context, Interrupted};

use super::program::Node;

/// How many of the smallest unconnected targets a pivot is judged on.
const HORIZON: usize = 24;

/// The pairs of indices whose `values` (increasing) add up to `target`, from the most balanced.
pub(super) fn splits(values: &[u64], target: u64) -> impl Iterator<Item = (usize, usize)> {
    let middle = values.partition_point(|&value| value < target.div_ceil(2));
    let mut low = (middle + 1).min(values.len());
    (middle..values.len()).take_while(move |&high| values[high] < target).filter_map(move |high| {
        let wanted = target - values[high];
        while low > 0 && values[low - 1] > wanted {
            low -= 1;
        }
        (low > 0 && values[low - 1] == wanted).then(|| (high, low - 1))
    })
}

pub(super) fn is_sum(values: &[u64], target: u64) -> bool {
    splits(values, target).next().is_some()
}

pub(super) fn insert(values: &mut Vec<u64>, value: u64) {
    if let Err(at) = values.binary_search(&value) {
        values.insert(at, value);
    }
}

/// The operations of an increasing addition chain, with a doubling wherever one will do.
pub(super) fn table(values: &[u64]) -> Vec<Node> {
    let node = |&value| splits(values, value).next().map_or(Node::Input, |(a, b)| Node::Sum(a, b));
    values.iter().map(node).collect()
}

/// An increasing addition chain through all `targets`, by the pivot heuristic of the paper's Section 4.1.
pub(super) fn sequence(
    targets: impl IntoIterator<Item = u64>,
    context: &Context,
) -> Result<Vec<u64>, Interrupted> {
    let mut connected = vec![1];
    let mut missing: BTreeSet<u64> = targets.into_iter().filter(|&target| target > 1).collect();
    loop {
        missing.retain(|&target| {
            let reached = is_sum(&connected, target);
            if reached {
                insert(&mut connected, target);
            }
            !reached
        });
        let Some(&smallest) = missing.first() else { return Ok(connected) };
        // Each target that is looked at has a difference to each connected value, which is tested by a pass over them.
        context.advance((missing.len().min(HORIZON) * connected.len().pow(2)) as f64)?;
        missing.insert(best_pivot(&connected, &missing).unwrap_or_else(|| halfway(&connected, smallest)));
    }
}

/// Among the values one step away, the one that connects the most targets; then a doubling rather than
/// a sum; then the one whose targets have the fewest other pivots.
fn best_pivot(connected: &[u64], missing: &BTreeSet<u64>) -> Option<u64> {
    let mut scores = BTreeMap::<u64, (usize, usize)>::new();
    for &target in missing.iter().take(HORIZON) {
        let differences = connected.iter().take_while(|&&value| value < target).map(|value| target - value);
        let candidates = differences.chain(target.is_multiple_of(2).then_some(target / 2));
        let pivots: Vec<_> = candidates.filter(|&pivot| is_sum(connected, pivot)).collect();
        for &pivot in &pivots {
            let (targets, rivals) = scores.entry(pivot).or_default();
            *targets += 1;
            *rivals += pivots.len();
        }
    }
    let is_double = |pivot: u64| pivot.is_multiple_of(2) && connected.binary_search(&(pivot / 2)).is_ok();
    let best = scores.into_iter().max_by_key(|&(pivot, (n, rivals))| (n, is_double(pivot), Reverse(rivals)));
    best.map(|(pivot, _)| pivot)
}

/// A smaller target from which a distant one is a step away: its half, or else the difference to a
/// connected value that can be halved most often.
fn halfway(connected: &[u64], target: u64) -> u64 {
    if target.is_multiple_of(2) {
        return target / 2;
    }
    let differences = connected.iter().take_while(|&&value| value < target).map(|value| target - value);
    differences.max_by_key(|difference| difference.trailing_zeros()).expect("1 is connected")
}
