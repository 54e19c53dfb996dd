//! Big integers: a test of primality, rounding, and what their operations cost.

use isogenie_context::{Context, Interrupted};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed};

use super::error::{Error, MAX_BITS, at_most};

/// Up to this size a modular power is one call of a few milliseconds.
const QUICK_BITS: u64 = 2048;

/// A bound on the cycles of a product, or of a division, of numbers with so many bits.
pub(super) fn product_cycles(a_bits: u64, b_bits: u64) -> f64 {
    (100 + 3 * a_bits.div_ceil(64) * b_bits.div_ceil(64)) as f64
}

/// Miller–Rabin to fixed bases, for an odd prime within the limit.
pub(super) fn check_prime(p: &BigUint, context: &Context) -> Result<(), Error> {
    at_most("the number of bits in p", p.bits(), MAX_BITS)?;
    if p.is_even() || p.is_one() {
        return Err(Error::NotPrime);
    }
    // Base 2 comes last, since every composite Mersenne or Fermat number passes it.
    for &base in &[3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 2][..if p.bits() <= 128 { 12 } else { 2 }] {
        if *p != base.into() && !is_strong_probable_prime(p, base, context)? {
            return Err(Error::NotPrime);
        }
    }
    Ok(())
}

/// With p − 1 = 2^s·q for an odd q: whether base^q is 1, or one of its first s repeated squares is −1.
fn is_strong_probable_prime(p: &BigUint, base: u32, context: &Context) -> Result<bool, Interrupted> {
    let below = p - 1u32;
    let twos = below.trailing_zeros().unwrap_or(0);
    let odd = &below >> twos;
    let square_times = |power: &BigUint, factor: u32| {
        context.advance(2.0 * product_cycles(p.bits(), p.bits())).map(|()| power * power * factor % p)
    };
    let mut power = BigUint::one();
    if p.bits() <= QUICK_BITS {
        power = BigUint::from(base).modpow(&odd, p);
    } else {
        for bit in (0..odd.bits()).rev() {
            power = square_times(&power, if odd.bit(bit) { base } else { 1 })?;
        }
    }
    if power.is_one() {
        return Ok(true);
    }
    for _ in 0..twos {
        if power == below {
            return Ok(true);
        }
        power = square_times(&power, 1)?;
    }
    Ok(false)
}

pub(super) fn power_of_two(bits: u32) -> BigInt {
    BigInt::from(1) << bits
}

/// The integer nearest to a/b: ⌊a/|b| + 1/2⌋, with the sign of b.
pub(super) fn nearest(a: &BigInt, b: &BigInt) -> BigInt {
    (2u32 * a + b.abs()).div_floor(&(2u32 * b.abs())) * b.signum()
}
