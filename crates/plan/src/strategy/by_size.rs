//! The table of the search for chains whose steps, after the first, all cost the same.
//!
//! A subtree's cost then depends only on its size and on the number `k` of points pending below
//! it. Every multiplication on a subtree's left edge happens on its first curve, so that edge and
//! its leaf share one choice of formulas, and the edge removes `size − 1` steps however it is cut.
//!
//! With one formula, no set-up cost and a push cost that never falls, splitting a leaf costs more
//! the deeper it lies. The best tree is then the set of the cheapest splits, its cost is convex in
//! its size, and the best cut moves by at most one when the size grows by one: the search is linear.

use isogenie_context::{Context, Interrupted};

use super::costs::{ByPending, Formulas, Run, Tree};
use super::error::MAX_PENDING;
use super::min_plus::{INDEX_CYCLES, SUM_CYCLES, argmin, min_sum};

/// Without convexity, every cut of a subtree up to this size is tried.
const EXHAUSTIVE: usize = 1024;
/// Larger subtrees try the cuts this near to the best cut of the size before.
const RADIUS: usize = 48;

/// The costs of [`Formulas`] as the table adds them.
struct Choice<'a> {
    formulas: &'a Formulas,
    call: f64,
    /// For each step that is removed, with that step's own share.
    multiply: f64,
    isogeny: &'a ByPending,
}

impl<'a> Choice<'a> {
    /// The choices of a step of `run`. No multiplication removes the first step, so all pay the same `removal`.
    fn all(run: &'a Run, removal: u64) -> Vec<Self> {
        let choice = |formulas: &'a Formulas| Choice {
            formulas,
            call: formulas.call as f64,
            multiply: formulas.multiply as f64 + removal as f64,
            isogeny: &formulas.isogeny,
        };
        run.formulas.iter().map(choice).collect()
    }

    fn is_convex(&self) -> bool {
        let Formulas { prepare, call, unprepared, .. } = *self.formulas;
        [prepare, call, unprepared] == [0; 3] && self.isogeny.is_sorted()
    }

    /// What a subtree pays on its first curve, beside `call` and `isogeny`.
    fn edge(&self, size: usize) -> f64 {
        match size {
            1 => self.formulas.unprepared as f64,
            _ => self.formulas.prepare as f64 + (size - 1) as f64 * self.multiply,
        }
    }
}

/// The min-plus convolution of a finished table with one that may still be growing.
struct Convolution {
    reversed: Vec<f64>,
    exhaustive: usize,
    radius: usize,
    cut: usize,
}

impl Convolution {
    fn new(left: &[f64], convex: bool) -> Self {
        // A forest of d subtrees has at least d steps, so the tables of forests start with up to `MAX_PENDING`
        // infinite entries. The window takes over only past those.
        let exhaustive = if convex { 2 * MAX_PENDING } else { EXHAUSTIVE };
        let radius = if convex { 1 } else { RADIUS };
        Self { reversed: left.iter().rev().copied().collect(), exhaustive, radius, cut: 1 }
    }

    /// A bound on the cycles of all sizes up to n.
    fn cycles(&self, n: usize) -> f64 {
        (n.min(self.exhaustive).pow(2) / 2) as f64 * SUM_CYCLES
            + (n * (2 * self.radius + 1)) as f64 * INDEX_CYCLES
    }

    /// The least `left[size − i] + right[i]` for `1 ≤ i < right.len()`. Sizes come in order.
    fn at(&mut self, size: usize, right: &[f64]) -> f64 {
        let left = &self.reversed[self.reversed.len() - 1 - size..][..right.len()];
        if size < self.exhaustive {
            return min_sum(&left[1..], &right[1..]);
        }
        // The first window has no cut to start from, so it spans all.
        let radius = if size == self.exhaustive { size } else { self.radius };
        let window = self.cut.saturating_sub(radius).max(1)..(self.cut + radius + 1).min(right.len());
        self.cut = argmin(window, |i| left[i] + right[i]);
        left[self.cut] + right[self.cut]
    }
}

/// The costs of subtrees with a given number of pending points, by size.
struct Layer {
    /// By formulas, and without their `edge`.
    by_formulas: Vec<Vec<f64>>,
    best: Vec<f64>,
}

