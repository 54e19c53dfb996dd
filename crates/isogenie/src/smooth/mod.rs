//! Isogenies of smooth degree, as chains of 4-, 2-, 3- and larger steps along an optimal strategy.
//!
//! [`MontgomeryCurve::isogeny`](crate::MontgomeryCurve::isogeny) plans and walks a chain by itself. This
//! module shows the plan.
//!
//! ```
//! use isogenie::smooth::Plan;
//!
//! let field = isogenie::Field::builder("2^216 * 3^137 - 1").quadratic().build()?;
//! let plan = Plan::new(&field, 2u32.pow(5) * 3 * 3 * 7, 0)?;
//! assert_eq!(plan.degrees(), [4, 4, 2, 3, 3, 7]);
//! assert!(plan.strategy().is_optimal(), "{plan}");
//! # Ok::<(), isogenie::Error>(())
//! ```

mod chain;
mod forecast;
mod formula;
mod model;
mod plan;
mod programs;
mod route;
mod step;
mod tally;
mod walk;

pub(crate) use chain::SmoothIsogeny;
#[doc(hidden)]
pub use forecast::Forecast;
pub use formula::FourIsogeny;
pub use plan::{Plan, Walked};
