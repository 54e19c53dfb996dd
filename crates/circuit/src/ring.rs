//! What a machine computes in: Fp\[t\] modulo a monic polynomial, on scalar kernels.

use std::sync::Arc;

use isogenie_kernels::scalar::Scalar;
use isogenie_kernels::wipe::Words;
use isogenie_kernels::{Mask, limbs};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// How a sum of products is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Summation {
    /// Whichever of the next two the costs favour in each place.
    Automatic,
    /// Unreduced products are added up, and reduced once.
    Lazy,
    /// One Montgomery multiplication runs through all the terms.
    Interleaved,
    /// Every product is reduced.
    Separate,
}

/// A product by an integer up to this size is made of additions.
const SMALL: i64 = 16;

/// The most terms of a rule that is sparse.
const SPARSE: usize = 4;

/// A coefficient of a modulus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Coefficient {
    Small(i64),
    /// A residue modulo p.
    Large(BigUint),
}

/// A monic polynomial of degree k, as the rule t^k = c₀ + c₁·t + … + c_(k−1)·t^(k−1).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Modulus(pub(crate) Vec<Coefficient>);

impl Modulus {
    /// The rule with these coefficients, which are below p. There is at least one.
    pub fn new(p: &BigUint, rule: &[BigUint]) -> Self {
        assert!(!rule.is_empty(), "a modulus has a positive degree");
        let small = |x: &BigUint| x.to_i64().filter(|&x| x <= SMALL);
        let coefficient = |c: &BigUint| match (small(&(p - c)), small(c)) {
            (_, Some(0)) => Coefficient::Small(0),
            (Some(negated), Some(c)) if c < negated && rule.len() > 2 => Coefficient::Small(c),
            (Some(negated), _) => Coefficient::Small(-negated),
            (None, Some(c)) => Coefficient::Small(c),
            (None, None) => Coefficient::Large(c.clone()),
        };
        Modulus(rule.iter().map(coefficient).collect())
    }

    /// k.
    #[inline]
    pub fn degree(&self) -> usize {
        self.0.len()
    }

    /// The coefficients of the rule, below p.
    pub(crate) fn residues(&self, p: &BigUint) -> Vec<BigUint> {
        let residue = |coefficient: &Coefficient| match *coefficient {
            Coefficient::Small(c) if c < 0 => p - c.unsigned_abs(),
            Coefficient::Small(c) => c.unsigned_abs().into(),
            Coefficient::Large(ref c) => c.clone(),
        };
        self.0.iter().map(residue).collect()
    }

    /// The number of terms of the rule.
    pub(crate) fn weight(&self) -> usize {
        self.0.iter().filter(|&c| *c != Coefficient::Small(0)).count()
    }

    /// Whether the rule has so few terms that folding by them costs little beside a product.
    pub(crate) fn is_sparse(&self) -> bool {
        self.weight() <= SPARSE
    }

    /// About how many additions make a product by t, if they alone do.
    pub(crate) fn additions(&self) -> Option<u32> {
        let additions = |coefficient: &Coefficient| match *coefficient {
            Coefficient::Small(0) => Some(0),
            Coefficient::Small(c) => Some(c.unsigned_abs().ilog2() + c.unsigned_abs().count_ones()),
            Coefficient::Large(_) => None,
        };
        self.0.iter().map(additions).sum()
    }

    /// n, if the rule is t² = n for a small integer.
    #[inline]
    pub fn small_square(&self) -> Option<i64> {
        match self.0[..] {
            [Coefficient::Small(square), Coefficient::Small(0)] => Some(square),
            _ => None,
        }
    }
}

/// An element is the stored form of each of its coefficients, from the constant up.
pub struct Ring {
    pub(crate) p: BigUint,
    pub(crate) modulus: Modulus,
    pub(crate) scalar: Arc<Scalar>,
    pub(crate) summation: Summation,
    /// Whether the kernels count their calls, so that no product may go around them.
    pub(crate) counting: bool,
}

impl Ring {
    /// Fp, on kernels for that prime.
    pub fn prime(p: BigUint, scalar: Scalar, summation: Summation, counting: bool) -> Self {
        let modulus = Modulus(vec![Coefficient::Small(0)]);
        Ring { p, modulus, scalar: Arc::new(scalar), summation, counting }
    }

    /// p.
    #[inline]
    pub fn characteristic(&self) -> &BigUint {
        &self.p
    }

    /// The polynomial that defines it.
    #[inline]
    pub fn modulus(&self) -> &Modulus {
        &self.modulus
    }

    /// The kernels of a coefficient.
    #[inline]
    pub fn scalar(&self) -> &Arc<Scalar> {
        &self.scalar
    }

    /// The 64-bit limbs of p.
    #[inline]
    pub fn limbs(&self) -> usize {
        self.p.iter_u64_digits().len()
    }

    /// Whether an element of `other` is one of this ring, word for word.
    #[inline]
    pub fn stores_like(&self, other: &Ring) -> bool {
        std::ptr::eq(self, other)
            || self.p == other.p && self.modulus == other.modulus && self.scalar.stores_like(&other.scalar)
    }

    /// An integer modulo p.
    pub fn residue(&self, value: &BigInt) -> BigUint {
        match value.to_biguint() {
            Some(small) if small < self.p => small,
            _ => value.mod_floor(&self.p.clone().into()).into_parts().1,
        }
    }

    /// The stored form of an integer below p.
    pub fn encode(&self, value: &BigUint) -> Words {
        self.scalar.encode(&limbs::from_integer(value, self.limbs()))
    }

    /// The limbs of each of some stored coefficients.
    pub fn decode(&self, words: &[u64]) -> Words {
        let parts = words.chunks_exact(self.scalar.words());
        let mut limbs = Words::zeros(parts.len() * self.limbs());
        for (out, part) in limbs.chunks_exact_mut(self.limbs()).zip(parts) {
            self.scalar.decode_into(out, part);
        }
        limbs
    }

    /// Whether all of some stored coefficients are zero.
    #[inline]
    pub fn is_zero(&self, words: &[u64]) -> Mask {
        let any = |words: &[u64]| words.iter().fold(0, |any, word| any | word);
        Mask::is_zero(if self.scalar.is_montgomery() { any(words) } else { any(&self.decode(words)) })
    }
}
