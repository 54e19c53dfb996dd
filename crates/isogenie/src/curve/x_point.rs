//! Points known by their abscissa, and the Montgomery ladder.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use isogenie_field::{Element, Field, Mask, Program};
use num_bigint::BigUint;

use super::MontgomeryCurve;
use super::formula::{Curve, Xz};
use super::montgomery::same_ratio;
use crate::Error;

/// A point up to sign, on a curve or on its quadratic twist, as (X : Z).
#[derive(Clone)]
pub struct XPoint {
    curve: MontgomeryCurve,
    xz: Arc<[Element; 2]>,
}

impl MontgomeryCurve {
    /// The point with abscissa `x`, or infinity for `None`.
    pub fn x_point<'a>(&self, x: impl Into<Option<&'a Element>>) -> Result<XPoint, Error> {
        let field = self.field();
        Ok(self.point_unchecked(match x.into() {
            Some(x) => [field.coerce(x)?, field.one()],
            None => [field.one(), field.zero()],
        }))
    }

    /// The point (X : Z).
    pub fn projective_x_point(&self, [x, z]: &[Element; 2]) -> Result<XPoint, Error> {
        let [x, z] = [self.field().coerce(x)?, self.field().coerce(z)?];
        // Public: it is never set for a point.
        if (x.is_zero() & z.is_zero()).declassify() {
            Err(Error::NotAPoint)
        } else {
            Ok(self.point_unchecked([x, z]))
        }
    }

    pub(crate) fn point_unchecked(&self, xz: [Element; 2]) -> XPoint {
        XPoint { curve: self.clone(), xz: Arc::new(xz) }
    }

    /// `point` with coordinates that this curve's field owns, if it lies on an equal curve.
    pub(crate) fn own<'a>(&self, point: &'a XPoint) -> Result<Cow<'a, XPoint>, Error> {
        let owned = self.field().owns(&point.xz[0]);
        let point_here =
            if owned { Cow::Borrowed(point) } else { Cow::Owned(self.projective_x_point(&point.xz)?) };
        if point.curve == *self { Ok(point_here) } else { Err(Error::DifferentCurves) }
    }
}

/// (R₀, R₁) ← (2·R₀, R₀ + R₁) after a conditional swap, from R₁ − R₀ and the curve. 8M + 4S.
fn ladder_step(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let ([low, high, difference], curve) = ([(); 3].map(|_| Xz::input(t)), Curve::input(t));
        let doubled = curve.double(low.select(high, t.flag()));
        t.output([doubled, low.add(high, difference)].into_iter().flat_map(Xz::wires));
    })
}

impl XPoint {
    /// The curve.
    pub fn curve(&self) -> &MontgomeryCurve {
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

    /// n·P, in time that depends only on the bit length of n.
    pub fn multiply(&self, n: &BigUint) -> XPoint {
        let limbs = n.to_u64_digits();
        self.multiply_bits(&limbs, n.bits() as usize)
    }

    /// n·P and (n + 1)·P unless the abscissa is 0 or infinity, and whether n is odd.
    pub(super) fn ladder(&self, limbs: &[u64], bits: usize) -> ([Element; 4], Mask) {
        let own = self.curve.field();
        let field = own.with_or_without_lanes(|field| {
            bits as f64 * ladder_step(field).cycles() + 8.0 * field.conversion_cycles()
        });
        let (step, infinity) = (ladder_step(field), [own.one(), own.zero()]);
        let (mut state, fixed) = (
            field.load(infinity.iter().chain(&*self.xz)),
            field.load(self.xz.iter().chain(self.curve.edwards())),
        );
        let mut previous = Mask::from(false);
        for index in (0..bits).rev() {
            field.checkpoint(index);
            let current = Mask::from_limbs(limbs, index);
            step.update(&mut state, 0, &[fixed.all()], &[current ^ previous]);
            previous = current;
        }
        state.swap_if(0, 2, 2, previous);
        (own.read_array(state.all()), previous)
    }

    /// n·P for the secret n in the low `bits` bits of `limbs`, little-endian; missing limbs are zero.
    pub fn multiply_bits(&self, limbs: &[u64], bits: usize) -> XPoint {
        let (([x, z, ..], parity), field) = (self.ladder(limbs, bits), self.curve.field());
        let (mut xz, infinity) = ([x, z], [field.one(), field.zero()]);
        // The ladder fails on the abscissas 0 and infinity, whose multiples follow from the parity of n.
        let degenerate = self.xz[0].is_zero() | self.is_zero();
        for ((coordinate, even), odd) in xz.iter_mut().zip(&infinity).zip(&*self.xz) {
            coordinate.assign_if(even, degenerate);
            coordinate.assign_if(odd, degenerate & parity);
        }
        self.curve.point_unchecked(xz)
    }
}

/// Makes the answer public.
impl PartialEq for XPoint {
    fn eq(&self, other: &Self) -> bool {
        self.curve == other.curve && same_ratio(&self.xz, &other.xz)
    }
}

impl Eq for XPoint {}

impl fmt::Debug for XPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.x() {
            Some(x) => write!(f, "({x} : 1)"),
            None => write!(f, "(1 : 0)"),
        }
    }
}
