//! From digits to residues and back. Each way is a product of matrices, of registers by words.
//!
//! Every function needs the CPU features of `S`, and lists of the lengths that `Transforms` has checked.

#![allow(clippy::needless_range_loop, reason = "an iterator would not be inlined")]

use super::modulus::{Moduli, Sum, load, store};
use super::{RESIDUE_BLOCK, Shape};
use crate::lanes::Lanes;
use crate::lanes::code::Tuple;
use crate::lanes::simd::Simd;
use crate::lanes::transpose::scatter;
use crate::wipe::Words;

/// The most products of a digit by a residue in one sum. With AVX2 each is below 2^58.
const RUN: usize = 48;

/// For each of `N` rows of words, `stride` apart, the sum of its first `terms` times as many registers.
#[inline(always)]
unsafe fn sums<S: Simd, const N: usize>(
    registers: *const S,
    rows: *const u64,
    stride: usize,
    terms: usize,
) -> [Sum<S>; N] {
    // SAFETY: see the module's comment.
    unsafe {
        let mut sums = [Sum::of(S::splat(0)); N];
        for term in 0..terms {
            let register = load(registers.add(term));
            for row in 0..N {
                sums[row] = sums[row].plus(register, S::splat(*rows.add(row * stride + term)).pinned());
            }
        }
        sums
    }
}

/// Puts the residue of each coefficient in its place, below 4m.
pub unsafe fn residues<S: Simd>(
    values: *mut S,
    shape: Shape,
    moduli: &[u64],
    weights: &[u64],
    digits: &[u64],
) {
    let width = weights.len() / S::LANES;
    let blocks = digits.chunks_exact(RESIDUE_BLOCK * width);
    // SAFETY: see the module's comment. Each place is within the shape.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                let moduli = Moduli::<S>::new(moduli);
                let weights = weights.as_ptr().cast::<S>();
                let mut index = 0;
                let mut column = 0;
                for block in blocks {
                    let mut totals = [S::splat(0); RESIDUE_BLOCK];
                    let mut start = 0;
                    while start < width {
                        let terms = RUN.min(width - start);
                        let run = sums::<S, RESIDUE_BLOCK>(
                            weights.add(start),
                            block.as_ptr().add(start),
                            width,
                            terms,
                        );
                        for k in 0..RESIDUE_BLOCK {
                            // Digits of W − 4 bits leave less than (RUN/16 + 1)·m.
                            let mut residue = moduli.reduce(run[k]);
                            if const { Moduli::<S>::DIGIT_REDUCTIONS == 2 } {
                                residue = moduli.reduce(Sum::of(residue));
                            }
                            if start > 0 {
                                residue = residue.below(moduli.twice).add(totals[k].below(moduli.twice));
                            }
                            totals[k] = residue;
                        }
                        start += RUN;
                    }
                    for k in 0..RESIDUE_BLOCK {
                        if index < shape.size() {
                            store(values.add((index & (shape.rows - 1)) * shape.columns + column), totals[k]);
                        }
                        index += 1;
                        column = if column + 1 == shape.columns { 0 } else { column + 1 };
                    }
                }
            },
        )
    }
}

/// Adds the product of `terms` registers by each of `N` rows of as many words to its column, and its carry to the next.
#[inline(always)]
unsafe fn add_columns<S: Simd, const N: usize>(
    columns: *mut S,
    registers: *const S,
    rows: *const u64,
    terms: usize,
) {
    // SAFETY: see the module's comment.
    unsafe {
        let mask = S::splat((1 << S::DIGIT) - 1);
        let mut start = 0;
        while start < terms {
            let run = sums::<S, N>(registers.add(start), rows.add(start), terms, RUN.min(terms - start));
            let mut carry = S::splat(0);
            for k in 0..N {
                *columns.add(k) = (*columns.add(k)).add(run[k].low.and(mask)).add(carry);
                carry = run[k].high.add(run[k].low.shift_right(S::DIGIT));
            }
            *columns.add(N) = (*columns.add(N)).add(carry);
            start += RUN;
        }
    }
}

