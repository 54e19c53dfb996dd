//! Polynomials inside a formula, with unreduced sums of products as their base case.

use std::convert::Infallible;
use std::ops::Range;

use crate::{Tracer, Wide, Wire};

use super::algebra::{Lists, Polynomials, Product};
use super::costs::schoolbook_limit;
use super::karatsuba;
use super::tree::balanced;

/// The result of an operation on wires, which nothing can stop.
pub fn surely<T>(result: Result<T, Infallible>) -> T {
    let Ok(value) = result;
    value
}

/// The algebra of polynomials on wires.
#[derive(Clone, Copy)]
pub struct Wires<'t> {
    t: &'t Tracer,
    limit: usize,
}

impl<'t> Wires<'t> {
    pub fn new(t: &'t Tracer) -> Self {
        Wires { t, limit: schoolbook_limit(t.costs()) }
    }

    /// The product of a non-empty list.
    pub fn product_of(&self, factors: &[Vec<Wire<'t>>]) -> Vec<Wire<'t>> {
        balanced(factors, &|f, g| surely(self.product(&f, &g)))
    }
}

macro_rules! lists {
    ($value:ident, |$t:ident| $zero:expr) => {
        impl<'t> Lists<Vec<$value<'t>>> for Wires<'t> {
            fn len(&self, f: &Vec<$value<'t>>) -> usize {
                f.len()
            }

            fn window(&self, f: &Vec<$value<'t>>, range: Range<isize>) -> Vec<$value<'t>> {
                let $t = self.t;
                range.map(|k| f.get(k as usize).copied().unwrap_or_else(|| $zero)).collect()
            }

            fn reversed(&self, f: Vec<$value<'t>>) -> Vec<$value<'t>> {
                f.into_iter().rev().collect()
            }

            fn shifted_sum(
                &self,
                mut f: Vec<$value<'t>>,
                g: &Vec<$value<'t>>,
                shift: usize,
                subtract: bool,
            ) -> Vec<$value<'t>> {
                let $t = self.t;
                f.resize_with(f.len().max(shift + g.len()), || $zero);
                f[shift..].iter_mut().zip(g).for_each(|(a, &b)| *a = if subtract { *a - b } else { *a + b });
                f
            }
        }
    };
}
lists!(Wire, |t| t.dot([]));
lists!(Wide, |t| t.wide_dot([]));

impl<'t> Polynomials for Wires<'t> {
    type Poly = Vec<Wire<'t>>;
    type Sums = Vec<Wide<'t>>;
    type Error = Infallible;

    fn one(&self) -> Self::Poly {
        vec![self.t.constant(1)]
    }

    fn multiply(&self, product: Product, f: &Self::Poly, g: &Self::Poly) -> Result<Self::Sums, Infallible> {
        let len = product.len(f.len(), g.len());
        let small = match product {
            Product::Full => f.len().min(g.len()) <= self.limit,
            Product::Low(_) => len <= 2 * self.limit || f.len().min(g.len()) == 1,
            Product::Middle => f.len().min(len) <= self.limit,
        };
        if product == Product::Full && f.len() <= 2 * self.limit && self.t.are_same(f, g) {
            // The two products of different coefficients are one, so sums stay ahead of Karatsuba for longer.
            let term = |i: usize, j: usize| Some((if i < j { f[i].times(2) } else { f[i] }, *f.get(j)?));
            return Ok((0..len)
                .map(|k| self.t.wide_dot((0..=k / 2).filter_map(|i| term(i, k - i))))
                .collect());
        }
        let partner = |k: usize, j: usize| {
            if product == Product::Middle { g.get(k + j) } else { g.get(k.checked_sub(j)?) }
        };
        let sum = |k| self.t.wide_dot(f.iter().enumerate().filter_map(|(j, &a)| Some((a, *partner(k, j)?))));
        if small { Ok((0..len).map(sum).collect()) } else { karatsuba::split(self, product, f, g) }
    }

    fn finish(&self, sums: Self::Sums) -> Self::Poly {
        sums.into_iter().map(Wide::reduce).collect()
    }
}
