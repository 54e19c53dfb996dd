//! From a formula on [`Wire`]s to a graph of operations in Fp.

pub(crate) mod graph;
mod lowering;
mod operators;
mod tracer;

pub(crate) use tracer::Test;
pub use tracer::{Flag, Selector, Tracer, Wide, Wire};
