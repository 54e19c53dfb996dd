//! Montgomery form in radix 2^64: x is stored as x·R mod p with R = 2^(64n), a wide value modulo p·R.
//!
//! A stored value is below p, and a wide value t below p·R. Reducing t adds the q·p with q < R that makes it a
//! multiple of R. Then (t + q·p)/R < 2p, so one conditional subtraction finishes it. If p ≡ −1 mod 2^64, each limb of q
//! is a limb of the running sum, and q·p = q·(p + 1) − q needs no product by the zero limbs of p + 1.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::{Codec, MAX_TERMS, Representation, Scalar, ScalarBackend};
use crate::limbs;

// The words of the context. `build/registers.rs` reads the same places.
/// −1/p mod 2^64.
pub(super) const INVERSE: usize = 0;
/// n.
pub(super) const LIMBS: usize = 1;
/// The zero low limbs of p + 1.
pub(super) const ZEROS: usize = 2;
/// An upper bound on 2^32·p/R, at most 2^32.
pub(super) const RATIO: usize = 3;
/// p, then p + 1, then p, 2p, 4p, … up to [`MAX_TERMS`]·p in n + 1 limbs each.
pub(super) const PRIME: usize = 4;

/// R² mod p.
struct Montgomery(Vec<u64>);

impl Codec for Montgomery {
    fn encode(&self, scalar: &Scalar, out: &mut [u64], limbs: &[u64]) {
        scalar.mul(out, limbs, &self.0);
    }

    fn decode(&self, scalar: &Scalar, limbs: &mut [u64], value: &[u64]) {
        limbs.fill(0);
        limbs[0] = 1;
        scalar.mul_assign(limbs, value);
    }
}

impl Scalar {
    /// Arithmetic modulo any odd `p > 1` of at most [`crate::MAX_BITS`] bits.
    ///
    /// # Panics
    /// For any other p.
    pub fn montgomery(p: &BigUint, backend: &'static ScalarBackend) -> Self {
        let n = p.iter_u64_digits().len();
        assert!(p.bit(0) && p.bits() > 1 && n <= super::MAX_WORDS);
        let prime = limbs::from_integer(p, n);
        let above = limbs::from_integer(&(p + 1u32), n);
        // p + 1 = R has no limb to multiply by, and is treated as having no shape.
        let zeros = above.iter().position(|&limb| limb != 0).unwrap_or(0);
        let mut context =
            vec![limbs::negated_inverse(prime[0]), n as u64, zeros as u64, (prime[n - 1] >> 32) + 1];
        context.extend(prime.iter().chain(&above));
        (0..=MAX_TERMS.ilog2()).for_each(|k| context.extend(limbs::from_integer(&(p << k), n + 1)));
        Scalar {
            kernels: (backend.montgomery)(p, n, zeros),
            complex: None,
            context,
            codec: Arc::new(Montgomery(limbs::from_integer(&((BigUint::one() << (128 * n)) % p), n))),
            words: n,
            wide_words: 2 * n,
            backend,
            representation: Representation::Montgomery { zeros },
        }
    }
}
