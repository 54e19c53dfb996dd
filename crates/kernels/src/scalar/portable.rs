//! The strips in plain Rust, for every CPU. Each pointer holds what [`Strips`] says it does.

use super::blocked::Strips;
use super::context::{INVERSE, PRIME};
use crate::limbs::step;

pub(super) struct Portable;

/// `sum[..=len] += factor · b[..len] + carry · 2^(64·len)`; returns the carry out.
/// A step cannot overflow two words: (2^64 − 1)² + 2·(2^64 − 1) = 2^128 − 1.
#[inline(always)]
unsafe fn row(sum: *mut u64, factor: u64, b: *const u64, len: usize, carry: u64) -> u64 {
    // SAFETY: `sum` holds len + 1 limbs and `b` holds len.
    unsafe {
        let mut high = 0;
        for j in 0..len {
            (*sum.add(j), high) = factor.carrying_mul_add(*b.add(j), *sum.add(j), high);
        }
        let top = u128::from(*sum.add(len)) + u128::from(high) + u128::from(carry);
        *sum.add(len) = top as u64;
        (top >> 64) as u64
    }
}

impl Strips for Portable {
    const WIDTH: usize = usize::MAX;
    const KARATSUBA: usize = 28;

    #[inline(always)]
    unsafe fn multiply(
        sum: *mut u64,
        strip: *const u64,
        width: usize,
        b: *const u64,
        rows: usize,
        carry: u64,
    ) -> u64 {
        // SAFETY: the last row ends at limb rows + width.
        (0..width).fold(carry, |carry, i| unsafe { row(sum.add(i), *strip.add(i), b, rows, carry) })
    }

    #[inline(always)]
    unsafe fn reduce(sum: *mut u64, width: usize, context: *const u64, n: usize, carry: u64) -> u64 {
        // SAFETY: the last row ends at limb n + width.
        (0..width).fold(carry, |carry, i| unsafe {
            row(sum.add(i), (*sum.add(i)).wrapping_mul(*context.add(INVERSE)), context.add(PRIME), n, carry)
        })
    }

    #[inline(always)]
    unsafe fn square(out: *mut u64, a: *const u64, width: usize) {
        // SAFETY: row i ends at limb i + width, and the diagonal at limb 2·width − 1.
        unsafe {
            out.write_bytes(0, 2 * width);
            // Each a_i·a_j with i < j once. A row ends on a limb that is still zero, so none carries out.
            for i in 0..width - 1 {
                row(out.add(2 * i + 1), *a.add(i), a.add(i + 1), width - 1 - i, 0);
            }
            // Twice that, plus the diagonal. `shifted` is the bit that the doubling moves up from the limb below.
            let mut shifted = 0;
            let mut carry = false;
            for i in 0..width {
                let (low, high) = (*a.add(i)).carrying_mul(*a.add(i), 0);
                for (limb, half) in [(out.add(2 * i), low), (out.add(2 * i + 1), high)] {
                    let doubled = *limb << 1 | std::mem::replace(&mut shifted, *limb >> 63);
                    (*limb, carry) = step::<false>(doubled, half, carry);
                }
            }
            debug_assert!(shifted == 0 && !carry, "a square has 2·width limbs");
        }
    }

    #[inline(always)]
    unsafe fn fold(sum: *mut u64, above: *const u64, n: usize, zeros: usize) -> Option<u64> {
        // The quotient is `sum` itself: row i starts at limb i + zeros, so limb i is final when it is read.
        // SAFETY: row i ends at limb i + n, and `above` holds n − zeros limbs.
        Some(unsafe { Self::multiply(sum.add(zeros), sum, n, above, n - zeros, 0) })
    }
}
