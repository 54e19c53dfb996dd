//! The one interpreter of strategies. A chain of any kind, or a count of its cost, is a [`Walker`].

use std::ops::Range;

use isogenie_context::{Context, Interrupted};
use isogenie_plan::strategy::{Strategy, StrategyStep};

/// Where a walk takes an isogeny.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stop {
    /// The step's index in the chain.
    pub index: usize,
    /// The points left on the stack once the kernel is off it.
    pub pending: usize,
    /// Whether the next instruction is another isogeny, so that nothing is multiplied on this codomain.
    pub isogeny_follows: bool,
}

/// A stack of points on the current curve. At the start it holds one, which generates the whole kernel.
pub trait Walker {
    /// Why a step failed.
    type Error: From<Interrupted>;

    /// Stacks a copy of the top point, multiplied by the degrees of `steps`. So many isogenies as `curve` says have
    /// been taken, and the multiple generates the kernel of the steps `curve..steps.start`.
    fn multiply(&mut self, curve: usize, steps: Range<usize>, context: &Context) -> Result<(), Self::Error>;

    /// Unstacks the top point, takes the isogeny that it generates, and pushes the other points through it.
    fn isogeny(&mut self, stop: Stop, context: &Context) -> Result<(), Self::Error>;

    /// Follows a strategy to its end or to the first error, as one task whose cycles are the strategy's cost.
    fn walk(&mut self, strategy: &Strategy, context: &Context) -> Result<(), Self::Error> {
        context.task(strategy.cost() as f64, |context| {
            let mut instructions = strategy.steps().iter().peekable();
            while let Some(instruction) = instructions.next() {
                match *instruction {
                    StrategyStep::Multiply { curve, ref steps } => {
                        self.multiply(curve, steps.clone(), context)?
                    }
                    StrategyStep::Isogeny { index, pending } => {
                        let isogeny_follows =
                            matches!(instructions.peek(), Some(StrategyStep::Isogeny { .. }));
                        self.isogeny(Stop { index, pending, isogeny_follows }, context)?;
                    }
                }
            }
            Ok(())
        })
    }
}