/// The layer with `k` points pending, from the one with k + 1. Without one `above`, only leaves are possible.
fn layer(
    n: usize,
    k: usize,
    above: Option<&Layer>,
    rest: &[Choice],
    convex: bool,
    context: &Context,
) -> Result<Layer, Interrupted> {
    let mut by_formulas: Vec<_> = rest.iter().map(|f| vec![f64::INFINITY, f.isogeny[k] as f64]).collect();
    let mut convolutions: Option<Vec<_>> =
        above.map(|above| above.by_formulas.iter().map(|left| Convolution::new(left, convex)).collect());
    let mut best = vec![f64::INFINITY];
    for size in 1..=n {
        let mut least = f64::INFINITY;
        for (f, formulas) in rest.iter().enumerate() {
            if size > 1 {
                let cut = convolutions.as_mut().map_or(f64::INFINITY, |all| all[f].at(size, &best));
                by_formulas[f].push(formulas.call + cut);
            }
            least = least.min(by_formulas[f][size] + formulas.edge(size));
        }
        best.push(least);
    }
    context.advance(convolutions.iter().flatten().map(|convolution| convolution.cycles(n)).sum())?;
    Ok(Layer { by_formulas, best })
}

/// The best tree for `n ≥ 1` steps, one of `first` and the others of `rest`, with at most `limit ≥ 1` points pending.
pub(super) fn search(
    n: usize,
    limit: usize,
    first: &Run,
    rest: &Run,
    context: &Context,
) -> Result<Tree, Interrupted> {
    let first = Choice::all(first, rest.removal);
    let rest = Choice::all(rest, rest.removal);
    let limit = limit.min(n - 1);
    let convex = matches!(&rest[..], [only] if only.is_convex());
    let mut layers: Vec<Layer> = Vec::new();
    for k in (0..=limit).rev() {
        layers.push(layer(n, k, layers.last(), &rest, convex, context)?);
    }
    layers.reverse();

    // forests[d][s]: d subtrees with 0, …, d − 1 pending points and s steps in all. They hang from
    // the tree's own left edge, whose leaf is the first step.
    let mut forests = vec![vec![f64::INFINITY; n]];
    forests[0][0] = 0.0;
    for (d, layer) in layers[..limit].iter().enumerate() {
        let mut convolution = Convolution::new(&forests[d], convex);
        forests.push((0..n).map(|size| convolution.at(size, &layer.best[..=size])).collect());
        context.advance(convolution.cycles(n))?;
    }
    let total =
        |f: &Choice, d: usize| f.edge(n) + d as f64 * f.call + f.isogeny[d] as f64 + forests[d][n - 1];
    let best_depth = |f| argmin(0..limit + 1, |d| total(f, d));
    let chosen = &first[argmin(0..first.len(), |f| total(&first[f], best_depth(&first[f])))];

    // Read the tree back: first the subtrees on its left edge, from the deepest.
    let mut splits = Vec::with_capacity(n);
    let mut left = n - 1;
    for d in (0..best_depth(chosen)).rev() {
        let size = argmin(1..left + 1, |i| forests[d][left - i] + layers[d].best[i]);
        splits.push(size);
        left -= size;
    }
    splits.reverse();

    // `subtrees` is now the machine's stack, so its length is the number of pending points.
    let mut inverting = vec![chosen.formulas.inverting];
    let mut subtrees = splits.clone();
    while let Some(mut size) = subtrees.pop() {
        let costs = &layers[subtrees.len()].by_formulas;
        let f = argmin(0..rest.len(), |f| costs[f][size] + rest[f].edge(size));
        inverting.push(rest[f].formulas.inverting);
        while size > 1 {
            context.advance(size as f64 * INDEX_CYCLES)?;
            let k = subtrees.len();
            let cut = argmin(1..size, |i| layers[k + 1].by_formulas[f][size - i] + layers[k].best[i]);
            splits.push(cut);
            subtrees.push(cut);
            size -= cut;
        }
    }
    Ok(Tree { splits, inverting, exact: convex || n <= EXHAUSTIVE })
}
