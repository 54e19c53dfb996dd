//! Chains of (2,2)-isogenies between products of elliptic curves, in theta coordinates of level 2.
//!
//! [`ProductIsogeny`] first runs a constant-time chain that glues the curves, crosses Jacobians and splits at
//! the end. That chain notes every zero that would spoil it. If there was one, a slower walk that is right
//! on every surface starts again, or names what is wrong with the kernel.

mod chain;
mod count;
mod formula;
mod gluing;
mod isogeny;
mod ladder;
mod options;
mod plan;
mod special;
mod splitting;
mod steps;

#[doc(hidden)]
pub use chain::{ProductNull, product_null};
#[doc(hidden)]
pub use count::block_counts;
pub use isogeny::ProductIsogeny;
pub use options::{Formulas, Gluing, ProductOptions};
pub use plan::Plan;
