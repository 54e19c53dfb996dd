//! The Weil pairing and the reduced Tate pairing, with the values of PARI and Sage, and logarithms to two
//! points.

use isogenie_field::Element;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::check_order;
use super::cubical::{Monodromy, monodromy};
use super::group::{CurvePoint, Group, Powers};
use super::log::{Logarithm, logs};
use super::miller::miller;
use super::order::{order_dividing, order_from, primes_of_order};
use crate::factors::{Primes, product};
use crate::{Context, EllipticPoint, Error, Monitor, Point};

const NOT_TORSION: Error = Error::Torsion("a point is not in the N-torsion: N times it is not infinity");

/// Pairings of the full points of either kind of curve.
pub trait Pairing: Logarithm + CurvePoint {
    /// The Weil pairing of two points that n kills.
    fn weil_pairing_vartime_in(
        &self,
        other: &Self,
        n: &BigUint,
        context: &Context,
    ) -> Result<Element, Error> {
        check_order(self.base_field(), n)?;
        let points = [self.clone(), self.partner(other)?];
        Ok(context.open_task(|context| weil_pairings(&points, n, context))?.swap_remove(0))
    }

    /// The reduced Tate pairing f(Q)^((q^k − 1)/n) with any point Q, for the number q of elements of the
    /// curve's field. n must kill `self` and divide q^k − 1. With k = 1 it is the pairing over the curve's
    /// field, and with a larger k that of the same points over the extension of degree k.
    fn tate_pairing_vartime_in(
        &self,
        other: &Self,
        n: &BigUint,
        k: u64,
        context: &Context,
    ) -> Result<Element, Error> {
        let field = self.base_field();
        check_order(field, n)?;
        let points = [self.clone(), self.partner(other)?];
        let q = field.order();
        // The value lies in the curve's field, so the exponent counts modulo q − 1.
        let units = if k == 1 { &q - 1u32 } else { q.modpow(&k.into(), &(n * (&q - 1u32))) - 1u32 };
        let (exponent, remainder) = units.div_rem(n);
        if k == 0 || !remainder.is_zero() {
            return Err(Error::Torsion(
                "the field has no N-th roots of unity: N does not divide its order minus 1",
            ));
        }
        context.open_task(|context| match cubical(&points, 1, n, context)? {
            Monodromy::Values(values) => {
                from_level_two(reduce(&values[0][0], &exponent, context)?, n, context)
            }
            Monodromy::NotTorsion => Err(NOT_TORSION),
            Monodromy::Degenerate => {
                let value = miller(&self.general(), &points[1].general(), n, context)?.ok_or(NOT_TORSION)?;
                reduce(&value, &exponent, context)
            }
        })
    }

    /// An a and b with `self` = a·P + b·Q, each below the order of its point. They are unique if the points
    /// are independent. A given n that kills both saves finding one. No prime factor of their orders may
    /// exceed 2^48.
    fn coordinates_vartime_in(
        &self,
        [p, q]: [&Self; 2],
        n: Option<&BigUint>,
        context: &Context,
    ) -> Result<[BigUint; 2], Error> {
        let points = [self.partner(p)?, self.clone(), self.partner(q)?];
        context.open_task(|context| coordinates(&points, n, context))
    }
}

impl Pairing for Point {}
impl Pairing for EllipticPoint {}

/// The cubical ladder, which is degenerate unless the curve is in Montgomery form.
fn cubical<P: CurvePoint>(
    points: &[P],
    bases: usize,
    n: &BigUint,
    context: &Context,
) -> Result<Monodromy, Error> {
    match points.iter().map(P::montgomery).collect::<Option<Vec<_>>>() {
        Some(points) => Ok(monodromy(&points, bases, n, context)?),
        None => Ok(Monodromy::Degenerate),
    }
}

/// From the cubical ladder's root of unity to the pairing, which for an odd n is its square root.
fn from_level_two(root: Element, n: &BigUint, context: &Context) -> Result<Element, Error> {
    if n.is_odd() { root.power(&((n + 1u32) >> 1u32), context) } else { Ok(root) }
}

fn quotient([a, b]: &[Element; 2], [c, d]: &[Element; 2]) -> Element {
    a * d * (b * c).invert_vartime()
}

/// A fraction to the Tate pairing's final power.
fn reduce([above, below]: &[Element; 2], exponent: &BigUint, context: &Context) -> Result<Element, Error> {
    let value = above * below.invert_vartime();
    let field = value.field();
    // A power by p^d − 1 is a Frobenius map and a division.
    for d in (1..field.degree()).rev().filter(|d| field.degree() % d == 0) {
        let (rest, remainder) = exponent.div_rem(&(field.characteristic().pow(d as u32) - 1u32));
        if remainder.is_zero() {
            return (value.frobenius_in(d, context)? * value.invert_vartime()).power(&rest, context);
        }
    }
    value.power(exponent, context)
}

