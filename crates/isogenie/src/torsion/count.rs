//! The number of points of a curve, and whether it is supersingular.

use isogenie_field::{Element, Field};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::group::Powers;
use super::order::order_from;
use super::schoof::trace_modulo;
use super::{hasse, search};
use crate::curve::Sampler;
use crate::factors::product;
use crate::weierstrass::trace::{lifted_order, trace, twist_order};
use crate::{Context, EllipticCurve, EllipticPoint, Error, Interrupted, MontgomeryCurve};

/// The points of any curve are counted in a field of up to 2 to this power elements.
pub(super) const MAX_COUNTED_BITS: u32 = 80;
/// Below this size a count is cheap, and takes the place of every test with random points.
const CERTAIN: u64 = 1 << 24;
/// Below this size each abscissa is tried. Above 49, the orders of points always determine the count.
const TINY: u64 = 128;
/// The longest order of a curve over an extension.
const MAX_EXTENSION_BITS: u64 = 1 << 20;

pub(super) const WRONG_ORDER: Error = Error::Torsion("the order that was set is not the curve's");

/// Each element of a field of `size` elements.
pub(super) fn elements(field: &Field, size: u64) -> impl Iterator<Item = Element> {
    let p = field.characteristic().to_u64().expect("the field is small");
    (0..size).map(move |k| {
        let digits =
            (0..field.degree() as u32).map(|place| field.prime_subfield().element(k / p.pow(place) % p));
        field.from_components(&digits.collect::<Vec<_>>())
    })
}

/// Pairs of fresh random points, one of the curve and one of its twist: enough of them that each of five
/// wrong orders, within Hasse's bounds, kills them all with probability below 2^−67. The field must not be
/// small.
///
/// A wrong order is off by d ≤ 4√q. If the smaller cyclic factors of the two groups have the orders m and m′,
/// then m·m′ ≤ 4√q, and d kills at most d²·m·m′ of the about q² pairs: fewer than 2^7/√q of them.
fn witnesses(
    curve: &EllipticCurve,
    context: &Context,
) -> Result<impl Iterator<Item = Result<(EllipticPoint, i32), Interrupted>>, Error> {
    let sides = [(curve.clone(), 1), (curve.quadratic_twist_vartime(None)?, -1)];
    let rounds = 67u64.div_ceil((curve.field().order().bits() - 1) / 2 - 7) as usize;
    let mut sampler = Sampler::fresh();
    Ok(sides
        .into_iter()
        .cycle()
        .take(2 * rounds)
        .map(move |(side, sign)| Ok((side.sample(&mut sampler, context)?, sign))))
}

impl EllipticCurve {
    /// The number of points. It is found for a supersingular curve, for any curve over a field of up to 2^80
    /// elements, and for such a curve over any extension; or it was [set](EllipticCurve::set_order_vartime).
    /// The curve remembers it.
    ///
    /// In a field of more than 2^24 elements, the count of a supersingular curve rests on fresh random
    /// points, and is wrong with probability below 2^−64.
    ///
    /// ```
    /// use isogenie::{Context, EllipticCurve, Field};
    ///
    /// let field = Field::new(103)?;
    /// let curve = EllipticCurve::short(&field.element(18), &field.element(11))?;
    /// assert_eq!(curve.order_vartime(&Context::new())?, 95u32.into());
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn order_vartime(&self, context: &Context) -> Result<BigUint, Error> {
        if let Some(order) = self.known().order() {
            return Ok(order.clone());
        }
        let field = self.field();
        let q = field.order();
        let order = context.open_task(|context| match (self.descended(), q.to_u64()) {
            (Some(below), _) => {
                below.order_over_extension_vartime((field.degree() / below.field().degree()) as u64, context)
            }
            (_, Some(q @ ..TINY)) => Ok(self.count_abscissas(q)),
            (_, Some(..CERTAIN)) => self.count_by_points(context),
            _ => match self.supersingular_order(context)? {
                Some(order) => Ok(order),
                None if q <= BigUint::one() << MAX_COUNTED_BITS => self.count_by_points(context),
                None => Err(Error::OrderUnknown(MAX_COUNTED_BITS)),
            },
        })?;
        self.known().set_order(order.clone());
        Ok(order)
    }

    /// The number of points over the extension of this degree.
    pub fn order_over_extension_vartime(&self, degree: u64, context: &Context) -> Result<BigUint, Error> {
        if degree == 0 {
            return Err(Error::Model("the degree of an extension must be positive"));
        } else if self.field().order().bits().saturating_mul(degree) > MAX_EXTENSION_BITS {
            return Err(Error::OrderTooLarge(MAX_EXTENSION_BITS));
        }
        Ok(lifted_order(self.field(), &self.order_vartime(context)?, degree))
    }

