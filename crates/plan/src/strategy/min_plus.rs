//! Minima of sums, the inner loop of the search.
//!
//! Costs are kept in `f64`, which is exact below 2^53, has an infinity, and has a vector minimum on every CPU.

use std::ops::Range;

/// The cycles that [`min_sum`] takes for each pair.
pub(super) const SUM_CYCLES: f64 = 1.5;
/// The cycles that [`argmin`] takes for each index, if a cost is a few loads and sums.
pub(super) const INDEX_CYCLES: f64 = 6.0;

/// The least `a[i] + b[i]`.
pub(super) fn min_sum(a: &[f64], b: &[f64]) -> f64 {
    let less = |x: f64, y: f64| if x < y { x } else { y };
    let (a, a_tail) = a.as_chunks::<8>();
    let (b, b_tail) = b.as_chunks::<8>();
    // Eight independent minima, which the compiler keeps in vector registers.
    let mut least = [f64::INFINITY; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            least[lane] = less(least[lane], a[lane] + b[lane]);
        }
    }
    a_tail.iter().zip(b_tail).map(|(a, b)| a + b).chain(least).fold(f64::INFINITY, less)
}

/// The first index of least cost in a range that is not empty.
pub(super) fn argmin(range: Range<usize>, cost: impl Fn(usize) -> f64) -> usize {
    let first = (range.start, f64::INFINITY);
    range.map(|i| (i, cost(i))).fold(first, |best, next| if next.1 < best.1 { next } else { best }).0
}
