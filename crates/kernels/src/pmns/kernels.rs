//! The table of a backend, composed from the few parts that each shape implements.
//!
//! A stored value is n unsigned coefficients of w words, and a wide one n of 2w, within the bounds of
//! `isogenie_plan::pmns::Layout`. Every function has the contract of its type in [`crate::scalar`].

use std::mem::MaybeUninit;

use super::context::{COEFFICIENTS, NEGATIVE, PRODUCTS, WORDS};
use crate::limbs::chain;
use crate::scalar::{ComplexKernels, Kernel, Kernels, MAX_WORDS, Term};

/// `(re, im, products, context)`: from the wide values a₀b₀, a₁b₁ and (a₀ + a₁)(b₀ + b₁), one after
/// another, reduces a₀b₀ − a₁b₁ + `complex_offset` and a₀b₁ + a₁b₀. It may overwrite `products`.
pub(super) type ReduceComplex = unsafe extern "C" fn(*mut u64, *mut u64, *const u64, *const u64);

pub(crate) type Table = (Kernels, ComplexKernels);

/// N coefficients of W words; a zero is read from the context.
pub(super) struct Shape<const N: usize, const W: usize>;

pub(super) trait Dimensions {
    /// n, w, and whether e < 0. Only a shape that reads n from the context takes e < 0.
    unsafe fn read(context: *const u64) -> (usize, usize, bool);
}

impl<const N: usize, const W: usize> Dimensions for Shape<N, W> {
    #[inline(always)]
    unsafe fn read(context: *const u64) -> (usize, usize, bool) {
        // SAFETY: the context starts with its header.
        let word = |index| unsafe { *context.add(index) as usize };
        let header = |known: usize, index| if known == 0 { word(index) } else { known };
        (header(N, COEFFICIENTS), header(W, WORDS), N == 0 && header(0, NEGATIVE) == 1)
    }
}

pub(super) trait Parts {
    type Shape: Dimensions;
    /// The product modulo E. Where the layout has a `complex_offset` it takes sums of two stored values.
    const WIDE_MUL: Kernel;
    const WIDE_SQUARE: Kernel;
    const REDUCE: Kernel;
    const ADD: Kernel;
    const SUB: Kernel;
    const WIDE_ADD: Kernel;
    const WIDE_SUB: Kernel;
    const REDUCE_COMPLEX: ReduceComplex;
}

/// Room for `TIMES` stored values.
pub(super) type Buffer<const TIMES: usize> = MaybeUninit<[[u64; MAX_WORDS]; TIMES]>;

/// Defines pointers to uninitialised room for the given numbers of stored values.
macro_rules! scratch {
    ($($name:ident: $times:literal),*) => {$(
        let mut $name = $crate::pmns::kernels::Buffer::<$times>::uninit();
        let $name = $name.as_mut_ptr().cast::<u64>();
    )*};
}
pub(super) use scratch;

/// `out = a + b` on `count` coefficients of `w` words, none of which overflows.
#[inline(always)]
unsafe fn add_unnormalised(out: *mut u64, a: *const u64, b: *const u64, count: usize, w: usize) {
    for i in (0..count).map(|i| i * w) {
        // SAFETY: all three hold count·w words.
        let carry = unsafe { chain::<false>(out.add(i), a.add(i), |j| *b.add(i + j), w, false) };
        debug_assert!(!carry, "the layout leaves room for the sum");
    }
}

unsafe extern "C" fn mul<P: Parts, const SQUARE: bool>(
    out: *mut u64,
    a: *const u64,
    b: *const u64,
    context: *const u64,
) {
    scratch!(wide: 2);
    // SAFETY: the buffer holds a wide value.
    unsafe {
        (if SQUARE { P::WIDE_SQUARE } else { P::WIDE_MUL })(wide, a, b, context);
        P::REDUCE(out, wide, wide, context);
    }
}