    /// Declares the number of points, for this curve, its clones and their points. It must lie within Hasse's
    /// bounds. With `check`, a wrong one passes with probability below 2^−64.
    pub fn set_order_vartime(&self, order: &BigUint, check: bool, context: &Context) -> Result<(), Error> {
        let field = self.field();
        let q = field.order();
        if order.bits() > q.bits() + 1 || trace(field, order).magnitude().pow(2) > &q * 4u32 {
            return Err(Error::Torsion(
                "no curve over the field has that order: it is outside Hasse's bounds",
            ));
        }
        let mut right = true;
        if self.known().order().is_some() || check && q < CERTAIN.into() {
            right = self.order_vartime(context)? == *order;
        } else if check {
            for witness in witnesses(self, context)? {
                let (point, sign) = witness?;
                let multiple = if sign > 0 { order.clone() } else { twist_order(field, order) };
                right = right
                    && context.open_task(|context| point.x_point().power(&multiple, context))?.is_neutral();
            }
        }
        right
            .then(|| self.known().set_order(order.clone()))
            .ok_or(Error::Torsion("that is not the curve's order"))
    }

    /// Whether the curve is supersingular. `false` is certain. So is `true` in a field of fewer than 2^24
    /// elements; in a larger one it is wrong with probability below 2^−64, over fresh random points.
    pub fn is_supersingular_vartime_in(&self, context: &Context) -> Result<bool, Error> {
        let field = self.field();
        if self.known().order().is_none() && field.order() >= CERTAIN.into() {
            if let Some(below) = self.descended() {
                return below.is_supersingular_vartime_in(context);
            }
            let order = context.open_task(|context| self.supersingular_order(context))?;
            return Ok(order.map(|order| self.known().set_order(order)).is_some());
        }
        Ok(trace(field, &self.order_vartime(context)?).magnitude().is_multiple_of(field.characteristic()))
    }

    /// The same equation over a smaller field, if one is at hand: Fp, or one that the curve came from.
    fn descended(&self) -> Option<EllipticCurve> {
        let prime = self.embedding_from(self.field().prime_subfield());
        prime.iter().chain(self.known().tower()).filter(|embedding| embedding.degree() > 1).find_map(
            |embedding| {
                let [a1, a2, a3, a4, a6] = self.a_invariants().each_ref().map(|a| embedding.preimage(a));
                EllipticCurve::new(&[a1?, a2?, a3?, a4?, a6?]).ok()
            },
        )
    }

    fn count_abscissas(&self, size: u64) -> BigUint {
        let points = |square: Element| {
            if square.is_zero().declassify() { 1 } else { 2 * u64::from(square.is_square_vartime()) }
        };
        (1 + elements(self.field(), size).map(|x| points(self.cubic(&x))).sum::<u64>()).into()
    }

    /// The order, if the curve is supersingular. Its trace is then c·root with |c| ≤ 2, for the least power
    /// `root` of p that is at least √q; unless q is a square or p = 3, c is 0.
    fn supersingular_order(&self, context: &Context) -> Result<Option<BigUint>, Error> {
        let field = self.field();
        let p = field.characteristic();
        let degree = field.degree() as u32;
        let j = self.j_invariant();
        if degree > 2 && j.frobenius_in(2, context)? != j {
            return Ok(None);
        }
        let root = p.pow(degree.div_ceil(2));
        let reach: i32 = if degree.is_multiple_of(2) { 2 } else { (p.bits() == 2).into() };
        let mut candidates: Vec<_> = (-reach..=reach).collect();
        for witness in witnesses(self, context)? {
            let (point, sign) = witness?;
            let middle = point.power(&root, context)?;
            let is_scalar = degree.is_multiple_of(2) && middle.x_point() == point.x_point();
            // (q + 1)·P, which is the trace times P.
            let sum =
                if is_scalar { point.clone() } else { middle.power(&p.pow(degree / 2), context)? } + &point;
            let times = |c: i32| {
                (0..c.abs())
                    .fold(point.curve().zero(), |sum, _| if c > 0 { sum + &middle } else { &sum - &middle })
            };
            candidates.retain(|c| times(sign * c) == sum);
            if candidates.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some((BigInt::from(field.order() + 1u32) - BigInt::from(root) * candidates[0]).into_parts().1))
    }

