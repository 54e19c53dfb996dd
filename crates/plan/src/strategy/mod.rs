//! Strategies: the order in which a chain of isogenies multiplies and pushes its kernel points.
//!
//! A chain has steps `0..n`, and step `s` starts on curve `s`. A point *covers* the steps `i..j` when
//! it lies on curve `i` and generates the kernel of those steps. A [`Strategy`] is a program for a
//! stack that starts with one point, which covers `0..n`. [`CurveChain`] plans isogenies of smooth degree
//! and CSIDH rounds. The planner of (2,2)-isogenies also chooses each step's formulas. Nothing is cached: a
//! caller that needs a strategy again keeps it.
//!
//! ```
//! use isogenie_plan::strategy::{CurveChain, StrategyStep};
//!
//! // Four steps; a multiplication costs 12 and an evaluation 8.
//! let strategy = CurveChain::new(0).steps(4, 12, 8).optimal()?;
//! assert_eq!(strategy.steps()[0], StrategyStep::Multiply { curve: 0, steps: 2..4 });
//! assert_eq!((strategy.cost(), strategy.max_pending()), (80, 2));
//! # Ok::<(), isogenie_plan::strategy::Error>(())
//! ```

mod affine;
mod by_interval;
mod by_size;
mod costs;
mod curves;
mod error;
mod min_plus;
mod program;
mod search;
mod theta;

pub use curves::{CurveChain, CurveChain as Chain};
pub use error::Error;
#[doc(hidden)]
pub use error::MAX_LENGTH;
pub use program::{Strategy, StrategyStep, StrategyStep as Step, Vertex};
#[doc(hidden)]
pub use theta::{ThetaChain, ThetaFormulas};