/// Adds as many products as a wide value holds before each normalisation.
unsafe extern "C" fn dot<P: Parts>(out: *mut u64, terms: *const Term, count: usize, context: *const u64) {
    scratch!(total: 2, group: 2, part: 2);
    // SAFETY: each buffer holds a wide value, and `terms` holds `count` pairs of stored values.
    unsafe {
        let (n, w, _) = P::Shape::read(context);
        let groups = std::slice::from_raw_parts(terms, count).chunks(*context.add(PRODUCTS) as usize);
        for (index, terms) in groups.enumerate() {
            let sum = if index == 0 { total } else { group };
            P::WIDE_MUL(sum, terms[0][0], terms[0][1], context);
            for &[a, b] in &terms[1..] {
                P::WIDE_MUL(part, a, b, context);
                add_unnormalised(sum, sum, part, n, 2 * w);
            }
            if index > 0 {
                P::WIDE_ADD(total, total, group, context);
            }
        }
        P::REDUCE(out, total, total, context);
    }
}

/// Karatsuba: three products and two reductions, and nothing is normalised. With e > 0, a₀b₁ + a₁b₀ has no negative
/// coefficient, and `complex_offset` covers those of −a₁b₁. Every operand is read before a result is written.
unsafe extern "C" fn complex_mul<P: Parts>(
    re: *mut u64,
    im: *mut u64,
    factors: *const Term,
    context: *const u64,
) {
    scratch!(room: 8);
    // SAFETY: the buffer holds two stored values and three wide ones; `factors` holds two pairs.
    unsafe {
        let (n, w, _) = P::Shape::read(context);
        let [a0, a1] = *factors;
        let [b0, b1] = *factors.add(1);
        let a = room;
        let b = room.add(n * w);
        let real = room.add(2 * n * w);
        let imaginary = room.add(4 * n * w);
        let mixed = room.add(6 * n * w);
        add_unnormalised(a, a0, a1, n, w);
        add_unnormalised(b, b0, b1, n, w);
        P::WIDE_MUL(real, a0, b0, context);
        P::WIDE_MUL(imaginary, a1, b1, context);
        P::WIDE_MUL(mixed, a, b, context);
        P::REDUCE_COMPLEX(re, im, real, context);
    }
}

/// (a₀ + a₁)(a₀ − a₁) and 2a₀·a₁; only the difference is normalised.
unsafe extern "C" fn complex_square<P: Parts>(
    re: *mut u64,
    im: *mut u64,
    factors: *const Term,
    context: *const u64,
) {
    scratch!(room: 7);
    // SAFETY: the buffer holds three stored values and two wide ones; `factors` holds one pair.
    unsafe {
        let (n, w, _) = P::Shape::read(context);
        let [a0, a1] = *factors;
        let sum = room;
        let difference = room.add(n * w);
        let double = room.add(2 * n * w);
        let real = room.add(3 * n * w);
        let imaginary = room.add(5 * n * w);
        add_unnormalised(double, a0, a0, n, w);
        add_unnormalised(sum, a0, a1, n, w);
        P::SUB(difference, a0, a1, context);
        P::WIDE_MUL(imaginary, double, a1, context);
        P::WIDE_MUL(real, sum, difference, context);
        P::REDUCE(im, imaginary, imaginary, context);
        P::REDUCE(re, real, real, context);
    }
}

pub(super) fn table<P: Parts>() -> Table {
    let kernels = Kernels {
        mul: mul::<P, false>,
        square: mul::<P, true>,
        add: P::ADD,
        sub: P::SUB,
        wide_mul: P::WIDE_MUL,
        wide_square: P::WIDE_SQUARE,
        wide_add: P::WIDE_ADD,
        wide_sub: P::WIDE_SUB,
        reduce: P::REDUCE,
        dot2: dot::<P>,
        wide_dot: None,
        dot: dot::<P>,
    };
    (kernels, ComplexKernels { mul: complex_mul::<P>, square: complex_square::<P> })
}
