//! Long polynomials, whose products are split among threads down to compiled formulas or to transforms.

use std::ops::Range;
use std::slice::from_ref;

use isogenie_field::{Convolution, Field, Vector};

use super::wires::karatsuba_cycles;
use super::{Job, Lists, Polynomials, Product, Wires, karatsuba};
use crate::workers::Workers;

/// The longest factor of a product that is one formula, and so reduces each coefficient once.
const FORMULA: usize = 40;
/// Transforms never win for a factor as short as this.
const SHORT: usize = 20;
/// The coefficients that one formula adds.
const CHUNK: usize = 16;

/// The cycles of one operation in the field, in operations of Fp.
pub(crate) fn extension_factor(field: &Field) -> f64 {
    if field.degree() == 2 { 2.9 } else { 1.0 }
}

/// The estimated cycles in Fp of a product of two factors of length n, by formulas alone.
fn split_cycles(field: &Field, n: f64) -> f64 {
    let costs = field.costs();
    if n <= FORMULA as f64 {
        karatsuba_cycles(field, n) + (2.0 * n - 1.0) * costs.dot(0)
    } else {
        3.0 * product_cycles(field, n / 2.0) + 4.0 * n * (3.0 * costs.addition + 15.0 + 8.0 * costs.transfer)
    }
}

/// The estimated cycles in Fp of a product of two factors of length n.
pub(crate) fn product_cycles(field: &Field, n: f64) -> f64 {
    let len = n.ceil() as usize;
    cheaper(field, n, [1, 1], [len; 2], 0..2 * len - 1)
}

/// The same for a middle product that takes one of `count` scaled remainders to one of two factors of degree n.
pub(crate) fn descent_cycles(field: &Field, n: f64, count: usize) -> f64 {
    let len = n.ceil() as usize;
    cheaper(field, n, [2, count], [len, 2 * len - 1], len - 1..2 * len - 1)
}

fn cheaper(field: &Field, n: f64, counts: [usize; 2], lengths: [usize; 2], range: Range<usize>) -> f64 {
    let transforms = (n > SHORT as f64).then(|| Convolution::cycles(field, counts, lengths, range)).flatten();
    let share = extension_factor(field) * (counts[0] * counts[1]) as f64;
    split_cycles(field, n).min(transforms.map_or(f64::MAX, |[first, second]| (first + second) / share))
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    pub field: &'a Field,
    pub workers: &'a Workers<'a>,
}

impl Vectors<'_> {
    /// The product of each f by each g, by number-theoretic transforms if they beat Karatsuba.
    fn transformed(&self, product: Product, fs: &[Vector], gs: &[Vector]) -> Option<Vec<Vector>> {
        let [f, g] = [fs, gs].map(|list| list.iter().map(Vector::len).max().unwrap_or(0));
        let len = product.len(
            fs.iter()
                .map(Vector::len)
                .fold(f, if product == Product::Middle { usize::min } else { usize::max }),
            g,
        );
        let (range, sides, share) = match product {
            Product::Middle => (f - 1..f - 1 + len, [f, len], 1.0),
            Product::Low(_) => (0..len, [f, g], 0.8),
            Product::Full => (0..len, [f, g], 1.0),
        };
        let (short, long, counts) = (sides[0].min(sides[1]), sides[0].max(sides[1]), [fs.len(), gs.len()]);
        if short <= SHORT {
            return None;
        }
        let split = (counts[0] * counts[1] * long) as f64 * share / short as f64
            * split_cycles(self.field, short as f64);
        let cycles = Convolution::cycles(self.field, counts, [f, g], range.clone());
        let [first, second] =
            cycles.filter(|[first, second]| first + second < split * extension_factor(self.field))?;
        // A middle product is part of the product by the reverse.
        let factor = |x: &Vector| {
            if product == Product::Middle { self.reversed(self.window(x, 0..f as isize)) } else { x.clone() }
        };
        let factors: Vec<_> = fs.iter().map(factor).collect();
        let convolution = Convolution::new(self.field, &factors, gs, range)?;
        let (primes, total): (Vec<_>, _) = ((0..convolution.primes()).collect(), convolution.len());
        let residues = self.workers.map(&primes, |&prime| {
            self.workers.checkpoint(first / primes.len() as f64, 0);
            convolution.residues(prime)
        });
        let starts: Vec<_> = (0..total).step_by(4 * CHUNK).collect();
        let chunks = self.workers.map(&starts, |&start| {
            self.workers.checkpoint(second / starts.len() as f64, 0);
            convolution.coefficients(&residues, start..total.min(start + 4 * CHUNK))
        });
        let mut all = self.field.zeros(0);
        chunks.into_iter().for_each(|chunk| all.extend(chunk.all()));
        let lengths = fs.iter().flat_map(|f| gs.iter().map(|g| product.len(f.len(), g.len())));
        Some(lengths.enumerate().map(|(k, own)| all.slice(k * len..k * len + own).to_vector()).collect())
    }
}

