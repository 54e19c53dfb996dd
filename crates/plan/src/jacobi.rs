//! Quadratic reciprocity on big integers, in variable time.

use num_bigint::BigUint;

/// The Jacobi symbol (a/n) for odd n.
pub fn jacobi(a: &BigUint, n: &BigUint) -> i32 {
    let (mut a, mut n, mut sign) = (a % n, n.clone(), 1);
    while let Some(twos) = a.trailing_zeros() {
        a >>= twos;
        if (twos % 2 == 1 && n.bit(1) != n.bit(2)) != (a.bit(1) && n.bit(1)) {
            sign = -sign;
        }
        (a, n) = (n % &a, a);
    }
    if n.bits() == 1 { sign } else { 0 }
}
