//! Long polynomials, whose products are split among threads down to compiled formulas or to transforms.

use std::ops::Range;
use std::slice::from_ref;

use crate::costs::table;
use crate::{Compiled, Convolution, Engine, Stored, Value};
use isogenie_context::{Context, Interrupted};

use super::algebra::{Job, Lists, Polynomials, Product};
use super::costs::{FORMULA, SHORT, split_cycles};
use super::karatsuba;
use super::wires::{Wires, surely};

pub type StoredPolynomial = Stored<Vec<Value>>;

/// The coefficients that one formula adds.
const CHUNK: usize = 16;
/// The coefficients that one task rebuilds from their residues.
const REBUILT: usize = 64;

/// The algebra of stored polynomials.
#[derive(Clone, Copy)]
pub struct Long<'a> {
    pub engine: Engine<'a>,
    pub context: &'a Context<'a>,
}

/// The coefficients of a convolution that a product needs, and the cycles of its two phases.
struct Transform {
    range: Range<usize>,
    cycles: [f64; 2],
}

fn longest(list: &[StoredPolynomial]) -> usize {
    list.iter().map(Stored::len).max().unwrap_or(0)
}

impl Long<'_> {
    /// A product as one program.
    fn formula(
        &self,
        product: Product,
        lengths: [usize; 2],
    ) -> Compiled<(Vec<Value>, Vec<Value>), Vec<Value>> {
        self.engine.program(product, &lengths, |t, (f, g), &product| {
            let algebra = Wires::new(t);
            algebra.finish(surely(algebra.multiply(product, &f, &g)))
        })
    }

    /// The share of the lanes that work in a product of two polynomials over Fp of this length.
    pub(crate) fn occupancy(&self, len: usize) -> f64 {
        let mut f = self.engine.list(len);
        f.resize(len);
        match self.transform(Product::Full, from_ref(&f), from_ref(&f)) {
            _ if len <= FORMULA => self.formula(Product::Full, [len; 2]).occupancy(),
            Some(_) => 1.0 / self.engine.lanes() as f64,
            None => self.occupancy(len.div_ceil(2)),
        }
    }

    /// The transform for the product of each f by each g, if that beats Karatsuba.
    fn transform(
        &self,
        product: Product,
        fs: &[StoredPolynomial],
        gs: &[StoredPolynomial],
    ) -> Option<Transform> {
        let [f, g] = [fs, gs].map(longest);
        // The shortest f has the longest middle product.
        let len =
            product.len(if product == Product::Middle { fs.iter().map(Stored::len).min()? } else { f }, g);
        let (range, sides, share) = match product {
            Product::Middle => (f - 1..f - 1 + len, [f, len], 1.0),
            Product::Low(_) => (0..len, [f, g], table::LOW_PRODUCT),
            Product::Full => (0..len, [f, g], 1.0),
        };
        let short = sides[0].min(sides[1]);
        if short <= SHORT {
            return None;
        }
        // Karatsuba takes an oblong product as so many square ones.
        let squares = (fs.len() * gs.len() * sides[0].max(sides[1])) as f64 * share / short as f64;
        let split =
            squares * split_cycles(self.engine, short as f64) * self.engine.costs().extension_factor();
        let cycles = Convolution::cycles(self.engine, [fs.len(), gs.len()], [f, g], range.clone())?;
        (cycles[0] + cycles[1] < split).then_some(Transform { range, cycles })
    }

    /// The product of each f by each g, by number-theoretic transforms.
    fn transformed(
        &self,
        product: Product,
        fs: &[StoredPolynomial],
        gs: &[StoredPolynomial],
        Transform { range, cycles }: Transform,
    ) -> Result<Vec<StoredPolynomial>, Interrupted> {
        // A middle product is part of the product by the reverse.
        let reverse = |f| self.reversed(self.window(f, 0..longest(fs) as isize));
        let reversed: Option<Vec<_>> = (product == Product::Middle).then(|| fs.iter().map(reverse).collect());
        let len = range.len();
        let convolution = Convolution::new(self.engine, reversed.as_deref().unwrap_or(fs), gs, range);
        let convolution = convolution.expect("it has a cost");
        let primes: Vec<_> = (0..convolution.primes()).collect();
        let residues = self.context.map(&primes, |&prime| {
            self.context.advance(cycles[0] / primes.len() as f64).map(|()| convolution.residues(prime))
        })?;
        let total = convolution.len();
        let starts: Vec<_> = (0..total).step_by(REBUILT).collect();
        let chunks = self.context.map(&starts, |&start| {
            let places = start..total.min(start + REBUILT);
            self.context
                .advance(cycles[1] / starts.len() as f64)
                .map(|()| convolution.coefficients(&residues, places))
        })?;
        let mut all = self.engine.list(total);
        chunks.into_iter().for_each(|chunk| all.extend(&chunk));
        let lengths = fs.iter().flat_map(|f| gs.iter().map(|g| product.len(f.len(), g.len())));
        Ok(all.view().chunks(len).zip(lengths).map(|(padded, own)| padded.slice(..own).to_stored()).collect())
    }
}

