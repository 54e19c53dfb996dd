//! The copies of a formula that run together.

use isogenie::circuit::{Copies, Engine, Input, Output, Tracer};

/// `count` copies of a formula: one in each lane if they fill the lanes, and else one after another.
pub fn compile_copies<In: Input, Out: Output>(
    engine: Engine,
    count: usize,
    lengths: &[usize],
    formula: impl for<'t> Fn(&'t Tracer, In::Wires<'t>) -> Out::Wires<'t>,
) -> Copies<In, Out> {
    if count > 1 && count == engine.lanes() {
        engine.compile_in_lanes::<In, Out>(count, lengths, formula).expect("the engine has so many lanes")
    } else {
        engine.compile_repeated::<In, Out>(count, lengths, formula)
    }
}
