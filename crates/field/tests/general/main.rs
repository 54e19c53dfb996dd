//! Fields of any degree, embeddings and polynomials, against big integers and algebraic laws, on every backend.

mod elements;
mod embeddings;
mod lists;
mod polynomials;

use isogenie_context::Context;
use isogenie_field::{Backend, Element, Field, Polynomial};
use num_bigint::BigUint;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const CONTEXT: &Context = &Context::new();

struct Random(TestRng);

impl Random {
    fn new() -> Self {
        Random(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    fn below(&mut self, bound: &BigUint) -> BigUint {
        let mut bytes = vec![0; bound.bits() as usize / 8 + 9];
        self.0.fill_bytes(&mut bytes);
        BigUint::from_bytes_le(&bytes) % bound
    }

    fn element(&mut self, field: &Field) -> Element {
        field.from_coefficients((0..field.degree()).map(|_| self.below(field.characteristic()))).unwrap()
    }

    fn monic(&mut self, field: &Field, degree: usize) -> Polynomial {
        Polynomial::new(field, (0..degree).map(|_| self.element(field)).chain([field.one()]).collect())
    }

    fn irreducible(&mut self, field: &Field, degree: usize) -> Polynomial {
        std::iter::repeat_with(|| self.monic(field, degree))
            .find(|f| f.is_irreducible(CONTEXT).unwrap())
            .unwrap()
    }

    /// The field with the default modulus and one with a random modulus, on each backend that takes p.
    fn fields(&mut self, p: &str, degree: usize) -> Vec<Field> {
        let dense = self.irreducible(&Field::new(p).unwrap(), degree);
        let dense: Vec<_> = dense.coefficients().iter().flat_map(Element::coefficients).collect();
        let backends = [Backend::available(), vec![Backend::IfmaModel, Backend::Pmns]].concat();
        let mut fields = Vec::new();
        for backend in backends {
            let builder = Field::builder(p).backend(backend).degree(degree);
            match builder.clone().build() {
                Err(isogenie_field::Error::NoPmnsBasis) => {}
                sparse => fields.push(sparse.unwrap()),
            }
            fields.extend(builder.modulus(dense.clone()).build().ok().filter(|_| degree > 1));
        }
        fields
    }
}
