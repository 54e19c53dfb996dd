//! Isogenies of one odd degree, prime or composite, by Vélu's and √élu's formulas.
//!
//! ```
//! use isogenie::velu::{Algorithm, Plan};
//!
//! let field = isogenie::Field::new("csidh-512")?;
//! let plan = Plan::best(&field, 587, 2, Algorithm::Automatic)?;
//! assert!(plan.partition().sizes().0 > 0, "{plan}");
//! # Ok::<(), isogenie::Error>(())
//! ```

mod count;
mod direct;
#[doc(hidden)]
pub mod formula;
mod map;
mod plan;
mod stages;

pub use count::{fewest_operations, operations};
#[doc(hidden)]
pub use count::{longest_path, paper_model};
pub use isogenie_plan::partition::{IndexSystem, Partition};
pub(crate) use map::{OddIsogeny, Outputs, chosen};
pub use plan::{Algorithm, Evaluation, Plan};
