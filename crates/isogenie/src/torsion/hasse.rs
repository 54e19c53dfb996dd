//! The Hasse invariant, whose norm is the trace of Frobenius modulo p.

use isogenie_field::Element;

use crate::weierstrass::half;
use crate::{Context, EllipticCurve, Error};

/// About the products in the field that [`EllipticCurve::hasse_coefficient`] takes, for each unit of p.
pub(super) const PRODUCTS: u32 = 5;

impl EllipticCurve {
    /// The factor by which the Verschiebung onto this curve multiplies the invariant differential.
    pub(crate) fn hasse_invariant(&self, context: &Context) -> Result<Element, Error> {
        let field = self.field();
        if field.degree() == 1 && field.characteristic().bits() > 16 {
            return Ok(field.one() - field.element(self.order_vartime(context)?));
        }
        self.hasse_coefficient(context)
    }

    /// The Hasse invariant as the coefficient of x^(p−1) in f^m, for the monic cubic f and m = (p − 1)/2.
    pub(super) fn hasse_coefficient(&self, context: &Context) -> Result<Element, Error> {
        let field = self.field();
        let too_large =
            Error::MapLimit("the Hasse invariant of an ordinary curve is computed for p below 2^32");
        let m = u32::try_from(field.characteristic()).map_err(|_| too_large)? / 2;
        let cubic = self.monic_cubic();
        // It is g(m) for the coefficients g of F^m, where F is f reversed. From F·(F^m)′ = m·F′·F^m follows
        // k·g(k) = −Σ (k − i/2)·F(i)·g(k − i). The last three are kept times k!, which is inverted once.
        let half = half(field);
        let mut last = [field.one(), field.zero(), field.zero()];
        let mut k = field.zero();
        let mut factorial = field.one();
        for _ in 0..m {
            context.advance(f64::from(2 * PRODUCTS) * field.product_cycles())?;
            k += &field.one();
            let mut weight = -&k;
            let mut next = field.zero();
            for (coefficient, earlier) in cubic.iter().zip(&last) {
                weight += &half;
                next += &(coefficient * earlier * &weight);
            }
            last = [next, &last[0] * &k, &last[1] * &k];
            factorial *= &k;
        }
        Ok(factorial.invert_vartime() * &last[0])
    }
}
