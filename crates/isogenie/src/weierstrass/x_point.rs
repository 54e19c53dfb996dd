//! Points of a Weierstrass curve known by their abscissa, and Brier and Joye's ladder.

use std::fmt;

use isogenie_field::{Element, Mask};
use num_bigint::BigUint;

use super::{EllipticCurve, EllipticPoint, times};
use crate::{Context, Error, Interrupted, XPoint};

/// A point up to sign, on an [`EllipticCurve`] or on its quadratic twist, as (X : Z).
#[derive(Clone)]
pub struct EllipticXPoint {
    curve: EllipticCurve,
    xz: [Element; 2],
}

impl EllipticCurve {
    /// The point with abscissa `x`, or infinity for `None`.
    pub fn x_point<'a>(&self, x: impl Into<Option<&'a Element>>) -> Result<EllipticXPoint, Error> {
        let field = self.field();
        Ok(self.x_point_unchecked(match x.into() {
            Some(x) => [field.coerce(x)?, field.one()],
            None => [field.one(), field.zero()],
        }))
    }

    pub(crate) fn x_point_unchecked(&self, xz: [Element; 2]) -> EllipticXPoint {
        EllipticXPoint { curve: self.clone(), xz }
    }
}

impl XPoint {
    /// The same point of [`MontgomeryCurve::weierstrass`](crate::MontgomeryCurve::weierstrass).
    pub fn weierstrass(&self) -> EllipticXPoint {
        self.curve().weierstrass().x_point_unchecked(self.projective().clone())
    }
}

/// x(P + Q) + x(P − Q) as a fraction, whose denominator is (X(P)·Z(Q) − X(Q)·Z(P))².
pub(super) fn symmetric_sum(
    curve: &EllipticCurve,
    [x, z]: [&Element; 2],
    [u, w]: [&Element; 2],
) -> [Element; 2] {
    let [b2, b4, b6, _] = curve.b_invariants();
    let [xu, zw, xw, uz] = [x * u, z * w, x * w, u * z];
    [(b4 * &zw + &xu + &xu) * (&xw + &uz) + (b2 * &xu + b6 * &zw) * zw, (xw - uz).square()]
}

/// 2P, for every P.
fn double(curve: &EllipticCurve, [x, z]: &[Element; 2]) -> [Element; 2] {
    let [b2, b4, b6, b8] = curve.b_invariants();
    let [xx, zz, xz] = [x.square(), z.square(), x * z];
    let [middle, last] = [b4 * &zz, b6 * &zz];
    let above = (&xx - &middle) * &xx - times(&last, 2) * &xz - b8 * zz.square();
    [above, (times(&xx, 4) + b2 * &xz + times(&middle, 2)) * xz + last * zz]
}

impl EllipticXPoint {
    /// The curve.
    pub fn curve(&self) -> &EllipticCurve {
        &self.curve
    }

    /// (X : Z).
    pub fn projective(&self) -> &[Element; 2] {
        &self.xz
    }

    /// Whether it is the point at infinity.
    pub fn is_zero(&self) -> Mask {
        self.xz[1].is_zero()
    }

    /// The abscissa, or `None` at infinity.
    pub fn x(&self) -> Option<Element> {
        (!self.is_zero().declassify()).then(|| &self.xz[0] * self.xz[1].invert())
    }

    /// The same point of [`EllipticCurve::as_montgomery`].
    pub fn as_montgomery(&self) -> Option<XPoint> {
        Some(self.curve.as_montgomery()?.point_unchecked(self.xz.clone()))
    }

    /// The first point of [`EllipticCurve::lift_x_vartime`], or `None` if it lies on the twist only.
    pub fn lift_vartime(&self) -> Option<EllipticPoint> {
        let Some(x) = self.x() else { return Some(self.curve.zero()) };
        self.curve.lift_x_vartime(&x).ok()?.into_iter().next()
    }

    /// n·P, in time that depends only on the bit length of n.
    pub fn multiply(&self, n: &BigUint) -> EllipticXPoint {
        Context::uninterrupted(|context| self.multiply_in(n, context))
    }

    /// [`EllipticXPoint::multiply`], which the context can stop.
    pub fn multiply_in(&self, n: &BigUint, context: &Context) -> Result<EllipticXPoint, Interrupted> {
        if let Some(point) = self.as_montgomery() {
            return Ok(self.curve.x_point_unchecked(point.multiply(n).projective().clone()));
        }
        let ([mut multiple, _], _) = self.ladder(n, context)?;
        multiple.iter_mut().zip(&self.xz).for_each(|(own, zero)| own.assign_if(zero, self.is_zero()));
        Ok(self.curve.x_point_unchecked(multiple))
    }

    /// n·P and (n + 1)·P unless P is infinity, and whether n is odd.
    pub(super) fn ladder(
        &self,
        n: &BigUint,
        context: &Context,
    ) -> Result<([[Element; 2]; 2], Mask), Interrupted> {
        let field = self.curve.field();
        let limbs = n.to_u64_digits();
        let [x, z] = &self.xz;
        let mut low = [field.one(), field.zero()];
        let mut high = self.xz.clone();
        let mut previous = Mask::from(false);
        let swap_if = |low: &mut [Element; 2], high: &mut [Element; 2], condition| {
            for (low, high) in low.iter_mut().zip(high) {
                let kept = low.clone();
                low.assign_if(high, condition);
                high.assign_if(&kept, condition);
            }
        };
        for index in (0..n.bits() as usize).rev() {
            context.advance(field.byte_len().pow(2) as f64 + 5000.0)?;
            let current = Mask::from_limbs(&limbs, index);
            swap_if(&mut low, &mut high, current ^ previous);
            let [above, below] = symmetric_sum(&self.curve, low.each_ref(), high.each_ref());
            high = [above * z - &below * x, below * z];
            low = double(&self.curve, &low);
            previous = current;
        }
        swap_if(&mut low, &mut high, previous);
        Ok(([low, high], previous))
    }
}

/// Makes the answer public.
impl PartialEq for EllipticXPoint {
    fn eq(&self, other: &Self) -> bool {
        let [x, z] = &self.xz;
        let [Ok(u), Ok(w)] = other.xz.each_ref().map(|value| x.field().coerce(value)) else { return false };
        self.curve == other.curve && x * w == z * u
    }
}

impl Eq for EllipticXPoint {}

impl fmt::Debug for EllipticXPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.x() {
            Some(x) => write!(f, "({x} : 1)"),
            None => write!(f, "(1 : 0)"),
        }
    }
}
