//! √élu in stages, for degrees too large for one formula and for several threads.
//!
//! Blocks of steps run the formulas of `formula.rs`, and the levels of the trees above them are products of
//! long polynomials. Every stage forks: the multiples by strides, I into independent resultants, each tree
//! by halves, and each product at the top of a tree by Karatsuba's thirds.

mod blocks;
mod evaluation;
mod kernel;
mod multiples;

pub(super) use blocks::Stages;
pub(super) use kernel::Kernel;
