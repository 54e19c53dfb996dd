//! Long polynomials, whose products are split among threads down to compiled formulas.

use std::ops::Range;

use isogenie_field::{Field, Vector};

use super::wires::karatsuba_cycles;
use super::{Job, Lists, Polynomials, Product, Wires, karatsuba};
use crate::workers::Workers;

/// The longest factor of a product that is one formula, and so reduces each coefficient once.
const FORMULA: usize = 40;
/// The coefficients that one formula adds.
const CHUNK: usize = 16;

/// The estimated cycles in Fp of a product of two factors of length n.
pub(crate) fn product_cycles(field: &Field, n: f64) -> f64 {
    let costs = field.costs();
    if n <= FORMULA as f64 {
        karatsuba_cycles(field, n) + (2.0 * n - 1.0) * costs.dot(0)
    } else {
        3.0 * product_cycles(field, n / 2.0) + 4.0 * n * (4.0 * costs.addition + 10.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    pub field: &'a Field,
    pub workers: &'a Workers<'a>,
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
        (f.len().max(other) <= FORMULA).then(|| {
            let program = self.field.program((product, f.len(), g.len()), |t, &(product, f, g)| {
                let algebra = Wires::new(t);
                t.output(algebra.finish(karatsuba::multiply(
                    &algebra,
                    product,
                    &t.input_list(f),
                    &t.input_list(g),
                )));
            });
            self.workers.run(self.field, &program, &[f.all(), g.all()])
        })
    }

    fn multiply_all(&self, jobs: &[Job<Vector>]) -> Vec<Vector> {
        self.workers.map(jobs, |(product, f, g)| karatsuba::multiply(self, *product, f, g))
    }

    fn finish(&self, sums: Vector) -> Vector {
        sums
    }
}
