//! The two ways to run an action, and the copies of a formula that run together.

use isogenie::circuit::{Copies, Engine, Input, Output, Tracer};

/// The most lanes of a backend.
pub const MAX_LANES: usize = 8;

/// How much an action compiles. Results are the same, and both take constant time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    /// Loops over a few short programs, which all primes share.
    Looped,
    /// One program for each multiplication and each isogeny. Compiling them takes longer than an action.
    Unrolled,
}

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

/// Whether so many copies repay a lane for each. Written out they would fill the lanes too, but transpose every product.
pub fn fills_lanes(engine: Engine, copies: usize) -> bool {
    engine.lanes() > 1 && 4 * copies >= 3 * engine.lanes()
}
