//! The Montgomery curve for a j-invariant, and the points of order 2.

use isogenie_field::{Element, Polynomial};

use super::MontgomeryCurve;

use crate::{Context, Error, Interrupted};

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
        MontgomeryCurve::from_j_invariant_vartime_in(j, &Context::new())
    }

    /// [`MontgomeryCurve::from_j_invariant_vartime`], which the context can stop.
    pub fn from_j_invariant_vartime_in(j: &Element, context: &Context) -> Result<Self, Error> {
        // z = A² satisfies (z − 3)³ = (j/256)·(z − 4), which z = 4 never does.
        let n = |n: i32| j.field().element(n);
        let ratio = j * n(256).invert_vartime();
        let cubic = Polynomial::new(j.field(), vec![n(4) * &ratio - n(27), n(27) - ratio, n(-9), n(1)]);
        let mut coefficients = vec![];
        for (z, _) in cubic.roots(context)? {
            coefficients.extend(z.sqrt_vartime_in(context)?.into_iter().flat_map(|a| [-&a, a]));
        }
        let least =
            coefficients.iter().min_by_key(|a| a.coefficients().into_iter().rev().collect::<Vec<_>>());
        MontgomeryCurve::new(least.ok_or(Error::NoCurveWithJ)?)
    }

    /// The abscissas of the rational points of order 2, first 0.
    pub(crate) fn two_torsion_in(&self, context: &Context) -> Result<Vec<Element>, Interrupted> {
        let field = self.field();
        let half = self.coefficient() * field.element(2).invert_vartime();
        let gap = (half.square() - field.one()).sqrt_vartime_in(context)?;
        let others = gap.into_iter().flat_map(|gap| [&gap - &half, -(gap + &half)]);
        Ok([field.zero()].into_iter().chain(others).collect())
    }
}
