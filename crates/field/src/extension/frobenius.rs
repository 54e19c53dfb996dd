//! The Frobenius map σ(x) = x^p, and what comes from its conjugates.

use isogenie_context::{Context, Interrupted};

use crate::matrix::Matrix;
use crate::{Element, Error, Field, Polynomial};

impl Field {
    fn frobenius_matrix(&self, context: &Context) -> Result<&Matrix, Interrupted> {
        self.frobenius_cell().get_or_try_init(|| {
            let image = self.generator().pow_in(self.characteristic(), context)?;
            Ok(Box::new(Matrix::of_images(&image.powers(self.degree(), context)?)))
        })
    }
}

impl Element {
    /// The power by p^`n`. The field keeps the map for n = 1 as a matrix, and applies it n mod k times.
    pub fn frobenius(&self, n: usize) -> Element {
        Context::uninterrupted(|context| self.frobenius_in(n, context))
    }

    /// [`Element::frobenius`], which the context can stop.
    pub fn frobenius_in(&self, n: usize, context: &Context) -> Result<Element, Interrupted> {
        let field = &self.field;
        match n % field.degree() {
            0 => Ok(self.clone()),
            _ if field.degree() == 2 => Ok(self.conjugate()),
            n => context.open_task(|context| {
                let matrix = field.frobenius_matrix(context)?;
                (0..n).try_fold(self.clone(), |x, _| matrix.image(&x, context))
            }),
        }
    }

    /// The power by p, which for a + b·i is a − b·i.
    pub fn conjugate(&self) -> Element {
        let field = &self.field;
        if field.degree() != 2 {
            return self.frobenius(1);
        }
        let scalar = field.kernels();
        let mut conjugate = field.zero();
        let (a, b) = self.words.split_at(scalar.words());
        let (low, high) = conjugate.words.split_at_mut(scalar.words());
        // The other root of t² + m₁·t + m₀ is −m₁ − t.
        scalar.sub_assign(high, b);
        if field.nonresidue().is_none() {
            scalar.mul(low, high, &field.stored_modulus()[scalar.words()..][..scalar.words()]);
        }
        scalar.add_assign(low, a);
        conjugate
    }

    /// The norm, in the prime subfield.
    pub fn norm(&self) -> Element {
        match self.field.degree() {
            1 => self.clone(),
            2 => (self * &self.conjugate()).component(0),
            _ => self.norm_by_division_steps(),
        }
    }

    /// The trace, in the prime subfield.
    pub fn trace(&self) -> Element {
        // By Euler's lemma, the trace of y/f′(t) is the highest coefficient of y, for the modulus f.
        let derivative = self.field.from_components(self.field.modulus().derivative().coefficients());
        (derivative * self).component(self.field.degree() - 1)
    }

    /// The monic polynomial of least degree over the prime subfield that has it as a root. It is for public data.
    pub fn minimal_polynomial(&self, context: &Context) -> Result<Polynomial, Error> {
        let base = self.field.prime_subfield();
        context.open_task(|context| {
            // The constant coefficients of its powers satisfy the recurrence of that polynomial, and since that is
            // irreducible and they start with 1, no shorter one.
            let powers = self.powers(2 * self.field.degree(), context)?;
            let sequence: Vec<_> = powers.iter().map(|power| power.component(0)).collect();
            let series = Polynomial::new(base, sequence).reverse(powers.len());
            // Euclid's algorithm on x^2k and the series finds the recurrence as a cofactor.
            let mut previous = [Polynomial::one(base).shift(powers.len()), Polynomial::zero(base)];
            let mut current = [series, Polynomial::one(base)];
            while current[0].degree() >= Some(self.field.degree()) {
                let (quotient, remainder) = previous[0].div_rem(&current[0], context)?;
                let next = [remainder, &previous[1] - quotient.mul_in(&current[1], context)?];
                previous = std::mem::replace(&mut current, next);
            }
            Ok(current[1].monic())
        })
    }

    /// 1, x, …, x^(count−1).
    pub(crate) fn powers(&self, count: usize, context: &Context) -> Result<Vec<Element>, Interrupted> {
        let mut powers = vec![self.field.one()];
        while powers.len() < count {
            context.advance(self.field.product_cycles())?;
            powers.push(&powers[powers.len() - 1] * self);
        }
        Ok(powers)
    }
}
