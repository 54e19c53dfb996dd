//! A field's kernels, their costs, and its cache.

mod compiling;
mod engine;

pub(crate) use engine::Subfield;
pub use engine::{Engine, Machine, Unit};
