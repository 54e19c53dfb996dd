//! The number of points of a curve, and whether it is supersingular.

use std::hash::{BuildHasher, RandomState};

use isogenie_field::{Element, Field};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::group::Powers;
use super::order::order_from;
use super::{search, size};
use crate::curve::Sampler;
use crate::factors::product;
use crate::{Context, EllipticCurve, EllipticPoint, Error, MontgomeryCurve};

/// The points of any curve are counted in a field of up to 2 to this power elements.
pub(super) const MAX_COUNTED_BITS: u32 = 80;
/// Below this size a count is cheap, and takes the place of every test with random points.
const CERTAIN: u64 = 1 << 24;
/// Below this size each abscissa is tried. Above 49, the orders of points always determine the count.
const TINY: u64 = 128;
/// The longest order of a curve over an extension.
const MAX_EXTENSION_BITS: u64 = 1 << 20;

pub(super) const WRONG_ORDER: Error = Error::Torsion("the order that was set is not the curve's");

/// The order of the quadratic twist.
pub(super) fn twist_order(field: &Field, order: &BigUint) -> BigUint {
    (size(field) + 1u32) * 2u32 - order
}

/// The trace of Frobenius.
fn trace(field: &Field, order: &BigUint) -> BigInt {
    BigInt::from(size(field) + 1u32) - BigInt::from(order.clone())
}

/// M, if the order lies at an end of Hasse's interval. Frobenius is then an integer, and the group is (Z/M)².
pub(super) fn square_side(field: &Field, order: &BigUint) -> Option<BigUint> {
    (trace(field, order).magnitude().pow(2) == size(field) * 4u32).then(|| order.sqrt())
}

/// The order over the extension of this degree, from a Lucas sequence of traces.
fn lifted(field: &Field, order: &BigUint, degree: u64) -> BigUint {
    let q = BigInt::from(size(field));
    let first = trace(field, order);
    // The traces over the extensions of degrees k and k + 1, and q^k.
    let mut traces = [BigInt::from(2), first.clone()];
    let mut power = BigInt::one();
    for bit in (0..=degree.ilog2()).rev().map(|index| (degree >> index & 1) as usize) {
        let factor = if bit == 1 { &power * &q } else { power.clone() };
        traces[1 - bit] = &traces[0] * &traces[1] - &first * &power;
        traces[bit] = traces[bit].pow(2) - &factor * 2;
        power *= factor;
    }
    (power + 1u32 - &traces[0]).into_parts().1
}

/// Each element of a field of `size` elements.
pub(super) fn elements(field: &Field, size: u64) -> impl Iterator<Item = Element> {
    let p = field.characteristic().to_u64().expect("the field is small");
    (0..size).map(move |k| {
        let digits =
            (0..field.degree() as u32).map(|place| field.prime_subfield().element(k / p.pow(place) % p));
        field.from_components(&digits.collect::<Vec<_>>())
    })
}

/// Pairs of fresh random points, one of the curve and one of its twist: enough of them that each of five wrong
/// orders, within Hasse's bounds, kills them all with probability below 2^−67. The field must not be small.
///
/// A wrong order is off by d ≤ 4√q. If the smaller cyclic factors of the two groups have the orders m and m′, then
/// m·m′ ≤ 4√q, and d kills at most d²·m·m′ of the about q² pairs: fewer than 2^7/√q of them.
fn witnesses(curve: &EllipticCurve) -> Result<impl Iterator<Item = (EllipticPoint, i32)>, Error> {
    let sides = [(curve.clone(), 1), (curve.quadratic_twist_vartime(None)?, -1)];
    let rounds = 67u64.div_ceil((size(curve.field()).bits() - 1) / 2 - 7) as usize;
    let mut sampler = Sampler::new(&[0, 1].map(|k| RandomState::new().hash_one(k).to_le_bytes()).concat());
    Ok(sides.into_iter().cycle().take(2 * rounds).map(move |(side, sign)| (side.sample(&mut sampler), sign)))
}

