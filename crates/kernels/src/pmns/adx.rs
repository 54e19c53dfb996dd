//! The MULX/ADX kernels that `build/pmns.rs` generates.

use std::arch::naked_asm;

use isogenie_plan::pmns::Layout;

use super::kernels::{Parts, ReduceComplex, Shape, Table, table};
use crate::scalar::Kernel;

struct Adx<const N: usize, const W: usize>;

include!(concat!(env!("OUT_DIR"), "/pmns.rs"));

/// The kernels for a layout with e > 0, if its shape has any. The CPU must have ADX.
pub(crate) fn kernels(layout: &Layout) -> Option<Table> {
    let n = layout.radices.len();
    let w = layout.words;
    let on_top_word = layout.estimates.iter().all(|&(shift, _)| shift as usize == 64 * (w - 1));
    generated(n, w).filter(|_| on_top_word && layout.radices[n - 1].trailing_zeros() >= Some(64))
}
