//! Montgomery multiplication for [`Simd::UNROLLED`] numbers of 28-bit digits. The columns do not fit in sixteen
//! registers, so a block of one factor's digits is held, and each column goes through memory once for each block.
//!
//! Volatile reads and pinned sums keep the order in which no register is spilled.
//!
//! A product of digits is below 2^56 and stays whole in its column. With D ≤ 25, a product and its reduction put at
//! most 51 of them there, far below [`Simd::CAPACITY`]; for longer sums the caller reserves room.
//!
//! Every function needs the CPU features of `S`, and aligned pointers to as many digits as it names.
#![allow(clippy::needless_range_loop, reason = "an iterator would not be inlined")]

use super::Lanes;
use super::simd::{Simd, unroll};

/// The most digits in a block: they, their window of columns and two more registers are sixteen.
const BLOCK: usize = 7;

/// `sum[..2D] = from[..2D] + a·b`. The first two may be the same.
#[inline(always)]
pub(super) unsafe fn multiply<S: Simd, const D: usize>(
    sum: *mut S,
    from: *const S,
    a: *const S,
    b: *const S,
) {
    // SAFETY: the last block ends at digit D − 1, and so at column 2D − 2. No product reaches the last column.
    unsafe {
        unroll!(block < D.div_ceil(BLOCK) => {
            let widest = const { D.div_ceil(if D > 0 { D.div_ceil(BLOCK) } else { 1 }) };
            let start = block * widest;
            add_block::<S, D>(sum.add(start), from.add(start), a.add(start), widest.min(D - start), b, block == 0);
        });
        *sum.add(2 * D - 1) = *from.add(2 * D - 1);
    }
}

/// Adds `a[..width]·b`. Unless this block is the `first`, the one before it has written `sum[..D − 1]`.
#[inline(always)]
unsafe fn add_block<S: Simd, const D: usize>(
    sum: *mut S,
    from: *const S,
    a: *const S,
    width: usize,
    b: *const S,
    first: bool,
) {
    // SAFETY: see the module's comment.
    unsafe {
        let mut held = [S::splat(0); BLOCK];
        let mut window = [S::splat(0); BLOCK];
        for j in 0..width {
            held[j] = a.add(j).read_volatile();
        }
        unroll!(i < D => {
            // `window[j]` is this block's share of column i + j so far. Its last entry is never written, and stays
            // zero.
            let factor = b.add(i).read_volatile();
            let column = if first || i == D - 1 { from.add(i) } else { sum.add(i) };
            *sum.add(i) = window[0].add_low(held[0], factor).pinned().add(column.read_volatile());
            for j in 1..width {
                window[j - 1] = window[j].add_low(held[j], factor).pinned();
            }
        });
        for j in 0..width - 1 {
            *sum.add(D + j) = window[j].add(from.add(D + j).read_volatile());
        }
    }
}

/// The most digits that stay in registers while whole columns are summed.
const HELD: usize = 12;

/// Digit k of `len`, from a register if it is among the first [`HELD`]. The closure must be given only k < `len`.
#[inline(always)]
unsafe fn holding<S: Simd>(digits: *const S, len: usize) -> impl Fn(usize) -> S {
    // SAFETY: see the module's comment.
    unsafe {
        let mut held = [S::splat(0); HELD];
        for k in 0..len.min(HELD) {
            held[k] = digits.add(k).read_volatile();
        }
        #[inline(always)]
        move |k| if k < HELD { held[k] } else { digits.add(k).read_volatile() }
    }
}

/// `sum[..2D] = a²`.
#[inline(always)]
pub(super) unsafe fn square<S: Simd, const D: usize>(sum: *mut S, a: *const S) {
    // SAFETY: see the module's comment.
    unsafe {
        let digit = holding(a, D);
        unroll!(half < D => {
            unroll!(odd < 2 => {
                let k = 2 * half + odd;
                let mut column = S::splat(0);
                // The pairs i < k − i < D, doubled; then the square on the diagonal of an even column.
                for i in (k + 1).saturating_sub(D)..half + odd {
                    column = column.add_low(digit(i), digit(k - i)).pinned();
                }
                column = column.add(column);
                *sum.add(k) = if odd == 0 { column.add_low(digit(half), digit(half)) } else { column };
            });
        });
    }
}

