//! Records a formula, and lowers Fp² and sums of products to operations in Fp.

use std::cell::RefCell;

use num_bigint::{BigInt, BigUint};

use super::graph::{Graph, Id, ZERO};
use super::{Wide, Wire};
use crate::scalar::MAX_TERMS;
use crate::{Backend, Costs, Field, SumOfProducts};

/// The real and imaginary parts of a value. In Fp the second is [`ZERO`], and folds away.
pub(super) type Parts = [Id; 2];

/// A secret bit that a program takes when it runs, as a [`crate::Mask`].
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub(super) index: usize,
    /// The address of its tracer.
    pub(super) tracer: usize,
}

/// Hands a formula its inputs and takes its outputs, in order. See [`Field::program`].
pub struct Tracer {
    pub(super) graph: RefCell<Graph>,
    field: Field,
    /// Whether each lane runs the whole formula, so that two sums can share a term.
    in_rows: bool,
}

impl Tracer {
    pub(super) fn new(field: &Field, in_rows: bool) -> Self {
        Tracer { graph: RefCell::new(Graph::new()), field: field.clone(), in_rows }
    }

    /// The field that the formula is being compiled for.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The next input.
    pub fn input(&self) -> Wire<'_> {
        let mut graph = self.graph.borrow_mut();
        Wire {
            tracer: self,
            parts: [graph.input(), if self.field.degree() == 2 { graph.input() } else { ZERO }],
        }
    }

    /// The next `N` inputs.
    pub fn inputs<const N: usize>(&self) -> [Wire<'_>; N] {
        std::array::from_fn(|_| self.input())
    }

    /// The next `count` inputs.
    pub fn input_list(&self, count: usize) -> Vec<Wire<'_>> {
        (0..count).map(|_| self.input()).collect()
    }

    /// The next flag.
    pub fn flag(&self) -> Flag {
        let mut graph = self.graph.borrow_mut();
        graph.flags += 1;
        Flag { index: graph.flags - 1, tracer: std::ptr::from_ref(self).addr() }
    }

    /// An integer. Products by 0 and 1 cost nothing; for other small ones see [`Wire::times`].
    pub fn constant(&self, value: impl Into<BigInt>) -> Wire<'_> {
        Wire {
            tracer: self,
            parts: [self.graph.borrow_mut().constant(self.field.residue(&value.into())), ZERO],
        }
    }

    /// Appends outputs. Whatever no output depends on is not computed.
    pub fn output<'t>(&'t self, wires: impl IntoIterator<Item = Wire<'t>>) {
        for wire in wires {
            self.graph.borrow_mut().outputs.extend(&self.own(wire)[..self.field.degree()]);
        }
    }

    /// Σ aᵢ·bᵢ with one reduction.
    pub fn dot<'t>(&'t self, terms: impl IntoIterator<Item = (Wire<'t>, Wire<'t>)>) -> Wire<'t> {
        let terms: Vec<_> = terms.into_iter().map(|(a, b)| [self.own(a), self.own(b)]).collect();
        Wire { tracer: self, parts: self.products(&terms, false) }
    }

    /// Σ aᵢ·bᵢ with no reduction.
    pub fn wide_dot<'t>(&'t self, terms: impl IntoIterator<Item = (Wire<'t>, Wire<'t>)>) -> Wide<'t> {
        let terms: Vec<_> = terms.into_iter().map(|(a, b)| [self.own(a), self.own(b)]).collect();
        Wide { tracer: self, parts: self.products(&terms, true) }
    }

    /// Node numbers mean nothing in another graph, and the frame's layout relies on them.
    pub(super) fn assert_same(&self, other: &Tracer) {
        assert!(std::ptr::eq(self, other), "the wire belongs to another formula");
    }

    fn own(&self, wire: Wire) -> Parts {
        self.assert_same(wire.tracer);
        wire.parts
    }

    /// Whether wide values are really left unreduced.
    fn lazy(&self) -> bool {
        matches!(self.field.sum_of_products(), None | Some(SumOfProducts::Lazy))
    }

    pub(super) fn reduce(&self, graph: &mut Graph, value: Id) -> Id {
        if self.lazy() { graph.reduce(value) } else { value }
    }

    /// A sum of products in Fp.
    fn sum(&self, graph: &mut Graph, terms: &[[Id; 2]], wide: bool) -> Id {
        // Without assembly to keep the sum in registers, adding unreduced products is the faster.
        let default = if self.field.backend() == Backend::Portable {
            SumOfProducts::Lazy
        } else {
            SumOfProducts::Interleaved
        };
        let together = if self.field.sum_of_products().unwrap_or(default) == SumOfProducts::Interleaved {
            MAX_TERMS
        } else {
            1
        };
        let unreduced = self.lazy() && (wide || together == 1 && terms.len() > 1);
        let sum = terms.chunks(together).fold(ZERO, |sum, chunk| {
            let part = graph.products(chunk.to_vec(), unreduced);
            graph.add(sum, part)
        });
        if unreduced && !wide { graph.reduce(sum) } else { sum }
    }

    /// x·i², by additions if i² is small.
    pub(super) fn times_nonresidue(&self, graph: &mut Graph, x: Id) -> Id {
        match self.field.small_nonresidue() {
            _ if x == ZERO => ZERO,
            Some(small) => times(graph, x, small),
            None => {
                let nonresidue = graph.constant(self.field.nonresidue().unwrap_or(&BigUint::ZERO).clone());
                graph.products(vec![[x, nonresidue]], false)
            }
        }
    }

    pub(super) fn products(&self, terms: &[[Parts; 2]], wide: bool) -> Parts {
        let graph = &mut *self.graph.borrow_mut();
        let complex = terms.iter().all(|[a, b]| a[1] != ZERO && b[1] != ZERO);
        if let [factors] = *terms
            && complex
            && !wide
            && self.field.scalar_engine().complex.is_some()
            && self.field.small_nonresidue() == Some(-1)
            && self.field.sum_of_products().is_none()
        {
            return graph.complex(factors);
        }
        if let [[[a, b], same]] = *terms
            && complex
            && same == [a, b]
            && self.field.small_nonresidue() == Some(-1)
        {
            let (sum, difference, double) = (graph.add(a, b), graph.sub(a, b), graph.add(a, a));
            return [[sum, difference], [double, b]].map(|pair| self.sum(graph, &[pair], wide));
        }
        if let [[[a, b], [c, d]]] = *terms
            && complex
            && self.in_rows
            && self.field.small_nonresidue() == Some(-1)
            && self.field.sum_of_products().is_none()
        {
            // Three products, and no subtraction of wide values.
            let (shared, difference, sum) = ([graph.sub(a, b), d], graph.sub(c, d), graph.add(c, d));
            return [[a, difference], [b, sum]].map(|term| self.sum(graph, &[shared, term], wide));
        }
        if let Some(small) = self.field.small_nonresidue()
            && complex
            && self.lazy()
            && karatsuba_wins(&self.field.costs(), terms.len())
        {
            let part = |k: usize| terms.iter().map(|[a, b]| [a[k], b[k]]).collect::<Vec<_>>();
            let sums: Vec<_> = terms.iter().map(|pair| pair.map(|[re, im]| graph.add(re, im))).collect();
            let [real, imaginary, mixed] =
                [part(0), part(1), sums].map(|terms| self.sum(graph, &terms, true));
            let (twisted, both) = (times(graph, imaginary, small), graph.add(real, imaginary));
            let parts = [graph.add(real, twisted), graph.sub(mixed, both)];
            return if wide { parts } else { parts.map(|part| graph.reduce(part)) };
        }
        let (mut real, mut imaginary) = (Vec::new(), Vec::new());
        for &[a, b] in terms {
            let twisted = if a[1] == ZERO { ZERO } else { self.times_nonresidue(graph, b[1]) };
            real.extend([[a[0], b[0]], [a[1], twisted]].into_iter().filter(|pair| !pair.contains(&ZERO)));
            imaginary.extend([[a[0], b[1]], [a[1], b[0]]].into_iter().filter(|pair| !pair.contains(&ZERO)));
        }
        [real, imaginary].map(|terms| self.sum(graph, &terms, wide))
    }
}

/// Whether three products a term in Fp² repay their additions, and in lanes the moves of wide values.
fn karatsuba_wins(costs: &Costs, terms: usize) -> bool {
    let wide_additions = if costs.lanes == 1 { 3 * terms } else { 3 };
    let saved = terms as f64 * (costs.product - costs.addition);
    saved > 1.6 * wide_additions as f64 * costs.addition + 16.0 * costs.transfer
}

/// x·factor by double-and-add.
pub(super) fn times(graph: &mut Graph, x: Id, factor: i64) -> Id {
    let size = factor.unsigned_abs();
    let multiple = (0..u64::BITS - size.leading_zeros()).rev().fold(ZERO, |sum, bit| {
        let double = graph.add(sum, sum);
        if size >> bit & 1 == 1 { graph.add(double, x) } else { double }
    });
    if factor < 0 { graph.sub(ZERO, multiple) } else { multiple }
}
