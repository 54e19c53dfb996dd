//! Discrete logarithms in groups of smooth order, by Pohlig and Hellman's reduction.

use std::collections::HashMap;

use isogenie_field::Element;
use num_bigint::BigUint;
use num_integer::Integer;

use super::group::{Powers, components, full_order, order};
use super::pairing::weil_pairings;
use super::{factor, proceed};
use crate::factors::product;
use crate::{Error, Monitor, Point};

/// The most baby steps that are stored.
const BABY_STEPS: u64 = 1 << 16;

trait Group: Powers {
    fn combine(&mut self, other: &Self);
    fn inverse(&self) -> Self;
    /// Equal exactly for equal elements.
    fn key(&self) -> Vec<u8>;
}

impl Group for Element {
    fn combine(&mut self, other: &Self) {
        *self *= other;
    }

    fn inverse(&self) -> Self {
        self.invert_vartime()
    }

    fn key(&self) -> Vec<u8> {
        self.to_bytes()
    }
}

impl Group for Point {
    fn combine(&mut self, other: &Self) {
        *self = &*self + other;
    }

    fn inverse(&self) -> Self {
        -self
    }

    fn key(&self) -> Vec<u8> {
        self.affine().iter().flatten().flat_map(Element::to_bytes).collect()
    }
}

/// The tables for logarithms to a base g of order ℓ^e.
struct PrimePower<'a, G> {
    prime: u64,
    /// g^(−ℓ^k) for k < e.
    inverses: Vec<G>,
    /// The first powers of γ = g^(ℓ^(e−1)), and the inverse of the next.
    baby: HashMap<Vec<u8>, u64>,
    giant: G,
    monitor: Option<&'a dyn Monitor>,
}

impl<'a, G: Group> PrimePower<'a, G> {
    fn new(base: &G, (prime, exponent): (u64, u32), monitor: Option<&'a dyn Monitor>) -> Result<Self, Error> {
        let powers = std::iter::successors(Some(base.inverse()), |g| Some(g.power(&prime.into())));
        let inverses: Vec<_> = powers.take(exponent as usize).collect();
        let generator = inverses[inverses.len() - 1].inverse();
        let (mut baby, mut power) = (HashMap::new(), generator.power(&BigUint::ZERO));
        for k in 0..(prime * u64::from(exponent)).isqrt().min(prime).min(BABY_STEPS) {
            if k % 256 == 255 {
                proceed(monitor)?;
            }
            baby.insert(power.key(), k);
            power.combine(&generator);
        }
        Ok(PrimePower { prime, inverses, baby, giant: power.inverse(), monitor })
    }

    /// The logarithm to the base γ, by Shanks's giant steps.
    fn digit(&self, mut value: G) -> Result<u64, Error> {
        for (count, offset) in (0..self.prime).step_by(self.baby.len()).enumerate() {
            if let Some(k) = self.baby.get(&value.key()) {
                return Ok(offset + k);
            } else if count % 256 == 255 {
                proceed(self.monitor)?;
            }
            value.combine(&self.giant);
        }
        Err(Error::NoLogarithm)
    }

    /// Fills in the digits of the logarithm to the base g^(ℓ^(e − len)), lowest first. Halving them costs
    /// e·log e operations in all. The last digit compares what is left with a power of γ, so a value
    /// outside the group is always refused.
    fn digits(&self, mut value: G, digits: &mut [u64]) -> Result<(), Error> {
        let len = digits.len();
        if len == 1 {
            digits[0] = self.digit(value)?;
            return Ok(());
        } else if len > 256 {
            proceed(self.monitor)?;
        }
        let (low, high) = digits.split_at_mut(len.div_ceil(2));
        self.digits(value.power(&product(&[(self.prime, high.len() as u32)])), low)?;
        for (inverse, &digit) in self.inverses[self.inverses.len() - len..].iter().zip(&*low) {
            match digit {
                0..4 => (0..digit).for_each(|_| value.combine(inverse)),
                _ => value.combine(&inverse.power(&digit.into())),
            }
        }
        self.digits(value, high)
    }
}

