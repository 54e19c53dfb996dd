//! Long polynomials, whose products are split among threads down to compiled formulas or to transforms.

use std::ops::Range;
use std::slice::from_ref;

use crate::costs::table;
use crate::ntt::Convolution;
use crate::{Compiled, Engine, Stored, Value};
use isogenie_context::{Context, Interrupted};

use super::algebra::{Job, Lists, Polynomials, Product};
use super::costs::{FORMULA, SHORT, split_cycles};
use super::karatsuba;
use super::wires::{Wires, surely};

pub type StoredPolynomial = Stored<Vec<Value>>;

/// The coefficients that one formula adds.
const CHUNK: usize = 16;

/// The algebra of stored polynomials.
#[derive(Clone, Copy)]
pub struct Long<'a> {
    pub engine: Engine<'a>,
    pub context: &'a Context<'a>,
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
            Some(convolution) => convolution.occupancy(self.engine),
            None if len <= FORMULA => self.formula(Product::Full, [len; 2]).occupancy(),
            None => self.occupancy(len.div_ceil(2)),
        }
    }

    /// The transform for the product of each f by each g, if that beats Karatsuba.
    fn transform(
        &self,
        product: Product,
        fs: &[StoredPolynomial],
        gs: &[StoredPolynomial],
    ) -> Option<Convolution> {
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
        let convolution = Convolution::new([fs.len(), gs.len()], [f, g], range);
        let [first, second] = convolution.cycles(self.engine)?;
        (first + second < split).then_some(convolution)
    }

    /// The product of each f by each g, by number-theoretic transforms.
    fn transformed(
        &self,
        product: Product,
        fs: &[StoredPolynomial],
        gs: &[StoredPolynomial],
        convolution: Convolution,
    ) -> Result<Vec<StoredPolynomial>, Interrupted> {
        // A middle product is part of the product by the reverse.
        let reverse = |f| self.reversed(self.window(f, 0..longest(fs) as isize));
        let reversed: Option<Vec<_>> = (product == Product::Middle).then(|| fs.iter().map(reverse).collect());
        let len = convolution.width();
        let all = convolution.run(self.engine, [reversed.as_deref().unwrap_or(fs), gs], self.context)?;
        if fs.len() * gs.len() == 1 {
            return Ok(vec![all]);
        }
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
        let program = |len: usize| -> Compiled<(Vec<Value>, Vec<Value>), Vec<Value>> {
            self.engine.program(subtract, &[len; 2], |t, (f, g): (Vec<_>, Vec<_>), &subtract| {
                Wires::new(t).shifted_sum(f, &g, 0, subtract)
            })
        };
        // Threads take turns at the cache, so it is asked once for all the whole chunks.
        let mut sum = None;
        for (start, chunk) in (shift..).step_by(CHUNK).zip(added.chunks(CHUNK)) {
            sum.take_if(|_| chunk.len() < CHUNK);
            let sum = sum.get_or_insert_with(|| program(chunk.len()));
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
        if let Some(convolution) = self.transform(product, from_ref(f), from_ref(g)) {
            return Ok(self.transformed(product, from_ref(f), from_ref(g), convolution)?.swap_remove(0));
        }
        let terms = f.len() * other;
        if f.len().max(other) <= FORMULA && (terms == 1 || self.engine.costs().is_brief(terms)) {
            if product == Product::Full && std::ptr::eq(f, g) {
                return self.engine.apply::<_, Vec<Value>, _>(self.context, (), f, |t, f, ()| {
                    surely(Wires::new(t).product(&f, &f))
                });
            }
            let formula = self.formula(product, [f.len(), g.len()]);
            return Ok(formula.run_in((f, g), self.context)?.get().to_stored());
        }
        karatsuba::split(self, product, f, g)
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
