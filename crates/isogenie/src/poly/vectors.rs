//! Long polynomials, whose products are split among threads down to compiled formulas or to transforms.

use std::ops::Range;

use isogenie_field::{Convolution, Field, Vector};

use super::wires::karatsuba_cycles;
use super::{Job, Lists, Polynomials, Product, Wires, karatsuba};
use crate::workers::Workers;

/// The longest factor of a product that is one formula, and so reduces each coefficient once.
const FORMULA: usize = 40;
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
    let transforms = (len > FORMULA).then(|| Convolution::cycles(field, [len; 2], 0..2 * len - 1)).flatten();
    split_cycles(field, n)
        .min(transforms.map_or(f64::MAX, |[first, second]| (first + second) / extension_factor(field)))
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    pub field: &'a Field,
    pub workers: &'a Workers<'a>,
}

impl Vectors<'_> {
    /// The product by number-theoretic transforms, if they beat a split by Karatsuba.
    fn transformed(&self, product: Product, f: &Vector, g: &Vector) -> Option<Vector> {
        let (len, lengths) = (product.len(f.len(), g.len()), [f.len(), g.len()]);
        let (range, sides, share) = match product {
            Product::Middle => (f.len() - 1..g.len(), [f.len(), len], 1.0),
            Product::Low(_) => (0..len, lengths, 0.8),
            Product::Full => (0..len, lengths, 1.0),
        };
        let (short, long) = (sides[0].min(sides[1]) as f64, sides[0].max(sides[1]) as f64);
        let split = share * long / short * split_cycles(self.field, short) * extension_factor(self.field);
        let cycles = Convolution::cycles(self.field, lengths, range.clone())
            .filter(|[first, second]| first + second < split)?;
        let reversed = (product == Product::Middle).then(|| self.reversed(f.clone()));
        let convolution = Convolution::new(self.field, reversed.as_ref().unwrap_or(f).all(), g.all(), range)?;
        let (primes, starts): (Vec<_>, Vec<_>) =
            ((0..convolution.primes()).collect(), (0..len).step_by(4 * CHUNK).collect());
        let residues = self.workers.map(&primes, |&prime| {
            self.workers.attempt(cycles[0] / primes.len() as f64, || convolution.residues(prime))
        });
        let residues: Vec<_> = residues.into_iter().flatten().collect();
        let chunk = |start: usize| convolution.coefficients(&residues, start..len.min(start + 4 * CHUNK));
        let chunks = self
            .workers
            .map(&starts, |&start| self.workers.attempt(cycles[1] / starts.len() as f64, || chunk(start)));
        let mut result = self.field.zeros(0);
        chunks.iter().flatten().for_each(|chunk| result.extend(chunk.all()));
        result.resize(len);
        Some(result)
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
            let sum = self.workers.run(
                self.field,
                &program,
                &[f.slice(shift + start..).slice(..len), g.slice(start..start + len)],
            );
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
        if self.workers.is_cancelled() {
            return Some(self.field.zeros(len));
        }
        let other = if product == Product::Middle { len } else { g.len() };
        if f.len().max(other) > FORMULA {
            return self.transformed(product, f, g);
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
        Some(self.workers.run(self.field, &program, &[f.all(), g.all()]))
    }

    fn multiply_all(&self, jobs: &[Job<Vector>]) -> Vec<Vector> {
        self.workers.map(jobs, |(product, f, g)| karatsuba::multiply(self, *product, f, g))
    }

    fn finish(&self, sums: Vector) -> Vector {
        sums
    }
}
