//! The parts in plain Rust, for every basis and every CPU. Coefficients are computed modulo 2^ω or 2^(2ω);
//! the layout proves that each result is in range.

use std::marker::PhantomData;

use super::context::{E, ROW_LENGTH, offsets};
use super::kernels::{Dimensions, Parts, ReduceComplex, Shape, Table, scratch, table};
use crate::limbs::{chain, step};
use crate::scalar::Kernel;

/// `sum[..len] ±= factor · b[..w]`, modulo 2^(64·len).
#[inline(always)]
pub(super) unsafe fn add_row<const SUBTRACT: bool>(
    sum: *mut u64,
    len: usize,
    factor: u64,
    b: *const u64,
    w: usize,
) {
    let mut high = 0;
    let mut carry = false;
    for j in 0..len {
        // SAFETY: `sum` holds len words and `b` holds w.
        unsafe {
            let low;
            (low, high) = if j < w { factor.carrying_mul(*b.add(j), high) } else { (high, 0) };
            (*sum.add(j), carry) = step::<SUBTRACT>(*sum.add(j), low, carry);
        }
    }
}

/// `out[..len] = a ± b`.
#[inline(always)]
unsafe fn combine<const SUBTRACT: bool>(out: *mut u64, a: *const u64, b: *const u64, len: usize) {
    // SAFETY: all three hold len words.
    unsafe { chain::<SUBTRACT>(out, a, |j| *b.add(j), len, false) };
}

/// `out[..2w] = a · b`.
#[inline(always)]
unsafe fn multiply(out: *mut u64, a: *const u64, b: *const u64, w: usize) {
    for i in 0..w {
        // SAFETY: row i reads the words i..i + w that the rows before it wrote, and ends at word i + w.
        unsafe {
            let mut high = 0;
            for j in 0..w {
                let below = if i == 0 { 0 } else { *out.add(i + j) };
                (*out.add(i + j), high) = (*a.add(i)).carrying_mul_add(*b.add(j), below, high);
            }
            *out.add(i + w) = high;
        }
    }
}

/// The schoolbook product modulo Xⁿ − e. A square takes each pair of coefficients once, doubling the later.
unsafe extern "C" fn wide_mul<S: Dimensions, const SQUARE: bool>(
    out: *mut u64,
    a: *const u64,
    b: *const u64,
    context: *const u64,
) {
    scratch!(wrapped: 1, doubled: 1, sum: 1, part: 1);
    // SAFETY: with n ≥ 2, a buffer holds a stored value or one wide coefficient.
    unsafe {
        let (n, w, negative) = S::read(context);
        // `wrapped` is |e|·a, for the terms of degree n and above. The layout keeps it, and 2a, below 2^ω.
        for j in (1..n).map(|j| j * w) {
            wrapped.add(j).write_bytes(0, w);
            add_row::<false>(wrapped.add(j), w, *context.add(E), a.add(j), w);
            if SQUARE {
                combine::<false>(doubled.add(j), a.add(j), a.add(j), w);
            }
        }
        for i in 0..n {
            // If e < 0 those terms are subtracted, from a representation of zero that covers them.
            sum.copy_from_nonoverlapping(context.add(offsets(n, w).product_offset + 2 * w * i), 2 * w);
            let other = |j, l| {
                if !SQUARE {
                    b
                } else if j < l {
                    doubled.cast_const()
                } else {
                    a
                }
                .add(l * w)
            };
            for j in 0..=if SQUARE { i / 2 } else { i } {
                multiply(part, a.add(j * w), other(j, i - j), w);
                combine::<false>(sum, sum, part, 2 * w);
            }
            for j in i + 1..if SQUARE { (n + i) / 2 + 1 } else { n } {
                multiply(part, wrapped.add(j * w), other(j, n + i - j), w);
                if negative {
                    combine::<true>(sum, sum, part, 2 * w)
                } else {
                    combine::<false>(sum, sum, part, 2 * w)
                }
            }
            out.add(2 * w * i).copy_from_nonoverlapping(sum, 2 * w);
        }
    }
}

/// Algorithm 3, one word at a time.
///
/// A unit of coefficient i + 1 is worth r_i units of coefficient i. So a round moves the low word q of each coefficient
/// into the one below as q·r, and around from the first to the top with the sign of e. That leaves all low words zero,
/// and they are skipped in place of being cleared. The top's q depends on itself around the cycle, and
/// `quotient_row` is the solution.
unsafe extern "C" fn reduce<S: Dimensions>(
    out: *mut u64,
    wide: *const u64,
    _: *const u64,
    context: *const u64,
) {
    scratch!(c: 2);
    // SAFETY: the buffer holds a wide value, each row ends with its coefficient, and the quotient row has at most n
    // words.
    unsafe {
        let (n, w, negative) = S::read(context);
        let at = offsets(n, w);
        let top = n - 1;
        c.copy_from_nonoverlapping(wide, 2 * n * w);
        for round in 0..w {
            let word = |i: usize| c.add(2 * w * i + round);
            let len = 2 * w - round;
            let radix = |i: usize| context.add(at.radices + i * w);
            let term = |j: usize| {
                (*context.add(at.quotient_row + j)).wrapping_mul(*word(if j == 0 { top } else { j - 1 }))
            };
            let mut q = (0..*context.add(ROW_LENGTH) as usize).map(term).fold(0, u64::wrapping_add);
            for i in (0..top).rev() {
                add_row::<false>(word(i), len, q, radix(i), w);
                q = *word(i);
            }
            if negative {
                add_row::<true>(word(top), len, q, radix(top), w)
            } else {
                add_row::<false>(word(top), len, q, radix(top), w)
            }
        }
        for i in 0..n {
            combine::<false>(
                out.add(i * w),
                c.add(2 * w * i + w),
                context.add(at.after_reduction + i * w),
                w,
            );
        }
    }
}

