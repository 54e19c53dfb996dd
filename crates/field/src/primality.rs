//! The Baillie–PSW test on the Montgomery kernels.

use isogenie_plan::jacobi::jacobi;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::MAX_BITS;
use crate::interrupt::checkpoint;
use crate::scalar::{Scalar, has_adx, limbs};

/// Whether `n` passes the strong test to base 2 and the extra strong Lucas test. No composite that does is
/// known, and none exists below 2^64. Variable time.
///
/// # Panics
/// Above [`MAX_BITS`] bits.
pub fn is_prime(n: &BigUint) -> bool {
    assert!(n.bits() <= MAX_BITS, "the limit is {MAX_BITS} bits");
    const SMALL: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];
    let residue = (n % SMALL.iter().product::<u64>()).to_u64().unwrap_or(0);
    if let Some(&factor) = SMALL.iter().find(|&&q| residue.is_multiple_of(q)) {
        return *n == factor.into();
    }
    if *n < (53u32 * 53).into() {
        return n.bits() > 1;
    }
    let ring = Scalar::montgomery(n, has_adx());
    let encode = |value: &BigUint| ring.encode(&limbs::from_integer(&(value % n), ring.words));
    strong_base_two(n, &ring, encode) && extra_strong_lucas(n, &ring, encode)
}

fn strong_base_two(n: &BigUint, ring: &Scalar, encode: impl Fn(&BigUint) -> Vec<u64>) -> bool {
    let below = n - 1u32;
    let (twos, one, minus_one) = (below.trailing_zeros().unwrap_or(0), encode(&1u32.into()), encode(&below));
    let mut power = one.clone();
    for bit in (twos..below.bits()).rev() {
        checkpoint(bit as usize, ring.words);
        ring.square_assign(&mut power);
        if below.bit(bit) {
            ring.double_assign(&mut power);
        }
    }
    power == one
        || (0..twos).any(|step| {
            checkpoint(step as usize, ring.words);
            let found = power == minus_one;
            ring.square_assign(&mut power);
            found
        })
}

/// With Q = 1 and the least P ≥ 3 for which (P² − 4 / n) = −1; a square has no such P.
fn extra_strong_lucas(n: &BigUint, ring: &Scalar, encode: impl Fn(&BigUint) -> Vec<u64>) -> bool {
    if n.sqrt().pow(2) == *n {
        return false;
    }
    let mut trace = 3u64;
    loop {
        let discriminant = BigUint::from(trace * trace - 4);
        match jacobi(&discriminant, n) {
            -1 => break,
            0 if !(discriminant % n).is_zero() => return false,
            _ => trace += 1,
        }
    }
    let above = n + 1u32;
    let (twos, two, trace) =
        (above.trailing_zeros().unwrap_or(0), encode(&2u32.into()), encode(&trace.into()));
    // (V_k, V_{k+1}), with V_{2k} = V_k² − 2 and V_{2k+1} = V_k·V_{k+1} − P.
    let (mut v, mut next) = (two.clone(), trace.clone());
    for bit in (twos..above.bits()).rev() {
        checkpoint(bit as usize, ring.words);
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
    (v == two || v == encode(&(n - 2u32))) && next == scaled
        || (1..twos).any(|step| {
            checkpoint(step as usize, ring.words);
            let found = v.iter().all(|&limb| limb == 0);
            ring.square_assign(&mut v);
            ring.sub_assign(&mut v, &two);
            found
        })
}
