//! Products, powers and compositions.

use isogenie_circuit::poly::{Long, Polynomials as _};
use isogenie_context::{Context, Interrupted};

use super::Polynomial;
use crate::monoid::{Monoid, power};
use crate::{Element, Error, Field};

/// A factor as short as this is multiplied on elements, which needs no program.
const SHORT: usize = 6;

impl Field {
    /// The highest degree of a product, a power or a composition of polynomials: 2^31 bits in all, where an element
    /// counts as at least 512.
    pub fn max_polynomial_degree(&self) -> usize {
        (1 << 31) / (self.degree() * self.characteristic().bits() as usize).max(512)
    }

    /// Refuses a polynomial whose degree is above the limit, or too large to be computed.
    #[doc(hidden)]
    pub fn check_polynomial_degree(&self, degree: Option<usize>) -> Result<(), Error> {
        let limit = self.max_polynomial_degree();
        degree.filter(|&degree| degree <= limit).map(drop).ok_or(Error::PolynomialTooLong(limit))
    }
}

/// `sum` += `factor`·`terms`, as far as both go.
pub(crate) fn add_multiple(
    sum: &mut [Element],
    factor: &Element,
    terms: &[Element],
    context: &Context,
) -> Result<(), Interrupted> {
    let cycles = factor.field().product_cycles();
    let mut product = factor.clone();
    for (sum, term) in sum.iter_mut().zip(terms) {
        context.advance(cycles)?;
        product.words.copy_from_slice(&term.words);
        product *= factor;
        *sum += &product;
    }
    Ok(())
}

struct Polynomials;

impl Monoid for Polynomials {
    type Item = Polynomial;

    fn multiply(
        &self,
        f: &mut Polynomial,
        g: Option<&Polynomial>,
        context: &Context,
    ) -> Result<(), Interrupted> {
        *f = f.product(g.unwrap_or(f), context)?;
        Ok(())
    }
}

impl Polynomial {
    /// The monic polynomial with these roots.
    pub fn from_roots(field: &Field, roots: &[Element], context: &Context) -> Result<Self, Error> {
        field.check_polynomial_degree(Some(roots.len()))?;
        context.open_task(|context| match roots {
            [] => Ok(Polynomial::one(field)),
            [root] => Ok(Polynomial::new(field, vec![-field.coerce(root)?, field.one()])),
            _ => {
                let (left, right) = roots.split_at(roots.len() / 2);
                let left = Polynomial::from_roots(field, left, context)?;
                Ok(left.product(&Polynomial::from_roots(field, right, context)?, context)?)
            }
        })
    }

    /// The product, which the context can stop.
    pub fn mul_in(&self, other: &Self, context: &Context) -> Result<Self, Error> {
        self.field.check_polynomial_degree(Some((self.len() + other.len()).saturating_sub(2)))?;
        let other = self.own(other)?;
        Ok(context.open_task(|context| self.product(&other, context))?)
    }

    /// The power. 0⁰ is 1.
    pub fn pow(&self, exponent: usize, context: &Context) -> Result<Self, Error> {
        self.field.check_polynomial_degree(self.degree().unwrap_or(0).checked_mul(exponent))?;
        let result = context.open_task(|context| power(&Polynomials, self, &exponent.into(), 1, context))?;
        Ok(result.unwrap_or_else(|| Polynomial::one(&self.field)))
    }

    /// f(`inner`), for this polynomial f.
    pub fn compose(&self, inner: &Self, context: &Context) -> Result<Self, Error> {
        let degree = self.degree().unwrap_or(0).checked_mul(inner.degree().unwrap_or(0));
        self.field.check_polynomial_degree(degree)?;
        let mut power = self.own(inner)?.into_owned();
        let mut parts: Vec<_> = self.coefficients.iter().cloned().map(Polynomial::constant).collect();
        context.open_task(|context| {
            // The result is Σ partsᵢ·powerⁱ throughout.
            while parts.len() > 1 {
                let join = |pair: &[Polynomial]| match pair {
                    [low, high] => Ok(high.product(&power, context)? + low),
                    _ => Ok(pair[0].clone()),
                };
                parts = parts.chunks(2).map(join).collect::<Result<_, Interrupted>>()?;
                if parts.len() > 1 {
                    power = power.product(&power, context)?;
                }
            }
            Ok(parts.pop().unwrap_or_else(|| self.clone()))
        })
    }

    pub(super) fn product(&self, other: &Self, context: &Context) -> Result<Self, Interrupted> {
        self.low_product(other, usize::MAX, context)
    }

    /// The product modulo x^`len`.
    pub(super) fn low_product(
        &self,
        other: &Self,
        len: usize,
        context: &Context,
    ) -> Result<Self, Interrupted> {
        let mut factors = [self, other].map(|f| &f.coefficients[..f.len().min(len)]);
        factors.sort_by_key(|f| f.len());
        let [short, long] = factors;
        let len = len.min((short.len() + long.len()).saturating_sub(1));
        if short.len() <= SHORT {
            let mut sum = vec![self.field.zero(); len];
            for (index, factor) in short.iter().enumerate() {
                add_multiple(&mut sum[index..], factor, long, context)?;
            }
            return Ok(Polynomial::new(&self.field, sum));
        }
        let engine = self.field.engine_for_products(short.len(), 4 * short.len());
        let algebra = Long { engine, context };
        let f = engine.load_list(short);
        let other = (!std::ptr::eq(short, long)).then(|| engine.load_list(long));
        let g = other.as_ref().unwrap_or(&f);
        let product =
            if len + 1 < f.len() + g.len() { algebra.low(&f, g, len)? } else { algebra.product(&f, g)? };
        Ok(Polynomial::new(&self.field, self.field.read_list(&product)))
    }
}
