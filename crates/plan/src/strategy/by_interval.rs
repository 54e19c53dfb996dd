//! The table of the search for chains whose steps differ in cost, and have no choice of formulas.
//!
//! The best cut of an interval is not monotone here, so the exact search is cubic. Past a budget
//! the chain is divided into blocks, each planned alone, and the search joins whole blocks.
//!
//! If every push costs the same for each further point, a point that waits for the steps `i..m` pays for them
//! whatever else is pending. The number of pending points then leaves the table, which needs one layer only.

use std::collections::HashMap;
use std::rc::Rc;

use isogenie_context::{Context, Interrupted};

use super::costs::{ByPending, Run, Tree};
use super::min_plus::{SUM_CYCLES, argmin, min_sum};
use super::program::Strategy;

/// The number of cuts that one search may try: some tens of milliseconds.
const BUDGET: usize = 48_000_000;
/// The search joins this many blocks even when its share of the budget is spent.
const MIN_PARTS: usize = 12;

/// The best trees over every interval of a row of parts.
struct Block {
    /// Empty for a single step.
    parts: Vec<Rc<Block>>,
    length: usize,
    multiply: f64,
    /// The price of one more pending point, when the search does not count them; else zero.
    evaluate: f64,
    /// `layers[k][i * (parts + 1) + j]` for the parts `i..j` with `k` points pending.
    layers: Vec<Vec<f64>>,
}

impl Block {
    fn cost(&self, k: usize, i: usize, j: usize) -> f64 {
        self.layers.get(k).map_or(f64::INFINITY, |layer| layer[i * (self.parts.len() + 1) + j])
    }

    fn whole(&self, k: usize) -> f64 {
        self.cost(k, 0, self.parts.len())
    }

    /// The running sums over the parts, from zero.
    fn sums(parts: &[Rc<Block>], term: impl Fn(&Block) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0];
        for (i, part) in parts.iter().enumerate() {
            sums.push(sums[i] + term(part));
        }
        sums
    }
}

struct Search<'a> {
    runs: &'a [Run],
    context: &'a Context<'a>,
    /// The limit on pending points; `None` when every push cost is affine and they need no counting.
    limit: Option<usize>,
    /// Equal rows of steps are planned once.
    blocks: HashMap<&'a [usize], Rc<Block>>,
    exact: bool,
}

impl<'a> Search<'a> {
    fn layers(&self) -> usize {
        self.limit.map_or(1, |limit| limit + 1)
    }

    /// The layer of a left subtree whose parent is in layer `k`.
    fn above(&self, k: usize) -> usize {
        k + usize::from(self.limit.is_some())
    }

    fn block(&mut self, steps: &'a [usize], budget: usize) -> Result<Rc<Block>, Interrupted> {
        if let Some(block) = self.blocks.get(steps) {
            return Ok(block.clone());
        }
        let block = Rc::new(if let [step] = *steps {
            let multiply = self.runs[step].removal as f64;
            let push = pushes(&self.runs[step]);
            let evaluate = if self.limit.is_some() { 0 } else { push[1] - push[0] };
            let layers = push[..self.layers()].iter().map(|&cost| vec![cost as f64]).collect();
            Block { parts: vec![], length: 1, multiply, evaluate: evaluate as f64, layers }
        } else {
            // Joining n parts tries n³/6 cuts in each layer. The parts share a budget of the same size.
            let most = (((6 * budget / self.layers()) as f64).cbrt() as usize).max(MIN_PARTS);
            let size = steps.len().div_ceil(most);
            self.exact &= size == 1;
            let parts =
                steps.chunks(size).map(|part| self.block(part, budget / most)).collect::<Result<_, _>>()?;
            self.join(parts)?
        });
        self.blocks.insert(steps, block.clone());
        Ok(block)
    }

    fn join(&self, parts: Vec<Rc<Block>>) -> Result<Block, Interrupted> {
        let n = parts.len();
        let width = n + 1;
        let multiply = Block::sums(&parts, |part| part.multiply);
        let evaluate = Block::sums(&parts, |part| part.evaluate);
        let mut layers = Vec::new();
        // An interval's cost as a left subtree, by start, and as a right subtree, by end.
        let mut as_left = vec![f64::INFINITY; width * width];
        let mut as_right = as_left.clone();
        for k in (0..self.layers()).rev() {
            let mut layer = vec![f64::INFINITY; width * width];
            for i in (0..n).rev() {
                for j in i + 1..=n {
                    let cost = if j == i + 1 {
                        parts[i].whole(k)
                    } else {
                        min_sum(&as_left[i * width..][i + 1..j], &as_right[j * width..][i + 1..j])
                    };
                    layer[i * width + j] = cost;
                    as_right[j * width + i] = cost + multiply[j] - multiply[i];
                    if self.limit.is_none() {
                        as_left[i * width + j] = cost + evaluate[j] - evaluate[i];
                    }
                }
            }
            self.context.advance(n.pow(3) as f64 / 6.0 * SUM_CYCLES)?;
            // This layer holds the left subtrees of the next, which has one point fewer pending.
            as_left.copy_from_slice(&layer);
            layers.push(layer);
        }
        layers.reverse();
        let length = parts.iter().map(|part| part.length).sum();
        Ok(Block { parts, length, multiply: multiply[n], evaluate: evaluate[n], layers })
    }

    /// Appends the splits of the block's best tree. The recursion is as deep as blocks are nested.
    fn emit(&self, block: &Block, k: usize, splits: &mut Vec<usize>) {
        let multiply = Block::sums(&block.parts, |part| part.multiply);
        let evaluate = Block::sums(&block.parts, |part| part.evaluate);
        let mut intervals = vec![(k, 0, block.parts.len())];
        while let Some((k, i, j)) = intervals.pop() {
            if j == i + 1 {
                self.emit(&block.parts[i], k, splits);
            } else if j > i {
                let above = self.above(k);
                // The terms −evaluate[i] and multiply[j] are the same for every cut.
                let cost = |m| block.cost(above, i, m) + evaluate[m] + block.cost(k, m, j) - multiply[m];
                let m = argmin(i + 1..j, cost);
                splits.push(block.parts[m..j].iter().map(|part| part.length).sum());
                intervals.extend([(k, m, j), (above, i, m)]);
            }
        }
    }
}

fn pushes(run: &Run) -> &ByPending {
    &run.formulas[0].isogeny
}

fn is_affine(push: &ByPending) -> bool {
    let slope = push[1].checked_sub(push[0]);
    slope.is_some() && push.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == slope)
}

/// The best tree found for the chain whose step `s` is one of `runs[steps[s]]`.
pub(super) fn search(
    runs: &[Run],
    steps: &[usize],
    limit: usize,
    context: &Context,
) -> Result<Tree, Interrupted> {
    let n = steps.len();
    let within = |limit| {
        let mut search = Search { runs, context, limit, blocks: HashMap::new(), exact: true };
        let block = search.block(steps, BUDGET)?;
        let mut splits = Vec::with_capacity(n);
        if block.whole(0).is_finite() {
            search.emit(&block, 0, &mut splits);
        } else {
            // Each level of blocks needs a pending point of its own; this strategy needs one in all.
            splits.extend((1..n).rev());
        }
        Ok(Tree { splits, inverting: vec![false; n], exact: search.exact })
    };
    if runs.iter().map(pushes).all(is_affine) {
        let tree = within(None)?;
        if Strategy::from_splits(n, &tree.splits).is_ok_and(|strategy| strategy.max_pending() <= limit) {
            return Ok(tree);
        }
    }
    within(Some(limit.min(n - 1)))
}