    /// Mestre's method: the orders of points of the curve and of its twist rule out all counts but one. In a
    /// large field Schoof's method first gives the count modulo a few primes, and the Hasse invariant that
    /// modulo a small p.
    fn count_by_points(&self, context: &Context) -> Result<BigUint, Error> {
        let field = self.field();
        let q = field.order();
        let reach = (&q * 4u32).sqrt();
        let most = &q + 1u32 + &reach;
        // The count is least + k·modulus for some k ≥ 0.
        let mut least = &q + 1u32 - reach;
        let mut modulus = BigUint::one();
        let p = field.characteristic();
        // The search takes about 10·√range products.
        if p * hasse::PRODUCTS < (&most - &least).sqrt() * 4u32 {
            let residue = self.hasse_coefficient(context)?.norm().coefficients().swap_remove(0);
            least += (&q + 1u32 + p - residue - &least) % p;
            modulus *= p;
        }
        for prime in [2, 3, 5, 7, 11] {
            // Schoof's step takes about 8·log q·d² products for d = ℓ²/2.
            let saving = ((&most - &least) / &modulus).sqrt() * 4u32;
            if saving < (2 * q.bits() * prime * prime * prime * prime).into() || *p == prime.into() {
                continue;
            }
            let residue = match prime {
                2 => Some(self.two_torsion(context)?.is_empty().into()),
                _ => trace_modulo(self, prime, context)?,
            };
            if let Some(residue) = residue {
                while (&least + residue) % prime != (&q + 1u32) % prime {
                    least += &modulus;
                }
                modulus *= prime;
            }
        }
        let mut sampler = Sampler::new(b"count");
        let sides = [self.clone(), self.quadratic_twist_vartime(None)?];
        for (twisted, side) in [false, true].into_iter().zip(&sides).cycle() {
            let range = ((&most - &least) / &modulus).to_u64().expect("the field is small") + 1;
            if range == 1 {
                break;
            }
            let point = side.sample(&mut sampler, context)?;
            let order = |count: &BigUint| if twisted { twist_order(field, count) } else { count.clone() };
            // The twist's order falls as the count rises.
            let step = point.power(&modulus, context)?;
            let step = if twisted { step } else { -step };
            let k = search::least(&point.power(&order(&least), context)?, &step, range, context)?;
            least += &modulus * k.expect("Hasse's bounds hold");
            modulus = modulus
                .lcm(&product(&order_from(&point, &order(&least), context)?.expect("it kills the point")));
        }
        Ok(least)
    }
}

impl MontgomeryCurve {
    /// The number of points, as in [`EllipticCurve::order_vartime`].
    pub fn order_vartime(&self, context: &Context) -> Result<BigUint, Error> {
        self.weierstrass().order_vartime(context)
    }

    /// Declares the number of points, as in [`EllipticCurve::set_order_vartime`].
    pub fn set_order_vartime(&self, order: &BigUint, check: bool, context: &Context) -> Result<(), Error> {
        self.weierstrass().set_order_vartime(order, check, context)
    }

    /// Whether the curve is supersingular. `false` is certain. So is `true` in a field of fewer than 4096
    /// elements; in a larger one it is wrong with probability below 2^−64, over fresh random points.
    pub fn is_supersingular_vartime(&self) -> bool {
        self.is_supersingular_vartime_in(&Context::new()).expect("only a monitor stops it")
    }

    /// [`MontgomeryCurve::is_supersingular_vartime`], which the context can stop.
    ///
    /// A supersingular Montgomery curve and its twist are killed by p + 1 over Fp, and one each by p + 1
    /// and p − 1 over Fp². By Hasse's bound at most 9/√q of an ordinary curve's abscissas behave so.
    pub fn is_supersingular_vartime_in(&self, context: &Context) -> Result<bool, Error> {
        let field = self.field();
        let p = field.characteristic();
        let q = field.order();
        let mut sampler = Sampler::fresh();
        let abscissas: Box<dyn Iterator<Item = Element>> = match q.to_u64() {
            _ if field.degree() > 2 => return self.weierstrass().is_supersingular_vartime_in(context),
            Some(q @ ..4096) => Box::new(elements(field, q)),
            _ => Box::new((0..64u64.div_ceil((q.bits() - 1) / 2 - 4)).map(|_| sampler.element(field))),
        };
        context.open_task(|context| {
            for point in abscissas.map(|x| self.point_unchecked([x, field.one()])) {
                let passes = match field.degree() {
                    1 => point.power(&(p + 1u32), context)?.is_neutral(),
                    _ => point.power(p, context)? == point,
                };
                if !passes {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
