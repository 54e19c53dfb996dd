//! Strategies: the order in which a chain of isogenies multiplies and pushes its kernel points.
//!
//! A chain has steps `0..n`, and step `s` starts on curve `s`. A point *covers* the steps `i..j` when
//! it lies on curve `i` and generates the kernel of those steps. A [`Strategy`] is a program for a
//! stack that starts with one point, which covers `0..n`. [`Chain`] plans isogenies of smooth degree
//! and CSIDH rounds. The planner of (2,2)-isogenies also chooses each step's formulas.
//!
//! ```
//! use isogenie_plan::strategy::{Chain, Step};
//!
//! // Four steps; a multiplication costs 12 and an evaluation 8.
//! let strategy = Chain::new(0).steps(4, 12, 8).optimal()?;
//! assert_eq!(strategy.steps()[0], Step::Multiply { curve: 0, steps: 2..4 });
//! assert_eq!((strategy.cost(), strategy.max_pending()), (80, 2));
//! # Ok::<(), isogenie_plan::strategy::Error>(())
//! ```

mod chain;
mod mixed;
mod theta;
mod uniform;

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

pub use chain::Chain;
#[doc(hidden)]
pub use theta::{ThetaChain, ThetaFormulas};

/// The longest chain that is planned.
#[doc(hidden)]
pub const MAX_LENGTH: usize = 1 << 15;

/// No planned strategy pushes more kernel points than this through one isogeny, so its stack holds
/// at most `MAX_PENDING + 1`.
pub(crate) const MAX_PENDING: usize = 32;

/// Why a strategy could not be planned, read or priced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The chain has more than 32768 steps.
    #[error("a chain of {0} steps is too long: the limit is {MAX_LENGTH}")]
    TooLong(usize),
    /// The program does not compute the chain.
    #[error("the strategy is invalid at instruction {position}: {reason}")]
    Invalid {
        /// The index of the first wrong instruction.
        position: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The costs do not describe the chain that is planned or priced.
    #[error("the costs do not fit the chain: {0}")]
    Costs(&'static str),
}

/// One instruction of the stack machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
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
    steps: Vec<Step>,
    inverting: Vec<bool>,
    cost: u64,
    optimal: bool,
}

impl Strategy {
    /// The number of isogenies.
    pub fn length(&self) -> usize {
        self.inverting.len()
    }

    /// The program.
    pub fn steps(&self) -> &[Step] {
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
        let pending = |step: &Step| if let Step::Isogeny { pending, .. } = *step { pending } else { 0 };
        self.steps.iter().map(pending).max().unwrap_or(0)
    }

    /// The number of steps that each multiplication removes: the notation of SIKE's specification.
    pub fn splits(&self) -> Vec<usize> {
        let split =
            |step: &Step| if let Step::Multiply { steps, .. } = step { Some(steps.len()) } else { None };
        self.steps.iter().filter_map(split).collect()
    }

    /// The tree's edges, from parent to child. A multiplication keeps `curve`; a run of evaluations
    /// keeps `end`.
    pub fn edges(&self) -> Vec<(Vertex, Vertex)> {
        let mut edges = Vec::new();
        for step in &self.steps {
            if let Step::Multiply { curve, ref steps } = *step {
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
        let mut ends = vec![self.length(); self.length().min(1)];
        let mut at = 0;
        for (position, step) in self.steps.iter().enumerate() {
            let Some(&end) = ends.last() else { return invalid(position, "the stack is empty") };
            match *step {
                Step::Multiply { curve, ref steps } => {
                    if curve != at || steps.end != end || steps.is_empty() || steps.start <= at {
                        return invalid(position, "the top point does not cover these steps");
                    }
                    ends.push(steps.start);
                }
                Step::Isogeny { index, pending } => {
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
    fn from_splits(length: usize, splits: &[usize]) -> Result<Self, Error> {
        let mut steps = Vec::with_capacity(2 * length);
        let mut ends = vec![length; length.min(1)];
        let mut splits = splits.iter();
        let mut curve = 0;
        while let Some(&end) = ends.last() {
            if end == curve + 1 {
                ends.pop();
                steps.push(Step::Isogeny { index: curve, pending: ends.len() });
                curve += 1;
            } else if let Some(split) = splits.next().filter(|split| (1..end - curve).contains(split)) {
                steps.push(Step::Multiply { curve, steps: end - split..end });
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
        let (length, cost, pending) = (self.length(), self.cost, self.max_pending());
        write!(f, "strategy for {length} steps: cost {cost}, at most {pending} pending points")?;
        for step in if f.alternate() { &self.steps[..] } else { &[] } {
            match *step {
                Step::Multiply { ref steps, .. } => {
                    write!(f, "\nmultiply by the degrees of steps {steps:?}")?
                }
                Step::Isogeny { index, pending } => {
                    let formulas = if self.inverts(index) { ", with inversions" } else { "" };
                    write!(f, "\nisogeny {index}, push {pending}{formulas}")?;
                }
            }
        }
        Ok(())
    }
}

/// Plans by cost model. It is emptied when full, which bounds its memory.
struct Cache<K>(LazyLock<Mutex<HashMap<K, Arc<Strategy>>>>);

impl<K: Clone + Eq + Hash> Cache<K> {
    const CAPACITY: usize = 256;

    const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    fn get_or_plan(
        &self,
        key: &K,
        plan: impl FnOnce() -> Result<Strategy, Error>,
    ) -> Result<Arc<Strategy>, Error> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(strategy) = lock().get(key) {
            return Ok(strategy.clone());
        }
        let strategy = Arc::new(plan()?);
        let mut plans = lock();
        if plans.len() >= Self::CAPACITY {
            plans.clear();
        }
        plans.insert(key.clone(), strategy.clone());
        Ok(strategy)
    }
}

/// The least `a[i] + b[i]`. The searches keep costs in `f64`, which is exact below 2^53, has an
/// infinity, and has a vector minimum on every CPU.
fn min_sum(a: &[f64], b: &[f64]) -> f64 {
    let less = |x: f64, y: f64| if x < y { x } else { y };
    let ((a, a_tail), (b, b_tail)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut least = [f64::INFINITY; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            least[lane] = less(least[lane], a[lane] + b[lane]);
        }
    }
    a_tail.iter().zip(b_tail).map(|(a, b)| a + b).chain(least).fold(f64::INFINITY, less)
}

/// The first index of least cost in a range that is not empty.
fn argmin(range: Range<usize>, cost: impl Fn(usize) -> f64) -> usize {
    let first = (range.start, f64::INFINITY);
    range.map(|i| (i, cost(i))).fold(first, |best, next| if next.1 < best.1 { next } else { best }).0
}

fn saturate(cost: u128) -> u64 {
    cost.try_into().unwrap_or(u64::MAX)
}
