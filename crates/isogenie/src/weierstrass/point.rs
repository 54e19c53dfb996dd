//! Points of a Weierstrass curve, and the group law.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use isogenie_field::{Element, Mask};
use num_bigint::BigUint;

use super::x_point::symmetric_sum;
use super::{EllipticCurve, EllipticXPoint, half, times};
use crate::curve::{Sampler, rank};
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
    pub fn lift_x_vartime(&self, x: &Element) -> Result<Vec<EllipticPoint>, Error> {
        let x = self.field().coerce(x)?;
        let roots = self.cubic(&x).sqrt_vartime().into_iter().flat_map(|w| [-&w, w]);
        let mut points: Vec<_> = roots.map(|w| self.completed_point(x.clone(), w)).collect();
        points.dedup();
        points.sort_by_cached_key(|point| rank(&point.xyz[1]));
        Ok(points)
    }

    /// A uniformly distributed point other than infinity, from SHAKE256 of `seed`. The same seed gives the same
    /// point on every backend. Over GF(3) a curve may have no such point, and then it is infinity.
    pub fn random_point(&self, seed: &[u8]) -> EllipticPoint {
        self.sample(&mut Sampler::new(seed))
    }

    /// The sampler's next point, as in [`EllipticCurve::random_point`].
    pub(crate) fn sample(&self, sampler: &mut Sampler) -> EllipticPoint {
        let field = self.field();
        let lifts = |x: i32| self.cubic(&field.element(x)).is_square_vartime();
        if field.degree() == 1 && field.characteristic().bits() == 2 && !(0..3).any(lifts) {
            return self.zero();
        }
        let quarter = half(field).square();
        let [x, y] = sampler.solution(field, |x| self.cubic(x) * &quarter);
        self.completed_point(x, &y + &y)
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
        let [a1, a2, a3, a4, _] = self.curve.a_invariants();
        let [x, y, z] = &self.xyz;
        let [u, v, w] = &other.xyz;
        // Over the common denominator `scale`, P is (xw, yw) and Q is (uz, vz).
        let [xw, yw, uz, scale] = [x * w, y * w, u * z, z * w];
        let mut rise = v * z - &yw;
        let mut run = &uz - &xw;
        let equal = rise.is_zero() & run.is_zero();
        rise.assign_if(&((times(x, 3) + times(a2, 2) * z) * x + (a4 * z - a1 * y) * z), equal);
        run.assign_if(&(self.completed_ordinate() * z), equal);
        // The sum has x = abscissa/(run²·scale). A vertical line gives (0 : −rise³·scale : 0).
        let square = run.square();
        let cube = &square * &run;
        let abscissa = ((a1 * &run + &rise) * &rise - a2 * &square) * &scale - (uz + &xw) * &square;
        let [sum_x, sum_z] = [run * &abscissa, scale * &cube];
        let sum_y = (square * xw - abscissa) * rise - cube * yw - a1 * &sum_x - a3 * &sum_z;
        let mut sum = self.curve.point_unchecked([sum_x, sum_y, sum_z]);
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
            return Ok(self.curve.point_unchecked(point.multiply(n).projective().clone()));
        }
        let ([low, high], odd) = self.x_point().ladder(n, context)?;
        let mut multiple = self.recover(&low, &high);
        // The recovery fails if nP, (n + 1)P or 2P is zero.
        let two_torsion = self.completed_ordinate().is_zero() | self.is_zero();
        multiple.assign_if(&-self, high[1].is_zero());
        multiple.assign_if(&self.curve.zero(), low[1].is_zero() | two_torsion);
        multiple.assign_if(self, two_torsion & odd);
        Ok(multiple)
    }

    /// Q from (X : Z) of Q and of Q + P, where P is this point. Q, Q + P and 2P must not be zero.
    pub(crate) fn recover(&self, q: &[Element; 2], [sum_x, sum_z]: &[Element; 2]) -> EllipticPoint {
        let [a1, _, a3, ..] = self.curve.a_invariants();
        let [x, _, z] = &self.xyz;
        // w(P)·w(Q) = (x(P) − x(Q))²·(x(Q − P) − x(Q + P)) = (above − 2·below·x(Q + P))/(Z(P)·Z(Q))².
        let [above, below] = symmetric_sum(&self.curve, [x, z], [&q[0], &q[1]]);
        let scale = self.completed_ordinate() * z * &q[1] * sum_z;
        let [half_x, half_z] = [&q[0] * &scale, &q[1] * scale];
        let y = above * sum_z - times(&below, 2) * sum_x - a1 * &half_x - a3 * &half_z;
        self.curve.point_unchecked([times(&half_x, 2), y, times(&half_z, 2)])
    }
}

impl Neg for &EllipticPoint {
    type Output = EllipticPoint;
    fn neg(self) -> EllipticPoint {
        let [x, y, z] = self.xyz.clone();
        self.curve.point_unchecked([x, y - self.completed_ordinate(), z])
    }
}

impl Neg for EllipticPoint {
    type Output = EllipticPoint;
    fn neg(self) -> EllipticPoint {
        -&self
    }
}

impl Add for &EllipticPoint {
    type Output = EllipticPoint;
    fn add(self, other: &EllipticPoint) -> EllipticPoint {
        self.try_add(other).expect("the points lie on one curve")
    }
}

impl Sub for &EllipticPoint {
    type Output = EllipticPoint;
    fn sub(self, other: &EllipticPoint) -> EllipticPoint {
        self + &-other
    }
}

macro_rules! by_value {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait<&EllipticPoint> for EllipticPoint {
            type Output = EllipticPoint;
            fn $method(self, other: &EllipticPoint) -> EllipticPoint {
                (&self).$method(other)
            }
        }

        impl $trait for EllipticPoint {
            type Output = EllipticPoint;
            fn $method(self, other: EllipticPoint) -> EllipticPoint {
                (&self).$method(&other)
            }
        }
    )*};
}
by_value!(Add add, Sub sub);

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

impl fmt::Debug for EllipticPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.affine() {
            Some([x, y]) => write!(f, "({x} : {y} : 1)"),
            None => write!(f, "(0 : 1 : 0)"),
        }
    }
}
