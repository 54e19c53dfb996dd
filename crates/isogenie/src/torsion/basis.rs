//! Bases of the rational torsion of a curve.

use isogenie_field::{Element, Field};
use num_bigint::BigUint;
use num_integer::Integer;

use super::check_order;
use super::group::Powers;
use super::order::full_order;
use super::pairing::weil_pairings;
use super::structure::Subgroup;
use crate::curve::formula::{Curve, Xz};
use crate::curve::{Sampler, rank};
use crate::factors::{Effort, Factorization, Primes, product};
use crate::weierstrass::trace::square_side;
use crate::{Context, EllipticCurve, EllipticPoint, Error, Monitor, MontgomeryCurve, Point};

/// On a supersingular curve an abscissa suits with probability at least 1/9, and a pair of points spans a
/// given odd prime's torsion with probability above 1/2. So neither runs out of tries there.
const TRIES: usize = 1024;

/// The M for which a supersingular Montgomery curve over a field of r² elements has the group (Z/M)²: the one
/// of r ± 1 that 4 divides. Its twist has the other.
pub(crate) fn supersingular_exponent(field: &Field, twist: bool) -> BigUint {
    let root = field.characteristic().pow(field.degree() as u32 / 2);
    if root.bit(1) != twist { root + 1u32 } else { root - 1u32 }
}

/// The abscissa of (n/2)·P for an even n, with doublings for its trailing zeros.
fn half_multiple(point: &Point, n: &BigUint, context: &Context) -> Result<Option<Element>, Error> {
    let curve = point.curve();
    let zeros = n.trailing_zeros().unwrap_or(0);
    let engine = curve.field().machine().scalar();
    let double = engine.program::<(Xz, Curve), Xz, _>((), &[], |_, (p, curve), ()| curve.double(p));
    let mut multiple = engine.load(&point.x_point().multiply_in(&(n >> zeros), context)?.record());
    let stored_curve = engine.load(&curve.record());
    for _ in 1..zeros {
        multiple.assign(double.run_in((&multiple, &stored_curve), context)?.get());
    }
    Ok(curve.point_unchecked(curve.field().read(&multiple).into_array()).x())
}

/// The primes of n, with what resists factoring as one more.
fn parts(field: &Field, n: &BigUint, context: &Context) -> Result<Primes, Error> {
    let mut found = Factorization::new(n);
    found.refine(Effort::Quick, Some(field), context)?;
    Ok(found.into_parts())
}

impl EllipticCurve {
    /// A basis (P, Q) of E\[n\], which must be rational. It depends only on the curve and n. If n is even and
    /// (0, 0) is a point of order 2, it is (n/2)·Q.
    ///
    /// For n > 2 it needs the curve's [order](EllipticCurve::order_vartime). If a factor of n resists
    /// factoring, the points may fail to be a basis at one of its primes ℓ, with probability 1/ℓ. Those
    /// primes nearly always exceed 2^40.
    pub fn torsion_basis_vartime_in(
        &self,
        n: &BigUint,
        context: &Context,
    ) -> Result<[EllipticPoint; 2], Error> {
        check_order(self.field(), n)?;
        match self.as_montgomery() {
            Some(curve) => Ok(curve
                .torsion_basis_vartime_in(n, context)?
                .map(|point| self.point_unchecked(point.projective().clone()))),
            None => context.open_task(|context| self.general_basis(n, context)),
        }
    }

    fn general_basis(&self, n: &BigUint, context: &Context) -> Result<[EllipticPoint; 2], Error> {
        let field = self.field();
        let [p, q] = if n.bits() == 1 {
            [self.zero(), self.zero()]
        } else if *n == 2u32.into() {
            let mut roots = self.two_torsion(context)?;
            roots.sort_by_cached_key(rank);
            let [first, second, _] = &roots[..] else {
                return Err(Error::TorsionNotRational("fewer than three points of order 2 are rational"));
            };
            [second, first].map(|x| self.completed_point(x.clone(), field.zero()))
        } else {
            self.basis_from_generators(n, context)?
        };
        let Some(origin) =
            self.point(&field.zero(), &field.zero()).ok().filter(|origin| n.is_even() && *origin == -origin)
        else {
            return Ok([p, q]);
        };
        // The halves of P, Q and P + Q are the three points of order 2.
        let is_above = |point: &EllipticPoint| Ok::<_, Error>(point.power(&(n >> 1u32), context)? == origin);
        Ok(if is_above(&q)? {
            [p, q]
        } else if is_above(&p)? {
            [q, p]
        } else {
            [p.clone(), p + q]
        })
    }

