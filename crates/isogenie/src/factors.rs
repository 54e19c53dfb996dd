//! The prime factors below 2^32 of a degree or an order.

use isogenie_field::is_prime;
use isogenie_plan::partition::MAX_DEGREE;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::{Error, Monitor};

/// Trial division goes up to here.
const TRIAL: u64 = 1 << 20;
/// The steps of Pollard's rho that miss a factor below 2^32 with probability about 10^−6.
const RHO_STEPS: u64 = 1 << 20;

/// A longer number is left to rho, which a monitor can stop, as it cannot stop a primality test.
const PRIMALITY_BITS: u64 = 8192;

/// Primes with their exponents.
pub(crate) type Factors = Vec<(u64, u32)>;

pub(crate) fn product(factors: &[(u64, u32)]) -> BigUint {
    factors.iter().map(|&(prime, exponent)| BigUint::from(prime).pow(exponent)).product()
}

/// The primes of a positive degree with their exponents, ascending.
pub(crate) fn factor(degree: &BigUint, monitor: Option<&dyn Monitor>) -> Result<Factors, Error> {
    let (factors, rough) = smooth_part(degree, monitor)?;
    if rough.is_one() { Ok(factors) } else { Err(Error::DegreeTooLarge) }
}

/// The primes below 2^32 of a positive integer with their exponents, ascending, and the cofactor.
pub(crate) fn smooth_part(
    degree: &BigUint,
    monitor: Option<&dyn Monitor>,
) -> Result<(Factors, BigUint), Error> {
    let twos = degree.trailing_zeros().unwrap_or(0);
    let (mut rest, mut primes) = (degree >> twos, vec![2; twos as usize]);
    let mut divisors = (3..TRIAL).step_by(2);
    while let Some(divisor) =
        divisors.next().filter(|divisor| rest.to_u64().is_none_or(|rest| divisor * divisor <= rest))
    {
        while rest.to_u64().map_or_else(|| (&rest % divisor).is_zero(), |rest| rest % divisor == 0) {
            rest /= divisor;
            primes.push(divisor);
        }
        if divisor % (1 << 15) == 1 && monitor.is_some_and(|monitor| !monitor.proceed(0.0)) {
            return Err(Error::Interrupted);
        }
    }
    let (mut unfactored, mut rough) = (vec![rest], BigUint::one());
    while let Some(n) = unfactored.pop() {
        match n.to_u64().filter(|&n| n <= MAX_DEGREE) {
            Some(1) => {}
            Some(prime) => primes.push(prime),
            None if n.bits() <= PRIMALITY_BITS && is_prime(&n) => rough *= n,
            None => match rho(&n, monitor) {
                Ok(divisor) => unfactored.extend([n / &divisor, divisor]),
                Err(Error::DegreeTooLarge) => rough *= n,
                Err(error) => return Err(error),
            },
        }
    }
    primes.sort_unstable();
    Ok((primes.chunk_by(u64::eq).map(|run| (run[0], run.len() as u32)).collect(), rough))
}

/// A proper divisor, by Brent's form of Pollard's rho. A longer number gets fewer steps, which bounds the time of a
/// refusal: if it is smooth it has many factors, and yields one sooner. Up to 1024 bits even the power of one
/// prime near 2^32 is missed with a probability of only about 10^−4.
fn rho(n: &BigUint, monitor: Option<&dyn Monitor>) -> Result<BigUint, Error> {
    let steps = RHO_STEPS / (n.bits().div_ceil(1024) + u64::from(n.bits() > 128));
    'restart: for constant in 1u32..16 {
        let (mut x, mut anchor, mut product) = (BigUint::from(2u32), BigUint::ZERO, BigUint::one());
        for step in 1..=steps {
            if step.is_power_of_two() {
                anchor.clone_from(&x);
            }
            x = (&x * &x + constant) % n;
            product = product * (&x + n - &anchor) % n;
            if step % 128 == 0 {
                let divisor = product.gcd(n);
                if divisor == *n {
                    continue 'restart;
                } else if !divisor.is_one() {
                    return Ok(divisor);
                } else if monitor.is_some_and(|monitor| !monitor.proceed(0.0)) {
                    return Err(Error::Interrupted);
                }
            }
        }
        break;
    }
    Err(Error::DegreeTooLarge)
}

#[test]
fn factors_on_both_sides_of_the_trial_bound() {
    let factors = [(2, 70), (3, 1), (1_048_573, 2), (1_048_583, 2), (4_294_967_279, 1), (4_294_967_291, 1)];
    assert_eq!(factor(&product(&factors), None).unwrap(), factors);
    assert_eq!(factor(&BigUint::one(), None).unwrap(), []);
    assert_eq!(factor(&(BigUint::from(4_294_967_311u64) * 15u32), None), Err(Error::DegreeTooLarge));
}
