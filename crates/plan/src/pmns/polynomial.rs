//! Schoolbook polynomials over the integers and modulo a prime, the constant first.

use isogenie_context::{Context, Interrupted};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::integers::product_cycles;

pub type Polynomial = Vec<BigInt>;

/// `a + factor · b`.
pub fn add_multiple(a: &[BigInt], factor: &BigInt, b: &[BigInt]) -> Polynomial {
    let mut sum = a.to_vec();
    sum.resize(a.len().max(b.len()), BigInt::ZERO);
    sum.iter_mut().zip(b).for_each(|(sum, b)| *sum += factor * b);
    sum
}

/// A bound on the cycles of `factor` times each coefficient of `b`.
fn row_cycles(factor: &BigInt, b: &[BigInt]) -> f64 {
    b.iter().map(|b| product_cycles(factor.bits(), b.bits())).sum()
}

pub fn mul(a: &[BigInt], b: &[BigInt]) -> Polynomial {
    Context::uninterrupted(|context| mul_in(a, b, context))
}

pub fn mul_in(a: &[BigInt], b: &[BigInt], context: &Context) -> Result<Polynomial, Interrupted> {
    let mut product = vec![BigInt::ZERO; (a.len() + b.len()).saturating_sub(1)];
    for (i, a) in a.iter().enumerate() {
        context.advance(row_cycles(a, b))?;
        product[i..].iter_mut().zip(b).for_each(|(sum, b)| *sum += a * b);
    }
    Ok(product)
}

/// `a` modulo a monic polynomial, in as many coefficients as its degree.
pub fn rem(a: Polynomial, monic: &[BigInt]) -> Polynomial {
    Context::uninterrupted(|context| rem_in(a, monic, context))
}

pub fn rem_in(mut a: Polynomial, monic: &[BigInt], context: &Context) -> Result<Polynomial, Interrupted> {
    let degree = monic.len() - 1;
    a.resize(a.len().max(degree), BigInt::ZERO);
    for top in (degree..a.len()).rev() {
        let leading = a.remove(top);
        context.advance(row_cycles(&leading, monic))?;
        a[top - degree..].iter_mut().zip(monic).for_each(|(a, m)| *a -= &leading * m);
    }
    Ok(a)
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
pub fn invert(
    a: &[BigInt],
    monic: &[BigInt],
    p: &BigInt,
    context: &Context,
) -> Result<Option<Polynomial>, Interrupted> {
    // In each pair, the first is the second times a, modulo `monic`.
    let mut high = (residues(monic, p), vec![]);
    let mut low = (trim(residues(a, p)), vec![BigInt::one()]);
    loop {
        // An inversion modulo p takes about as long as a hundred products.
        context.advance(100.0 * product_cycles(p.bits(), p.bits()))?;
        let Some(scale) = low.0.last().and_then(|leading| leading.modinv(p)) else { return Ok(None) };
        if low.0.len() == 1 {
            return Ok(Some(residues(&rem_in(mul(&low.1, &[scale]), monic, context)?, p)));
        }
        while let Some(shift) = high.0.len().checked_sub(low.0.len()) {
            let mut term = vec![BigInt::ZERO; shift];
            term.push(&high.0[high.0.len() - 1] * &scale % p);
            let cancel = |high: &[BigInt], low| {
                Ok(trim(residues(&add_multiple(high, &(-1).into(), &mul_in(&term, low, context)?), p)))
            };
            high = (cancel(&high.0, &low.0)?, cancel(&high.1, &low.1)?);
        }
        std::mem::swap(&mut high, &mut low);
    }
}

/// Ben-Or's test: a reducible polynomial of degree k shares a factor with X^(p^i) − X for some i ≤ k/2.
pub fn is_irreducible(monic: &[BigInt], p: &BigInt, context: &Context) -> Result<bool, Interrupted> {
    let product =
        |a: &[BigInt], b: &[BigInt]| Ok(residues(&rem_in(mul_in(a, b, context)?, monic, context)?, p));
    let x = vec![BigInt::ZERO, BigInt::one()];
    let mut frobenius = x.clone();
    for _ in 0..(monic.len() - 1) / 2 {
        frobenius = (0..p.bits()).rev().try_fold(vec![BigInt::one()], |power, bit| {
            let square = product(&power, &power)?;
            if p.bit(bit) { product(&square, &frobenius) } else { Ok(square) }
        })?;
        if invert(&add_multiple(&frobenius, &(-1).into(), &x), monic, p, context)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}