/// The digits at the top of p + 1 that [`reduce`] multiplies by, if all the others are zero: the shapes of
/// SQIsign's primes and of SIKE's.
pub(super) fn window(digits: usize, zeros: usize, len: usize) -> Option<usize> {
    let window = [2, digits / 2 + 1, digits / 2 + 2].into_iter().find(|&window| window + zeros >= digits)?;
    // A small cofactor of a power of 2 often lies within one digit.
    Some(if window == 2 { len } else { window })
}

/// Writes the D digits of (sum + q·p)/R to `out`, and overwrites the low columns with the digits of q.
#[inline(always)]
pub(super) unsafe fn reduce<S: Simd, const D: usize>(out: *mut S, sum: *mut S, lanes: &Lanes) {
    // SAFETY: see the module's comment.
    unsafe {
        match lanes.window {
            Some(1) if lanes.zeros == D - 1 => scan::<S, D>(out, sum, lanes, D - 1, 1, D),
            Some(1) => scan::<S, D>(out, sum, lanes, D - 2, 1, D),
            Some(2) => scan::<S, D>(out, sum, lanes, D - 2, 2, D),
            Some(window) if window == D / 2 + 1 => scan::<S, D>(out, sum, lanes, D - D / 2 - 1, D / 2 + 1, D),
            Some(_) => scan::<S, D>(out, sum, lanes, D - D / 2 - 2, D / 2 + 2, D),
            // The multiple is a digit longer than p, so the last two rows use p itself.
            None => scan::<S, D>(out, sum, lanes, 1, D, D - 2),
        }
    }
}

/// Column by column. Each of the first `rows` quotient digits is the digit of its column, and multiplies the `len`
/// digits of m + 1 from `start` up, where m ≡ −1 is the multiple of p in use.
#[inline(always)]
#[allow(unused_assignments, reason = "the last column's carry is zero")]
unsafe fn scan<S: Simd, const D: usize>(
    out: *mut S,
    sum: *mut S,
    lanes: &Lanes,
    start: usize,
    len: usize,
    rows: usize,
) {
    // SAFETY: the digits read of m + 1 start at most D below those in the table and end at most two above them, where
    // the table has zeros.
    unsafe {
        let zero = S::splat(0);
        let mask = S::splat((1 << S::DIGIT) - 1);
        let prime = lanes.table::<S>();
        let multiple = holding(lanes.multiple_table::<S>().sub(lanes.zeros).add(start), len);
        // The column before, with its carry still in it. Adding q·m = q·(m + 1) − q clears its digit q and keeps that
        // carry, so −q is never computed.
        let mut last = zero;
        unroll!(upper < 2 => {
            unroll!(index < D => {
                let k = upper * D + index;
                let mut column = sum.add(k).read_volatile();
                for i in (k + 1).saturating_sub(start + len)..rows.min((k + 1).saturating_sub(start)) {
                    // The newest quotient digit comes from its register, so that it does not wait for its store.
                    let q = if i + 1 == k { last.and(mask) } else { sum.add(i).read_volatile() };
                    column = column.add_low(multiple(k - start - i), q).pinned();
                }
                // The rows that use p itself.
                for i in rows.max((k + 1).saturating_sub(D))..D.min(k) {
                    column = column.add_low(prime.add(k - i).read_volatile(), sum.add(i).read_volatile()).pinned();
                }
                last = column.add(last.shift_right(S::DIGIT));
                if (rows..D).contains(&k) {
                    // An ordinary Montgomery digit. The multiplier reads 32 bits of the column, and 28 decide it.
                    *sum.add(k) = zero.add_low(last, *prime.add(D)).and(mask);
                    last = last.add_low(*sum.add(k), *prime);
                } else {
                    *if upper == 0 { sum } else { out }.add(index) = last.and(mask);
                }
            });
        });
    }
}
