//! Constant-time integer arithmetic on little-endian 64-bit limbs.

use num_bigint::BigUint;

use crate::Mask;

/// The low `len` limbs.
pub fn from_integer(x: &BigUint, len: usize) -> Vec<u64> {
    x.iter_u64_digits().chain(std::iter::repeat(0)).take(len).collect()
}

/// The integer with these limbs.
pub fn to_integer(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// −1/x mod 2^64 for odd x, by Newton's iteration from 3 correct bits: x² ≡ 1 mod 8, and five doublings give 96.
pub fn negated_inverse(x: u64) -> u64 {
    (0..5).fold(x, |y, _| y.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(y)))).wrapping_neg()
}

/// Rewrites an integer from `from` bits a word to `to` bits a word, dropping what does not fit.
/// Both are from 1 to 64, and each word is below 2^`from`.
#[inline]
pub fn repack(out: &mut [u64], to: u32, words: &[u64], from: u32) {
    debug_assert!((1..=64).contains(&to) && (1..=64).contains(&from));
    let mut words = words.iter();
    let mut buffer = 0u128;
    let mut held = 0;
    for word in out {
        // The buffer holds `held` bits: at most 63 before a word comes in, so at most 127 after.
        while held < to {
            buffer |= u128::from(words.next().copied().unwrap_or(0)) << held;
            held += from;
        }
        *word = buffer as u64 & (u64::MAX >> (64 - to));
        buffer >>= to;
        held -= to;
    }
}

/// `a + b + carry`, or `a − b − carry`. The intrinsics keep a chain of them in the carry flag.
#[inline(always)]
pub fn step<const SUBTRACT: bool>(a: u64, b: u64, carry: bool) -> (u64, bool) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_addcarry_u64, _subborrow_u64};
        let mut out = 0;
        let carry = u8::from(carry);
        let carry = if SUBTRACT {
            _subborrow_u64(carry, a, b, &mut out)
        } else {
            _addcarry_u64(carry, a, b, &mut out)
        };
        (out, carry != 0)
    }
    #[cfg(not(target_arch = "x86_64"))]
    if SUBTRACT { a.borrowing_sub(b, carry) } else { a.carrying_add(b, carry) }
}

/// `out = a ± b(i) ± carry` on `len` limbs, eight to a carry chain; returns the carry.
///
/// # Safety
/// `out` and `a` hold `len` limbs, and are equal or disjoint. `b` is called once for each i below `len`, before limb i
/// of `out` is written, so it may read that limb.
#[inline(always)]
pub(crate) unsafe fn chain<const SUBTRACT: bool>(
    out: *mut u64,
    a: *const u64,
    b: impl Fn(usize) -> u64,
    len: usize,
    mut carry: bool,
) -> bool {
    macro_rules! block {
        ($start:expr, $width:literal) => {
            // The operands come first: a mask or a flip between two steps would overwrite the carry flag.
            let operand: [u64; $width] = std::array::from_fn(|j| b($start + j));
            for (j, limb) in operand.into_iter().enumerate() {
                // SAFETY: the blocks below cover exactly 0..len.
                unsafe { (*out.add($start + j), carry) = step::<SUBTRACT>(*a.add($start + j), limb, carry) };
            }
        };
    }
    for start in (0..len / 8).map(|i| 8 * i) {
        block!(start, 8);
    }
    if len & 4 != 0 {
        block!(len & !7, 4);
    }
    if len & 2 != 0 {
        block!(len & !3, 2);
    }
    if len & 1 != 0 {
        block!(len & !1, 1);
    }
    carry
}

/// Subtracts `(m_top, m)` from `(top, value)` if that leaves no borrow; returns the new top word. It always subtracts,
/// and adds back under a mask.
///
/// # Safety
/// All three hold `len` limbs, and `out` is `value` or disjoint from it. `m` is disjoint from `out`.
#[inline(always)]
pub(crate) unsafe fn subtract_if_fits(
    out: *mut u64,
    value: *const u64,
    top: u64,
    m: *const u64,
    m_top: u64,
    len: usize,
) -> u64 {
    // SAFETY: every access is below `len`.
    unsafe {
        let borrow = chain::<true>(out, value, |i| *m.add(i), len, false);
        let (top, borrow) = step::<true>(top, m_top, borrow);
        let undo = Mask::from(borrow).word();
        let carry = chain::<false>(out, out, |i| *m.add(i) & undo, len, false);
        step::<false>(top, m_top & undo, carry).0
    }
}
