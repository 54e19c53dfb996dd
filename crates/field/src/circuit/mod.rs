//! Formulas as data. A formula is ordinary Rust on [`Wire`]s; it is traced once into a graph, which each
//! backend compiles to a straight-line [`Program`]. So one source serves Fp and Fp², scalar kernels and
//! lanes, and runs in constant time by construction.

pub(crate) mod frame;
pub(crate) mod graph;
mod program;
mod tracer;
mod vector;
mod wire;

pub use program::{Program, wipe_scratch};
pub use tracer::{Flag, Tracer};
pub(crate) use vector::Format;
pub use vector::{Slice, Vector};
pub use wire::{Wide, Wire};