    fn basis_from_generators(&self, n: &BigUint, context: &Context) -> Result<[EllipticPoint; 2], Error> {
        let field = self.field();
        if !(field.order() - 1u32).is_multiple_of(n) {
            return Err(Error::TorsionNotRational(match field.degree() {
                1 => {
                    "N does not divide p - 1, so a basis needs an extension, such as Fp2 for a supersingular curve"
                }
                2 => "N does not divide p + 1, nor p^2 - 1",
                _ => "N does not divide the field's order minus 1",
            }));
        }
        let order = self.order_vartime(context)?;
        let side = square_side(field, &order);
        if !order.is_multiple_of(&(n * n)) {
            return Err(Error::TorsionNotRational(match side {
                Some(side) if field.degree() == 2 && side > *field.characteristic() => {
                    "N does not divide p + 1"
                }
                Some(_) if field.degree() == 2 => "N does not divide p - 1",
                _ => "N^2 does not divide the curve's order",
            }));
        }
        let primes = parts(field, n, context)?;
        let group = match side {
            Some(side) => Subgroup { cofactor: side / n, primes: primes.clone(), rank: 2 },
            None => Subgroup::at(&primes, &order),
        };
        let mut basis = [self.zero(), self.zero()];
        for (pair, (prime, exponent)) in group.generators(self, context)?.iter().zip(&primes) {
            for (sum, generator) in basis.iter_mut().zip(pair) {
                let refusal =
                    Error::TorsionNotRational("N does not divide the order of the smaller cyclic factor");
                let excess = generator.exponent.checked_sub(*exponent).ok_or(refusal)?;
                *sum = generator.point.power(&prime.pow(excess), context)? + &*sum;
            }
        }
        Ok(basis)
    }
}

impl MontgomeryCurve {
    /// A basis (P, Q) of E\[n\], as in [`EllipticCurve::torsion_basis_vartime_in`]. If n is even, (n/2)·Q is
    /// (0, 0).
    ///
    /// On a supersingular curve over Fp², E\[n\] is rational if n divides p + 1, or p − 1 for p ≡ 1 mod 4.
    pub fn torsion_basis_vartime(
        &self,
        n: &BigUint,
        monitor: Option<&dyn Monitor>,
    ) -> Result<[Point; 2], Error> {
        self.torsion_basis_vartime_in(n, &monitor.into())
    }

    /// [`MontgomeryCurve::torsion_basis_vartime`] in a context.
    pub fn torsion_basis_vartime_in(&self, n: &BigUint, context: &Context) -> Result<[Point; 2], Error> {
        let field = self.field();
        check_order(field, n)?;
        let roots = if n.is_even() { self.two_torsion_in(context)? } else { vec![] };
        match (n.bits(), &roots[..]) {
            (1, _) => return Ok([self.zero(), self.zero()]),
            (_, [_]) => {
                return Err(Error::TorsionNotRational("(0, 0) is the only rational point of order 2"));
            }
            (2, [origin, root, _]) => return Ok([self.point(root, origin)?, self.point(origin, origin)?]),
            _ => {}
        }
        context.open_task(|context| {
            if field.degree().is_multiple_of(2)
                && supersingular_exponent(field, false).is_multiple_of(n)
                && let Some(basis) = self.supersingular_basis(n, &roots, context)?
            {
                return Ok(basis);
            }
            let basis = self.weierstrass().general_basis(n, context)?;
            Ok(basis.map(|point| self.full_point_unchecked(point.projective().clone())))
        })
    }

    /// A basis without a count, from the group that a supersingular curve has. On another curve it may be
    /// `None`. `roots` are the abscissas of order 2, if n is even.
    fn supersingular_basis(
        &self,
        n: &BigUint,
        roots: &[Element],
        context: &Context,
    ) -> Result<Option<[Point; 2]>, Error> {
        let field = self.field();
        let exponent = supersingular_exponent(field, false);
        let mut missing = parts(field, n, context)?;
        let mut sampler = Sampler::new(b"torsion basis");
        let mut basis = [self.zero(), self.zero()];
        // Each round keeps the primes for which two fresh points are a basis; 2 is one in the first.
        for _ in 0..TRIES {
            let order = product(&missing);
            let cofactor = &exponent / &order;
            let root = roots.get(1).filter(|_| order.is_even());
            // The character of x − t is the Tate pairing with (t, 0). So (M/2)·R is (0, 0) if x is a square
            // and x − root is not, and another point of order 2 if x is no square.
            let beside = |x: &Element| root.is_none() || !x.is_square_vartime();
            let above = |x: &Element| {
                root.is_none_or(|root| x.is_square_vartime() && !(x - root).is_square_vartime())
            };
            let Some(p) = self.next_point(&mut sampler, beside, context)? else { break };
            let Some(q) = self.next_point(&mut sampler, above, context)? else { break };
            let points = [p.power(&cofactor, context)?, q.power(&cofactor, context)?];
            if order.count_ones() == 1 {
                missing.clear();
            } else {
                match weil_pairings(&points, &order, context) {
                    Err(Error::Torsion(_)) => break,
                    pairings => [_, missing] = full_order(&pairings?[0], &missing, context)?,
                }
            }
            for (sum, point) in basis.iter_mut().zip(points) {
                *sum = &*sum + &point.power(&product(&missing), context)?;
            }
            if missing.is_empty() {
                // The 2-descent is right only if the group is what supersingularity makes it.
                let placed = n.is_odd() || {
                    let [p, q] = basis.each_ref().map(|point| half_multiple(point, n, context));
                    p?.is_some_and(|x| roots[1..].contains(&x)) && q? == Some(field.zero())
                };
                return Ok(placed.then_some(basis));
            }
        }
        Ok(None)
    }

    /// The next point whose abscissa suits.
    fn next_point(
        &self,
        sampler: &mut Sampler,
        suits: impl Fn(&Element) -> bool,
        context: &Context,
    ) -> Result<Option<Point>, Error> {
        for x in (0..TRIES).map(|_| sampler.element(self.field())) {
            context.advance(200.0 * self.field().product_cycles())?;
            if suits(&x) && self.cubic(&x).is_square_vartime() {
                return Ok(self.x_point(&x)?.lift_in(context)?);
            }
        }
        Ok(None)
    }
}
