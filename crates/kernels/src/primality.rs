//! The Baillie–PSW test on the Montgomery kernels.

use isogenie_context::{Context, Interrupted};
use isogenie_plan::jacobi::jacobi;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::limbs;
use crate::scalar::{Scalar, ScalarBackend};

/// The most bits of a prime.
pub const MAX_BITS: u64 = 16384;

/// Whether `n` passes the strong test to base 2 and the extra strong Lucas test. No composite that does is
/// known, and none exists below 2^64. Variable time.
///
/// # Panics
/// Above [`MAX_BITS`] bits.
pub fn is_prime(n: &BigUint) -> bool {
    Context::uninterrupted(|context| is_prime_in(n, context))
}

/// [`is_prime`], which the context can stop.
pub fn is_prime_in(n: &BigUint, context: &Context) -> Result<bool, Interrupted> {
    assert!(n.bits() <= MAX_BITS, "the limit is {MAX_BITS} bits");
    // The most primes whose product fits a word. A composite with none of them as a factor is at least 53².
    const SMALL: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];
    let residue = (n % SMALL.iter().product::<u64>()).to_u64().unwrap_or(0);
    if let Some(&factor) = SMALL.iter().find(|&&q| residue.is_multiple_of(q)) {
        return Ok(*n == factor.into());
    }
    if *n < (53u32 * 53).into() {
        return Ok(n.bits() > 1);
    }
    let ring = Ring { n, scalar: Scalar::montgomery(n, ScalarBackend::fastest()) };
    context.open_task(|context| Ok(ring.strong_base_two(context)? && ring.extra_strong_lucas(context)?))
}

/// The integers modulo the odd candidate n. Each has one stored form, so equal residues have equal words.
struct Ring<'a> {
    n: &'a BigUint,
    scalar: Scalar,
}

impl Ring<'_> {
    fn encode(&self, value: &BigUint) -> Vec<u64> {
        self.scalar.encode(&limbs::from_integer(&(value % self.n), self.scalar.words)).to_vec()
    }

    /// Counts a step, of about two products, by the multiplications of limbs in them.
    fn step(&self, context: &Context) -> Result<(), Interrupted> {
        context.advance((4 * self.scalar.words.pow(2)) as f64)
    }

    /// With n − 1 = 2^s·d for an odd d: whether 2^d is 1, or one of its first s repeated squares is −1.
    fn strong_base_two(&self, context: &Context) -> Result<bool, Interrupted> {
        let below = self.n - 1u32;
        let twos = below.trailing_zeros().unwrap_or(0);
        let one = self.encode(&1u32.into());
        let minus_one = self.encode(&below);
        let mut power = one.clone();
        for bit in (twos..below.bits()).rev() {
            self.step(context)?;
            self.scalar.square_assign(&mut power);
            if below.bit(bit) {
                self.scalar.double_assign(&mut power);
            }
        }
        if power == one {
            return Ok(true);
        }
        for _ in 0..twos {
            self.step(context)?;
            if power == minus_one {
                return Ok(true);
            }
            self.scalar.square_assign(&mut power);
        }
        Ok(false)
    }

    /// The least P ≥ 3 for which (P² − 4 / n) = −1, unless the search shows that n is composite.
    fn lucas_trace(&self) -> Option<u64> {
        // A square has no such P.
        if self.n.sqrt().pow(2) == *self.n {
            return None;
        }
        for trace in 3u64.. {
            let discriminant = BigUint::from(trace * trace - 4);
            match jacobi(&discriminant, self.n) {
                -1 => return Some(trace),
                // The discriminant shares a factor with n, and that factor is not n.
                0 if !(discriminant % self.n).is_zero() => break,
                _ => {}
            }
        }
        None
    }

    /// With Q = 1 and n + 1 = 2^s·d: whether U_d = 0 and V_d = ±2, or one of V_d, V_2d, … before V_(n+1)/2 is 0.
    fn extra_strong_lucas(&self, context: &Context) -> Result<bool, Interrupted> {
        let Some(trace) = self.lucas_trace() else { return Ok(false) };
        let ring = &self.scalar;
        let above = self.n + 1u32;
        let twos = above.trailing_zeros().unwrap_or(0);
        let two = self.encode(&2u32.into());
        let trace = self.encode(&trace.into());
        // (V_k, V_{k+1}), with V_{2k} = V_k² − 2 and V_{2k+1} = V_k·V_{k+1} − P.
        let mut v = two.clone();
        let mut next = trace.clone();
        for bit in (twos..above.bits()).rev() {
            self.step(context)?;
            let (doubled, added) = if above.bit(bit) { (&mut next, &mut v) } else { (&mut v, &mut next) };
            ring.mul_assign(added, doubled);
            ring.sub_assign(added, &trace);
            ring.square_assign(doubled);
            ring.sub_assign(doubled, &two);
        }
        // U_k = 0 exactly when 2·V_{k+1} = P·V_k.
        let mut scaled = trace;
        ring.mul_assign(&mut scaled, &v);
        ring.double_assign(&mut next);
        if (v == two || v == self.encode(&(self.n - 2u32))) && next == scaled {
            return Ok(true);
        }
        for _ in 1..twos {
            self.step(context)?;
            if v.iter().all(|&limb| limb == 0) {
                return Ok(true);
            }
            ring.square_assign(&mut v);
            ring.sub_assign(&mut v, &two);
        }
        Ok(false)
    }
}