/// e(Pᵢ, Pⱼ) for i < j in lexicographic order. The points lie on one curve, and share their ladders.
pub(super) fn weil_pairings<P: CurvePoint>(
    points: &[P],
    n: &BigUint,
    context: &Context,
) -> Result<Vec<Element>, Error> {
    let pairs = (0..points.len()).flat_map(|i| (i + 1..points.len()).map(move |j| (i, j)));
    match (cubical(points, points.len(), n, context)?, points) {
        (Monodromy::Values(values), _) => pairs
            .map(|(i, j)| from_level_two(quotient(&values[i][j - 1], &values[j][i]), n, context))
            .collect(),
        (Monodromy::NotTorsion, _) => Err(NOT_TORSION),
        (Monodromy::Degenerate, [p, q]) => {
            let [p, q] = [p, q].map(P::general);
            let forth = miller(&p, &q, n, context)?.ok_or(NOT_TORSION)?;
            let value = quotient(&forth, &miller(&q, &p, n, context)?.ok_or(NOT_TORSION)?);
            let trivial = p == q || p.is_neutral() || q.is_neutral();
            Ok(vec![if n.is_odd() && !trivial { -value } else { value }])
        }
        (Monodromy::Degenerate, _) => pairs
            .map(|(i, j)| {
                Ok(weil_pairings(&[points[i].clone(), points[j].clone()], n, context)?.swap_remove(0))
            })
            .collect(),
    }
}

/// a·P + b·Q.
fn combination<P: Group>([p, q]: [&P; 2], [a, b]: [&BigUint; 2], context: &Context) -> Result<P, Error> {
    let mut sum = p.power(a, context)?;
    sum.combine(&q.power(b, context)?);
    Ok(sum)
}

/// For [P, R, Q], an a and b with R = a·P + b·Q.
fn coordinates<P: Pairing>(
    points: &[P; 3],
    n: Option<&BigUint>,
    context: &Context,
) -> Result<[BigUint; 2], Error> {
    let [p, r, q] = points;
    let pairings = |n: &BigUint| -> Result<[Element; 3], Error> {
        Ok(weil_pairings(points, n, context)?.try_into().expect("three pairs"))
    };
    if let Some(n) = n {
        check_order(p.base_field(), n)?;
        // For a basis of E[n] they are the logarithms of e(R, Q) and e(P, R) to the base e(P, Q).
        let [b, base, a] = pairings(n)?;
        let order = order_from(&base, n, context)?.expect("a root of unity");
        if product(&order) == *n {
            return logs([&a, &b], &base, &order, context);
        }
    }
    let factors = [primes_of_order(p, n, context)?, primes_of_order(q, n, context)?];
    let orders = factors.each_ref().map(|factors| product(factors));
    let mut exponent: Primes = factors.concat();
    exponent.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
    exponent.dedup_by(|a, b| a.0 == b.0);
    // The group is Z/exponent × Z/m, for the order m of the pairing, which gives a and b modulo m.
    let outside = |error| if error == NOT_TORSION { Error::NoLogarithm } else { error };
    let [b, base, a] = pairings(&product(&exponent)).map_err(outside)?;
    let shared = order_dividing(&base, &exponent, context)?.expect("a root of unity");
    let [a, b] = logs([&a, &b], &base, &shared, context)?;
    if shared == exponent {
        return Ok([a, b]);
    }
    // m times the group is cyclic, and at each prime the point of larger order generates it.
    let mut weights = [product(&shared), product(&shared)];
    for factor in &exponent {
        weights[usize::from(factors[0].contains(factor))] *= factor.0.pow(factor.1);
    }
    let generator = combination([p, q], weights.each_ref(), context)?;
    let mut rest = combination([p, q], [&a, &b], context)?.inverse();
    rest.combine(r);
    let order = order_dividing(&generator, &exponent, context)?.expect("it lies in the group");
    let [k] = logs([&rest], &generator, &order, context)?;
    Ok([(a + &k * &weights[0]) % &orders[0], (b + k * &weights[1]) % &orders[1]])
}

impl Point {
    /// The Weil pairing of two points that n kills.
    ///
    /// ```
    /// use isogenie::{BigUint, Field, MontgomeryCurve};
    ///
    /// let field = Field::builder(431).quadratic().build()?;
    /// let n = BigUint::from(27u32);
    /// let [p, q] = MontgomeryCurve::new(&field.element(6))?.torsion_basis_vartime(&n, None)?;
    /// let root = p.weil_pairing_vartime(&q, &n)?;
    /// assert_eq!((&p + &p).weil_pairing_vartime(&q, &n)?, root.square());
    /// assert_eq!((&p + &p - &q).coordinates_vartime([&p, &q], &n, None)?, [2u32.into(), 26u32.into()]);
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn weil_pairing_vartime(&self, other: &Point, n: &BigUint) -> Result<Element, Error> {
        self.weil_pairing_vartime_in(other, n, &Context::new())
    }

    /// The reduced Tate pairing f(Q)^((q − 1)/n) with any point Q, where n kills `self` and divides q − 1,
    /// for the number q of elements of the field.
    pub fn tate_pairing_vartime(&self, other: &Point, n: &BigUint) -> Result<Element, Error> {
        self.tate_pairing_vartime_in(other, n, 1, &Context::new())
    }

    /// An a and b with `self` = a·P + b·Q, where n kills P and Q, as in [`Pairing::coordinates_vartime_in`].
    /// If there are none, it is [`Error::Torsion`].
    pub fn coordinates_vartime(
        &self,
        basis: [&Point; 2],
        n: &BigUint,
        monitor: Option<&dyn Monitor>,
    ) -> Result<[BigUint; 2], Error> {
        self.coordinates_vartime_in(basis, Some(n), &monitor.into()).map_err(|error| match error {
            // A basis would reach every point that n kills.
            Error::NoLogarithm => Error::Torsion("the two points are not a basis of the N-torsion"),
            other => other,
        })
    }
}
