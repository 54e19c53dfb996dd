//! The shape and the ranges of a search.

use std::ops::RangeInclusive;

use isogenie_context::Context;

use super::error::{Error, MAX_BITS};
use crate::small_primes::odd_primes_up_to;

/// The ± of f·∏ℓᵢ^eᵢ ± 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// p = f·∏ℓᵢ^eᵢ − 1
    Minus,
    /// p = f·∏ℓᵢ^eᵢ + 1
    Plus,
}

/// Which primes are wanted. The default has no factors, the cofactor 1 and the sign minus.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Query {
    pub(super) factors: Vec<(u32, RangeInclusive<u32>)>,
    pub(super) cofactors: RangeInclusive<u64>,
    pub(super) prime_cofactor: bool,
    pub(super) signs: Vec<Sign>,
    pub(super) bits: Option<RangeInclusive<u64>>,
    pub(super) balance: Option<u32>,
    odd_primes: usize,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            factors: Vec::new(),
            cofactors: 1..=1,
            prime_cofactor: false,
            signs: vec![Sign::Minus],
            bits: None,
            balance: None,
            odd_primes: 0,
        }
    }
}

impl Query {
    /// Adds the factor `prime`^e for each e in `exponents`. A range of [`Self::bits`] may cut a wide one.
    pub fn factor(mut self, prime: u32, exponents: RangeInclusive<u32>) -> Self {
        self.factors.push((prime, exponents));
        self
    }

    /// Adds each of the first `count` odd primes once, as in CSIDH, unless [`Self::factor`] names it.
    pub fn odd_primes(self, count: usize) -> Self {
        Self { odd_primes: count, ..self }
    }

    /// Sets the range of the cofactor f.
    pub fn cofactors(self, cofactors: RangeInclusive<u64>) -> Self {
        Self { cofactors, ..self }
    }

    /// Sets whether the cofactor must be a prime other than the factors, as the last degree of CSIDH is.
    pub fn prime_cofactor(self, prime_cofactor: bool) -> Self {
        Self { prime_cofactor, ..self }
    }

    /// Sets the signs to try.
    pub fn signs(self, signs: &[Sign]) -> Self {
        Self { signs: [Sign::Minus, Sign::Plus].into_iter().filter(|s| signs.contains(s)).collect(), ..self }
    }

    /// Keeps only the primes with a bit length in this range.
    pub fn bits(self, bits: RangeInclusive<u64>) -> Self {
        Self { bits: Some(bits), ..self }
    }

    /// Keeps only the shapes whose powers ℓᵢ^eᵢ are within a factor 2^`bits` of each other, as in SIDH.
    pub fn balance(self, bits: u32) -> Self {
        Self { balance: Some(bits), ..self }
    }

    /// The query with its odd primes among its factors, if it is sound.
    pub(super) fn checked(mut self, context: &Context) -> Result<Self, Error> {
        // The odd primes below 12000 alone multiply to more than the limit.
        if self.odd_primes > 0 {
            let odd = odd_primes_up_to(12000);
            for &l in odd.get(..self.odd_primes).ok_or(Error::TooLarge)? {
                if self.factors.iter().all(|factor| factor.0 != l) {
                    self.factors.push((l, 1..=1));
                }
            }
        }
        if self.factors.len() > 2048 {
            return Err(Error::TooManyCombinations);
        }
        for (i, (l, exponents)) in self.factors.iter().enumerate() {
            context.advance(30.0 * f64::from(l.isqrt()))?;
            if *l < 2 || (2..=l.isqrt()).any(|d| l.is_multiple_of(d)) {
                return Err(Error::CompositeFactor(*l));
            } else if self.factors[..i].iter().any(|factor| factor.0 == *l) {
                return Err(Error::RepeatedFactor(*l));
            } else if exponents.is_empty() {
                return Err(Error::EmptyRange(format!("exponents of {l}")));
            }
        }
        match &self.bits {
            _ if self.cofactors.is_empty() => Err(Error::EmptyRange("cofactors".into())),
            _ if self.signs.is_empty() => Err(Error::EmptyRange("signs".into())),
            _ if self.cofactors.contains(&0) => Err(Error::ZeroCofactor),
            Some(bits) if bits.is_empty() => Err(Error::EmptyRange("bits".into())),
            Some(bits) if *bits.end() > MAX_BITS => Err(Error::TooLarge),
            _ => Ok(self),
        }
    }
}
