//! Remainders by a fixed, public, monic polynomial, with products and no division.

use isogenie_context::Interrupted;

use super::algebra::{Lists, Polynomials};
use super::stored::{Long, StoredPolynomial};
use super::tree::reciprocal;
use crate::cache::Footprint;

/// A monic polynomial of degree n ≥ 2.
#[derive(Clone)]
pub struct Divisor {
    degree: usize,
    /// All but its leading 1, without the zeros below that.
    tail: StoredPolynomial,
    /// For Barrett's method, the quotient of x^(2n−2) by it. A tail of at most half the length needs none.
    reciprocal: Option<StoredPolynomial>,
}

impl Divisor {
    /// The polynomial with these coefficients below its leading 1.
    pub fn new(algebra: &Long, mut tail: StoredPolynomial) -> Result<Self, Interrupted> {
        let degree = tail.len();
        let is_term = |&index: &usize| !algebra.engine.is_zero(tail.get(index)).declassify();
        let len = (0..degree).rev().find(is_term).map_or(1, |last| last + 1);
        let reciprocal = (2 * len > degree).then(|| reciprocal(algebra, &tail, degree - 1)).transpose()?;
        tail.resize(len);
        Ok(Divisor { degree, tail, reciprocal: reciprocal.map(|series| algebra.reversed(series)) })
    }

    /// The n coefficients of the remainder of a polynomial that has at most 2n − 1.
    pub fn remainder(
        &self,
        algebra: &Long,
        mut f: StoredPolynomial,
    ) -> Result<StoredPolynomial, Interrupted> {
        let n = self.degree;
        while f.len() > n {
            let high = f.slice(n..).to_stored();
            f.resize(n);
            let multiple = match &self.reciprocal {
                // Only the highest coefficients of both factors reach the quotient.
                Some(reciprocal) => {
                    let quotient = algebra.high(&high, reciprocal, high.len())?;
                    algebra.low(&quotient, &self.tail, n.min(quotient.len() + self.tail.len() - 1))?
                }
                // x^n is minus the tail, and after two such steps nothing is left above.
                None => algebra.product(&high, &self.tail)?,
            };
            f = algebra.shifted_sum(f, &multiple, 0, true);
        }
        f.resize(n);
        Ok(f)
    }
}

impl Footprint for Divisor {
    fn heap_bytes(&self) -> usize {
        self.tail.heap_bytes() + self.reciprocal.heap_bytes()
    }
}