impl Lists<Vector> for Vectors<'_> {
    fn len(&self, f: &Vector) -> usize {
        f.len()
    }

    fn window(&self, f: &Vector, range: Range<isize>) -> Vector {
        let mut window = self.field.zeros(range.len().min(range.start.min(0).unsigned_abs()));
        let [start, end] = [range.start, range.end].map(|k| k.clamp(0, f.len() as isize) as usize);
        window.extend(f.slice(start..end));
        window.resize(range.len());
        window
    }

    fn reversed(&self, mut f: Vector) -> Vector {
        f.reverse();
        f
    }

    fn shifted_sum(&self, mut f: Vector, g: &Vector, shift: usize, subtract: bool) -> Vector {
        let overlap = if subtract { g.len() } else { f.len().saturating_sub(shift).min(g.len()) };
        f.resize(f.len().max(shift + g.len()));
        f.assign(shift + overlap, g.slice(overlap..));
        for start in (0..overlap).step_by(CHUNK) {
            let len = CHUNK.min(overlap - start);
            let program = self.field.program((len, subtract), |t, &(len, subtract)| {
                t.output(Wires::new(t).shifted_sum(t.input_list(len), &t.input_list(len), 0, subtract));
            });
            let sum = self
                .workers
                .run(&program, &[f.slice(shift + start..).slice(..len), g.slice(start..start + len)]);
            f.assign(shift + start, sum.all());
        }
        f
    }
}

impl Polynomials for Vectors<'_> {
    type Poly = Vector;
    type Sums = Vector;

    fn one(&self) -> Vector {
        self.field.load([&self.field.one()])
    }

    fn base_case(&self, product: Product, f: &Vector, g: &Vector) -> Option<Vector> {
        let len = product.len(f.len(), g.len());
        let other = if product == Product::Middle { len } else { g.len() };
        if f.len().max(other) > FORMULA {
            return self.transformed(product, from_ref(f), from_ref(g))?.pop();
        }
        let program = self.field.program((product, f.len(), g.len()), |t, &(product, f, g)| {
            let algebra = Wires::new(t);
            t.output(algebra.finish(karatsuba::multiply(
                &algebra,
                product,
                &t.input_list(f),
                &t.input_list(g),
            )));
        });
        Some(self.workers.run(&program, &[f.all(), g.all()]))
    }

    fn multiply_all(&self, jobs: &[Job<Vector>]) -> Vec<Vector> {
        self.workers.map(jobs, |(product, f, g)| karatsuba::multiply(self, *product, f, g))
    }

    fn middles(&self, fs: &[Vector], gs: &[Vector]) -> Vec<Vector> {
        let pairs: Vec<_> = fs.iter().flat_map(|f| gs.iter().map(move |g| (f, g))).collect();
        self.transformed(Product::Middle, fs, gs)
            .unwrap_or_else(|| self.workers.map(&pairs, |(f, g)| self.middle(f, g)))
    }

    fn finish(&self, sums: Vector) -> Vector {
        sums
    }
}
