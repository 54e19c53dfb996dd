//! Bases of the torsion of supersingular curves.

use isogenie_field::circuit::Compiled;
use isogenie_field::{Element, Field};
use num_bigint::BigUint;
use num_integer::Integer;

use super::group::full_order;
use super::{check_order, factor, proceed};
use crate::curve::Sampler;
use crate::curve::formula::{Curve, Xz};
use crate::factors::product;
use crate::{Error, Monitor, MontgomeryCurve, Point};

/// On a supersingular curve an abscissa suits with probability at least 1/9, and a pair of points spans a
/// given odd prime's torsion with probability above 1/2. So neither runs out of tries there.
const TRIES: usize = 1024;

const ORDINARY: Error = Error::NotSupersingular("a torsion basis");

/// The M for which a supersingular Montgomery curve over Fp² has the group (Z/M)²: the one of p ± 1 that 4
/// divides. Its twist has the other.
pub(crate) fn supersingular_exponent(field: &Field) -> BigUint {
    let p = field.characteristic();
    if p.bit(1) { p + 1u32 } else { p - 1u32 }
}

/// The abscissa of (n/2)·P for an even n, with doublings for its trailing zeros.
fn half_multiple(point: &Point, n: &BigUint) -> Option<Element> {
    let (curve, zeros) = (point.curve(), n.trailing_zeros().unwrap_or(0));
    let engine = curve.field().machine().scalar();
    let double: Compiled<(Xz, Curve), Xz> =
        engine.program((), &[], |_, (p, curve): (_, Curve<_>), ()| curve.double(p));
    let mut multiple = engine.load(&point.x_point().multiply(&(n >> zeros)).record());
    let stored_curve = engine.load(&curve.record());
    for _ in 1..zeros {
        multiple.assign(double.run((&multiple, &stored_curve)).get());
    }
    curve.point_unchecked(curve.field().read(&multiple).into_array()).x()
}

impl MontgomeryCurve {
    /// A basis (P, Q) of E\[n\], for a supersingular curve over Fp² and an n with no prime factor above 2^32.
    /// It depends only on the curve and n. If n is even, (n/2)·Q is (0, 0).
    ///
    /// E\[n\] is rational if n divides p + 1, or p − 1 for p ≡ 1 mod 4. For n ≤ 2 any curve over any field will do.
    pub fn torsion_basis_vartime(
        &self,
        n: &BigUint,
        monitor: Option<&dyn Monitor>,
    ) -> Result<[Point; 2], Error> {
        check_order(n)?;
        let (field, exponent) = (self.field(), supersingular_exponent(self.field()));
        let roots = if n.is_even() { self.two_torsion() } else { vec![] };
        match (n.bits(), &roots[..]) {
            (1, _) => return Ok([self.zero(), self.zero()]),
            (_, [_]) => {
                return Err(Error::TorsionNotRational("(0, 0) is the only rational point of order 2"));
            }
            (2, [origin, root, _]) => return Ok([self.point(root, origin)?, self.point(origin, origin)?]),
            _ => {}
        }
        if field.degree() == 1 || !exponent.is_multiple_of(n) {
            return Err(match (field.degree(), field.characteristic().bit(1)) {
                _ if !self.is_supersingular_vartime() => ORDINARY,
                (1, _) => Error::TorsionNotRational("a supersingular curve has a basis over Fp2 only"),
                (_, true) => Error::TorsionNotRational("N does not divide p + 1"),
                (_, false) => Error::TorsionNotRational("N does not divide p - 1"),
            });
        }
        let (mut missing, mut sampler) = (factor(n, monitor)?, Sampler::new(b"torsion basis"));
        let mut basis = [self.zero(), self.zero()];
        // Each round keeps the primes for which two fresh points are a basis; 2 is one in the first.
        for _ in 0..TRIES {
            proceed(monitor)?;
            let order = product(&missing);
            let (cofactor, root) = (&exponent / &order, roots.get(1).filter(|_| order.is_even()));
            // The character of x − t is the Tate pairing with (t, 0). So (M/2)·R is (0, 0) if x is a square
            // and x − root is not, and another point of order 2 if x is no square.
            let beside = |x: &Element| root.is_none() || !x.is_square_vartime();
            let above = |x: &Element| {
                root.is_none_or(|root| x.is_square_vartime() && !(x - root).is_square_vartime())
            };
            let p = self.next_point(&mut sampler, beside)?.multiply(&cofactor);
            let q = self.next_point(&mut sampler, above)?.multiply(&cofactor);
            missing = match missing[..] {
                [(2, _)] => vec![],
                _ => {
                    let [_, rest] =
                        full_order(&p.weil_pairing_vartime(&q, &order).map_err(|_| ORDINARY)?, &missing);
                    rest
                }
            };
            for (sum, point) in basis.iter_mut().zip([p, q]) {
                *sum = &*sum + &point.multiply(&product(&missing));
            }
            if missing.is_empty() {
                // The 2-descent is right only if the group is what supersingularity makes it.
                let placed = n.is_odd() || {
                    let [p, q] = basis.each_ref().map(|point| half_multiple(point, n));
                    p.is_some_and(|x| roots[1..].contains(&x)) && q == Some(field.zero())
                };
                return if placed { Ok(basis) } else { Err(ORDINARY) };
            }
        }
        Err(ORDINARY)
    }

    /// The next point whose abscissa suits.
    fn next_point(&self, sampler: &mut Sampler, suits: impl Fn(&Element) -> bool) -> Result<Point, Error> {
        let mut abscissas = (0..TRIES).map(|_| sampler.element(self.field()));
        let x = abscissas.find(|x| suits(x) && self.cubic(x).is_square_vartime()).ok_or(ORDINARY)?;
        self.x_point(&x)?.lift().ok_or(ORDINARY)
    }
}
