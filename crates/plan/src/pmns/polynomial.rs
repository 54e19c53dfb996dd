//! Schoolbook polynomials over the integers and modulo a prime, the constant first.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

pub type Polynomial = Vec<BigInt>;

/// `a + factor · b`.
pub fn add_multiple(a: &[BigInt], factor: &BigInt, b: &[BigInt]) -> Polynomial {
    let mut sum = a.to_vec();
    sum.resize(a.len().max(b.len()), BigInt::ZERO);
    sum.iter_mut().zip(b).for_each(|(sum, b)| *sum += factor * b);
    sum
}

pub fn mul(a: &[BigInt], b: &[BigInt]) -> Polynomial {
    let mut product = vec![BigInt::ZERO; (a.len() + b.len()).saturating_sub(1)];
    for (i, a) in a.iter().enumerate() {
        product[i..].iter_mut().zip(b).for_each(|(sum, b)| *sum += a * b);
    }
    product
}

/// `a` modulo a monic polynomial, in as many coefficients as its degree.
pub fn rem(mut a: Polynomial, monic: &[BigInt]) -> Polynomial {
    let degree = monic.len() - 1;
    a.resize(a.len().max(degree), BigInt::ZERO);
    for top in (degree..a.len()).rev() {
        let leading = a.remove(top);
        a[top - degree..].iter_mut().zip(monic).for_each(|(a, m)| *a -= &leading * m);
    }
    a
}

/// Each coefficient in `0..modulus`.
pub fn residues(a: &[BigInt], modulus: &BigInt) -> Polynomial {
    a.iter().map(|c| c.mod_floor(modulus)).collect()
}

pub fn trim(mut a: Polynomial) -> Polynomial {
    a.truncate(a.iter().rposition(|c| !c.is_zero()).map_or(0, |top| top + 1));
    a
}

/// The inverse of `a` modulo a monic polynomial and the prime `p`, by Euclid's algorithm.
pub fn invert(a: &[BigInt], monic: &[BigInt], p: &BigInt) -> Option<Polynomial> {
    // In each pair, the first is the second times a.
    let mut high = (residues(monic, p), vec![]);
    let mut low = (trim(residues(a, p)), vec![BigInt::one()]);
    loop {
        let scale = low.0.last()?.modinv(p)?;
        if low.0.len() == 1 {
            return Some(residues(&rem(mul(&low.1, &[scale]), monic), p));
        }
        while let Some(shift) = high.0.len().checked_sub(low.0.len()) {
            let mut term = vec![BigInt::ZERO; shift];
            term.push(high.0.last()? * &scale % p);
            let cancel =
                |high: &[BigInt], low| trim(residues(&add_multiple(high, &(-1).into(), &mul(&term, low)), p));
            high = (cancel(&high.0, &low.0), cancel(&high.1, &low.1));
        }
        std::mem::swap(&mut high, &mut low);
    }
}

/// Ben-Or's test: a reducible polynomial of degree k shares a factor with X^(p^i) − X for some i ≤ k/2.
pub fn is_irreducible(monic: &[BigInt], p: &BigInt) -> bool {
    let product = |a: &[BigInt], b: &[BigInt]| residues(&rem(mul(a, b), monic), p);
    let x = vec![BigInt::ZERO, BigInt::one()];
    let mut frobenius = x.clone();
    (0..(monic.len() - 1) / 2).all(|_| {
        frobenius = (0..p.bits()).rev().fold(vec![BigInt::one()], |power, bit| {
            let square = product(&power, &power);
            if p.bit(bit) { product(&square, &frobenius) } else { square }
        });
        invert(&add_multiple(&frobenius, &(-1).into(), &x), monic, p).is_some()
    })
}
