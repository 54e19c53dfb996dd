//! Discrete logarithms, by Pohlig and Hellman's reduction to groups of prime order.

use std::ops::RangeInclusive;

use isogenie_field::Element;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive};

use super::check_order;
use super::group::Group;
use super::order::{Order, components, order_dividing, order_from, primes_of_order};
use super::search::{self, Table};
use crate::factors::{Effort, Factorization, product};
use crate::{Context, EllipticPoint, Error, Monitor, Point};

/// The longest range that is searched: a prime factor of the base's order, or what bounds leave open.
const MAX_RANGE: u64 = 1 << 48;

const NOT_KILLED: Error = Error::Torsion("the base's order does not divide N");

/// Discrete logarithms of full points and of elements. For points, read base^k as k·base.
pub trait Logarithm: Order + Group {
    /// The least k ≥ 0 with `base`^k = `self`. No prime factor of the base's order may exceed 2^48. A given
    /// multiple n of that order saves finding one.
    fn log_vartime_in(&self, base: &Self, n: Option<&BigUint>, context: &Context) -> Result<BigUint, Error> {
        let base = self.partner(base)?;
        context.open_task(|context| {
            let primes = match n {
                Some(n) => order_from(&base, n, context)?.ok_or(NOT_KILLED)?,
                None => primes_of_order(&base, None, context)?,
            };
            logs([self], &base, &primes, context).map(|[log]| log)
        })
    }

    /// The least k within the bounds with `base`^k = `self`. It needs no order if they span at most 2^48
    /// integers. Wider ones are narrowed by the small factors of the base's order, which divides n.
    fn log_within_vartime(
        &self,
        base: &Self,
        n: Option<&BigUint>,
        bounds: &RangeInclusive<BigInt>,
        context: &Context,
    ) -> Result<BigInt, Error> {
        let base = self.partner(base)?;
        let start = bounds.start();
        let width = (bounds.end() - start).to_biguint().ok_or(Error::Bounds)?;
        [start.magnitude() + 1u32, &width + 1u32]
            .iter()
            .try_for_each(|size| check_order(self.base_field(), size))?;
        context.open_task(|context| {
            let back = base.inverse();
            let mut check = back.clone();
            check.combine(&base);
            if !check.is_neutral() {
                // It is the element zero, which `multiple` refuses.
                base.multiple(context)?;
            }
            let mut value =
                if start.sign() == Sign::Minus { &base } else { &back }.power(start.magnitude(), context)?;
            value.combine(self);
            Ok(start + BigInt::from(log_up_to(&value, &base, n, &width, context)?))
        })
    }
}

impl Logarithm for Element {}
impl Logarithm for Point {}
impl Logarithm for EllipticPoint {}

/// The least k ≥ 0 with `base`^k = `value`, where `base`^n = 1, as in [`Logarithm::log_vartime_in`].
pub fn log_vartime(
    value: &Element,
    base: &Element,
    n: &BigUint,
    monitor: Option<&dyn Monitor>,
) -> Result<BigUint, Error> {
    value.log_vartime_in(base, Some(n), &monitor.into())
}

impl Point {
    /// The least k ≥ 0 with k·`base` = `self`, where n·`base` = 0, as in [`Logarithm::log_vartime_in`].
    pub fn log_vartime(
        &self,
        base: &Point,
        n: &BigUint,
        monitor: Option<&dyn Monitor>,
    ) -> Result<BigUint, Error> {
        self.log_vartime_in(base, Some(n), &monitor.into())
    }
}

/// The tables for logarithms to a base g of order ℓ^e.
struct PrimePower<'a, G> {
    prime: &'a BigUint,
    /// g^(−ℓ^k) for k < e.
    inverses: Vec<G>,
    /// For logarithms to the base γ = g^(ℓ^(e−1)).
    table: Table<G>,
}

impl<'a, G: Group> PrimePower<'a, G> {
    fn new(
        base: &G,
        (prime, exponent): &'a (BigUint, u32),
        values: u64,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut inverses = vec![base.inverse()];
        for k in 1..*exponent as usize {
            inverses.push(inverses[k - 1].power(prime, context)?);
        }
        let generator = inverses[inverses.len() - 1].inverse();
        let table = Table::new(&generator, range(prime)?, values * u64::from(*exponent), context)?;
        Ok(PrimePower { prime, inverses, table })
    }

    /// Fills in the digits of the logarithm to the base g^(ℓ^(e − len)), lowest first. Halving them costs
    /// e·log e operations in all. The last digit compares what is left with a power of γ, so a value
    /// outside the group is always refused.
    fn digits(&self, mut value: G, digits: &mut [u64], context: &Context) -> Result<(), Error> {
        let len = digits.len();
        if len == 1 {
            digits[0] = self.table.find(&value, context)?.ok_or(Error::NoLogarithm)?;
            return Ok(());
        }
        let (low, high) = digits.split_at_mut(len.div_ceil(2));
        self.digits(value.power(&self.prime.pow(high.len() as u32), context)?, low, context)?;
        let cost = G::STEP_PRODUCTS * value.base_field().product_cycles();
        for (inverse, &digit) in self.inverses[self.inverses.len() - len..].iter().zip(&*low) {
            context.advance(cost)?;
            match digit {
                0..4 => (0..digit).for_each(|_| value.combine(inverse)),
                _ => value.combine(&inverse.power(&digit.into(), context)?),
            }
        }
        self.digits(value, high, context)
    }
}

