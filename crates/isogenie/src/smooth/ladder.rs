//! x(P + n·Q) from x(P), x(Q) and x(P − Q), by the right-to-left ladder of Faz-Hernández, López,
//! Ochoa-Jiménez and Rodríguez-Henríquez.
//!
//! Before bit i it holds 2ⁱ·Q, the sum S = P + (n mod 2ⁱ)·Q, and S − 2ⁱ·Q. A set bit adds 2ⁱ·Q to the second
//! and a clear bit subtracts it from the third; the difference that either needs is the other one.

use std::sync::Arc;

use isogenie_field::{Element, Field, Mask, Program, Tracer};
use num_bigint::BigUint;
use zeroize::Zeroizing;

use crate::curve::formula::{Curve, Xz};
use crate::{Error, MontgomeryCurve, XPoint};

/// From 2ⁱ·Q, the point that moves, the other one and the curve, to the first three for the next bit. 8M + 4S.
fn ladder_step(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let ([power, moving, resting], curve) = ([(); 3].map(|_| Xz::input(t)), Curve::input(t));
        t.output([curve.double(power), moving.add(power, resting), resting].into_iter().flat_map(Xz::wires));
    })
}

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
        let [p, q, difference] = [self.own(points[0])?, self.own(points[1])?, self.own(points[2])?];
        let points = [&p, &q, &difference].map(|point| point.projective());
        // Public: valid points always pass.
        if !self.is_difference(points).declassify() {
            return Err(Error::NotADifference);
        }
        let mut xz = ladder(self.edwards(), points, limbs, bits);
        // Public by the contract above.
        if (xz[0].is_zero() & xz[1].is_zero()).declassify() {
            xz = climb(self.edwards(), points, limbs, bits, true);
        }
        Ok(self.point_unchecked(xz))
    }

    /// Whether ±P ± Q ± R = 0 for some signs: whether the summation polynomial vanishes.
    fn is_difference(&self, points: [&[Element; 2]; 3]) -> Mask {
        let polynomial = |t: &Tracer, _: &()| {
            let ([p, q, r], curve) = ([(); 3].map(|_| Xz::input(t)), Curve::input(t));
            // With the elementary symmetric functions: (e₂ − 1)² = 4·(e₁ + A)·e₃.
            let (xx, zz, mixed) = (p.x * q.x, p.z * q.z, p.x * q.z + p.z * q.x);
            let [e0, e1, e2, e3] = [zz * r.z, zz * r.x + mixed * r.z, mixed * r.x + xx * r.z, xx * r.x];
            let [above, below] = curve.montgomery();
            t.output([below * (e2 - e0).square() - ((below * e1 + above * e0) * e3).times(4)]);
        };
        self.field().evaluate((), polynomial, points.into_iter().chain([self.edwards()]).flatten())[0]
            .is_zero()
    }
}

/// The bare three-point ladder, for protocols: (X : Z) of P + n·Q from (a : d) of the curve and (X : Z) of P, Q
/// and P − Q, with n as in [`MontgomeryCurve::three_point_ladder_bits`].
///
/// It checks nothing, and its time never depends on the values. If some P + m·Q is infinity or (0, 0), the result
/// may be (0 : 0).
///
/// # Panics
/// If the elements belong to different fields.
pub fn ladder(curve: &[Element; 2], points: [&[Element; 2]; 3], limbs: &[u64], bits: usize) -> [Element; 2] {
    climb(curve, points, limbs, bits, false)
}

/// If `complete`, it also repairs each sum whose difference was infinity or (0, 0).
fn climb(
    curve: &[Element; 2],
    [p, q, difference]: [&[Element; 2]; 3],
    limbs: &[u64],
    bits: usize,
    complete: bool,
) -> [Element; 2] {
    let (own, conversions) = (curve[0].field(), 10 + if complete { 2 * bits } else { 0 });
    let field = own.with_or_without_lanes(|field| {
        bits as f64 * ladder_step(field).cycles() + conversions as f64 * field.conversion_cycles()
    });
    let (step, curve) = (ladder_step(field), field.load(curve));
    let mut state = Zeroizing::new(field.load([q, p, difference].into_iter().flatten()));
    let mut previous = Mask::from(true);
    for index in 0..bits {
        field.checkpoint(index);
        let current = Mask::from_limbs(limbs, index);
        state.swap_if(2, 4, 2, current ^ previous);
        step.update(&mut state, 0, &[curve.all()], &[]);
        previous = current;
        if complete {
            // The sum is the new power plus the difference, and adding (0, 0) inverts x.
            let ([x, z], mut power) = (own.read_array(state.slice(4..)), state.slice(..2).to_vector());
            state.assign_if(2, power.all(), z.is_zero());
            power.reverse();
            state.assign_if(2, power.all(), x.is_zero());
        }
    }
    state.swap_if(2, 4, 2, !previous);
    own.read_array(state.slice(2..4))
}
