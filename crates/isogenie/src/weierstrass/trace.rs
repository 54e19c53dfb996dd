//! What follows from a curve's number of points: those of its twist and over extensions.

use isogenie_field::Field;
use num_bigint::{BigInt, BigUint};
use num_traits::One;

/// The order of the quadratic twist.
pub fn twist_order(field: &Field, order: &BigUint) -> BigUint {
    (field.order() + 1u32) * 2u32 - order
}

/// The trace of Frobenius.
pub fn trace(field: &Field, order: &BigUint) -> BigInt {
    BigInt::from(field.order() + 1u32) - BigInt::from(order.clone())
}

/// M, if the order lies at an end of Hasse's interval. Frobenius is then an integer, and the group is (Z/M)².
pub fn square_side(field: &Field, order: &BigUint) -> Option<BigUint> {
    (trace(field, order).magnitude().pow(2) == field.order() * 4u32).then(|| order.sqrt())
}

/// The order over the extension of this degree, from a Lucas sequence of traces.
pub fn lifted_order(field: &Field, order: &BigUint, degree: u64) -> BigUint {
    let q = BigInt::from(field.order());
    let first = trace(field, order);
    // The traces over the extensions of degrees k and k + 1, and q^k.
    let mut traces = [BigInt::from(2), first.clone()];
    let mut power = BigInt::one();
    for bit in (0..=degree.ilog2()).rev().map(|index| (degree >> index & 1) as usize) {
        let factor = if bit == 1 { &power * &q } else { power.clone() };
        traces[1 - bit] = &traces[0] * &traces[1] - &first * &power;
        traces[bit] = traces[bit].pow(2) - &factor * 2;
        power *= factor;
    }
    (power + 1u32 - &traces[0]).into_parts().1
}