impl Lists<StoredPolynomial> for Long<'_> {
    fn len(&self, f: &StoredPolynomial) -> usize {
        f.len()
    }

    fn window(&self, f: &StoredPolynomial, range: Range<isize>) -> StoredPolynomial {
        let mut window = self.engine.list(range.len());
        window.resize(range.len().min(range.start.min(0).unsigned_abs()));
        let [start, end] = [range.start, range.end].map(|k| k.clamp(0, f.len() as isize) as usize);
        window.extend(f.slice(start..end));
        window.resize(range.len());
        window
    }

    fn reversed(&self, mut f: StoredPolynomial) -> StoredPolynomial {
        f.reverse();
        f
    }

    fn shifted_sum(
        &self,
        mut f: StoredPolynomial,
        g: &StoredPolynomial,
        shift: usize,
        subtract: bool,
    ) -> StoredPolynomial {
        // Where f has ended, a sum is a copy.
        let overlap = if subtract { g.len() } else { f.len().saturating_sub(shift).min(g.len()) };
        let [added, copied] = g.view().split_at(overlap);
        f.resize(f.len().max(shift + g.len()));
        f.slice_mut(shift + overlap..shift + g.len()).assign(copied);
        for (start, chunk) in (shift..).step_by(CHUNK).zip(added.chunks(CHUNK)) {
            let sum: Compiled<(Vec<Value>, Vec<Value>), Vec<Value>> =
                self.engine.program(subtract, &[chunk.len(); 2], |t, (f, g): (Vec<_>, Vec<_>), &subtract| {
                    Wires::new(t).shifted_sum(f, &g, 0, subtract)
                });
            let degrees = start..start + chunk.len();
            let sum = sum.run((f.slice(degrees.clone()), chunk));
            f.slice_mut(degrees).assign(sum.get());
        }
        f
    }
}

impl Polynomials for Long<'_> {
    type Poly = StoredPolynomial;
    type Sums = StoredPolynomial;
    type Error = Interrupted;

    fn one(&self) -> StoredPolynomial {
        let one: Compiled<[Value; 0], Vec<Value>> =
            self.engine.program((), &[], |t, _, ()| vec![t.constant(1)]);
        one.run(&self.engine.zero::<[Value; 0]>()).get().to_stored()
    }

    fn multiply(
        &self,
        product: Product,
        f: &StoredPolynomial,
        g: &StoredPolynomial,
    ) -> Result<StoredPolynomial, Interrupted> {
        let other = if product == Product::Middle { product.len(f.len(), g.len()) } else { g.len() };
        if self.substitution_wins(product, [f.len(), g.len()]) {
            return self.substituted(product, f, g);
        }
        let terms = f.len() * other;
        if f.len().max(other) <= FORMULA && (terms == 1 || self.engine.costs().is_brief(terms)) {
            let formula = self.formula(product, [f.len(), g.len()]);
            return Ok(formula.run_in((f, g), self.context)?.get().to_stored());
        }
        match self.transform(product, from_ref(f), from_ref(g)) {
            Some(transform) => {
                Ok(self.transformed(product, from_ref(f), from_ref(g), transform)?.swap_remove(0))
            }
            None => karatsuba::split(self, product, f, g),
        }
    }

    fn multiply_all(&self, jobs: &[Job<StoredPolynomial>]) -> Result<Vec<StoredPolynomial>, Interrupted> {
        self.context.map(jobs, |(product, f, g)| self.multiply(*product, f, g))
    }

    fn middles(
        &self,
        fs: &[StoredPolynomial],
        gs: &[StoredPolynomial],
    ) -> Result<Vec<StoredPolynomial>, Interrupted> {
        if let Some(transform) = self.transform(Product::Middle, fs, gs) {
            return self.transformed(Product::Middle, fs, gs, transform);
        }
        let pairs: Vec<_> = fs.iter().flat_map(|f| gs.iter().map(move |g| (f, g))).collect();
        self.context.map(&pairs, |(f, g)| self.middle(f, g))
    }

    fn finish(&self, sums: StoredPolynomial) -> StoredPolynomial {
        sums
    }
}
