//! Lowers a sum of products in an extension as one of polynomials, whose high coefficients the modulus then folds back.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;

use num_bigint::BigUint;

use super::graph::{Id, ZERO};
use super::lowering::{Lowering, Parts};
use crate::poly::{Lists, Polynomials, Product, karatsuba, surely};
use crate::ring::Coefficient;

/// A coefficient before its sum of products is made.
#[derive(Clone, Default)]
struct Pending {
    terms: Vec<[Id; 2]>,
    /// A reduced value to add.
    rest: Id,
}

/// The coefficients without the zeros at the top.
fn trimmed(parts: &[Id]) -> &[Id] {
    &parts[..parts.iter().rposition(|&part| part != ZERO).map_or(0, |last| last + 1)]
}

impl Lowering<'_> {
    /// Σ a·b.
    pub(super) fn convolution(&mut self, terms: &[[&[Id]; 2]], wide: bool) -> Parts {
        let k = self.form.ring.modulus.degree();
        let mut sums = vec![Pending::default(); 2 * k - 1];
        for [a, b] in terms.iter().map(|pair| pair.map(trimmed)) {
            if a.len().min(b.len()) <= self.form.costs.longest_schoolbook() {
                self.add_terms(&mut sums, a, b);
            } else {
                let product = surely(Coefficients(RefCell::new(self)).product(&a.to_vec(), &b.to_vec()));
                sums.iter_mut()
                    .zip(product)
                    .for_each(|(sum, part)| sum.rest = self.graph.add(sum.rest, part));
            }
        }
        if self.form.ring.modulus.is_sparse() {
            self.fold_in_turn(&mut sums);
        } else {
            self.fold_at_once(&mut sums);
        }
        sums.into_iter().map(|sum| self.close(sum, wide)).collect()
    }

    /// The terms of a·b. In a square the two products of different coefficients are one.
    fn add_terms(&mut self, sums: &mut [Pending], a: &[Id], b: &[Id]) {
        let is_square = a == b;
        for (i, &left) in a.iter().enumerate() {
            for (j, &right) in b.iter().enumerate().skip(if is_square { i } else { 0 }) {
                let left = if is_square && j > i { self.graph.add(left, left) } else { left };
                sums[i + j].terms.extend((left != ZERO && right != ZERO).then_some([left, right]));
            }
        }
    }

    fn close(&mut self, mut sum: Pending, wide: bool) -> Id {
        if wide && sum.rest != ZERO {
            // Only a product makes a value wide.
            sum.terms.push([std::mem::take(&mut sum.rest), self.graph.constant(1u32.into())]);
        }
        let products = self.sum(&sum.terms, wide);
        self.graph.add(products, sum.rest)
    }

    /// Folds the coefficients from the highest down to t^k, each by the few terms of the rule.
    fn fold_in_turn(&mut self, sums: &mut Vec<Pending>) {
        let rule = &self.form.ring.modulus.0;
        for shift in (0..rule.len() - 1).rev() {
            let top = sums.pop().map_or(ZERO, |top| self.close(top, false));
            for (sum, coefficient) in sums[shift..].iter_mut().zip(rule).filter(|_| top != ZERO) {
                match coefficient {
                    &Coefficient::Small(factor) => {
                        let multiple = self.graph.times(top, factor);
                        sum.rest = self.graph.add(sum.rest, multiple);
                    }
                    Coefficient::Large(factor) => sum.terms.push([top, self.graph.constant(factor.clone())]),
                }
            }
        }
    }

    /// Folds each coefficient from t^k on by the remainder of its power. None waits for another, so they share lanes.
    fn fold_at_once(&mut self, sums: &mut Vec<Pending>) {
        let k = self.form.ring.modulus.degree();
        for (index, top) in sums.split_off(k).into_iter().enumerate() {
            let top = self.close(top, false);
            if top != ZERO {
                let row = &self.high_powers()[index * k..][..k];
                let factors = sums.iter_mut().zip(row).filter(|&(_, &factor)| factor != ZERO);
                factors.for_each(|(sum, &factor)| sum.terms.push([top, factor]));
            }
        }
    }

    /// The coefficients of t^k, …, t^(2k−2), as constants.
    fn high_powers(&mut self) -> &[Id] {
        if self.powers.is_empty() {
            let ring = &self.form.ring;
            let rule = ring.modulus.residues(&ring.p);
            let mut power = rule.clone();
            for _ in 1..rule.len() {
                self.powers.extend(power.iter().map(|c| self.graph.constant(c.clone())));
                let top = power.pop().expect("the degree is positive");
                power.insert(0, BigUint::ZERO);
                power.iter_mut().zip(&rule).for_each(|(c, factor)| *c = (&*c + &top * factor) % &ring.p);
            }
        }
        self.powers
    }
}

/// The algebra of polynomials over Fp inside a graph. Its sums are reduced: one call of a kernel makes such a sum,
/// and a wide one takes two for each term.
struct Coefficients<'a, 'b>(RefCell<&'a mut Lowering<'b>>);

impl Lists<Vec<Id>> for Coefficients<'_, '_> {
    fn len(&self, f: &Vec<Id>) -> usize {
        f.len()
    }

    fn window(&self, f: &Vec<Id>, range: Range<isize>) -> Vec<Id> {
        range.map(|index| f.get(index as usize).copied().unwrap_or(ZERO)).collect()
    }

    fn reversed(&self, f: Vec<Id>) -> Vec<Id> {
        f.into_iter().rev().collect()
    }

    fn shifted_sum(&self, mut f: Vec<Id>, g: &Vec<Id>, shift: usize, subtract: bool) -> Vec<Id> {
        let graph = &mut self.0.borrow_mut().graph;
        f.resize(f.len().max(shift + g.len()), ZERO);
        for (a, &b) in f[shift..].iter_mut().zip(g) {
            *a = if subtract { graph.sub(*a, b) } else { graph.add(*a, b) };
        }
        f
    }
}

impl Polynomials for Coefficients<'_, '_> {
    type Poly = Vec<Id>;
    type Sums = Vec<Id>;
    type Error = Infallible;

    fn one(&self) -> Vec<Id> {
        vec![self.0.borrow_mut().graph.constant(1u32.into())]
    }

    fn multiply(&self, product: Product, f: &Vec<Id>, g: &Vec<Id>) -> Result<Vec<Id>, Infallible> {
        assert_eq!(product, Product::Full, "a full product splits into full ones");
        if f.len().min(g.len()) > self.0.borrow().form.costs.longest_schoolbook() {
            return karatsuba::split(self, product, f, g);
        }
        let mut lowering = self.0.borrow_mut();
        let mut sums = vec![Pending::default(); product.len(f.len(), g.len())];
        lowering.add_terms(&mut sums, f, g);
        Ok(sums.into_iter().map(|sum| lowering.close(sum, false)).collect())
    }

    fn finish(&self, sums: Vec<Id>) -> Vec<Id> {
        sums
    }
}
