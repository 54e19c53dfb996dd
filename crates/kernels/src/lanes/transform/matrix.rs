//! Products of a matrix of residues by many vectors.
//!
//! Every function needs the CPU features of `S`, and lists of the lengths that it is told.

#![allow(clippy::needless_range_loop, reason = "an iterator would not be inlined")]

use super::MATRIX_BLOCK;
use super::modulus::{Factor, Moduli, Sum, load, store};
use crate::lanes::simd::Simd;

const ROWS: usize = MATRIX_BLOCK[0];
const VECTORS: usize = MATRIX_BLOCK[1];
/// So many terms below m² < 2^W·m/4 stay below 3·2^62 with AVX2, and reduce to less than 4m.
const RUN: usize = 12;

/// Takes each of `count` values from below 4m to below m, times the factor if there is one.
pub unsafe fn normalise<S: Simd>(values: *mut S, count: usize, moduli: &[u64], factor: Option<&[u64]>) {
    // SAFETY: see the module's comment.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                let moduli = Moduli::<S>::new(moduli);
                for index in 0..count {
                    let value = load(values.add(index));
                    let value = match factor {
                        Some(factor) => moduli.times(value, Factor::at(factor.as_ptr().cast(), 0)),
                        None => value.below(moduli.twice),
                    };
                    store(values.add(index), value.below(moduli.once));
                }
            },
        )
    }
}

/// For each of `count` vectors, its products by the `rows`, over 2^W and below m.
pub unsafe fn apply<S: Simd>(
    out: *mut S,
    [matrix, vectors]: [*const S; 2],
    [rows, count, terms]: [usize; 3],
    moduli: &[u64],
) {
    // SAFETY: see the module's comment.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                let moduli = Moduli::<S>::new(moduli);
                for block in 0..count / VECTORS {
                    for band in 0..rows / ROWS {
                        let operands =
                            [matrix.add(band * ROWS * terms), vectors.add(block * VECTORS * terms)];
                        let totals = block_of_products(moduli, operands, terms);
                        for k in 0..ROWS * VECTORS {
                            let place = (block * VECTORS + k / ROWS) * rows + band * ROWS + k % ROWS;
                            store(out.add(place), totals[k].below(moduli.once));
                        }
                    }
                }
            },
        )
    }
}

/// Those of one block, below 2m, with the row changing fastest.
#[inline(always)]
unsafe fn block_of_products<S: Simd>(
    moduli: Moduli<S>,
    [matrix, vectors]: [*const S; 2],
    terms: usize,
) -> [S; ROWS * VECTORS] {
    // SAFETY: see the module's comment.
    unsafe {
        let mut totals = [S::splat(0); ROWS * VECTORS];
        let mut start = 0;
        while start < terms {
            let mut sums = [Sum::of(S::splat(0)); ROWS * VECTORS];
            for term in start..terms.min(start + RUN) {
                for k in 0..ROWS * VECTORS {
                    let entry = load(matrix.add(k % ROWS * terms + term));
                    sums[k] = sums[k].plus(entry, load(vectors.add(k / ROWS * terms + term)));
                }
            }
            for k in 0..ROWS * VECTORS {
                let part = moduli.reduce(sums[k]).below(moduli.twice);
                totals[k] = if start == 0 { part } else { part.add(totals[k]).below(moduli.twice) };
            }
            start += RUN;
        }
        totals
    }
}
