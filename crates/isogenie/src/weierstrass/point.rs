//! Points of a Weierstrass curve, and the group law.

use std::fmt;
use std::hash::{Hash, Hasher};

use isogenie_field::circuit::Value;
use isogenie_field::{Element, Mask};
use num_bigint::BigUint;

use super::formula::{Cubic, Equation};
use super::{EllipticCurve, EllipticXPoint, half, square_roots};
use crate::curve::formula::{Xyz, Xz};
use crate::curve::{Sampler, chord};
use crate::{Context, Error, Interrupted, Point};

/// A point (X : Y : Z) of an [`EllipticCurve`]. The group law is complete and constant-time.
///
/// The operators panic on points of different curves; [`EllipticPoint::try_add`] returns an error instead.
#[derive(Clone)]
pub struct EllipticPoint {
    curve: EllipticCurve,
    xyz: [Element; 3],
}

impl EllipticCurve {
    /// The point (x, y).
    pub fn point(&self, x: &Element, y: &Element) -> Result<EllipticPoint, Error> {
        self.projective_point(&[x.clone(), y.clone(), self.field().one()])
    }

    /// The point (X : Y : Z).
    pub fn projective_point(&self, xyz: &[Element; 3]) -> Result<EllipticPoint, Error> {
        let [x, y, z] = xyz.each_ref().map(|coordinate| self.field().coerce(coordinate));
        let [x, y, z] = [x?, y?, z?];
        let [a1, a2, a3, a4, a6] = self.a_invariants();
        let left = (a1 * &x + a3 * &z + &y) * &y * &z;
        let right = (a2 * &z + &x) * x.square() + (a4 * &x + a6 * &z) * z.square();
        // Public: it is always set for a point.
        if (left.equals(&right) & !(y.is_zero() & z.is_zero())).declassify() {
            Ok(self.point_unchecked([x, y, z]))
        } else {
            Err(Error::NotOnCurve)
        }
    }

    /// The point at infinity.
    pub fn zero(&self) -> EllipticPoint {
        let field = self.field();
        self.point_unchecked([field.zero(), field.one(), field.zero()])
    }

    /// Whether a point over the field has this abscissa.
    pub fn is_abscissa_vartime(&self, x: &Element) -> Result<bool, Error> {
        Ok(self.cubic(&self.field().coerce(x)?).is_square_vartime())
    }

    /// The points with this abscissa, sorted by ordinate as Sage sorts them. There are none if it lies on the
    /// twist only.
    pub fn lift_x_vartime(&self, x: &Element, context: &Context) -> Result<Vec<EllipticPoint>, Error> {
        let x = self.field().coerce(x)?;
        let roots = square_roots(&self.cubic(&x), context)?;
        let mut points: Vec<_> = roots.into_iter().map(|w| self.completed_point(x.clone(), w)).collect();
        points.sort_by(|p, q| p.xyz[1].cmp_vartime(&q.xyz[1]));
        Ok(points)
    }

    /// A uniformly distributed point other than infinity, from SHAKE256 of `seed`. The same seed gives the
    /// same point on every backend. Over GF(3) a curve may have no such point, and then it is infinity.
    pub fn random_point(&self, seed: &[u8]) -> EllipticPoint {
        Context::uninterrupted(|context| self.random_point_in(seed, context))
    }

    /// [`EllipticCurve::random_point`], which the context can stop.
    pub fn random_point_in(&self, seed: &[u8], context: &Context) -> Result<EllipticPoint, Interrupted> {
        context.open_task(|context| self.sample(&mut Sampler::new(seed), context))
    }