impl EllipticCurve {
    /// The number of points. It is found for a supersingular curve, for any curve over a field of up to 2^80
    /// elements, and for such a curve over any extension; or it was [set](EllipticCurve::set_order_vartime).
    /// The curve remembers it.
    ///
    /// In a field of more than 2^24 elements, the count of a supersingular curve rests on fresh random points,
    /// and is wrong with probability below 2^−64.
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
        if let Some(order) = self.known().order.get() {
            return Ok(order.clone());
        }
        let field = self.field();
        let q = size(field);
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
        self.remember_order(order.clone());
        Ok(order)
    }

    /// The number of points over the extension of this degree.
    pub fn order_over_extension_vartime(&self, degree: u64, context: &Context) -> Result<BigUint, Error> {
        if degree == 0 {
            return Err(Error::Model("the degree of an extension must be positive"));
        } else if size(self.field()).bits().saturating_mul(degree) > MAX_EXTENSION_BITS {
            return Err(Error::OrderTooLarge(MAX_EXTENSION_BITS));
        }
        Ok(lifted(self.field(), &self.order_vartime(context)?, degree))
    }

    /// Declares the number of points, for this curve, its clones and their points. It must lie within Hasse's
    /// bounds. With `check`, a wrong one passes with probability below 2^−64.
    pub fn set_order_vartime(&self, order: &BigUint, check: bool, context: &Context) -> Result<(), Error> {
        let field = self.field();
        let q = size(field);
        if order.bits() > q.bits() + 1 || trace(field, order).magnitude().pow(2) > &q * 4u32 {
            return Err(Error::Torsion(
                "no curve over the field has that order: it is outside Hasse's bounds",
            ));
        }
        let mut right = true;
        if self.known().order.get().is_some() || check && q < CERTAIN.into() {
            right = self.order_vartime(context)? == *order;
        } else if check {
            for (point, sign) in witnesses(self)? {
                let multiple = if sign > 0 { order.clone() } else { twist_order(field, order) };
                right = right
                    && context.open_task(|context| point.x_point().power(&multiple, context))?.is_neutral();
            }
        }
        right
            .then(|| self.remember_order(order.clone()))
            .ok_or(Error::Torsion("that is not the curve's order"))
    }

    /// Whether the curve is supersingular. `false` is certain. So is `true` in a field of fewer than 2^24 elements;
    /// in a larger one it is wrong with probability below 2^−64, over fresh random points.
    pub fn is_supersingular_vartime_in(&self, context: &Context) -> Result<bool, Error> {
        let field = self.field();
        if self.known().order.get().is_none() && size(field) >= CERTAIN.into() {
            if let Some(below) = self.descended() {
                return below.is_supersingular_vartime_in(context);
            }
            let order = context.open_task(|context| self.supersingular_order(context))?;
            return Ok(order.map(|order| self.remember_order(order)).is_some());
        }
        Ok(trace(field, &self.order_vartime(context)?).magnitude().is_multiple_of(field.characteristic()))
    }

    fn remember_order(&self, order: BigUint) {
        // Another thread may have been first.
        let _ = self.known().order.set(order);
    }

    /// The same equation over a smaller field, if one is at hand.
    fn descended(&self) -> Option<EllipticCurve> {
        let [a1, a2, a3, a4, a6] = self.a_invariants().each_ref().map(|a| {
            let mut parts = a.components();
            (parts.len() > 1 && parts[1..].iter().all(|part| part.is_zero().declassify()))
                .then(|| parts.swap_remove(0))
        });
        EllipticCurve::new(&[a1?, a2?, a3?, a4?, a6?]).ok()
    }

    fn count_abscissas(&self, size: u64) -> BigUint {
        let points = |square: Element| {
            if square.is_zero().declassify() { 1 } else { 2 * u64::from(square.is_square_vartime()) }
        };
        (1 + elements(self.field(), size).map(|x| points(self.cubic(&x))).sum::<u64>()).into()
    }

    /// The order, if the curve is supersingular. Its trace is then c·root with |c| ≤ 2, for the least power `root`
    /// of p that is at least √q; unless q is a square or p = 3, c is 0.
    fn supersingular_order(&self, context: &Context) -> Result<Option<BigUint>, Error> {
        let field = self.field();
        let p = field.characteristic();
        let degree = field.degree() as u32;
        let j = self.j_invariant();
        if degree > 2 && j.power(&p.pow(2), context)? != j {
            return Ok(None);
        }
        let root = p.pow(degree.div_ceil(2));
        let reach: i32 = if degree % 2 == 0 { 2 } else { (p.bits() == 2).into() };
        let mut candidates: Vec<_> = (-reach..=reach).collect();
        for (point, sign) in witnesses(self)? {
            let middle = point.power(&root, context)?;
            let is_scalar = degree % 2 == 0 && middle.x_point() == point.x_point();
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
        Ok(Some((BigInt::from(size(field) + 1u32) - BigInt::from(root) * candidates[0]).into_parts().1))
    }

    /// Mestre's method: the orders of points of the curve and of its twist rule out all counts but one.
    fn count_by_points(&self, context: &Context) -> Result<BigUint, Error> {
        let field = self.field();
        let q = size(field);
        let reach = (&q * 4u32).sqrt();
        let most = &q + 1u32 + &reach;
        // The count is least + k·modulus for some k ≥ 0.
        let mut least = &q + 1u32 - reach;
        let mut modulus = BigUint::one();
        let mut sampler = Sampler::new(b"count");
        let sides = [self.clone(), self.quadratic_twist_vartime(None)?];
        for (twisted, side) in [false, true].into_iter().zip(&sides).cycle() {
            let range = ((&most - &least) / &modulus).to_u64().expect("the field is small") + 1;
            if range == 1 {
                break;
            }
            let point = side.sample(&mut sampler);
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
        let q = size(field);
        let mut sampler =
            Sampler::new(&[0, 1].map(|k| RandomState::new().hash_one(k).to_le_bytes()).concat());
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
