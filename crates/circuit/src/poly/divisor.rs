//! Remainders by a fixed monic polynomial, by Barrett's method: two products and no division.

use isogenie_context::Interrupted;

use super::algebra::{Lists, Polynomials};
use super::stored::{Long, StoredPolynomial};
use super::tree::reciprocal;
use crate::cache::Footprint;

/// A monic polynomial of degree n ≥ 2.
#[derive(Clone)]
pub struct Divisor {
    /// All but its leading 1.
    tail: StoredPolynomial,
    /// The quotient of x^(2n−2) by it.
    reciprocal: StoredPolynomial,
}

impl Divisor {
    /// The polynomial with these coefficients below its leading 1.
    pub fn new(algebra: &Long, tail: StoredPolynomial) -> Result<Self, Interrupted> {
        Ok(Divisor { reciprocal: algebra.reversed(reciprocal(algebra, &tail, tail.len() - 1)?), tail })
    }

    /// The n coefficients of the remainder of a polynomial that has at most 2n − 1.
    pub fn remainder(
        &self,
        algebra: &Long,
        mut f: StoredPolynomial,
    ) -> Result<StoredPolynomial, Interrupted> {
        let n = self.tail.len();
        let excess = f.len().saturating_sub(n);
        let high = f.slice(f.len() - excess..).to_stored();
        f.resize(n);
        if excess == 0 {
            return Ok(f);
        }
        // Only the highest coefficients of both factors reach the quotient.
        let quotient = algebra.high(&high, &self.reciprocal, excess)?;
        Ok(algebra.shifted_sum(f, &algebra.low(&quotient, &self.tail, n)?, 0, true))
    }
}

impl Footprint for Divisor {
    fn heap_bytes(&self) -> usize {
        self.tail.heap_bytes() + self.reciprocal.heap_bytes()
    }
}