    /// The sampler's next point, as in [`EllipticCurve::random_point`].
    pub(crate) fn sample(
        &self,
        sampler: &mut Sampler,
        context: &Context,
    ) -> Result<EllipticPoint, Interrupted> {
        let field = self.field();
        let lifts = |x: i32| self.cubic(&field.element(x)).is_square_vartime();
        if field.degree() == 1 && field.characteristic().bits() == 2 && !(0..3).any(lifts) {
            return Ok(self.zero());
        }
        let quarter = half(field).square();
        let [x, y] = sampler.solution(field, |x| self.cubic(x) * &quarter, context)?;
        Ok(self.completed_point(x, &y + &y))
    }

    /// The point with this x and w = 2y + a₁x + a₃.
    pub(crate) fn completed_point(&self, x: Element, w: Element) -> EllipticPoint {
        let [a1, _, a3, ..] = self.a_invariants();
        let y = (w - a1 * &x - a3) * half(self.field());
        self.point_unchecked([x, y, self.field().one()])
    }

    pub(crate) fn point_unchecked(&self, xyz: [Element; 3]) -> EllipticPoint {
        EllipticPoint { curve: self.clone(), xyz }
    }

    /// `point` with coordinates of this curve's field, if it lies on an equal curve.
    pub(crate) fn own_point(&self, point: &EllipticPoint) -> Result<EllipticPoint, Error> {
        let [x, y, z] = point.xyz.each_ref().map(|coordinate| self.field().coerce(coordinate));
        let xyz = [x?, y?, z?];
        if point.curve == *self { Ok(self.point_unchecked(xyz)) } else { Err(Error::DifferentCurves) }
    }
}

impl Point {
    /// The same point of [`MontgomeryCurve::weierstrass`](crate::MontgomeryCurve::weierstrass).
    pub fn weierstrass(&self) -> EllipticPoint {
        self.curve().weierstrass().point_unchecked(self.projective().clone())
    }

    /// [`Point::weierstrass`], which shares `likely` if that is its curve. A long list so needs just one.
    #[doc(hidden)]
    pub fn weierstrass_on(&self, likely: &EllipticCurve) -> EllipticPoint {
        likely.shared_with(self.curve()).point_unchecked(self.projective().clone())
    }
}

impl EllipticPoint {
    /// The curve.
    pub fn curve(&self) -> &EllipticCurve {
        &self.curve
    }

    /// (X : Y : Z).
    pub fn projective(&self) -> &[Element; 3] {
        &self.xyz
    }

    /// Whether it is the point at infinity.
    pub fn is_zero(&self) -> Mask {
        self.xyz[2].is_zero()
    }

    /// (x, y), or `None` at infinity.
    pub fn affine(&self) -> Option<[Element; 2]> {
        let [x, y, z] = &self.xyz;
        (!self.is_zero().declassify()).then(|| z.invert()).map(|scale| [x * &scale, y * scale])
    }

    /// The point up to sign.
    pub fn x_point(&self) -> EllipticXPoint {
        let [mut x, y, z] = self.xyz.clone();
        x.assign_if(&y, self.is_zero());
        self.curve.x_point_unchecked([x, z])
    }

    /// The same point of [`EllipticCurve::as_montgomery`].
    pub fn as_montgomery(&self) -> Option<Point> {
        Some(self.curve.as_montgomery()?.full_point_unchecked(self.xyz.clone()))
    }

    /// W = 2Y + a₁X + a₃Z, which negation negates.
    pub(crate) fn completed_ordinate(&self) -> Element {
        let [a1, _, a3, ..] = self.curve.a_invariants();
        let [x, y, z] = &self.xyz;
        a1 * x + a3 * z + y + y
    }

    /// (x, y′) on [`EllipticCurve::monic_cubic`], or `None` at infinity.
    pub(crate) fn completed_vartime(&self) -> Option<[Element; 2]> {
        let [x, _, z] = &self.xyz;
        let scale = (!self.is_zero().declassify()).then(|| (z + z).invert_vartime())?;
        Some([(x + x) * &scale, self.completed_ordinate() * scale])
    }

    fn assign_if(&mut self, other: &EllipticPoint, condition: Mask) {
        self.xyz.iter_mut().zip(&other.xyz).for_each(|(own, other)| own.assign_if(other, condition));
    }