/// A prime as the length of a search.
fn range(prime: &BigUint) -> Result<u64, Error> {
    prime.to_u64().filter(|&prime| prime <= MAX_RANGE).ok_or(Error::OrderNotSmooth)
}

/// The logarithms of several values to one base, whose order has exactly these factors.
pub(super) fn logs<G: Group, const N: usize>(
    values: [&G; N],
    base: &G,
    factors: &[(BigUint, u32)],
    context: &Context,
) -> Result<[BigUint; N], Error> {
    if factors.is_empty() && !values.iter().all(|value| value.is_neutral()) {
        return Err(Error::NoLogarithm);
    }
    let mut cycles = 0.0;
    for (prime, exponent) in factors {
        let powers = (prime.bits() * u64::from(exponent * (exponent.ilog2() + 2))) as f64;
        cycles += search::cycles(base, range(prime)?, N as u64 * u64::from(*exponent));
        cycles += N as f64 * powers * G::STEP_PRODUCTS * base.base_field().product_cycles();
    }
    context.task(cycles, |context| {
        let values =
            values.iter().map(|&value| components(value, factors, context)).collect::<Result<Vec<_>, _>>()?;
        let mut logs = [BigUint::ZERO; N];
        let mut known = BigUint::one();
        for (index, (base, factor)) in components(base, factors, context)?.iter().zip(factors).enumerate() {
            let tables = PrimePower::new(base, factor, N as u64, context)?;
            let modulus = factor.0.pow(factor.1);
            let inverse = known.modinv(&modulus).expect("the primes differ");
            for (log, parts) in logs.iter_mut().zip(&values) {
                let mut digits = vec![0; factor.1 as usize];
                tables.digits(parts[index].clone(), &mut digits, context)?;
                let residue = digits.iter().rev().fold(BigUint::ZERO, |sum, &digit| sum * &factor.0 + digit);
                *log += (residue + &modulus - &*log % &modulus) * &inverse % &modulus * &known;
            }
            known *= modulus;
        }
        Ok(logs)
    })
}

/// A range up to this long is searched without a look at the base's order.
const SHORT_RANGE: u64 = 1 << 24;

/// The least k ≤ `most` with `base`^k = `value`.
fn log_up_to<G: Group>(
    value: &G,
    base: &G,
    n: Option<&BigUint>,
    most: &BigUint,
    context: &Context,
) -> Result<BigUint, Error> {
    let mut multiple = None;
    if let Some(n) = n {
        check_order(base.base_field(), n)?;
        multiple = Some(base.power(n, context)?.is_neutral().then(|| n.clone()).ok_or(NOT_KILLED)?);
    } else if *most > SHORT_RANGE.into() {
        for likely in base.likely_multiples() {
            if multiple.is_none() && base.power(&likely, context)?.is_neutral() {
                multiple = Some(likely);
            }
        }
        if multiple.is_none() && *most > MAX_RANGE.into() {
            multiple = Some(base.multiple(context)?);
        }
    }
    // k is `residue` modulo `modulus`.
    let mut most = most.clone();
    let mut residue = BigUint::ZERO;
    let mut modulus = BigUint::one();
    if let Some(n) = multiple.filter(|_| most > SHORT_RANGE.into()) {
        most = most.min(&n - 1u32);
        let mut found = Factorization::new(&n);
        if &most / product(&found.primes) > (SHORT_RANGE << 12).into() {
            found.refine(Effort::Quick, Some(base.base_field()), context)?;
        }
        // A prime pays if it is less than the range that the smaller ones leave.
        for factor in found.primes.iter().take_while(|(prime, _)| range(prime).is_ok()) {
            if factor.0 > &most / &modulus {
                break;
            }
            let cofactor = &n / factor.0.pow(factor.1);
            let part = base.power(&cofactor, context)?;
            let order =
                order_dividing(&part, std::slice::from_ref(factor), context)?.expect("n kills the base");
            let [digit] = logs([&value.power(&cofactor, context)?], &part, &order, context)?;
            let power = product(&order);
            let inverse = modulus.modinv(&power).unwrap_or_default();
            residue += (digit + &power - &residue % &power) * inverse % &power * &modulus;
            modulus *= power;
        }
    }
    if residue > most {
        return Err(Error::NoLogarithmWithinBounds);
    }
    let step = base.power(&modulus, context)?;
    let steps = if step.is_neutral() { BigUint::ZERO } else { (most - &residue) / &modulus };
    let mut rest = base.inverse().power(&residue, context)?;
    rest.combine(value);
    let range = range(&steps).map_err(|_| Error::BoundsTooWide)? + 1;
    Ok(residue
        + modulus * search::least(&rest, &step, range, context)?.ok_or(Error::NoLogarithmWithinBounds)?)
}
