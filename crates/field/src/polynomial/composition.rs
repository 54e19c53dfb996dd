//! Composition modulo a polynomial, by the baby and giant steps of Brent and Kung.

use isogenie_circuit::poly::StoredPolynomial as List;
use isogenie_context::{Context, Interrupted};

use super::{Polynomial, Quotient};
use crate::matrix::Matrix;
use crate::monoid::Monoid;

/// The most bytes of baby steps.
const TABLE_BYTES: usize = 64 << 20;

/// The map f ↦ f(g) into a quotient of positive degree.
pub(super) struct Composition<'a> {
    quotient: &'a Quotient,
    /// Its columns are 1, g, …, g^(m−1).
    baby_steps: Matrix,
    /// g^m.
    giant_step: List,
}

impl<'a> Composition<'a> {
    /// For a reduced g, and for polynomials f with about so many `coefficients` in all.
    pub fn new(
        quotient: &'a Quotient,
        g: &Polynomial,
        coefficients: usize,
        context: &Context,
    ) -> Result<Self, Interrupted> {
        let n = quotient.degree();
        let engine = quotient.engine();
        // There are m products now and coefficients/m later. A small ring takes all its powers, and none later.
        let balanced = if n <= 8 { n } else { coefficients.isqrt() + 1 };
        let m = balanced.min(n).min(TABLE_BYTES / (n * engine.element_bytes())).max(1);
        let g = quotient.load(g);
        let mut powers = vec![quotient.load(&Polynomial::one(&quotient.modulus().field)), g.clone()];
        while powers.len() <= m {
            let mut power = powers[powers.len() - 1].clone();
            quotient.multiply(&mut power, Some(&g), context)?;
            powers.push(power);
        }
        powers.iter_mut().for_each(|power| power.resize(n));
        let giant_step = powers.swap_remove(m);
        Ok(Composition { quotient, baby_steps: Matrix::new(engine, &powers), giant_step })
    }

    /// f(g).
    pub fn apply(&self, f: &Polynomial, context: &Context) -> Result<Polynomial, Interrupted> {
        let engine = self.quotient.engine();
        let mut sum: List = engine.list(self.quotient.degree());
        for block in f.coefficients.chunks(self.baby_steps.columns()).rev() {
            if !sum.is_empty() {
                self.quotient.multiply(&mut sum, Some(&self.giant_step), context)?;
            }
            let mut block = engine.load_list(block);
            block.resize(self.baby_steps.columns());
            self.baby_steps.add_product(engine, &mut sum, block.view(), context)?;
        }
        Ok(self.quotient.read(&sum))
    }

    /// f^p, if g is x^p.
    pub fn frobenius(&self, f: &Polynomial, context: &Context) -> Result<Polynomial, Interrupted> {
        self.apply(&f.conjugate(1, context)?, context)
    }
}

impl Polynomial {
    /// Raises each coefficient to the power p^n.
    pub(super) fn conjugate(&self, n: usize, context: &Context) -> Result<Self, Interrupted> {
        let conjugates = self.coefficients.iter().map(|coefficient| coefficient.frobenius_in(n, context));
        Ok(Polynomial::new(&self.field, conjugates.collect::<Result<_, _>>()?))
    }
}
