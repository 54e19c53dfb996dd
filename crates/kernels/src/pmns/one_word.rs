//! The parts for N coefficients of one word and e > 0. With no carry inside a coefficient, plain Rust
//! compiles to one multiplication and two additions a term on every 64-bit CPU.

use std::array::from_fn;

use isogenie_plan::pmns::Layout;

use super::context::{E, ROW_LENGTH, offsets};
use super::kernels::{Parts, ReduceComplex, Shape, Table, table};
use super::portable::reduce_complex;
use crate::scalar::Kernel;

#[inline(always)]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// Coefficient `i` of a wide value.
#[inline(always)]
unsafe fn load(wide: *const u64, i: usize) -> u128 {
    // SAFETY: the caller's index is below N.
    unsafe { u128::from(*wide.add(2 * i)) | u128::from(*wide.add(2 * i + 1)) << 64 }
}

#[inline(always)]
unsafe fn store(wide: *mut u64, i: usize, value: u128) {
    // SAFETY: the caller's index is below N.
    unsafe {
        *wide.add(2 * i) = value as u64;
        *wide.add(2 * i + 1) = (value >> 64) as u64;
    }
}

/// The Hankel form of `build/pmns.rs`, c_i = Σ h_(i+j)·v_j, in two blocks when N is even. The layout keeps
/// a row's sum below 2^63, so the differences of v are exact signed words.
unsafe extern "C" fn wide_mul<const N: usize>(
    out: *mut u64,
    a: *const u64,
    b: *const u64,
    context: *const u64,
) {
    // SAFETY: the operands hold N words and the result N wide coefficients.
    unsafe {
        let a = &*a.cast::<[u64; N]>();
        let b = *b.cast::<[u64; N]>();
        let e = *context.add(E);
        // e·b₀ may wrap, but it is the entry that is skipped.
        let h = [b.map(|b| b.wrapping_mul(e)), b];
        let h = &h.as_flattened()[1..];
        let v = |j: usize| a[N - 1 - j];
        if N % 2 == 1 || N == 2 {
            return (0..N).for_each(|i| store(out, i, (0..N).map(|j| product(h[i + j], v(j))).sum()));
        }
        let half = N / 2;
        let difference: [i64; N] =
            from_fn(|j| if j < half { v(half + j).wrapping_sub(v(j)) as i64 } else { 0 });
        let mut sums = [[0; N]; 2];
        let sums = sums.as_flattened_mut();
        (0..N + half - 1).for_each(|k| sums[k] = h[k].wrapping_add(h[k + half]));
        for i in 0..half {
            // With blocks H₀, H₁, H₂: H₀v₀ + H₁v₁ = (H₀ + H₁)v₀ + H₁(v₁ − v₀), and H₁v₀ + H₂v₁ = (H₁ + H₂)v₁ − H₁(v₁ −
            // v₀).
            let shared: i128 =
                (0..half).map(|j| i128::from(h[half + i + j] as i64) * i128::from(difference[j])).sum();
            let row =
                |start: usize| (0..half).map(|j| product(sums[start + i + j], v(start + j))).sum::<u128>();
            store(out, i, row(0).wrapping_add(shared as u128));
            store(out, half + i, row(half).wrapping_sub(shared as u128));
        }
    }
}

/// Each pair of coefficients once. Around the cycle, the pairs of coefficient i lie at equal distances on
/// both sides of i/2, and a pair whose lower index is above i wraps.
unsafe extern "C" fn wide_square<const N: usize>(
    out: *mut u64,
    a: *const u64,
    _: *const u64,
    context: *const u64,
) {
    // SAFETY: the operand holds N words.
    let a = unsafe { *a.cast::<[u64; N]>() };
    // SAFETY: the context starts with its header.
    let e = unsafe { *context.add(E) };
    let wrapped = a.map(|a| a.wrapping_mul(e));
    let doubled = a.map(|a| a << 1);
    macro_rules! coefficients {
        ($($i:literal)*) => {$(
            if $i < N {
                let term = |j: usize| match (N + $i - j) % N {
                    l if l < j => 0,
                    l => product(if j > $i { wrapped[j] } else { a[j] }, if j < l { doubled[l] } else { a[l] }),
                };
                // SAFETY: the index is below N.
                unsafe { store(out, $i, (0..N).map(term).sum()) }
            }
        )*};
    }
    coefficients!(0 1 2 3 4 5 6 7 8 9 10 11);
}

