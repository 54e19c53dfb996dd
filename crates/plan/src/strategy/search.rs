//! The search for the cheapest strategy.
//!
//! A point that covers the steps `i..j` with `k` points pending under it is cut at some `m`: its multiple covers
//! `i..m` with one more point pending, and its image then covers `m..j`. So
//!
//! ```text
//! C(k, i..i+1) = the isogeny i with k points pending
//! C(k, i..j)   = min over m of  C(k + 1, i..m) + the removal of m..j + C(k, m..j)
//! ```
//!
//! If the steps after the first are alike, C depends on j − i alone, and its table is [`by_size`]. Otherwise the
//! table is [`by_interval`], which has n times the entries. If C is also linear in k, [`affine`] needs only one row.

use std::sync::Arc;

use isogenie_context::Context;

use super::costs::{Costs, Tree};
use super::error::Error;
use super::program::Strategy;
use super::{affine, by_interval, by_size};

/// The cheapest strategy and choice of formulas. If the steps after the first are unlike, all formulas must be
/// [plain](super::costs::Formulas::plain).
pub(super) fn optimal(costs: &Costs, context: &Context) -> Result<Arc<Strategy>, Error> {
    let Costs { runs, max_pending } = costs;
    let steps = costs.run_indices()?;
    let tree = context.open_task(|context| match runs[..] {
        [] => Ok(Tree { splits: Vec::new(), inverting: Vec::new(), exact: true }),
        [ref only] => by_size::search(steps.len(), *max_pending, only, only, context),
        [ref first, ref rest] if first.count == 1 => {
            let quick = affine::search(steps.len(), *max_pending, first, rest, context)?;
            quick.map_or_else(|| by_size::search(steps.len(), *max_pending, first, rest, context), Ok)
        }
        _ => by_interval::search(runs, &steps, *max_pending, context),
    })?;
    let strategy = costs.price(&tree.splits, |step| tree.inverting[step])?;
    Ok(Arc::new(Strategy { optimal: tree.exact, ..strategy }))
}
