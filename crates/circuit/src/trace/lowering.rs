//! Lowers sums of products in an extension of any degree to operations in Fp.

use isogenie_kernels::scalar::MAX_TERMS;
use smallvec::{SmallVec, smallvec};

use super::graph::{Graph, Id, ZERO};
use crate::costs::table;
use crate::form::Form;
use crate::ring::{Coefficient, Summation};

/// The coefficients of a value, from the constant up. Those that are [`ZERO`] fold away.
pub(super) type Parts = SmallVec<[Id; 2]>;

/// The pairs of factors of a sum in Fp.
type Terms = SmallVec<[[Id; 2]; 4]>;

/// What the nodes of a graph are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    /// Values in Fp.
    Coefficients,
    /// The same, where each lane runs the whole formula, so that two sums can share a term.
    Rows,
    /// Whole elements, none of them wide.
    Elements,
}

pub(super) struct Lowering<'a> {
    pub graph: &'a mut Graph,
    pub form: &'a Form,
    pub grain: Grain,
    /// The remainders of the high powers of t, once a product has needed them.
    pub powers: &'a mut Vec<Id>,
}

impl Lowering<'_> {
    /// Whether wide values are really left unreduced.
    fn lazy(&self) -> bool {
        self.grain != Grain::Elements
            && matches!(self.form.ring.summation, Summation::Automatic | Summation::Lazy)
    }

    pub fn reduce(&mut self, value: Id) -> Id {
        if self.lazy() { self.graph.reduce(value) } else { value }
    }

    /// A sum of products in Fp.
    pub fn sum(&mut self, terms: &[[Id; 2]], wide: bool) -> Id {
        let scalar = &self.form.ring.scalar;
        let interleaved = match self.form.ring.summation {
            Summation::Automatic => {
                self.form.lanes.is_some() || scalar.backend().interleaves || !scalar.is_montgomery()
            }
            method => method == Summation::Interleaved,
        };
        let together = if interleaved { MAX_TERMS } else { 1 };
        let unreduced = self.lazy() && (wide || together == 1 && terms.len() > 1);
        let sum = terms.chunks(together).fold(ZERO, |sum, chunk| {
            let part = self.graph.products(chunk, unreduced);
            self.graph.add(sum, part)
        });
        if unreduced && !wide { self.graph.reduce(sum) } else { sum }
    }

    /// t·x: the coefficients move up, and the modulus folds the top one back.
    pub fn times_generator(&mut self, x: &[Id]) -> Parts {
        let top = x[x.len() - 1];
        let shifted = std::iter::once(ZERO).chain(x.iter().copied());
        let fold = |(coefficient, below)| {
            let folded = match coefficient {
                _ if top == ZERO => ZERO,
                &Coefficient::Small(factor) => self.graph.times(top, factor),
                Coefficient::Large(factor) => {
                    let factor = self.graph.constant(factor.clone());
                    self.graph.products([[top, factor]], false)
                }
            };
            self.graph.add(below, folded)
        };
        self.form.ring.modulus.0.iter().zip(shifted).map(fold).collect()
    }

    /// Σ a·b.
    pub fn products(&mut self, terms: &[[&[Id]; 2]], wide: bool) -> Parts {
        if let [[&[a], &[b]]] = *terms {
            // Most of what is traced: one product in Fp.
            return Parts::from_slice(&[self.sum(&[[a, b]][..usize::from(a != ZERO && b != ZERO)], wide)]);
        }
        let modulus = &self.form.ring.modulus;
        if self.grain == Grain::Elements {
            return smallvec![self.of_elements(terms)];
        }
        match modulus.small_square().and_then(|square| self.quadratic(terms, square, wide)) {
            Some(parts) => parts.into(),
            None if self.schoolbook_wins(terms) => self.schoolbook(terms, wide),
            None => self.convolution(terms, wide),
        }
    }

    /// Σ a·b in sums that are short enough for a routine.
    fn of_elements(&mut self, terms: &[[&[Id]; 2]]) -> Id {
        let together = (table::LOWERED_TERMS / self.form.costs.degree.pow(2)).clamp(2, 8);
        terms.chunks(together).fold(ZERO, |sum, chunk| {
            let part =
                self.graph.products(chunk.iter().map(|pair| pair.map(|x| x[0])).collect::<Terms>(), false);
            self.graph.add(sum, part)
        })
    }

    /// Whether to multiply by t in each term, which saves the k − 1 reductions of a convolution's high coefficients. It
    /// gains nothing from a square, nor from Karatsuba's method.
    fn schoolbook_wins(&self, terms: &[[&[Id]; 2]]) -> bool {
        let modulus = &self.form.ring.modulus;
        let costs = &self.form.costs;
        let repays = |additions: u32| {
            (terms.len() as f64 - 1.0) * f64::from(additions) * costs.addition <= costs.dot(0)
        };
        modulus.degree() <= 2 && modulus.0.get(1).is_none_or(|linear| *linear == Coefficient::Small(0))
            || modulus.is_sparse()
                && modulus.degree() <= costs.longest_schoolbook()
                && terms.iter().all(|[a, b]| a != b)
                && modulus.additions().is_some_and(repays)
    }

    /// a·b = Σ aᵢ·(tⁱ·b), so each of the k coefficients is one sum of k products a term, with one reduction.
    fn schoolbook(&mut self, terms: &[[&[Id]; 2]], wide: bool) -> Parts {
        let mut sums: SmallVec<[Terms; 2]> = smallvec![Terms::new(); self.form.ring.modulus.degree()];
        for &[a, b] in terms {
            let mut multiple = Parts::from(b);
            let used = a.iter().rposition(|&part| part != ZERO).map_or(0, |last| last + 1);
            for (index, &part) in a[..used].iter().enumerate() {
                if index > 0 {
                    multiple = self.times_generator(&multiple);
                }
                for (sum, &other) in sums.iter_mut().zip(&multiple) {
                    sum.extend((part != ZERO && other != ZERO).then_some([part, other]));
                }
            }
        }
        sums.iter().map(|sum| self.sum(sum, wide)).collect()
    }

    /// A method with fewer than four products a term, where t² is the small integer `square` and one pays.
    fn quadratic(&mut self, terms: &[[&[Id]; 2]], square: i64, wide: bool) -> Option<[Id; 2]> {
        if terms.iter().flatten().any(|factor| factor[1] == ZERO) {
            return None;
        }
        let automatic = self.form.ring.summation == Summation::Automatic;
        if let (-1, &[[&[a, b], &[c, d]]]) = (square, terms) {
            // A product by a purely imaginary value folds to two in Fp.
            let whole = self.form.lanes.is_none() && a != ZERO && c != ZERO;
            if automatic && !wide && whole && self.form.ring.scalar.has_complex() {
                return Some(self.graph.complex([[a, b], [c, d]]));
            }
            if [a, b] == [c, d] {
                // (a + b)(a − b) + 2ab·t
                let real = [self.graph.add(a, b), self.graph.sub(a, b)];
                let imaginary = [self.graph.add(a, a), b];
                return Some([real, imaginary].map(|pair| self.sum(&[pair], wide)));
            }
            if automatic && self.grain == Grain::Rows {
                // (a − b)d + a(c − d) and (a − b)d + b(c + d): three products, and no difference of wide values.
                let shared = [self.graph.sub(a, b), d];
                let real = [a, self.graph.sub(c, d)];
                let imaginary = [b, self.graph.add(c, d)];
                return Some([real, imaginary].map(|term| self.sum(&[shared, term], wide)));
            }
        }
        (self.lazy() && self.karatsuba_wins(terms.len())).then(|| self.karatsuba(terms, square, wide))
    }

    /// Whether three products a term repay their additions, and in lanes the moves of wide values.
    fn karatsuba_wins(&self, terms: usize) -> bool {
        let costs = &self.form.costs;
        let wide_additions = if costs.lanes == 1 { 3 * terms } else { 3 };
        let saved = terms as f64 * (costs.product - costs.addition);
        let additions = table::WIDE_ADDITION * wide_additions as f64 * costs.addition;
        saved > additions + table::KARATSUBA_TRANSFERS * costs.transfer
    }

    /// ac + t²·bd and (a + b)(c + d) − ac − bd, each summed over the terms before anything is reduced.
    fn karatsuba(&mut self, terms: &[[&[Id]; 2]], square: i64, wide: bool) -> [Id; 2] {
        let part = |k: usize| terms.iter().map(|[x, y]| [x[k], y[k]]).collect::<Terms>();
        let sums: Terms = terms.iter().map(|pair| pair.map(|x| self.graph.add(x[0], x[1]))).collect();
        let [low, high, mixed] = [part(0), part(1), sums].map(|terms| self.sum(&terms, true));
        let folded = self.graph.times(high, square);
        let both = self.graph.add(low, high);
        let parts = [self.graph.add(low, folded), self.graph.sub(mixed, both)];
        if wide { parts } else { parts.map(|part| self.graph.reduce(part)) }
    }
}
