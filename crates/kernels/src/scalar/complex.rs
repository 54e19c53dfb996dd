//! The product for i² = −1 from a table of kernels, for the runs of a program before it becomes machine code.

use std::mem::MaybeUninit;

use super::generated::MAX_LIMBS;
use super::{Scalar, Term};

/// The most limbs at which two interleaved sums of two products beat Karatsuba's three products.
const INTERLEAVED_LIMBS: usize = 8;

/// `re + im·i = (a + bi)(c + di)`.
///
/// # Safety
/// All six are stored values of `scalar`, and the results are apart from the operands.
#[inline]
pub(super) unsafe fn product(scalar: &Scalar, [re, im]: [*mut u64; 2], [[a, b], [c, d]]: [Term; 2]) {
    assert!(scalar.words <= MAX_LIMBS);
    let k = &scalar.kernels;
    let context = scalar.context.as_ptr();
    let mut room = [MaybeUninit::<[u64; 2 * MAX_LIMBS]>::uninit(); 3];
    let [x, y, z] = room.each_mut().map(|wide| wide.as_mut_ptr().cast::<u64>());
    // SAFETY: each temporary holds a wide value, and is written before it is read.
    unsafe {
        if [a, b] == [c, d] {
            // (a + b)(a − b) + 2ab·i
            (k.add)(x, a, b, context);
            (k.sub)(y, a, b, context);
            (k.add)(z, a, a, context);
            (k.mul)(re, x, y, context);
            (k.mul)(im, z, b, context);
        } else if scalar.words <= INTERLEAVED_LIMBS {
            (k.sub)(x, [0; INTERLEAVED_LIMBS].as_ptr(), d, context);
            (k.dot2)(im, [[a, d], [b, c]].as_ptr(), 2, context);
            (k.dot2)(re, [[a, c], [b, x]].as_ptr(), 2, context);
        } else {
            // ac − bd + ((a + b)(c + d) − ac − bd)·i
            (k.add)(re, a, b, context);
            (k.add)(im, c, d, context);
            (k.wide_mul)(x, a, c, context);
            (k.wide_mul)(y, b, d, context);
            (k.wide_mul)(z, re, im, context);
            (k.wide_sub)(z, z, x, context);
            (k.wide_sub)(x, x, y, context);
            (k.wide_sub)(z, z, y, context);
            (k.reduce)(re, x, x, context);
            (k.reduce)(im, z, z, context);
        }
    }
}
