//! Roots, factors and irreducibility.

use isogenie_circuit::poly::costs::product_cycles;
use isogenie_context::{Context, Interrupted};
use num_traits::ToPrimitive;

use super::Polynomial;
use super::degrees::Algebra;
use crate::sequence::Sequence;
use crate::{Element, Error};

impl Polynomial {
    /// The roots in its field with their multiplicities, in the order of [`Polynomial::factor`].
    pub fn roots(&self, context: &Context) -> Result<Vec<(Element, usize)>, Error> {
        let linear = self.factors(1, "has every element as a root", context)?;
        Ok(linear.into_iter().map(|(factor, multiplicity)| (-factor.coefficient(0), multiplicity)).collect())
    }

    /// The monic irreducible factors with their multiplicities, in Sage's order: by degree, then by multiplicity, and
    /// then by [`Polynomial::cmp_vartime`].
    pub fn factor(&self, context: &Context) -> Result<Vec<(Polynomial, usize)>, Error> {
        self.factors(self.len(), "has no factorisation", context)
    }

    /// Those of the [factors](Polynomial::factor) whose degree is at most `degree`, without finding the others.
    pub fn factors_up_to(&self, degree: usize, context: &Context) -> Result<Vec<Polynomial>, Error> {
        let factors = self.factors(degree.min(self.len()), "has no factorisation", context)?;
        Ok(factors.into_iter().map(|(factor, _)| factor).collect())
    }

    /// The product of its distinct monic irreducible factors.
    pub fn radical(&self, context: &Context) -> Result<Polynomial, Error> {
        if self.is_zero() {
            return Err(Error::ZeroPolynomial("has no factorisation"));
        }
        context.open_task(|context| {
            let parts = self.monic().by_multiplicity(context)?;
            parts
                .iter()
                .try_fold(Polynomial::one(&self.field), |product, (part, _)| product.mul_in(part, context))
        })
    }

    /// Whether it is irreducible. Constants are not.
    pub fn is_irreducible(&self, context: &Context) -> Result<bool, Error> {
        let n = self.degree().unwrap_or(0);
        let f = self.monic();
        if let [c, b, _] = &f.coefficients[..] {
            return Ok(!(b.square() - c * self.field.element(4)).is_square_vartime());
        }
        if n < 2 {
            return Ok(n == 1);
        }
        context.open_task(|context| {
            let algebra = Algebra::new(f, context)?;
            let order_power = algebra.order_power(context)?;
            // Most polynomials have a small factor, which is far cheaper to find.
            for limit in [1, 6].into_iter().filter(|limit| 8 * limit < n).chain([n / 2]) {
                if !algebra.by_degree(&order_power, limit, true, context)?.is_empty() {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// The factors up to a degree, sorted. `refusal` says why 0 has none.
    fn factors(
        &self,
        limit: usize,
        refusal: &'static str,
        context: &Context,
    ) -> Result<Vec<(Self, usize)>, Error> {
        if self.is_zero() {
            return Err(Error::ZeroPolynomial(refusal));
        }
        let mut all = Vec::new();
        context.task(self.factoring_cycles(limit), |context| {
            for (part, multiplicity) in self.monic().by_multiplicity(context)? {
                let factors = part.distinct_factors(limit, context)?.into_iter();
                all.extend(factors.filter(|f| f.len() <= limit + 1).map(|factor| (factor, multiplicity)));
            }
            Ok::<_, Interrupted>(())
        })?;
        all.sort_by(|(f, m), (g, n)| (f.len(), m).cmp(&(g.len(), n)).then_with(|| f.cmp_vartime(g)));
        Ok(all)
    }

    /// A rough estimate for the factors up to a degree: two powers by about p, and the compositions with Frobenius.
    fn factoring_cycles(&self, limit: usize) -> f64 {
        let field = &self.field;
        let engine = field.engine_for_products(self.len(), 0);
        let n = self.len() as f64;
        let modular_product = 3.0 * product_cycles(engine, n) * engine.costs().extension_factor();
        let compositions = field.degree() as f64 + 3.0 * (limit as f64).min(n / 2.0).sqrt();
        modular_product * (2.0 * field.characteristic().bits() as f64 + 3.0 * n.sqrt() * compositions)
    }

    /// The factors of a monic polynomial that has no repeated one. Those above the `limit` may be missing.
    fn distinct_factors(self, limit: usize, context: &Context) -> Result<Vec<Self>, Interrupted> {
        match self.len() {
            2 => return Ok(vec![self]),
            3 => return self.split_quadratic(context),
            // Without its root 0, a cubic needs only a square root.
            4 if self.coefficients[0].is_zero().declassify() => {
                let mut factors = self.like(self.coefficients[1..].to_vec()).split_quadratic(context)?;
                factors.push(Polynomial::x(&self.field));
                return Ok(factors);
            }
            _ => {}
        }
        let algebra = Algebra::new(self, context)?;
        let mut sequence = Sequence::new();
        let mut factors = Vec::new();
        for (part, degree) in algebra.by_degree(&algebra.order_power(context)?, limit, false, context)? {
            algebra.split(part, degree, &mut sequence, &mut factors, context)?;
        }
        Ok(factors)
    }

    /// For each multiplicity in a monic polynomial, the product of the factors that have it.
    fn by_multiplicity(self, context: &Context) -> Result<Vec<(Self, usize)>, Interrupted> {
        let mut parts = Vec::new();
        let mut rest = self.common_divisor(&self.derivative(), context)?;
        // The factors whose multiplicity is at least the current one, and prime to p.
        let mut current = self.divide(&rest, context)?.0;
        let mut multiplicity = 1;
        while current.len() > 1 {
            let higher = rest.common_divisor(&current, context)?;
            let exact = current.divide(&higher, context)?.0;
            parts.extend((exact.len() > 1).then_some((exact, multiplicity)));
            rest = rest.divide(&higher, context)?.0;
            current = higher;
            multiplicity += 1;
        }
        if rest.len() > 1 {
            let p = rest.field.characteristic().to_usize().expect("what is left is a p-th power");
            let root = rest.like(rest.coefficients.iter().step_by(p).cloned());
            let root = root.conjugate(rest.field.degree() - 1, context)?;
            parts.extend(root.by_multiplicity(context)?.into_iter().map(|(part, n)| (part, n * p)));
        }
        Ok(parts)
    }
}