/// A sum or difference, normalised in the upper w words of each coefficient.
unsafe extern "C" fn linear<S: Dimensions, const WIDE: bool, const SUBTRACT: bool>(
    out: *mut u64,
    a: *const u64,
    b: *const u64,
    context: *const u64,
) {
    // SAFETY: the three values have n·(low + w) words, and `context` asserted that each shift is inside a coefficient.
    unsafe {
        let (n, w, negative) = S::read(context);
        let at = offsets(n, w);
        let low = if WIDE { w } else { 0 };
        let mut carry = 0;
        for i in 0..n {
            let start = i * (low + w);
            combine::<SUBTRACT>(out.add(start), a.add(start), b.add(start), low + w);
            let u = out.add(start + low);
            if SUBTRACT {
                // A representation of zero that is at least any subtrahend.
                combine::<false>(u, u, context.add(at.borrow + i * w), w);
            }
            // The reciprocal is rounded down, so the quotient is at most u/r and the remainder is not negative.
            let shift = *context.add(at.shifts + i) as usize;
            let above = if shift / 64 + 1 < w { *u.add(shift / 64 + 1) } else { 0 };
            let leading = ((u128::from(above) << 64 | u128::from(*u.add(shift / 64))) >> (shift % 64)) as u64;
            let quotient = leading.carrying_mul(*context.add(at.reciprocals + i), 0).1;
            add_row::<true>(u, w, quotient, context.add(at.radices + i * w), w);
            add_row::<false>(u, w, carry, &1, 1);
            if negative {
                combine::<false>(u, u, context.add(at.after_normal + i * w), w);
            }
            carry = quotient;
        }
        // The last carry comes back to the first coefficient, as γⁿ/|e| ≡ ±1. `after_normal` has covered a negative
        // one.
        if negative {
            add_row::<true>(out.add(low), w, carry, &1, 1)
        } else {
            add_row::<false>(out.add(low), w, carry, &1, 1)
        }
    }
}

/// A [`ReduceComplex`] from the reduction of `P`.
pub(super) unsafe extern "C" fn reduce_complex<P: Parts>(
    re: *mut u64,
    im: *mut u64,
    products: *const u64,
    context: *const u64,
) {
    // SAFETY: `products` holds three wide values, which may be overwritten.
    unsafe {
        let (n, w, _) = P::Shape::read(context);
        let real = products.cast_mut();
        let imaginary = real.add(2 * n * w);
        let mixed = real.add(4 * n * w);
        for i in (0..n).map(|i| 2 * w * i) {
            let real = real.add(i);
            let imaginary = imaginary.add(i);
            let mixed = mixed.add(i);
            combine::<true>(mixed, mixed, real, 2 * w);
            combine::<true>(mixed, mixed, imaginary, 2 * w);
            combine::<true>(real, real, imaginary, 2 * w);
            combine::<false>(real, real, context.add(offsets(n, w).complex_offset + i), 2 * w);
        }
        P::REDUCE(re, real, real, context);
        P::REDUCE(im, mixed, mixed, context);
    }
}

struct Portable<S>(PhantomData<S>);

impl<S: Dimensions> Parts for Portable<S> {
    type Shape = S;
    const WIDE_MUL: Kernel = wide_mul::<S, false>;
    const WIDE_SQUARE: Kernel = wide_mul::<S, true>;
    const REDUCE: Kernel = reduce::<S>;
    const ADD: Kernel = linear::<S, false, false>;
    const SUB: Kernel = linear::<S, false, true>;
    const WIDE_ADD: Kernel = linear::<S, true, false>;
    const WIDE_SUB: Kernel = linear::<S, true, true>;
    const REDUCE_COMPLEX: ReduceComplex = reduce_complex::<Self>;
}

/// The kernels for any number of coefficients of `w` words.
pub(super) fn kernels(w: usize) -> Table {
    match w {
        1 => table::<Portable<Shape<0, 1>>>(),
        2 => table::<Portable<Shape<0, 2>>>(),
        3 => table::<Portable<Shape<0, 3>>>(),
        4 => table::<Portable<Shape<0, 4>>>(),
        _ => table::<Portable<Shape<0, 0>>>(),
    }
}