/// Adds a digit times a number of so many `digits` to the columns.
#[inline(always)]
unsafe fn add_multiple<S: Simd>(columns: *mut S, factor: S, digits: usize, digit: impl Fn(usize) -> S) {
    // SAFETY: see the module's comment.
    unsafe {
        let mut high = S::splat(0);
        for k in 0..digits {
            let sum = Sum::of((*columns.add(k)).add(high)).plus(factor, digit(k));
            *columns.add(k) = sum.low;
            high = sum.high;
        }
        *columns.add(digits) = (*columns.add(digits)).add(high);
    }
}

/// The explicit Chinese remainder theorem, with a value in each lane.
pub unsafe fn rebuild<S: Simd>(
    lanes: &Lanes,
    out: &mut [u64],
    residues: &[&[u64]],
    table: &[u64],
    rows: usize,
) {
    let digits = lanes.geometry.digits;
    let stride = lanes.geometry.stride;
    let primes = residues.len() * S::LANES;
    let count = out.len() / stride;
    // The yₖ; two columns of the estimate; those of the sum, with two for its carries; and room to align them.
    let mut scratch = Words::zeros((primes + 2 + rows + 2 + 1) * S::LANES);
    let scratch = scratch.as_mut_ptr();
    let out = out.as_mut_ptr();
    // SAFETY: see the module's comment.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                let zero = S::splat(0);
                let ys = scratch.add(scratch.addr().wrapping_neg() / 8 % S::LANES).cast::<S>();
                let estimate = ys.add(primes);
                let columns = estimate.add(2);
                let prime = lanes.table::<S>();
                let mut first = 0;
                while first < count {
                    // Spare lanes repeat the last value.
                    let last = (count - first).min(S::LANES) - 1;
                    for (group, list) in residues.iter().enumerate() {
                        for block in 0..S::LANES / 4 {
                            let words = list.as_ptr().add(first * S::LANES + 4 * block).cast_mut();
                            *ys.add(group * S::LANES + 4 * block).cast() = S::gather(
                                #[inline(always)]
                                |lane| words.add(lane.min(last) * S::LANES),
                            );
                        }
                    }
                    for k in 0..rows + 4 {
                        *estimate.add(k) = zero;
                    }
                    add_columns::<S, 1>(estimate, ys, table.as_ptr(), primes);
                    let mut done = 0;
                    while done < digits {
                        let from = table.as_ptr().add((1 + done) * primes);
                        if digits - done > 6 {
                            add_columns::<S, 8>(columns.add(done), ys, from, primes);
                            done += 8;
                        } else {
                            add_columns::<S, 2>(columns.add(done), ys, from, primes);
                            done += 2;
                        }
                    }
                    // The estimate is Σ yₖ/mₖ times 2^(W − 12), and that sum is within a quarter of an integer.
                    let scale = Moduli::<S>::BITS - 12;
                    let alpha = (*estimate.add(1)).add(S::splat(1 << (scale - 1))).shift_right(scale);
                    let excess = table.as_ptr().add(rows * primes);
                    add_multiple(
                        columns,
                        alpha,
                        digits,
                        #[inline(always)]
                        |k| S::splat(*excess.add(k)),
                    );
                    // The sum is far below B²·p, so two rows of Montgomery's reduction leave less than 2p.
                    for row in 0..2 {
                        let column = columns.add(row);
                        let quotient =
                            zero.add_low(*column, *prime.add(digits)).and(S::splat((1 << S::DIGIT) - 1));
                        add_multiple(
                            column,
                            quotient,
                            digits,
                            #[inline(always)]
                            |k| *prime.add(k),
                        );
                        *column.add(1) = (*column.add(1)).add((*column).shift_right(S::DIGIT));
                    }
                    let places: Tuple = std::array::from_fn(|lane| (lane.min(last) * stride) as u32);
                    scatter::<S, true>(out.add(first * stride), &places, columns.add(2), digits);
                    first += S::LANES;
                }
            },
        )
    }
}
