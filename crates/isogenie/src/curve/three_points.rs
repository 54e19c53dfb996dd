//! P + n·Q from the abscissas of P, Q and P − Q, with checks.

use isogenie_context::Context;
use isogenie_field::circuit::Value;
use isogenie_field::{Element, Mask};
use num_bigint::BigUint;

use super::formula::{Curve, Xz};
use super::ladder::three_points;
use super::montgomery::MontgomeryCurve;
use super::x_point::XPoint;
use crate::Error;

impl MontgomeryCurve {
    /// P + n·Q from P, Q and P − Q, in time that depends only on the bit length of n.
    ///
    /// ```
    /// use isogenie::{Field, MontgomeryCurve};
    ///
    /// let field = Field::new(1019)?;
    /// let curve = MontgomeryCurve::new(&field.element(6))?;
    /// let q = curve.x_point(&field.element(5))?;
    /// let [p, difference, sum] = [7u32, 6, 107].map(|n| q.multiply(&n.into()));
    /// assert_eq!(curve.three_point_ladder([&p, &q, &difference], &100u32.into())?, sum);
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn three_point_ladder(&self, points: [&XPoint; 3], n: &BigUint) -> Result<XPoint, Error> {
        self.three_point_ladder_bits(points, &n.to_u64_digits(), n.bits() as usize)
    }

    /// P + n·Q from P, Q and P − Q, for the secret n in the low `bits` bits of `limbs`, little-endian; missing
    /// limbs are zero.
    ///
    /// The time does not depend on n unless some P + m·Q is infinity or (0, 0), which a basis of order above 2
    /// rules out. The result is right even then.
    pub fn three_point_ladder_bits(
        &self,
        points: [&XPoint; 3],
        limbs: &[u64],
        bits: usize,
    ) -> Result<XPoint, Error> {
        self.three_point_ladder_in(points, limbs, bits, &Context::new())
    }

    /// [`MontgomeryCurve::three_point_ladder_bits`], which the context can stop.
    pub fn three_point_ladder_in(
        &self,
        points: [&XPoint; 3],
        limbs: &[u64],
        bits: usize,
        context: &Context,
    ) -> Result<XPoint, Error> {
        let points = [self.own(points[0])?, self.own(points[1])?, self.own(points[2])?];
        let points = points.each_ref().map(|point| point.record());
        // Public: valid points always pass.
        if !self.is_difference(points).declassify() {
            return Err(Error::NotADifference);
        }
        let mut sum = three_points(self.record(), points, limbs, bits, false, context)?;
        // Public by the contract above.
        if (sum.x.is_zero() & sum.z.is_zero()).declassify() {
            sum = three_points(self.record(), points, limbs, bits, true, context)?;
        }
        Ok(self.point_unchecked(sum.into_array()))
    }

    /// Whether ±P ± Q ± R = 0 for some signs: whether the summation polynomial vanishes.
    fn is_difference(&self, points: [Xz<&Element>; 3]) -> Mask {
        let machine = self.field().machine();
        let polynomial =
            machine.program::<([Xz; 3], Curve), Value, _>((), &[], |_, ([p, q, r], curve), ()| {
                // With the elementary symmetric functions: (e₂ − 1)² = 4·(e₁ + A)·e₃.
                let xx = p.x * q.x;
                let zz = p.z * q.z;
                let mixed = p.x * q.z + p.z * q.x;
                let [e0, e1, e2, e3] = [zz * r.z, zz * r.x + mixed * r.z, mixed * r.x + xx * r.z, xx * r.x];
                let [above, below] = curve.montgomery();
                below * (e2 - e0).square() - ((below * e1 + above * e0) * e3).times(4)
            });
        self.field().read(polynomial.run((&points, &self.record())).get()).is_zero()
    }
}
