//! Chains of (2,2)-isogenies between products of elliptic curves, in theta coordinates of level 2.
//!
//! [`ProductIsogeny`] first runs a constant-time chain that glues the curves, crosses Jacobians and splits at
//! the end. That chain notes every zero that would spoil it. If there was one, a slower walk that is right
//! on every surface starts again, or names what is wrong with the kernel.

mod coordinates;
mod count;
mod crossing;
mod edwards;
mod estimate;
mod fast;
mod formula;
mod general;
mod gluing;
mod isogeny;
mod ladder;
mod null;
mod options;
mod plan;
mod profile;
mod programs;
mod splitting;
mod verdict;

#[doc(hidden)]
pub use count::block_counts;
pub use isogeny::ProductIsogeny;
pub use null::{ProductNull, product_null};
pub use options::{Formulas, Gluing, ProductOptions};
pub use plan::Plan;