/// The logarithms of several values to one base, whose order has exactly these factors.
fn logs<G: Group, const N: usize>(
    values: [&G; N],
    base: &G,
    factors: &[(u64, u32)],
    monitor: Option<&dyn Monitor>,
) -> Result<[BigUint; N], Error> {
    if factors.is_empty() && !values.iter().all(|value| value.is_neutral()) {
        return Err(Error::NoLogarithm);
    }
    let (values, mut logs) = (values.map(|value| components(value, factors)), [BigUint::ZERO; N]);
    let mut known = BigUint::from(1u32);
    for (index, (base, &factor)) in components(base, factors).iter().zip(factors).enumerate() {
        let (tables, modulus) = (PrimePower::new(base, factor, monitor)?, product(&[factor]));
        let inverse = known.modinv(&modulus).expect("the primes differ");
        for (log, parts) in logs.iter_mut().zip(&values) {
            let mut digits = vec![0; factor.1 as usize];
            tables.digits(parts[index].clone(), &mut digits)?;
            let residue = digits.iter().rev().fold(BigUint::ZERO, |sum, &digit| sum * factor.0 + digit);
            *log += (residue + &modulus - &*log % &modulus) * &inverse % &modulus * &known;
        }
        known *= modulus;
    }
    Ok(logs)
}

fn log<G: Group>(value: &G, base: &G, n: &BigUint, monitor: Option<&dyn Monitor>) -> Result<BigUint, Error> {
    let factors =
        order(base, &factor(n, monitor)?).ok_or(Error::Torsion("the base's order does not divide N"))?;
    logs([value], base, &factors, monitor).map(|[log]| log)
}

/// The least k ≥ 0 with `base`^k = `value`, where `base`^n = 1 and no prime factor of n exceeds 2^32.
pub fn log_vartime(
    value: &Element,
    base: &Element,
    n: &BigUint,
    monitor: Option<&dyn Monitor>,
) -> Result<BigUint, Error> {
    log(value, &value.field().coerce(base)?, n, monitor)
}

impl Point {
    /// The least k ≥ 0 with k·`base` = `self`, where n·`base` = 0 and no prime factor of n exceeds 2^32.
    pub fn log_vartime(
        &self,
        base: &Point,
        n: &BigUint,
        monitor: Option<&dyn Monitor>,
    ) -> Result<BigUint, Error> {
        log(self, &self.curve().own_point(base)?, n, monitor)
    }

    /// An a and b with `self` = a·P + b·Q, each below the order of its point, for a smooth n that kills P and Q.
    /// They are unique if the points are independent.
    pub fn coordinates_vartime(
        &self,
        [p, q]: [&Point; 2],
        n: &BigUint,
        monitor: Option<&dyn Monitor>,
    ) -> Result<[BigUint; 2], Error> {
        let factors = factor(n, monitor)?;
        let points = [self.curve().own_point(p)?, self.clone(), self.curve().own_point(q)?];
        let [b, base, a] = weil_pairings(&points, n)?.try_into().expect("three pairs");
        if full_order(&base, &factors)[1].is_empty() {
            return logs([&a, &b], &base, &factors, monitor);
        }
        let [p, _, q] = &points;
        let orders = [p, q].map(|point| product(&order(point, &factors).expect("the pairings checked it")));
        let exponent = orders[0].lcm(&orders[1]);
        // The group is Z/exponent × Z/m, for the order m of the pairing, which gives a and b modulo m.
        let pairings = weil_pairings(&points, &exponent).map_err(|_| Error::NoLogarithm)?;
        let [b, base, a] = pairings.try_into().expect("three pairs");
        let shared = order(&base, &factors).expect("a root of unity");
        let [a, b] = logs([&a, &b], &base, &shared, monitor)?;
        // m times the group is cyclic, and at each prime the point of larger order generates it.
        let mut weights = [product(&shared), product(&shared)];
        for &factor in &factors {
            let power = product(&[factor]);
            weights[usize::from(power.gcd(&orders[0]) >= power.gcd(&orders[1]))] *= power;
        }
        let generator = p.multiply(&weights[0]) + q.multiply(&weights[1]);
        let k = log(&(self - &(p.multiply(&a) + q.multiply(&b))), &generator, n, monitor)?;
        Ok([(a + &k * &weights[0]) % &orders[0], (b + k * &weights[1]) % &orders[1]])
    }
}
