//! From a polynomial over Fp of 2k − 1 coefficients to its element of an extension of degree k.

use std::sync::Arc;

use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;

use super::divisor::Divisor;
use super::stored::{Long, StoredPolynomial};
use crate::cache::Footprint;
use crate::machine::Engine;
use crate::ring::Coefficient;
use crate::trace::Wire;
use crate::typed::{Compiled, Stored, Value};

/// The reduction by a field's modulus, on an engine of its prime subfield.
pub(crate) enum Folding {
    /// A few additions or products for each coefficient.
    Sparse(Compiled<Vec<Value>, Vec<Value>>),
    Dense(Divisor),
}

impl Folding {
    /// That of the field of this engine.
    pub fn of(engine: Engine) -> Arc<Folding> {
        engine.remember((), |engine, ()| {
            let subfield = engine.machine().prime_subfield();
            Folding::new(engine, subfield.engine(engine.unit()))
        })
    }

    fn new(engine: Engine, base: Engine) -> Folding {
        let ring = &engine.form.ring;
        let rule = &ring.modulus.0;
        let k = rule.len();
        if ring.modulus.is_sparse() {
            return Folding::Sparse(base.compile::<Vec<Value>, Vec<Value>>(&[2 * k - 1], |t, mut f| {
                let terms: Vec<_> =
                    rule.iter().enumerate().filter(|(_, c)| **c != Coefficient::Small(0)).collect();
                for shift in (0..k - 1).rev() {
                    let top: Wire = f.pop().expect("there are 2k − 1");
                    for &(index, coefficient) in &terms {
                        f[shift + index] = f[shift + index]
                            + match coefficient {
                                &Coefficient::Small(factor) => top.times(factor),
                                Coefficient::Large(factor) => top * t.constant(factor.clone()),
                            };
                    }
                }
                f
            }));
        }
        let mut negated = Words::default();
        ring.modulus
            .residues(&ring.p)
            .iter()
            .for_each(|c| negated.extend_from_slice(&ring.encode(&((&ring.p - c) % &ring.p))));
        let mut tail = Stored::new(Words::zeros(engine.form.format.stride), base.form.format);
        base.form.load_coefficients(&mut tail.words, &negated);
        Folding::Dense(Context::uninterrupted(|context| Divisor::new(&Long { engine: base, context }, tail)))
    }

    /// The k coefficients of the element.
    pub fn apply(&self, algebra: &Long, f: StoredPolynomial) -> Result<StoredPolynomial, Interrupted> {
        match self {
            Folding::Sparse(program) => Ok(program.run_in(&f, algebra.context)?.get().to_stored()),
            Folding::Dense(divisor) => divisor.remainder(algebra, f),
        }
    }

    /// The estimated cycles, given those of a product of two polynomials of k coefficients.
    pub fn cycles(&self, product: f64) -> f64 {
        match self {
            Folding::Sparse(program) => program.cycles(),
            Folding::Dense(_) => 2.0 * product,
        }
    }
}

impl Footprint for Folding {
    fn heap_bytes(&self) -> usize {
        match self {
            Folding::Sparse(program) => program.heap_bytes(),
            Folding::Dense(divisor) => divisor.heap_bytes(),
        }
    }
}
