//! Polynomials, as lists of coefficients from the constant term up. Short ones are wires inside a formula;
//! long ones are vectors, multiplied by such formulas. The algorithms are written once for both.

mod karatsuba;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod vectors;
mod wires;

use std::ops::Range;

pub(crate) use vectors::{Vectors, descent_cycles, extension_factor, product_cycles};
pub(crate) use wires::Wires;

/// The linear operations on a list `L` of coefficients.
pub(crate) trait Lists<L> {
    fn len(&self, f: &L) -> usize;
    /// The coefficients in `range`, with zeros where `f` has none.
    fn window(&self, f: &L, range: Range<isize>) -> L;
    fn reversed(&self, f: L) -> L;
    /// f ± g·x^shift, lengthened as needed.
    fn shifted_sum(&self, f: L, g: &L, shift: usize, subtract: bool) -> L;
}

/// A bilinear map of two non-empty lists f and g.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Product {
    /// f·g.
    Full,
    /// The lowest coefficients of f·g.
    Low(usize),
    /// The sums Σⱼ f[j]·g[j + t] for t ≤ len g − len f.
    Middle,
}

impl Product {
    pub fn len(self, f: usize, g: usize) -> usize {
        match self {
            Product::Full => f + g - 1,
            Product::Low(len) => len,
            Product::Middle => g + 1 - f,
        }
    }
}

pub(crate) type Job<P> = (Product, P, P);

pub(crate) trait Polynomials: Sized + Lists<Self::Poly> + Lists<Self::Sums> {
    type Poly: Clone;
    /// The coefficients of a product while it is being assembled.
    type Sums: Clone;

    fn one(&self) -> Self::Poly;
    /// The product, unless it is better split first. It takes every product of two factors of length 1.
    fn base_case(&self, product: Product, f: &Self::Poly, g: &Self::Poly) -> Option<Self::Sums>;
    /// [`karatsuba::multiply`] of each.
    fn multiply_all(&self, jobs: &[Job<Self::Poly>]) -> Vec<Self::Sums>;
    fn finish(&self, sums: Self::Sums) -> Self::Poly;

    fn product(&self, f: &Self::Poly, g: &Self::Poly) -> Self::Poly {
        self.finish(karatsuba::multiply(self, Product::Full, f, g))
    }

    fn middle(&self, f: &Self::Poly, g: &Self::Poly) -> Self::Poly {
        self.finish(karatsuba::multiply(self, Product::Middle, f, g))
    }

    /// The middle product of each f by each g, with g changing fastest.
    fn middles(&self, fs: &[Self::Poly], gs: &[Self::Poly]) -> Vec<Self::Poly> {
        fs.iter().flat_map(|f| gs.iter().map(|g| self.middle(f, g))).collect()
    }

    fn low(&self, f: &Self::Poly, g: &Self::Poly, len: usize) -> Self::Poly {
        let [f, g] = [f, g].map(|x| self.window(x, 0..self.len(x).min(len) as isize));
        self.finish(karatsuba::multiply(self, Product::Low(len), &f, &g))
    }

    /// The highest `len` coefficients of f·g.
    fn high(&self, f: &Self::Poly, g: &Self::Poly, len: usize) -> Self::Poly {
        self.reversed(self.low(&self.reversed(f.clone()), &self.reversed(g.clone()), len))
    }
}
