//! Division with remainder, and Euclid's algorithm.

use isogenie_context::{Context, Interrupted};

use super::Polynomial;
use super::half_gcd::{self, Leap, Pair};
use super::product::add_multiple;
use crate::Error;

/// Where the quotient or the divisor is as short as this, long division beats a reciprocal.
const SHORT: usize = 32;

impl Polynomial {
    /// The quotient and the remainder.
    pub fn div_rem(&self, divisor: &Self, context: &Context) -> Result<(Self, Self), Error> {
        let divisor = self.own(divisor)?;
        if divisor.is_zero() {
            return Err(Error::ZeroDivisor);
        }
        Ok(context.open_task(|context| self.clone().divide(&divisor, context))?)
    }

    /// The remainder.
    pub fn rem(&self, divisor: &Self, context: &Context) -> Result<Self, Error> {
        Ok(self.div_rem(divisor, context)?.1)
    }

    /// The inverse modulo x^`len`.
    pub fn inverse_series(&self, len: usize, context: &Context) -> Result<Self, Error> {
        self.field.check_polynomial_degree(Some(len))?;
        if self.coefficient(0).is_zero().declassify() {
            return Err(Error::NoInverseSeries);
        }
        Ok(context.open_task(|context| self.reciprocal(len, context))?)
    }

    /// The monic greatest common divisor, or 0 if both are 0.
    pub fn gcd(&self, other: &Self, context: &Context) -> Result<Self, Error> {
        let other = self.own(other)?;
        Ok(context.open_task(|context| self.common_divisor(&other, context))?)
    }

    /// [d, u, v] with d = u·f + v·g, for this polynomial f and the [`Polynomial::gcd`] d. u and v have least degrees.
    pub fn xgcd(&self, g: &Self, context: &Context) -> Result<[Self; 3], Error> {
        let g = self.own(g)?;
        context.open_task(|context| {
            let [d, u] = self.divisor_and_cofactor(&g, context)?;
            let multiple = &d - u.product(self, context)?;
            let v = if g.is_zero() { multiple } else { multiple.divide(&g, context)?.0 };
            Ok([d, u, v])
        })
    }

    /// The inverse modulo a polynomial, or `None` if the two have a common factor.
    pub fn inverse_mod(&self, modulus: &Self, context: &Context) -> Result<Option<Self>, Error> {
        let reduced = self.rem(modulus, context)?;
        let modulus = self.own(modulus)?;
        let [d, u] = context.open_task(|context| reduced.divisor_and_cofactor(&modulus, context))?;
        Ok((d.len() == 1).then_some(u))
    }

    /// The divisor is not zero.
    pub(super) fn divide(mut self, divisor: &Self, context: &Context) -> Result<(Self, Self), Interrupted> {
        let degree = divisor.len() - 1;
        let len = self.len().saturating_sub(degree);
        if len == 0 {
            return Ok((Polynomial::zero(&self.field), self));
        }
        if len.min(degree) > SHORT {
            // With the coefficients reversed, the quotient is the start of a quotient of power series.
            let reciprocal = divisor.reverse(degree + 1).reciprocal(len, context)?;
            let quotient = self.reverse(self.len()).low_product(&reciprocal, len, context)?.reverse(len);
            let remainder = self.truncate(degree) - quotient.low_product(divisor, degree, context)?;
            return Ok((quotient, remainder));
        }
        let scale = divisor.leading_inverse();
        // Each coefficient of the quotient takes the place of the one that it cancels.
        for place in (0..len).rev() {
            let (below, above) = self.coefficients[place..].split_at_mut(degree);
            if let Some(scale) = &scale {
                above[0] *= scale;
            }
            add_multiple(below, &-&above[0], &divisor.coefficients, context)?;
        }
        let quotient = self.coefficients.split_off(degree);
        Ok((self.like(quotient), Polynomial::new(&self.field, self.coefficients)))
    }

    /// The inverse modulo x^`len`, by Newton's iteration. The constant is not zero.
    pub(super) fn reciprocal(&self, len: usize, context: &Context) -> Result<Self, Interrupted> {
        if len <= 1 {
            return Ok(Polynomial::constant(self.coefficients[0].invert_vartime()).truncate(len));
        }
        let known = len.div_ceil(2);
        let start = self.reciprocal(known, context)?;
        // f·start = 1 + error·x^known
        let error = self.like(self.low_product(&start, len, context)?.coefficients.into_iter().skip(known));
        Ok(&start - start.low_product(&error, len - known, context)?.shift(known))
    }

    pub(super) fn common_divisor(&self, other: &Self, context: &Context) -> Result<Self, Interrupted> {
        let [last, rest] = euclid([self.clone(), other.clone()], 1, &mut None, context)?;
        Ok(if rest.is_zero() { last.monic() } else { Polynomial::one(&self.field) })
    }

    /// The monic greatest common divisor d, and u with d = u·f modulo `other`.
    fn divisor_and_cofactor(&self, other: &Self, context: &Context) -> Result<[Self; 2], Interrupted> {
        // Each remainder r has its u with r = u·f modulo `other`.
        let mut cofactors = Some([Polynomial::one(&self.field), Polynomial::zero(&self.field)]);
        let [last, _] = euclid([self.clone(), other.clone()], 0, &mut cofactors, context)?;
        let [cofactor, _] = cofactors.expect("they were asked for");
        let scale = last.leading_coefficient().invert_vartime();
        Ok([last, cofactor].map(|f| f.scale(&scale)))
    }
}

/// The first two consecutive remainders of which the second has at most `len` coefficients, for a `len` of 0 or 1. Any
/// `cofactors` take the same steps.
fn euclid(
    mut pair: Pair,
    len: usize,
    cofactors: &mut Option<Pair>,
    context: &Context,
) -> Result<Pair, Interrupted> {
    while pair[1].len() > len {
        let [a, b] = pair;
        let (quotient, remainder) = a.divide(&b, context)?;
        pair = [b, remainder];
        *cofactors = cofactors.take().map(|own| half_gcd::step(own, &quotient, context)).transpose()?;
        if pair[1].len() >= half_gcd::LONG {
            let leap = Leap::new(pair.clone(), context)?;
            pair = leap.apply(&pair, context)?;
            *cofactors = cofactors.as_ref().map(|own| leap.apply(own, context)).transpose()?;
        }
    }
    Ok(pair)
}
