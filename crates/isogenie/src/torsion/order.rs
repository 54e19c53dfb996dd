//! The order of a point or of a unit, from a multiple of it.

use isogenie_field::{Element, Field};
use num_bigint::BigUint;

use super::count::{self, MAX_COUNTED_BITS};
use super::group::Powers;
use super::{check_order, search};
use crate::curve::Known;
use crate::factors::{Effort, Factorization, Primes, product};
use crate::weierstrass::times;
use crate::weierstrass::trace::{square_side, twist_order};
use crate::{Context, EllipticPoint, EllipticXPoint, Error, Monitor, Point, XPoint};

/// The order of a point of any kind, or the multiplicative order of an element.
pub trait Order: Powers {
    /// The order. A given multiple of it saves finding one, which for a point may take the order of its
    /// curve. The part of the multiple that the order needs must be within reach of Lenstra's factoring
    /// method.
    ///
    /// ```
    /// use isogenie::{Context, EllipticCurve, Field, Order};
    ///
    /// let field = Field::new(103)?;
    /// let curve = EllipticCurve::short(&field.element(18), &field.element(11))?;
    /// let point = curve.point(&field.element(49), &field.element(35))?;
    /// assert_eq!(point.order_vartime_in(None, &Context::new())?, 5u32.into());
    /// assert_eq!(field.element(-1).order_vartime_in(None, &Context::new())?, 2u32.into());
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    fn order_vartime_in(&self, multiple: Option<&BigUint>, context: &Context) -> Result<BigUint, Error> {
        Ok(product(&context.open_task(|context| primes_of_order(self, multiple, context))?))
    }
}

impl Order for Element {}
impl Order for Point {}
impl Order for XPoint {}
impl Order for EllipticPoint {}
impl Order for EllipticXPoint {}

impl XPoint {
    /// The order, from a multiple of it, as in [`Order::order_vartime_in`].
    pub fn order_vartime(&self, multiple: &BigUint, monitor: Option<&dyn Monitor>) -> Result<BigUint, Error> {
        self.order_vartime_in(Some(multiple), &monitor.into())
    }
}

/// g^(N/ℓ^e) for each factor ℓ^e of N, by halving the list.
pub(super) fn components<G: Powers, P: Clone + Into<BigUint>>(
    g: &G,
    factors: &[(P, u32)],
    context: &Context,
) -> Result<Vec<G>, Error> {
    if factors.len() <= 1 || g.is_neutral() {
        return Ok(vec![g.clone(); factors.len()]);
    }
    let (low, high) = factors.split_at(factors.len() / 2);
    let mut parts = components(&g.power(&product(high), context)?, low, context)?;
    parts.extend(components(&g.power(&product(low), context)?, high, context)?);
    Ok(parts)
}

/// The e ≤ `most` for which g has the order `prime`^e, by bisection. It costs one power by `prime`^`most`.
pub(super) fn valuation<G: Powers>(
    g: &G,
    prime: &BigUint,
    most: u32,
    context: &Context,
) -> Result<Option<u32>, Error> {
    if g.is_neutral() || most == 0 {
        return Ok(g.is_neutral().then_some(0));
    }
    // `rest` is g^(prime^done), which is not neutral. If there is an e, it is at most done + left.
    let mut rest = g.clone();
    let mut done = 0;
    let mut left = most;
    while left > 1 {
        let step = left / 2;
        let power = rest.power(&prime.pow(step), context)?;
        if power.is_neutral() {
            left = step;
        } else {
            rest = power;
            done += step;
            left -= step;
        }
    }
    Ok(rest.power(prime, context)?.is_neutral().then_some(done + 1))
}

/// The factors of g's order, or `None` if it does not divide the product of `factors`.
pub(super) fn order_dividing<G: Powers>(
    g: &G,
    factors: &[(BigUint, u32)],
    context: &Context,
) -> Result<Option<Primes>, Error> {
    let mut order = vec![];
    for (part, (prime, most)) in components(g, factors, context)?.iter().zip(factors) {
        let Some(exponent) = valuation(part, prime, *most, context)? else { return Ok(None) };
        order.extend((exponent > 0).then(|| (prime.clone(), exponent)));
    }
    Ok((!factors.is_empty() || g.is_neutral()).then_some(order))
}

/// For g of order dividing N: the factors of N that divide its order, and the others.
pub(crate) fn full_order<G: Powers, P: Clone + Into<BigUint>>(
    g: &G,
    factors: &[(P, u32)],
    context: &Context,
) -> Result<[Vec<(P, u32)>; 2], Error> {
    let mut sorted = [vec![], vec![]];
    for (part, (prime, exponent)) in components(g, factors, context)?.iter().zip(factors) {
        let short = part.power(&prime.clone().into().pow(exponent - 1), context)?.is_neutral();
        sorted[usize::from(short)].push((prime.clone(), *exponent));
    }
    Ok(sorted)
}

