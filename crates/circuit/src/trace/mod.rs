//! From a formula on [`Wire`]s to a graph of operations in Fp.

mod convolution;
pub(crate) mod graph;
mod lowering;
mod operators;
mod tracer;

pub(crate) use lowering::Grain;
pub(crate) use tracer::Test;
pub use tracer::{Flag, Selector, Tracer, Wide, Wire};
