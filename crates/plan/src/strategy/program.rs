//! A strategy as a program for a stack of points.

use std::fmt;
use std::ops::Range;

use super::error::Error;

/// One instruction of the stack machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StrategyStep {
    /// Stack a copy of the top point, multiplied by the degrees of `steps`. The top point covers
    /// `curve..steps.end`, and its multiple covers `curve..steps.start`.
    Multiply {
        /// The curve that the points lie on: the number of isogenies taken so far.
        curve: usize,
        /// The steps whose degrees are removed from the point's order. Never empty.
        steps: Range<usize>,
    },
    /// Unstack the top point, take the isogeny that it generates, and push the rest of the stack
    /// and the caller's extra points through it.
    Isogeny {
        /// The step's index in the chain.
        index: usize,
        /// The number of points left on the stack; extra points are not counted.
        pending: usize,
    },
}

/// A vertex of the strategy's tree: a point on curve `curve` that covers the steps `curve..end`.
/// The usual triangle draws it at `(curve - (n - end), -(curve + (n - end)))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vertex {
    /// The curve that the point lies on.
    pub curve: usize,
    /// The first step that the point does not cover.
    pub end: usize,
}

/// A valid program for a chain, with its cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy {
    pub(super) steps: Vec<StrategyStep>,
    pub(super) inverting: Vec<bool>,
    pub(super) cost: u64,
    pub(super) optimal: bool,
}

impl Strategy {
    /// The number of isogenies.
    pub fn length(&self) -> usize {
        self.inverting.len()
    }

    /// The program.
    pub fn steps(&self) -> &[StrategyStep] {
        &self.steps
    }

    /// Whether the doublings on curve `index`, and the isogeny from it, use the formulas with
    /// inversions. Only a chain of (2,2)-isogenies ever does.
    pub fn inverts(&self, index: usize) -> bool {
        self.inverting.get(index) == Some(&true)
    }

    /// The cost, in the units of the chain that planned or priced it.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether the search proved that nothing within the limit on pending points is cheaper.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// The greatest number of kernel points pushed through one isogeny.
    pub fn max_pending(&self) -> usize {
        let pending =
            |step: &StrategyStep| if let StrategyStep::Isogeny { pending, .. } = *step { pending } else { 0 };
        self.steps.iter().map(pending).max().unwrap_or(0)
    }

    /// The number of steps that each multiplication removes: the notation of SIKE's specification.
    pub fn splits(&self) -> Vec<usize> {
        let split = |step: &StrategyStep| {
            if let StrategyStep::Multiply { steps, .. } = step { Some(steps.len()) } else { None }
        };
        self.steps.iter().filter_map(split).collect()
    }

    /// The tree's edges, from parent to child. A multiplication keeps `curve`; a run of evaluations
    /// keeps `end`.
    pub fn edges(&self) -> Vec<(Vertex, Vertex)> {
        let mut edges = Vec::new();
        for step in &self.steps {
            if let StrategyStep::Multiply { curve, ref steps } = *step {
                let parent = Vertex { curve, end: steps.end };
                edges.push((parent, Vertex { curve, end: steps.start }));
                edges.push((parent, Vertex { curve: steps.start, end: steps.end }));
            }
        }
        edges
    }

    /// Runs the program on the orders of its points, and confirms that every kernel has exactly its
    /// step's degree.
    pub fn check(&self) -> Result<(), Error> {
        let invalid = |position, reason| Err(Error::Invalid { position, reason });
        // The stack, each point given by the first step that it does not cover.
        let mut ends = vec![self.length(); self.length().min(1)];
        let mut at = 0;
        for (position, step) in self.steps.iter().enumerate() {
            let Some(&end) = ends.last() else { return invalid(position, "the stack is empty") };
            match *step {
                StrategyStep::Multiply { curve, ref steps } => {
                    if curve != at || steps.end != end || steps.is_empty() || steps.start <= at {
                        return invalid(position, "the top point does not cover these steps");
                    }
                    ends.push(steps.start);
                }
                StrategyStep::Isogeny { index, pending } => {
                    ends.pop();
                    at += 1;
                    if index + 1 != at || end != at || pending != ends.len() {
                        return invalid(position, "the top point is not this step's kernel");
                    }
                }
            }
        }
        if ends.is_empty() { Ok(()) } else { invalid(self.steps.len(), "the chain is unfinished") }
    }

    /// The program that [`splits`](Self::splits) describes, not yet priced.
    pub(super) fn from_splits(length: usize, splits: &[usize]) -> Result<Self, Error> {
        let mut steps = Vec::with_capacity(2 * length);
        let mut ends = vec![length; length.min(1)];
        let mut splits = splits.iter();
        let mut curve = 0;
        while let Some(&end) = ends.last() {
            if end == curve + 1 {
                ends.pop();
                steps.push(StrategyStep::Isogeny { index: curve, pending: ends.len() });
                curve += 1;
            } else if let Some(split) = splits.next().filter(|split| (1..end - curve).contains(split)) {
                steps.push(StrategyStep::Multiply { curve, steps: end - split..end });
                ends.push(end - split);
            } else {
                let reason = "a split is missing, zero, or leaves the point no step to cover";
                return Err(Error::Invalid { position: steps.len(), reason });
            }
        }
        if splits.next().is_some() {
            return Err(Error::Invalid { position: steps.len(), reason: "splits are left over" });
        }
        Ok(Self { steps, inverting: vec![false; length], cost: 0, optimal: false })
    }
}

/// A summary line; `{:#}` adds the program, one instruction a line.
impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = self.length();
        let cost = self.cost;
        let pending = self.max_pending();
        write!(f, "strategy for {length} steps: cost {cost}, at most {pending} pending points")?;
        for step in if f.alternate() { &self.steps[..] } else { &[] } {
            match *step {
                StrategyStep::Multiply { ref steps, .. } => {
                    write!(f, "\nmultiply by the degrees of steps {steps:?}")?
                }
                StrategyStep::Isogeny { index, pending } => {
                    let formulas = if self.inverts(index) { ", with inversions" } else { "" };
                    write!(f, "\nisogeny {index}, push {pending}{formulas}")?;
                }
            }
        }
        Ok(())
    }
}
