//! The classical modular polynomial Φ of a prime level ℓ, modulo a small prime p.
//!
//! Φ(j(q), j(q^ℓ)) = 0, and the term X^b·Y^a has a pole of order ℓa + b with the leading coefficient 1. So the
//! coefficients follow one by one from the highest pole down. Nothing is divided, and p may be below ℓ.
//!
//! Residues are words. The limit on a graph's edges keeps (ℓ + 1)·p below 2^28, so a sum of 256·(ℓ + 1)² products of
//! two fits in 64 bits, and no sum here is longer.

use isogenie_field::{Element, Field, Polynomial};

use crate::{Context, Error};

/// The cycles of one term in a sum of products of words.
const TERM_CYCLES: f64 = 1.0;
/// The cycles from an element to a word.
const CONVERSION_CYCLES: f64 = 400.0;

/// The two coefficients of an element of Fp².
pub type Pair = [u32; 2];

/// The terms of a series that are needed: from the pole of order ℓ(ℓ + 1) down to the constant.
fn precision(level: usize) -> usize {
    level * (level + 1) + 1
}

fn product_cycles(len: usize) -> f64 {
    75.0 * len as f64 * (len as f64).log2()
}

/// The estimated time of [`polynomial`].
pub fn cycles(level: usize) -> f64 {
    let len = precision(level);
    (level + 4) as f64 * (product_cycles(len) + CONVERSION_CYCLES * len as f64)
        + TERM_CYCLES * 0.7 * (len * len) as f64
}

/// The memory of [`polynomial`], which holds ℓ + 2 powers of a series in words, and a few in elements.
pub fn bytes(level: usize) -> usize {
    4 * (level + 150) * precision(level)
}

