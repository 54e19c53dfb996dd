//! What the algorithms need of a form of polynomials.

use std::ops::Range;

/// The linear operations on a list `L` of coefficients.
pub trait Lists<L> {
    fn len(&self, f: &L) -> usize;
    /// The coefficients in `range`, with zeros where `f` has none.
    fn window(&self, f: &L, range: Range<isize>) -> L;
    fn reversed(&self, f: L) -> L;
    /// f ± g·x^shift, lengthened as needed.
    fn shifted_sum(&self, f: L, g: &L, shift: usize, subtract: bool) -> L;
}

/// A bilinear map of two non-empty lists f and g.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    /// f·g.
    Full,
    /// The lowest coefficients of f·g.
    Low(usize),
    /// The sums Σⱼ f\[j\]·g\[j + t\] for t ≤ len g − len f.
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

pub type Job<P> = (Product, P, P);

pub trait Polynomials: Sized + Lists<Self::Poly> + Lists<Self::Sums> {
    type Poly: Clone;
    /// The coefficients of a product while it is being assembled.
    type Sums: Clone;
    /// What can stop a product.
    type Error;

    fn one(&self) -> Self::Poly;
    /// By a base case, or else by `karatsuba::split`. For a low product, neither factor is longer than the result.
    fn multiply(&self, product: Product, f: &Self::Poly, g: &Self::Poly) -> Result<Self::Sums, Self::Error>;
    fn finish(&self, sums: Self::Sums) -> Self::Poly;

    fn multiply_all(&self, jobs: &[Job<Self::Poly>]) -> Result<Vec<Self::Sums>, Self::Error> {
        jobs.iter().map(|(product, f, g)| self.multiply(*product, f, g)).collect()
    }

    fn product(&self, f: &Self::Poly, g: &Self::Poly) -> Result<Self::Poly, Self::Error> {
        Ok(self.finish(self.multiply(Product::Full, f, g)?))
    }

    fn middle(&self, f: &Self::Poly, g: &Self::Poly) -> Result<Self::Poly, Self::Error> {
        Ok(self.finish(self.multiply(Product::Middle, f, g)?))
    }

    /// The middle product of each f by each g, with g changing fastest.
    fn middles(&self, fs: &[Self::Poly], gs: &[Self::Poly]) -> Result<Vec<Self::Poly>, Self::Error> {
        fs.iter().flat_map(|f| gs.iter().map(|g| self.middle(f, g))).collect()
    }

    /// The lowest `len` coefficients of f·g.
    fn low(&self, f: &Self::Poly, g: &Self::Poly, len: usize) -> Result<Self::Poly, Self::Error> {
        let [f, g] = [f, g].map(|x| self.window(x, 0..self.len(x).min(len) as isize));
        Ok(self.finish(self.multiply(Product::Low(len), &f, &g)?))
    }

    /// The highest `len` coefficients of f·g.
    fn high(&self, f: &Self::Poly, g: &Self::Poly, len: usize) -> Result<Self::Poly, Self::Error> {
        Ok(self.reversed(self.low(&self.reversed(f.clone()), &self.reversed(g.clone()), len)?))
    }
}
