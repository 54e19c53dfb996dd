//! Finds p and k in the order p^k of a field.

use isogenie_context::Context;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use crate::{Error, MAX_DEGREE, MAX_ELEMENT_BITS};

fn is_small_prime(n: u32) -> bool {
    (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

/// Whether n is an r-th power modulo a few primes, as only one number in about r^8 is without being one.
fn looks_like_power(n: &BigUint, r: u32) -> bool {
    (1..).map(|i| 2 * i * r + 1).filter(|&prime| is_small_prime(prime)).take(8).all(|prime| {
        let residue = (n % prime).to_u64().expect("it is below the prime");
        // The exponent is below 2^10, so its bits need not be used.
        residue == 0 || (0..(prime - 1) / r).fold(1, |power, _| power * residue % u64::from(prime)) == 1
    })
}

/// The least b, and k, with `order` = b^k and with no prime factor of k above [`MAX_DEGREE`].
pub(crate) fn as_power(order: BigInt, context: &Context) -> Result<(BigInt, usize), Error> {
    if order.sign() != Sign::Plus {
        return Ok((order, 1));
    } else if order.bits() > MAX_ELEMENT_BITS {
        return Err(Error::ElementTooLarge(order.bits()));
    }
    let mut base = order.into_parts().1;
    let mut exponent = 1;
    for r in (2..=MAX_DEGREE as u32).filter(|&r| is_small_prime(r)) {
        while base.bits() > u64::from(r) && looks_like_power(&base, r) {
            context.poll()?;
            let root = base.nth_root(r);
            if root.pow(r) != base {
                break;
            }
            base = root;
            exponent *= r as usize;
        }
    }
    Ok((base.into(), exponent))
}
