//! A field's kernels, their costs, and its cache.

mod compiling;
mod engine;

pub use engine::{Engine, Machine, Unit};
