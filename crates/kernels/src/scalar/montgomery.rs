//! Montgomery form in radix 2^64: x is stored as x·R mod p with R = 2^(64n), a wide value modulo p·R.
//!
//! A stored value is below p, and a wide value t below p·R. Reducing t adds the q·p with q < R that makes it a
//! multiple of R. Then (t + q·p)/R < 2p, so one conditional subtraction finishes it. If p ≡ −1 mod 2^64, each limb of q
//! is a limb of the running sum, and q·p = q·(p + 1) − q needs no product by the zero limbs of p + 1.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::generated::Generator;
use super::{Codec, MAX_TERMS, Representation, Scalar, ScalarBackend};
use crate::limbs;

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
        // In the order of `super::context`.
        let mut context =
            vec![limbs::negated_inverse(prime[0]), n as u64, zeros as u64, (prime[n - 1] >> 32) + 1];
        context.extend(prime.iter().chain(&above));
        (0..=MAX_TERMS.ilog2()).for_each(|k| context.extend(limbs::from_integer(&(p << k), n + 1)));
        let is_adx = ScalarBackend::adx().is_some_and(|adx| std::ptr::eq(adx, backend));
        Scalar {
            kernels: (backend.montgomery)(p, n, zeros),
            complex: (backend.complex)(p, n, zeros),
            generator: is_adx.then(|| Generator::new(p, n)).flatten().map(Arc::new),
            context,
            codec: Arc::new(Montgomery(limbs::from_integer(&((BigUint::one() << (128 * n)) % p), n))),
            words: n,
            wide_words: 2 * n,
            backend,
            representation: Representation::Montgomery { zeros },
        }
    }
}