/// Algorithm 3: the one round of `portable::reduce`. The low word of each sum is the next quotient. A wide coefficient
/// is below 2^64·(`normal` + 1), so a sum is below 2^64·(`stored` + 1) ≤ 2^128.
unsafe extern "C" fn reduce<const N: usize>(
    out: *mut u64,
    c: *const u64,
    _: *const u64,
    context: *const u64,
) {
    // SAFETY: the indices are below N, and the quotient row is no longer.
    unsafe {
        let at = offsets(N, 1);
        let top = N - 1;
        let term = |j: usize, i: usize| (*context.add(at.quotient_row + j)).wrapping_mul(*c.add(2 * i));
        let row = (1..*context.add(ROW_LENGTH) as usize).map(|j| term(j, j - 1));
        let mut q = row.fold(term(0, top), u64::wrapping_add);
        let gamma = *context.add(at.radices);
        for i in (0..top).rev() {
            let t = load(c, i) + product(gamma, q);
            q = t as u64;
            *out.add(i) = (t >> 64) as u64;
        }
        *out.add(top) = ((load(c, top) + product(*context.add(at.radices + top), q)) >> 64) as u64;
    }
}

/// A sum or difference, normalised in the upper word of each coefficient.
unsafe extern "C" fn linear<const N: usize, const WIDE: bool, const SUBTRACT: bool>(
    out: *mut u64,
    a: *const u64,
    b: *const u64,
    context: *const u64,
) {
    // SAFETY: the indices are below N.
    unsafe {
        let at = offsets(N, 1);
        let mut carry = 0;
        let upper = |i: usize| out.add(if WIDE { 2 * i + 1 } else { i });
        for i in 0..N {
            // A narrow coefficient counts as the upper word of a wide one. `borrow` undoes the wrap of a difference.
            let read =
                |value: *const u64| if WIDE { load(value, i) } else { u128::from(*value.add(i)) << 64 };
            let sum = if SUBTRACT { read(a).wrapping_sub(read(b)) } else { read(a) + read(b) };
            let u = ((sum >> 64) as u64).wrapping_add(if SUBTRACT { *context.add(at.borrow + i) } else { 0 });
            let quotient = (product(u, *context.add(at.reciprocals + i)) >> 64) as u64;
            if WIDE {
                *out.add(2 * i) = sum as u64;
            }
            // The reciprocal is rounded down, so quotient·r ≤ u. The layout bounds what is left, with the carry.
            *upper(i) = u - quotient * *context.add(at.radices + i) + carry;
            carry = quotient;
        }
        *upper(0) += carry;
    }
}

struct OneWord<const N: usize>;

impl<const N: usize> Parts for OneWord<N> {
    type Shape = Shape<N, 1>;
    const WIDE_MUL: Kernel = wide_mul::<N>;
    const WIDE_SQUARE: Kernel = wide_square::<N>;
    const REDUCE: Kernel = reduce::<N>;
    const ADD: Kernel = linear::<N, false, false>;
    const SUB: Kernel = linear::<N, false, true>;
    const WIDE_ADD: Kernel = linear::<N, true, false>;
    const WIDE_SUB: Kernel = linear::<N, true, true>;
    const REDUCE_COMPLEX: ReduceComplex = reduce_complex::<Self>;
}

/// The kernels for a layout with e > 0, if its shape has any.
pub(super) fn kernels(layout: &Layout) -> Option<Table> {
    if layout.words != 1 || layout.estimates.iter().any(|&(shift, _)| shift != 0) {
        return None;
    }
    macro_rules! tables {
        ($($n:literal)*) => {
            match layout.radices.len() {
                $($n => Some(table::<OneWord<$n>>()),)*
                _ => None,
            }
        };
    }
    tables!(2 3 4 5 6 7 8 9 10 11 12)
}