/// The coefficients of an element of Fp or Fp², of which the second may be 0.
pub fn pair(x: &Element) -> Pair {
    let bytes = x.to_bytes();
    let (low, high) = bytes.split_at(bytes.len() / x.field().degree());
    [low, high].map(|part| part.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
}

/// The powers of a series over Fp, from the 0th to the `last`.
fn powers(series: Vec<u32>, last: usize, field: &Field, context: &Context) -> Result<Vec<Vec<u32>>, Error> {
    let len = series.len();
    let base = Polynomial::new(field, series.iter().map(|&c| field.element(c)).collect());
    let mut power = base.clone();
    let mut powers = vec![vec![0; len], series];
    powers[0][0] = 1;
    for _ in 2..=last {
        power = power.mul_in(&base, context)?.truncate(len);
        let words = power.coefficients().iter().map(|c| pair(c)[0]);
        powers.push(words.chain(std::iter::repeat(0)).take(len).collect());
        context.advance(CONVERSION_CYCLES * len as f64)?;
    }
    Ok(powers)
}

/// q·j(q) = E₄³/∏(1 − q^n)^24.
fn j_series(len: usize, field: &Field, p: u64, context: &Context) -> Result<Vec<u32>, Error> {
    // E₄ = 1 + 240·Σ d³·q^n, over the divisors d of each n.
    let mut eisenstein = vec![0; len];
    eisenstein[0] = 1;
    for d in 1..len {
        let term = (d as u64).pow(3) % p * 240;
        eisenstein[d..].iter_mut().step_by(d).for_each(|c| *c = ((u64::from(*c) + term) % p) as u32);
    }
    let mut series = powers(eisenstein, 3, field, context)?.swap_remove(3);
    // By Jacobi, ∏(1 − q^n)³ = Σ (−1)^k·(2k + 1)·q^(k(k + 1)/2). These are its negated terms after the first.
    let term = |k: usize| (k * (k + 1) / 2, ((2 * k as u64 + 1) * if k % 2 == 1 { 1 } else { p - 1 }) % p);
    let terms: Vec<_> = (1..).map(term).take_while(|&(exponent, _)| exponent < len).collect();
    for _ in 0..8 {
        for n in 1..len {
            let earlier = terms.iter().take_while(|&&(exponent, _)| exponent <= n);
            let sum: u64 = earlier.map(|&(exponent, c)| c * u64::from(series[n - exponent])).sum();
            series[n] = ((u64::from(series[n]) + sum) % p) as u32;
        }
        context.advance(TERM_CYCLES * (len * terms.len()) as f64)?;
    }
    Ok(series)
}

/// Adds a multiple of a series to sums, as far as both go.
fn accumulate(sums: &mut [u64], factor: u32, series: &[u32]) {
    sums.iter_mut().zip(series).for_each(|(sum, &c)| *sum += u64::from(factor) * u64::from(c));
}

/// The coefficient of X^b·Y^a in row a and column b, for both up to ℓ + 1.
pub fn polynomial(level: usize, field: &Field, p: u64, context: &Context) -> Result<Vec<Vec<u32>>, Error> {
    let field = field.prime_subfield();
    let len = precision(level);
    // The series q^b·X^b. In q^ℓ they are also those of Y.
    let powers = powers(j_series(len, field, p, context)?, level + 1, field, context)?;
    // The sum of the terms so far, from the highest pole down. It starts as X^(ℓ+1) + Y^(ℓ+1).
    let mut total = vec![0; len];
    total.iter_mut().step_by(level).zip(&powers[level + 1]).for_each(|(sum, &c)| *sum = u64::from(c));
    accumulate(&mut total[len - level - 2..], 1, &powers[level + 1]);
    let mut rows = vec![vec![0; level + 2]; level + 2];
    rows[0][level + 1] = 1;
    rows[level + 1][0] = 1;
    for a in (0..=level).rev() {
        // Both start at the pole of X^ℓ·Y^a. The second is the row's polynomial in X, without the factor Y^a.
        let total = &mut total[level * (level - a)..];
        let mut row = vec![0; total.len()];
        for b in (0..=level).rev() {
            let mut excess = total[level - b] + row[level - b];
            if b == 0 && a > 0 {
                // Y^a shares its pole with the second term of X^ℓ·Y^a, and with X^ℓ·Y^(a−1), known by symmetry.
                excess += row[0] * u64::from(powers[a][1]) + u64::from(rows[level][a - 1]);
            }
            rows[a][b] = if b > a { rows[b][a] } else { ((p - excess % p) % p) as u32 };
            accumulate(&mut row[level - b..], rows[a][b], &powers[b]);
        }
        let row: Vec<_> = row.into_iter().map(|sum| (sum % p) as u32).collect();
        for (start, &factor) in (0..total.len()).step_by(level).zip(&powers[a]) {
            accumulate(&mut total[start..], factor, &row);
        }
        context.advance(TERM_CYCLES * (total.len() * (level + a / 2)) as f64)?;
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_is_the_classical_one() {
        let p = 67108859;
        let classical: [[i64; 4]; 4] = [
            [-157464000000000, 8748000000, -162000, 1],
            [8748000000, 40773375, 1488, 0],
            [-162000, 1488, -1, 0],
            [1, 0, 0, 0],
        ];
        let expected = classical.map(|row| row.map(|c| c.rem_euclid(p) as u32).to_vec());
        assert_eq!(
            polynomial(2, &Field::new(p as u64).unwrap(), p as u64, &Context::new()).unwrap(),
            expected
        );
    }

    #[test]
    fn kroneckers_congruence_holds() {
        // Modulo ℓ it is (X^ℓ − Y)(X − Y^ℓ).
        for level in [3, 13] {
            let mut expected = vec![vec![0; level + 2]; level + 2];
            expected[0][level + 1] = 1;
            expected[level + 1][0] = 1;
            expected[1][1] = level as u32 - 1;
            expected[level][level] = level as u32 - 1;
            assert_eq!(
                polynomial(level, &Field::new(level as u64).unwrap(), level as u64, &Context::new()).unwrap(),
                expected
            );
        }
    }
}
