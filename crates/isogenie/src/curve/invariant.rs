//! What a curve is up to isomorphism: a model for a j-invariant, and supersingularity.

use std::hash::{BuildHasher, RandomState};

use isogenie_field::Element;
use num_traits::ToPrimitive;

use super::roots::roots;
use super::{MontgomeryCurve, Sampler};
use crate::Error;

impl MontgomeryCurve {
    /// The curve with this j-invariant whose A has the least coefficients, over j's field.
    ///
    /// ```
    /// use isogenie::{Field, MontgomeryCurve};
    ///
    /// let field = Field::builder(431).quadratic().build()?;
    /// let curve = MontgomeryCurve::from_j_invariant_vartime(&field.element(287_496))?;
    /// assert_eq!(curve.j_invariant(), field.element(287_496));
    /// assert!(curve.is_supersingular_vartime());
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn from_j_invariant_vartime(j: &Element) -> Result<Self, Error> {
        // z = A² satisfies (z − 3)³ = (j/256)·(z − 4), which z = 4 never does.
        let n = |n: i32| j.field().element(n);
        let ratio = j * n(256).invert_vartime();
        let cubic = vec![n(4) * &ratio - n(27), n(27) - ratio, n(-9), n(1)];
        let coefficients = roots(cubic).into_iter().filter_map(|z| z.sqrt_vartime()).flat_map(|a| [-&a, a]);
        let least = coefficients.min_by_key(|a| a.coefficients().into_iter().rev().collect::<Vec<_>>());
        MontgomeryCurve::new(&least.ok_or(Error::NoCurveWithJ)?)
    }

    /// Whether the curve is supersingular. `false` is certain. So is `true` in a field of fewer than 4096
    /// elements; in a larger one it is wrong with probability below 2^−64, over fresh random points.
    ///
    /// A supersingular Montgomery curve and its twist are killed by p + 1 over Fp, and one each by p + 1
    /// and p − 1 over Fp². By Hasse's bound at most 9/√q of an ordinary curve's abscissas behave so.
    pub fn is_supersingular_vartime(&self) -> bool {
        let (field, p) = (self.field(), self.field().characteristic());
        let passes = |x: Element| {
            let point = self.point_unchecked([x, field.one()]);
            match field.degree() {
                1 => point.multiply(&(p + 1u32)).is_zero().declassify(),
                _ => point.multiply(p) == point,
            }
        };
        let size = p.pow(field.degree() as u32);
        if let Some(size) = size.to_u32().filter(|&size| size < 4096) {
            return (0..size).all(|k| field.pair(k % p, k / p).is_ok_and(passes));
        }
        let mut sampler =
            Sampler::new(&[0, 1].map(|k| RandomState::new().hash_one(k).to_le_bytes()).concat());
        (0..64u64.div_ceil((size.bits() - 1) / 2 - 4)).all(|_| passes(sampler.element(field)))
    }

    /// The abscissas of the rational points of order 2, first 0.
    pub(crate) fn two_torsion(&self) -> Vec<Element> {
        let field = self.field();
        let half = self.coefficient() * field.element(2).invert_vartime();
        let gap = (half.square() - field.one()).sqrt_vartime();
        [field.zero()]
            .into_iter()
            .chain(gap.into_iter().flat_map(|gap| [&gap - &half, -(gap + &half)]))
            .collect()
    }
}
