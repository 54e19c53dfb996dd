//! Executes lane code.
//!
//! Every function needs the CPU features of `S` and the code's own frame, in which `Frame::new` gave each
//! value a place of its width, and each transposed one an aligned place.

use super::Lanes;
use super::code::{Batch, LaneCode, Linear, Step, Tuple};
use super::kernels::{Columns, clear};
use super::simd::{Block, Simd};
use crate::Mask;

pub(super) type Runner = unsafe fn(&LaneCode, *mut u64, &[Mask]);

/// Transposes `words` words of each lane into digits. With `CARRY` they are signed, and a bias of 2^62 in
/// each keeps the shifts unsigned.
#[inline(always)]
pub(super) unsafe fn gather<S: Simd, const CARRY: bool>(
    mut to: *mut S,
    frame: *mut u64,
    from: &Tuple,
    words: usize,
) {
    // SAFETY: see the module's comment.
    unsafe {
        let bits = S::DIGIT * S::SPLIT as u32;
        let (mask, bias) = (S::splat((1 << S::DIGIT) - 1), S::splat((1 << 62) - (1 << (62 - bits))));
        let (mut carry, from) = (S::splat(1 << (62 - bits)), *from);
        for start in (0..words.div_ceil(4)).map(|block| 4 * block) {
            for (k, mut word) in
                S::gather(|lane| frame.add(from[lane] as usize + start)).into_iter().enumerate()
            {
                if start + k == words {
                    return;
                }
                if CARRY {
                    word = word.add(bias).add(carry);
                    carry = word.shift_right(bits);
                }
                *to = if CARRY || S::SPLIT > 1 { word.and(mask) } else { word };
                if S::SPLIT > 1 {
                    *to.add(1) =
                        if CARRY { word.shift_right(S::DIGIT).and(mask) } else { word.shift_right(S::DIGIT) };
                }
                to = to.add(S::SPLIT);
            }
        }
    }
}

/// Makes the carries of `digits` columns and transposes them into the words of each lane.
#[inline(always)]
pub(super) unsafe fn scatter<S: Simd>(frame: *mut u64, to: &Tuple, columns: *const S, digits: usize) {
    // SAFETY: see the module's comment.
    unsafe {
        let (zero, mask, to) = (S::splat(0), S::splat((1 << S::DIGIT) - 1), *to);
        let mut carry = zero;
        for start in (0..digits.div_ceil(4 * S::SPLIT)).map(|block| 4 * block) {
            let mut words = [zero; 4];
            for k in 0..4 * S::SPLIT {
                if start * S::SPLIT + k >= digits {
                    break;
                }
                let column = (*columns.add(start * S::SPLIT + k)).add(carry);
                carry = column.shift_right(S::DIGIT);
                let word = &mut words[k / S::SPLIT];
                *word = if k % S::SPLIT == 0 {
                    column.and(mask)
                } else {
                    word.add(column.and(mask).shift_left(S::DIGIT))
                };
            }
            S::scatter(words, |lane| frame.add(to[lane] as usize + start));
        }
    }
}

#[inline(always)]
unsafe fn multiply<S: Simd>(lanes: &Lanes, batch: &Batch, frame: *mut u64) {
    // SAFETY: see the module's comment.
    unsafe {
        let at = |place: u32| frame.add(place as usize).cast::<S>();
        for (to, from, carries) in &batch.gathers {
            if *carries {
                gather::<S, true>(at(*to), frame, from, lanes.words);
            } else {
                gather::<S, false>(at(*to), frame, from, lanes.words);
            }
        }
        let mut columns = Columns::new(at(batch.columns), lanes);
        match &batch.unreduced {
            Some(from) => gather::<S, true>(columns.sum, frame, from, lanes.wide_words),
            None => clear(columns.sum, 2 * lanes.digits),
        }
        match batch.terms[..] {
            [[a, b]] if a == b => columns.square(at(a)),
            _ => {
                for &[a, b] in &batch.terms {
                    columns.multiply(at(a), at(b));
                }
            }
        }
        let (result, digits) =
            if batch.wide { (columns.sum, 2 * lanes.digits) } else { (columns.reduce(), lanes.digits) };
        scatter(frame, &batch.out, result, digits);
    }
}

/// Subtracts the multiple of p that the top two words call for, making the carries on the way.
pub(super) fn tighten(lanes: &Lanes, out: &mut [u64], value: &[u64]) {
    let (bits, words, (shift, reciprocal)) = (lanes.word_bits, lanes.words, lanes.estimate);
    // The lower words can borrow at most 64 from the top two.
    let slack = if words > 2 { 64 } else { 0 };
    let top = (i128::from(value[words - 1] as i64) << bits) + i128::from(value[words - 2] as i64) - slack;
    let top = (top >> shift) as u64;
    let quotient = ((top & !Mask::from_bit(top >> 63).word()) * reciprocal) >> 48;
    let (mut carry, mut high) = (0i64, 0u64);
    for ((out, &word), &p) in out.iter_mut().zip(value).zip(&lanes.prime_words) {
        let (low, next) = (p << (64 - bits)).carrying_mul(quotient, 0);
        let sum = (word.wrapping_sub(low >> (64 - bits)).wrapping_sub(high) as i64).wrapping_add(carry);
        (*out, carry, high) = (sum as u64 & ((1 << bits) - 1), sum >> bits, next);
    }
    out[words..].iter_mut().for_each(|word| *word = 0);
}

pub(super) unsafe fn run<S: Simd, Half: Simd>(code: &LaneCode, frame: *mut u64, flags: &[Mask]) {
    let (lanes, offsets) = (&*code.lanes, code.offsets.as_ptr());
    let at = |place: u32| frame.wrapping_add(place as usize).cast::<Block>();
    // SAFETY: see the module's comment. No step writes where it reads.
    unsafe {
        S::enter(
            #[inline(always)]
            || {
                for step in &code.steps {
                    match *step {
                        Step::Linear(ref list) => {
                            for &Linear { out, operands: [a, b], offset, flip, words } in list {
                                let (out, a, b, offset) =
                                    (at(out), at(a), at(b), offsets.add(offset as usize).cast::<Block>());
                                for i in 0..words as usize / 4 {
                                    S::linear(out.add(i), a.add(i), b.add(i), flip as u64, offset.add(i));
                                }
                            }
                        }
                        Step::Select { flag, out, operands: [a, b] } => {
                            let mask = flags[flag as usize].word();
                            for i in 0..lanes.stride / 4 {
                                let (a, b) = (*at(a).add(i), *at(b).add(i));
                                *at(out).add(i) = std::array::from_fn(|k| a[k] ^ (a[k] ^ b[k]) & mask);
                            }
                        }
                        Step::Tighten { out, operand } => tighten(
                            lanes,
                            std::slice::from_raw_parts_mut(at(out).cast(), lanes.stride),
                            std::slice::from_raw_parts(at(operand).cast(), lanes.stride),
                        ),
                        Step::Batch(ref batch) if Half::LANES < S::LANES && batch.half => {
                            multiply::<Half>(lanes, batch, frame)
                        }
                        Step::Batch(ref batch) => multiply::<S>(lanes, batch, frame),
                    }
                }
            },
        )
    }
}
