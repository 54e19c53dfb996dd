//! Constant-time conversions between integers and stored values, which represent x·2^ω.

use isogenie_plan::pmns::Layout;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::portable::add_row;
use crate::limbs;
use crate::scalar::{Codec, Scalar};
use crate::wipe::Words;

pub(super) struct Digits {
    /// The words of a coefficient.
    w: usize,
    /// An integer enters in pieces of this many bits, each a stored constant polynomial.
    piece: usize,
    /// 2^(i·piece + 2ω) for piece i.
    weights: Vec<Vec<u64>>,
    /// γⁱ mod p, in the limbs of p.
    powers: Vec<Vec<u64>>,
    /// …, 4p, 2p, p, from above half of the largest value at γ, all in the same number of limbs.
    multiples: Vec<Vec<u64>>,
}

impl Digits {
    pub fn new(p: &BigUint, layout: &Layout) -> Self {
        let w = layout.words;
        let gamma = layout.radices[0].magnitude();
        let len = p.iter_u64_digits().len();
        // The digits of x < p in radix γ are within the bounds, since p ≤ γⁿ/|e| + 1 and `stored` ≥ 2r.
        let digits = |mut x: BigUint| {
            let mut words = Vec::new();
            for _ in 1..layout.radices.len() {
                let digit;
                (x, digit) = x.div_rem(gamma);
                words.extend(limbs::from_integer(&digit, w));
            }
            [words, limbs::from_integer(&x, w)].concat()
        };
        let piece = gamma.bits() as usize;
        let weights =
            (0..p.bits() as usize).step_by(piece).map(|i| digits((BigUint::one() << (i + 128 * w)) % p));
        let powers: Vec<_> = (0..layout.radices.len()).map(|i| gamma.pow(i as u32) % p).collect();
        let largest: BigUint =
            powers.iter().zip(&layout.stored).map(|(power, c)| power * c.magnitude()).sum();
        let multiple = |k| limbs::from_integer(&(p << k), largest.iter_u64_digits().len().max(len + w));
        Digits {
            w,
            piece,
            weights: weights.collect(),
            powers: powers.iter().map(|power| limbs::from_integer(power, len)).collect(),
            multiples: (0..(&largest / p).bits()).rev().map(multiple).collect(),
        }
    }
}

impl Codec for Digits {
    fn encode(&self, scalar: &Scalar, out: &mut [u64], limbs: &[u64]) {
        let limb = |i: usize| u128::from(limbs.get(i).copied().unwrap_or(0));
        let mut term = Words::zeros(scalar.words);
        out.fill(0);
        // A piece is below 2^bits(γ) ≤ 2γ, so it is a stored value. Its product with the weight loses one 2^ω.
        for (i, weight) in self.weights.iter().enumerate() {
            term.fill(0);
            for (word, offset) in term.iter_mut().zip((0..self.piece).step_by(64)) {
                let start = i * self.piece + offset;
                let bits = (self.piece - offset).min(64);
                let window = (limb(start / 64 + 1) << 64 | limb(start / 64)) >> (start % 64);
                *word = window as u64 & u64::MAX >> (64 - bits);
            }
            scalar.mul_assign(&mut term, weight);
            scalar.add_assign(out, &term);
        }
    }

    fn decode(&self, scalar: &Scalar, limbs: &mut [u64], value: &[u64]) {
        let len = self.multiples[0].len();
        let mut plain = Words::zeros(scalar.words);
        // A product with the polynomial 1 divides by 2^ω. The value at γ is then at most the `largest` of `new`.
        plain[0] = 1;
        scalar.mul_assign(&mut plain, value);
        let mut total = Words::zeros(len);
        let sum = total.as_mut_ptr();
        for (coefficient, power) in plain.chunks(self.w).zip(&self.powers) {
            for (j, &word) in coefficient.iter().enumerate() {
                // SAFETY: `sum` holds len words, and j < w < len.
                unsafe { add_row::<false>(sum.add(j), len - j, word, power.as_ptr(), power.len()) };
            }
        }
        // The total is below twice the first multiple, and each conditional subtraction halves that bound.
        for multiple in &self.multiples {
            // SAFETY: both hold len words.
            unsafe { limbs::subtract_if_fits(sum, sum, 0, multiple.as_ptr(), 0, len) };
        }
        limbs.copy_from_slice(&total[..limbs.len()]);
    }
}
