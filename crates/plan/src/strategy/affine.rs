//! The search for chains in which every pending point adds the same to the cost of a step.
//!
//! One more point pending under a subtree then adds that slope times its size, however it is cut. So one row of
//! [`by_size`](super::by_size)'s table gives all the others, unless the best tree passes the limit on pending points.

use isogenie_context::{Context, Interrupted};

use super::costs::{Formulas, Run, Tree};
use super::min_plus::{SUM_CYCLES, argmin, min_sum};

/// The longest chain for which every cut is tried.
const MAX_STEPS: usize = 1024;

/// The only formulas of a run and the cost of each pending point, if they are of this kind.
fn affine(run: &Run) -> Option<(&Formulas, f64)> {
    let [formulas] = &run.formulas[..] else { return None };
    let slope = formulas.isogeny[1].checked_sub(formulas.isogeny[0])?;
    let is_line = formulas.isogeny.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(slope));
    is_line.then_some((formulas, slope as f64))
}

/// The costs of the left edge of a subtree, by its size, with one more point pending. Size m is at `n − m`.
struct Edge(Vec<f64>);

impl Edge {
    /// The costs of the multiples that leave 1, 2, … steps of `size` to a later subtree.
    fn before(&self, size: usize) -> &[f64] {
        &self.0[self.0.len() - size..][..size - 1]
    }
}

/// The best tree for n ≥ 1 steps, one of `first` and the others of `rest`, or `None` if the costs are of another kind or
/// it has more than `limit` points pending.
pub(super) fn search(
    n: usize,
    limit: usize,
    first: &Run,
    rest: &Run,
    context: &Context,
) -> Result<Option<Tree>, Interrupted> {
    let Some((opening, (formulas, slope))) = affine(first).zip(affine(rest)).filter(|_| n <= MAX_STEPS)
    else {
        return Ok(None);
    };
    if [formulas.prepare, formulas.call, formulas.unprepared] == [0; 3] {
        // The whole table is then convex, and takes linear time.
        return Ok(None);
    }
    let mut edges = [(); 2].map(|()| Edge(vec![f64::INFINITY; n + 1]));
    // best[i − 1] is the cost of a subtree of i steps with nothing pending.
    let mut best = Vec::with_capacity(n);
    for size in 1..n {
        context.advance(2.0 * size as f64 * SUM_CYCLES)?;
        let mut cost = 0.0;
        for (edge, (own, own_slope)) in edges.iter_mut().zip([opening, (formulas, slope)]) {
            cost = if size == 1 {
                own.isogeny[0] as f64
            } else {
                own.call as f64 + min_sum(edge.before(size), &best)
            };
            edge.0[n - size] = cost + own_slope + (size - 1) as f64 * slope;
        }
        // However its left edge is cut, the multiplications on it remove all steps but one.
        let removals = (size - 1) as f64 * (formulas.multiply as f64 + rest.removal as f64);
        best.push(cost + removals + if size == 1 { formulas.unprepared } else { formulas.prepare } as f64);
    }

    // `subtrees` is the machine's stack, so its length is the number of pending points.
    let mut splits = Vec::with_capacity(n);
    let mut subtrees = vec![n];
    let mut edge = &edges[0];
    while let Some(mut size) = subtrees.pop() {
        while size > 1 {
            let before = edge.before(size);
            let cut = 1 + argmin(0..size - 1, |i| before[i] + best[i]);
            splits.push(cut);
            subtrees.push(cut);
            size -= cut;
        }
        if subtrees.len() > limit {
            return Ok(None);
        }
        edge = &edges[1];
    }
    let inverting = (0..n).map(|step| if step == 0 { opening.0 } else { formulas }.inverting).collect();
    Ok(Some(Tree { splits, inverting, exact: true }))
}

#[test]
fn it_agrees_with_the_whole_table() {
    use super::costs::Costs;

    let run = |count, [prepare, call, multiply, codomain, slope]: [u64; 5]| {
        let isogeny = std::array::from_fn(|pending| codomain + slope * pending as u64);
        let formulas =
            Formulas { inverting: false, prepare, unprepared: prepare / 7, call, multiply, isogeny };
        Run { count, removal: 3, formulas: vec![formulas] }
    };
    let context = &Context::new();
    let mut found = 0;
    for seed in 0..60u64 {
        let n = 2 + (seed * seed % 97) as usize;
        let cost = |k: u64| (seed + 1).wrapping_mul(k).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
        let costs = Costs {
            runs: vec![run(1, [3, 5, 7, 11, 13].map(cost)), run(n - 1, [17, 19, 23, 29, 31].map(cost))],
            max_pending: 8,
        };
        let [first, rest] = &costs.runs[..] else { unreachable!() };
        let Some(quick) = search(n, 8, first, rest, context).unwrap() else { continue };
        let whole = super::by_size::search(n, 8, first, rest, context).unwrap();
        let price = |tree: Tree| costs.price(&tree.splits, |_| false).unwrap().cost();
        assert_eq!(price(quick), price(whole), "seed {seed}");
        found += 1;
    }
    assert!((20..60).contains(&found));
}
