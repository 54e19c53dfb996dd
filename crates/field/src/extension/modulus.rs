//! The default modulus of each degree. Elements are written in its terms, so the choice must never change.
//!
//! It is g(x^s) for an irreducible g of degree m = k/s. By Capelli's theorem that is irreducible exactly if each prime
//! r that divides s also divides p^m − 1, a root of g is no r-th power, and 4 divides p^m − 1 if it divides s. So m is
//! the least divisor of k that allows this, and the search for g is short unless k has a large prime factor.

use isogenie_context::Context;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::{Error, Field, Polynomial};

/// The integers −16 to 16, by which a product is made of additions.
const SMALL_DIGITS: u64 = 33;

/// 0, 1, −1, 2, −2, …
fn digit(index: u64) -> i64 {
    let size = index.div_ceil(2) as i64;
    if index % 2 == 1 { size } else { -size }
}

fn primes_of(n: usize) -> impl Iterator<Item = usize> + Clone {
    (2..=n).filter(move |&r| n.is_multiple_of(r) && (2..r).all(|d| !r.is_multiple_of(d)))
}

/// Counts upwards in base `radix`, lowest digit first, and returns false on passing the end.
fn increment(digits: &mut [u64], radix: u64) -> bool {
    digits.iter_mut().any(|digit| {
        *digit = (*digit + 1) % radix;
        *digit > 0
    })
}

impl Field {
    /// The coefficients of the default modulus of degree k ≥ 2 over this prime field.
    pub(crate) fn default_modulus(&self, k: usize, context: &Context) -> Result<Vec<BigUint>, Error> {
        let search = |(field, context): (&Field, &Context), &k: &usize| field.search_rule(k, context);
        let rule =
            context.open_task(|context| self.machine().scalar().try_remember((self, context), k, search))?;
        Ok(self.modulus_of_rule(&rule))
    }

    /// The monic polynomial for t^k = Σ cᵢ·tⁱ, given the index of each digit cᵢ.
    fn modulus_of_rule(&self, rule: &[u64]) -> Vec<BigUint> {
        rule.iter()
            .map(|&index| self.ring().residue(&(-digit(index)).into()))
            .chain([BigUint::one()])
            .collect()
    }

    /// The first rule y^m = Σ cᵢ·yⁱ that serves: by its number of terms, then by its largest digit, then in the order
    /// of counting. The constant counts only the values that the norm of y may have.
    fn search_rule(&self, k: usize, context: &Context) -> Result<Vec<u64>, Error> {
        let p = self.characteristic();
        let divides = |r: usize, m: usize| p.modpow(&m.into(), &r.into()).is_one();
        let allows = |&m: &usize| {
            k.is_multiple_of(m)
                && primes_of(k / m).all(|r| divides(r, m))
                && (!(k / m).is_multiple_of(4) || divides(4, m))
        };
        let m = (1..k).find(allows).unwrap_or(k);
        // Where r divides p − 1, y is an r-th power exactly if its norm is.
        let (by_norm, by_root): (Vec<_>, Vec<_>) = primes_of(k / m).partition(|&r| divides(r, 1));
        let residues = p.to_u64().unwrap_or(u64::MAX);
        let mut constants = Vec::new();
        let mut untried = 1..residues;
        for terms in m.min(2)..=m {
            let radices = if terms == m { residues } else { residues.min(SMALL_DIGITS) };
            for radix in 2..=radices {
                while (constants.len() as u64) < radix
                    && let Some(index) = untried.next()
                {
                    let norm = self.element(if m % 2 == 1 { digit(index) } else { -digit(index) });
                    if norm.is_no_power(&by_norm, context)? {
                        constants.push(index);
                    }
                }
                let mut digits = vec![0; terms];
                loop {
                    let is_new = radix == 2 || digits.contains(&(radix - 1));
                    if let Some(&constant) = constants.get(digits[0] as usize)
                        && is_new
                        && (terms == 1 || digits[terms - 1] > 0)
                    {
                        let mut rule = [&[constant], &digits[1..]].concat();
                        rule.resize(m, 0);
                        if self.serves(&rule, &by_root, context)? {
                            return Ok((0..k)
                                .map(|i| if i % (k / m) == 0 { rule[i / (k / m)] } else { 0 })
                                .collect());
                        }
                    }
                    if !increment(&mut digits, radix) {
                        break;
                    }
                }
            }
        }
        unreachable!("the search includes the minimal polynomial of a primitive element")
    }

    /// Whether the rule defines a field whose generator is no power by any of the `primes`.
    fn serves(&self, rule: &[u64], primes: &[usize], context: &Context) -> Result<bool, Error> {
        context.poll()?;
        let modulus = self.modulus_of_rule(rule);
        let g = Polynomial::new(self, modulus.iter().map(|c| self.element(c.clone())).collect());
        Ok(g.is_irreducible(context)?
            && (primes.is_empty()
                || self.extended(modulus, None).generator().is_no_power(primes, context)?))
    }
}

impl crate::Element {
    /// Whether this unit is no power by any of these primes, which divide the number of units.
    fn is_no_power(&self, primes: &[usize], context: &Context) -> Result<bool, Error> {
        for &r in primes {
            let is_power = match r {
                2 => self.is_square_vartime(),
                _ => self.pow_in(&(self.field.order() / r), context)? == self.field.one(),
            };
            if is_power {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
