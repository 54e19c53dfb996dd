//! Quadratic reciprocity on big integers, in variable time.

use num_bigint::BigUint;

/// The Jacobi symbol (a/n) for odd n.
pub fn jacobi(a: &BigUint, n: &BigUint) -> i32 {
    let mut a = a % n;
    let mut n = n.clone();
    let mut sign = 1;
    while let Some(twos) = a.trailing_zeros() {
        a >>= twos;
        // (2/n) = −1 for n ≡ 3, 5 mod 8, and reciprocity turns the sign if a ≡ n ≡ 3 mod 4.
        if (twos % 2 == 1 && n.bit(1) != n.bit(2)) != (a.bit(1) && n.bit(1)) {
            sign = -sign;
        }
        n %= &a;
        std::mem::swap(&mut a, &mut n);
    }
    // n is now the greatest common divisor.
    if n.bits() == 1 { sign } else { 0 }
}