/// The factors of g's order, or `None` if n is no multiple of it. It factors no more of n than it must.
pub(super) fn order_from<G: Powers>(g: &G, n: &BigUint, context: &Context) -> Result<Option<Primes>, Error> {
    check_order(g.base_field(), n)?;
    let mut found = Factorization::new(n);
    for effort in [Some(Effort::Quick), Some(Effort::Thorough), None] {
        if found.is_complete() {
            break;
        }
        let rough = g.power(&product(&found.primes), context)?;
        if rough.is_neutral() {
            break;
        } else if effort == Some(Effort::Quick) && !rough.power(&found.rest, context)?.is_neutral() {
            return Ok(None);
        }
        found.refine(effort.ok_or(Error::NotFactored(found.rest.bits()))?, Some(g.base_field()), context)?;
    }
    order_dividing(g, &found.primes, context)
}

/// The factors of g's order.
pub(super) fn primes_of_order<G: Powers>(
    g: &G,
    multiple: Option<&BigUint>,
    context: &Context,
) -> Result<Primes, Error> {
    if let Some(multiple) = multiple {
        return order_from(g, multiple, context)?
            .ok_or(Error::Torsion("the order does not divide the given multiple"));
    }
    for likely in g.likely_multiples() {
        if let Some(primes) = order_from(g, &likely, context)? {
            return Ok(primes);
        }
    }
    order_from(g, &g.multiple(context)?, context)?.ok_or(count::WRONG_ORDER)
}

/// What may kill a point of a curve, or of its twist as well: their orders, or else a supersingular curve's.
pub(super) fn likely_exponents(field: &Field, known: &Known, twist: bool) -> Vec<BigUint> {
    let p = field.characteristic();
    let Some(order) = known.order() else { return vec![p + 1u32, p - 1u32] };
    let orders = [order.clone()].into_iter().chain(twist.then(|| twist_order(field, order)));
    orders.map(|order| square_side(field, &order).unwrap_or(order)).collect()
}

/// A multiple of the order of a point that may lie on the twist.
pub(super) fn multiple(point: &EllipticXPoint, context: &Context) -> Result<BigUint, Error> {
    let curve = point.curve();
    let field = curve.field();
    let twisted = point.x().is_some_and(|x| !curve.cubic(&x).is_square_vartime());
    // Kernels often have a small order, which is quicker to find than the curve's.
    let tiny = product(&[(2u32, 6), (3, 4), (5, 2), (7, 2), (11, 1), (13, 1)]);
    if let Some(rest) = order_up_to(&point.power(&tiny, context)?, SMALL, context)? {
        return Ok(tiny * rest);
    }
    match curve.order_vartime(context) {
        Ok(order) => Ok(if twisted { twist_order(field, &order) } else { order }),
        Err(Error::OrderUnknown(_)) => smooth_multiple(point, context),
        Err(error) => Err(error),
    }
}

/// The order of a point if it is at most `bound`.
fn order_up_to(point: &EllipticXPoint, bound: u64, context: &Context) -> Result<Option<u64>, Error> {
    let Some(x) = point.x() else { return Ok(Some(1)) };
    let d = point.curve().cubic(&x);
    if d.is_zero().declassify() {
        return Ok(Some(2));
    }
    // On the twist by d, square or not, the point is (4d·x, 4d²). That needs no root.
    let scale = times(&d, 4);
    let lift = point.curve().quadratic_twist_vartime(&d)?.point(&(&scale * x), &(scale * d))?;
    Ok(search::least(&-&lift, &lift, bound, context)?.map(|k| k + 1))
}

/// An order with tiny primes and one factor up to this is found without the curve's.
const SMALL: u64 = 1 << 12;
/// The primes below this may divide an order that is found without the curve's to any power.
const ANY_POWER: u32 = 32;
/// Those below this may divide it with powers up to 2^32.
const SMALL_PRIMES: u32 = 1 << 10;
/// The largest factor that may be left over.
const LEFT_OVER: u64 = 1 << 32;

/// The order of a point if it is very smooth, on a curve whose own order is unknown.
fn smooth_multiple(point: &EllipticXPoint, context: &Context) -> Result<BigUint, Error> {
    let curve = point.curve();
    let bits = curve.field().order().bits() as u32 + 1;
    let mut factors = vec![];
    let mut rest = point.clone();
    for prime in (2..SMALL_PRIMES).filter(|n| (2..=n.isqrt()).all(|divisor| n % divisor != 0)) {
        if !rest.is_neutral() {
            factors.push((BigUint::from(prime), if prime < ANY_POWER { bits } else { 32 } / prime.ilog2()));
            rest = rest.power(&product(&factors[factors.len() - 1..]), context)?;
        }
    }
    let left_over =
        BigUint::from(order_up_to(&rest, LEFT_OVER, context)?.ok_or(Error::OrderUnknown(MAX_COUNTED_BITS))?);
    let smooth = order_dividing(&point.power(&left_over, context)?, &factors, context)?;
    Ok(product(&smooth.expect("the product of the factors killed it")) * left_over)
}
