//! Arithmetic modulo the prime of each lane. Every function needs the CPU features of `S`.
//!
//! Values are reduced only as far as 2m or 4m, which is still within the multiplier's W bits.

use crate::lanes::simd::Simd;

/// The pointer holds a register, and needs no alignment.
#[inline(always)]
pub unsafe fn load<S: Simd>(from: *const S) -> S {
    // SAFETY: as the caller promises.
    unsafe { from.read_unaligned() }
}

/// Likewise.
#[inline(always)]
pub unsafe fn store<S: Simd>(to: *mut S, value: S) {
    // SAFETY: as the caller promises.
    unsafe { to.write_unaligned(value) }
}

/// A residue w, and Shoup's quotient ⌊w·2^W/m⌋.
#[derive(Clone, Copy)]
pub struct Factor<S>(S, S);

impl<S: Simd> Factor<S> {
    /// The list has one at this index.
    #[inline(always)]
    pub unsafe fn at(list: *const S, index: usize) -> Self {
        // SAFETY: as the caller promises.
        unsafe { Factor(load(list.add(2 * index)), load(list.add(2 * index + 1))) }
    }
}

/// A sum of products, as `low` + `high`·2^W. Where a product stays in its column, `high` is zero.
#[derive(Clone, Copy)]
pub struct Sum<S> {
    pub low: S,
    pub high: S,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    pub unsafe fn of(low: S) -> Self {
        // SAFETY: see the module's comment.
        Sum { low, high: unsafe { S::splat(0) } }
    }

    #[inline(always)]
    pub unsafe fn plus(self, a: S, b: S) -> Self {
        // SAFETY: see the module's comment.
        unsafe { Sum { low: self.low.add_low(a, b), high: self.high.add_high(a, b) } }
    }
}

#[derive(Clone, Copy)]
pub struct Moduli<S> {
    pub once: S,
    pub twice: S,
    /// −1/m mod 2^W.
    inverse: S,
}

impl<S: Simd> Moduli<S> {
    /// W.
    pub const BITS: u32 = if S::SPLIT == 1 { S::DIGIT } else { 32 };
    /// The reductions that take a sum of digits times residues below 4m. One does if a digit has four bits to spare.
    pub const DIGIT_REDUCTIONS: u32 = if S::DIGIT + 4 <= Self::BITS { 1 } else { 2 };

    /// The words are those of two registers.
    #[inline(always)]
    pub unsafe fn new(words: &[u64]) -> Self {
        // SAFETY: as the caller promises.
        unsafe {
            let Factor(once, inverse) = Factor::<S>::at(words.as_ptr().cast(), 0);
            Moduli { once, twice: once.add(once), inverse }
        }
    }

    /// x·w, below 2m, for x below 2^W. The estimate of the quotient is less than 2 below x·w/m.
    #[inline(always)]
    pub unsafe fn times(self, x: S, Factor(w, quotient): Factor<S>) -> S {
        // SAFETY: see the module's comment.
        unsafe {
            let zero = S::splat(0);
            if const { S::SPLIT == 1 } {
                // The remainder fits W bits, so the low halves give it.
                let multiple = zero.add_low(zero.add_high(x, quotient), self.once);
                zero.add_low(x, w).sub(multiple).and(S::splat((1 << Self::BITS) - 1))
            } else {
                let estimate = zero.add_low(x, quotient).shift_right(Self::BITS);
                zero.add_low(x, w).sub(zero.add_low(estimate, self.once))
            }
        }
    }

    /// Montgomery's sum/2^W, below sum/2^W + m. The sum is below 3·2^62 if it is all in one column.
    #[inline(always)]
    pub unsafe fn reduce(self, sum: Sum<S>) -> S {
        // SAFETY: see the module's comment.
        unsafe {
            let Sum { low, high } = sum.plus(S::splat(0).add_low(sum.low, self.inverse), self.once);
            high.add(low.shift_right(Self::BITS))
        }
    }
}
