//! The two ways to run an action.

use isogenie::circuit::Engine;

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

/// Whether so many copies repay a lane for each. Written out they would fill the lanes too, but transpose every product.
pub fn fills_lanes(engine: Engine, copies: usize) -> bool {
    engine.lanes() > 1 && 4 * copies >= 3 * engine.lanes()
}
