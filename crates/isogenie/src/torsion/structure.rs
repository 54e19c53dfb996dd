//! The group of points as a product of two cyclic groups, one prime at a time.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::count::{WRONG_ORDER, elements};
use super::group::Powers;
use super::log::logs;
use super::order::{components, valuation};
use super::pairing::weil_pairings;
use crate::curve::{Sampler, rank};
use crate::factors::{Effort, Factorization, Primes, product};
use crate::weierstrass::trace::square_side;
use crate::{Context, EllipticCurve, EllipticPoint, Error, MontgomeryCurve, Point};

/// A point has the largest order at a prime with probability at least 1/2, and a second one then completes it
/// to a basis with probability at least 1/2. So no prime runs out of tries.
const TRIES: usize = 256;
/// The most points that are listed.
pub(super) const MAX_LISTED: u64 = 1 << 20;

/// A point of order ℓ^exponent.
#[derive(Clone)]
pub(super) struct Generator {
    pub point: EllipticPoint,
    pub exponent: u32,
}

/// Where to look for generators: in `cofactor` times the group, whose part at each prime ℓ is killed by ℓ^e
/// and has ℓ^(rank·e) points.
pub(super) struct Subgroup {
    pub cofactor: BigUint,
    pub primes: Primes,
    pub rank: u32,
}

impl Subgroup {
    /// The points whose orders have only the primes of `primes`, in a group of this order.
    pub fn at(primes: &[(BigUint, u32)], order: &BigUint) -> Self {
        let mut cofactor = order.clone();
        let mut primes: Primes = primes.iter().map(|(prime, _)| (prime.clone(), 0)).collect();
        for (prime, exponent) in &mut primes {
            while cofactor.is_multiple_of(prime) {
                cofactor /= &*prime;
                *exponent += 1;
            }
        }
        Subgroup { cofactor, primes, rank: 1 }
    }

    /// Two independent generators for each prime, the larger first. The second may be infinity.
    pub fn generators(&self, curve: &EllipticCurve, context: &Context) -> Result<Vec<[Generator; 2]>, Error> {
        let nothing = Generator { point: curve.zero(), exponent: 0 };
        let mut found = vec![[nothing.clone(), nothing]; self.primes.len()];
        let mut sampler = Sampler::new(b"generators");
        let units = curve.field().order() - 1u32;
        let whole = &self.cofactor * product(&self.primes);
        for _ in 0..TRIES {
            let is_open =
                |&k: &usize| found[k][0].exponent + found[k][1].exponent < self.rank * self.primes[k].1;
            let open: Vec<_> = (0..found.len()).filter(is_open).collect();
            if open.is_empty() {
                return Ok(found);
            }
            let primes: Primes = open.iter().map(|&k| self.primes[k].clone()).collect();
            let point = curve.sample(&mut sampler, context)?.power(&(&whole / product(&primes)), context)?;
            for ((point, (prime, most)), k) in
                components(&point, &primes, context)?.into_iter().zip(&primes).zip(open)
            {
                let exponent = valuation(&point, prime, *most, context)?.ok_or(WRONG_ORDER)?;
                let mut other = Generator { point, exponent };
                let [first, second] = &mut found[k];
                if other.exponent > first.exponent {
                    std::mem::swap(first, &mut other);
                }
                // A second generator needs roots of unity, and an order that fills the group.
                let missing = self.rank * most - first.exponent;
                if missing > 0
                    && other.exponent >= missing
                    && units.is_multiple_of(prime)
                    && let Some(point) = complement(first, other.point, prime, missing, context)?
                {
                    *second = Generator { point, exponent: missing };
                }
            }
        }
        Err(WRONG_ORDER)
    }
}

/// The sums over all primes of the larger and of the smaller generators, with their orders.
pub(super) fn sums(
    curve: &EllipticCurve,
    pairs: &[[Generator; 2]],
    primes: &Primes,
) -> [(EllipticPoint, BigUint); 2] {
    [0, 1].map(|k| {
        let order = pairs.iter().zip(primes).map(|(pair, (prime, _))| prime.pow(pair[k].exponent)).product();
        (pairs.iter().fold(curve.zero(), |sum, pair| sum + &pair[k].point), order)
    })
}

