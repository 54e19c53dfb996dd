//! Polynomials inside a formula, with unreduced sums of products as their base case.

use std::ops::Range;

use isogenie_field::{Field, SumOfProducts, Tracer, Wide, Wire};

use super::{Job, Lists, Polynomials, Product, karatsuba};

/// The cycles that one level of Karatsuba spends on each coefficient of a factor, besides its products.
fn overhead(field: &Field) -> f64 {
    let costs = field.costs();
    (5.0 * costs.addition + 10.0 * costs.transfer) / field.degree() as f64
}

/// The longest factor that is multiplied by sums of products: the paper's 2 × 2 in degrees for INTL, and
/// none for LZYR. By default, where a quarter of the products no longer pays for Karatsuba's additions.
fn schoolbook_limit(field: &Field) -> usize {
    let term = field.costs().dot(1) - field.costs().dot(0);
    match field.sum_of_products() {
        Some(SumOfProducts::Interleaved) => 3,
        Some(_) => 1,
        None => ((4.0 * overhead(field) / term) as usize).max(1),
    }
}

/// The estimated cycles in Fp of a product of two factors of length n, without its reductions.
pub(super) fn karatsuba_cycles(field: &Field, n: f64) -> f64 {
    let (term, base) =
        (field.costs().dot(1) - field.costs().dot(0), (0.75 * schoolbook_limit(field) as f64).max(1.0));
    if n <= base {
        return n * n * term;
    }
    let linear = 2.0 * overhead(field);
    (n / base).powf(3f64.log2()) * (base * base * term + linear * base) - linear * n
}

#[derive(Clone, Copy)]
pub(crate) struct Wires<'t> {
    t: &'t Tracer,
    limit: usize,
}

impl<'t> Wires<'t> {
    pub fn new(t: &'t Tracer) -> Self {
        Wires { t, limit: schoolbook_limit(t.field()) }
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

    fn one(&self) -> Self::Poly {
        vec![self.t.constant(1)]
    }

    fn base_case(&self, product: Product, f: &Self::Poly, g: &Self::Poly) -> Option<Self::Sums> {
        let len = product.len(f.len(), g.len());
        let small = match product {
            Product::Full => f.len().min(g.len()) <= self.limit,
            Product::Low(_) => len <= 2 * self.limit || f.len().min(g.len()) == 1,
            Product::Middle => f.len().min(len) <= self.limit,
        };
        let partner = |k: usize, j: usize| {
            if product == Product::Middle { g.get(k + j) } else { g.get(k.checked_sub(j)?) }
        };
        let sum = |k| self.t.wide_dot(f.iter().enumerate().filter_map(|(j, &a)| Some((a, *partner(k, j)?))));
        small.then(|| (0..len).map(sum).collect())
    }

    fn multiply_all(&self, jobs: &[Job<Self::Poly>]) -> Vec<Self::Sums> {
        jobs.iter().map(|(product, f, g)| karatsuba::multiply(self, *product, f, g)).collect()
    }

    fn finish(&self, sums: Self::Sums) -> Self::Poly {
        sums.into_iter().map(Wide::reduce).collect()
    }
}