    /// P + Q.
    pub fn try_add(&self, other: &EllipticPoint) -> Result<EllipticPoint, Error> {
        let other = self.curve.own_point(other)?;
        let field = self.curve.field();
        let engine = field.machine().scalar();
        let points = [self.record(), other.record()];
        let slope = engine.program::<[Xyz; 2], [Value; 2], _>((), &[], |_, [p, q], ()| chord(p, q));
        let slope = slope.run(&points);
        // The chord is 0/0 exactly for equal points, if both are finite.
        let equal = engine.is_zero(slope.get());
        let addition = engine.program::<(Equation, [Xyz; 2], [Value; 2], Mask), Xyz, _>(
            (),
            &[],
            |_, (curve, points, slope, equal), ()| curve.sum(points, slope, equal),
        );
        let sum = field.read(addition.run((&self.curve.equation(), &points, slope.get(), equal)).get());
        let mut sum = self.curve.point_unchecked(sum.into_array());
        sum.assign_if(self, other.is_zero());
        sum.assign_if(&other, self.is_zero());
        Ok(sum)
    }

    /// n·P, in time that depends only on the bit length of n.
    pub fn multiply(&self, n: &BigUint) -> EllipticPoint {
        Context::uninterrupted(|context| self.multiply_in(n, context))
    }

    /// [`EllipticPoint::multiply`], which the context can stop.
    pub fn multiply_in(&self, n: &BigUint, context: &Context) -> Result<EllipticPoint, Interrupted> {
        if let Some(point) = self.as_montgomery() {
            return Ok(self.curve.point_unchecked(point.multiply_in(n, context)?.projective().clone()));
        }
        let field = self.curve.field();
        let [own, next] = self.x_point().ladder(n, context)?;
        let recovery = field.machine().program::<(Equation, Cubic, Xyz, [Xz; 2]), Xyz, _>(
            (),
            &[],
            |_, (curve, cubic, p, pair), ()| curve.recover(cubic, p, pair),
        );
        let pair = [own.each_ref(), next.each_ref()];
        let recovered =
            recovery.run((&self.curve.equation(), &self.curve.cubic_record(), &self.record(), &pair));
        let mut multiple = self.curve.point_unchecked(field.read(recovered.get()).into_array());
        // The recovery fails if nP, (n + 1)P or 2P is zero.
        let two_torsion = self.completed_ordinate().is_zero() | self.is_zero();
        multiple.assign_if(&self.negated(), next.z.is_zero());
        multiple.assign_if(&self.curve.zero(), own.z.is_zero() | two_torsion);
        multiple.assign_if(self, two_torsion & Mask::from_limbs(&n.to_u64_digits(), 0));
        Ok(multiple)
    }

    fn record(&self) -> Xyz<&Element> {
        self.xyz.each_ref().into()
    }

    pub(super) fn negated(&self) -> EllipticPoint {
        let [x, y, z] = self.xyz.clone();
        self.curve.point_unchecked([x, y - self.completed_ordinate(), z])
    }
}

/// Makes the answer public.
impl PartialEq for EllipticPoint {
    fn eq(&self, other: &Self) -> bool {
        let Ok(other) = self.curve.own_point(other) else { return false };
        let [x, y, z] = &self.xyz;
        let [u, v, w] = &other.xyz;
        ((x * w).equals(&(u * z)) & (y * w).equals(&(v * z))).declassify()
    }
}

impl Eq for EllipticPoint {}

/// Of the affine coordinates, so it takes an inversion.
impl Hash for EllipticPoint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.affine().hash(state);
    }
}

impl fmt::Debug for EllipticPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for EllipticPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.affine() {
            Some([x, y]) => write!(f, "({x} : {y} : 1)"),
            None => write!(f, "(0 : 1 : 0)"),
        }
    }
}
