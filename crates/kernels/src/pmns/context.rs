//! Where the kernels find their constants. `build/pmns.rs` includes this file too.
//!
//! The vectors are those of `isogenie_plan::pmns::Layout`.

/// The number of coefficients.
pub const COEFFICIENTS: usize = 0;
/// The words in each.
pub const WORDS: usize = 1;
/// |e|.
pub const E: usize = 2;
/// 1 if e < 0.
pub const NEGATIVE: usize = 3;
/// The length of the quotient row.
pub const ROW_LENGTH: usize = 4;
/// How many products one reduction takes.
pub const PRODUCTS: usize = 5;

/// The first word of each vector.
pub struct Offsets {
    // One word a coefficient.
    pub shifts: usize,
    pub reciprocals: usize,
    pub quotient_row: usize,
    // As wide as a stored value.
    pub radices: usize,
    /// −r modulo 2^ω.
    pub negated_radices: usize,
    pub borrow: usize,
    pub after_normal: usize,
    pub after_reduction: usize,
    // Wide.
    pub product_offset: usize,
    pub complex_offset: usize,
    pub end: usize,
}

#[inline(always)]
pub const fn offsets(n: usize, w: usize) -> Offsets {
    let shifts = PRODUCTS + 1;
    let size = n * w;
    let radices = shifts + 3 * n;
    Offsets {
        shifts,
        reciprocals: shifts + n,
        quotient_row: shifts + 2 * n,
        radices,
        negated_radices: radices + size,
        borrow: radices + 2 * size,
        after_normal: radices + 3 * size,
        after_reduction: radices + 4 * size,
        product_offset: radices + 5 * size,
        complex_offset: radices + 7 * size,
        end: radices + 9 * size,
    }
}