/// If `other` generates ℓ^`exponent` cosets of the first generator's multiples, a point of that order in its
/// coset.
fn complement(
    first: &Generator,
    other: EllipticPoint,
    prime: &BigUint,
    exponent: u32,
    context: &Context,
) -> Result<Option<EllipticPoint>, Error> {
    // The number of cosets is the order of the pairing.
    let points = [first.point.clone(), other];
    let pairing = weil_pairings(&points, &prime.pow(first.exponent), context)?.swap_remove(0);
    if valuation(&pairing, prime, first.exponent, context)? != Some(exponent) {
        return Ok(None);
    }
    let [p, q] = points;
    if exponent == first.exponent {
        return Ok(Some(q));
    }
    let cosets = prime.pow(exponent);
    let order = [(prime.clone(), first.exponent - exponent)];
    let [k] = logs([&q.power(&cosets, context)?], &p.power(&cosets, context)?, &order, context)?;
    Ok(Some(q - p.power(&k, context)?))
}

impl EllipticCurve {
    /// Generators of the cyclic factors of the group of points, with their orders: at most two, and the
    /// second order divides the first. They depend only on the curve, whose
    /// [order](EllipticCurve::order_vartime) it needs.
    ///
    /// If a factor of that order resists factoring, a generator's order may lack one of its primes ℓ, with
    /// probability 1/ℓ. Those primes nearly always exceed 2^40.
    pub fn generators_vartime(&self, context: &Context) -> Result<Vec<(EllipticPoint, BigUint)>, Error> {
        let field = self.field();
        let order = self.order_vartime(context)?;
        let side = square_side(field, &order);
        context.open_task(|context| {
            let mut found = Factorization::new(side.as_ref().unwrap_or(&order));
            found.refine(Effort::Quick, Some(field), context)?;
            // An unknown prime may belong to both factors if it divides q − 1, and its square the order.
            let shared = found.rest.gcd(&(field.order() - 1u32));
            if side.is_none() && !shared.gcd(&(&found.rest / &shared)).is_one() {
                return Err(Error::NotFactored(found.rest.bits()));
            }
            let group = Subgroup {
                cofactor: BigUint::one(),
                primes: found.into_parts(),
                rank: 1 + u32::from(side.is_some()),
            };
            let sums = sums(self, &group.generators(self, context)?, &group.primes);
            Ok(sums.into_iter().filter(|(_, order)| !order.is_one()).collect())
        })
    }

    /// All points over a field of up to 2^20 elements: infinity, and then the others by abscissa and
    /// ordinate.
    pub fn points_vartime(&self, context: &Context) -> Result<Vec<EllipticPoint>, Error> {
        let q = self.field().order().to_u64().filter(|&q| q <= MAX_LISTED).ok_or(Error::TooManyPoints)?;
        let cost = 40.0 * self.field().product_cycles();
        context.task(q as f64 * cost, |context| {
            let mut lifts = vec![];
            for x in elements(self.field(), q) {
                context.advance(cost)?;
                lifts.push((rank(&x), self.lift_x_vartime(&x, context)?));
            }
            lifts.sort_by(|a, b| a.0.cmp(&b.0));
            Ok([self.zero()].into_iter().chain(lifts.into_iter().flat_map(|(_, points)| points)).collect())
        })
    }
}

impl MontgomeryCurve {
    /// Generators of the cyclic factors of the group, as in [`EllipticCurve::generators_vartime`].
    pub fn generators_vartime(&self, context: &Context) -> Result<Vec<(Point, BigUint)>, Error> {
        let generators = self.weierstrass().generators_vartime(context)?.into_iter();
        Ok(generators
            .map(|(point, order)| (self.full_point_unchecked(point.projective().clone()), order))
            .collect())
    }
}
