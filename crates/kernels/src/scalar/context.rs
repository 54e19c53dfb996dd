//! Where the Montgomery kernels find their constants. `build/registers.rs` reads the same places.

/// −1/p mod 2^64.
pub(super) const INVERSE: usize = 0;
/// n.
pub(super) const LIMBS: usize = 1;
/// The zero low limbs of p + 1.
pub(super) const ZEROS: usize = 2;
/// An upper bound on 2^32·p/R, at most 2^32.
pub(super) const RATIO: usize = 3;
/// p, then p + 1, then p, 2p, 4p, … up to [`super::MAX_TERMS`]·p in n + 1 limbs each.
pub(super) const PRIME: usize = 4;
