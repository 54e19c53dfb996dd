//! The edges of degree ℓ, from those of degree 2.
//!
//! Isogenies of degrees 2 and ℓ commute. So if j is 2-isogenous to a vertex whose ℓ-neighbours are known, those of j
//! are among their 2-neighbours, and the roots of the modular polynomial Φ(j, Y) are found by trying 3(ℓ + 1) values.

use super::modular::{self, Pair, pair};
use super::walk::Walk;
use crate::{Context, Error};

/// Fp² on pairs of words, within the bounds of [`modular`]. The inner loop needs nothing but x·y + z, and an
/// `Element`, which is made for large secret values, would spend most of its time around so small a product.
struct Words {
    p: u64,
    /// The square of the generator t.
    square: Pair,
}

impl Words {
    /// The function that takes y and z to x·y + z.
    fn multiplier(&self, x: Pair) -> impl Fn(Pair, Pair) -> Pair {
        let p = self.p;
        let x = x.map(u64::from);
        let square = self.square.map(u64::from);
        // With y = y₀ + y₁·t, the product is y₀·x + y₁·(t·x).
        let shifted = [x[1] * square[0] % p, (x[0] + x[1] * square[1]) % p];
        move |y, z| {
            [0, 1].map(|k| {
                ((u64::from(y[0]) * x[k] + u64::from(y[1]) * shifted[k] + u64::from(z[k])) % p) as u32
            })
        }
    }

    /// Φ(j, Y), from the highest coefficient down.
    fn specialise(&self, modular: &[Vec<u32>], j: Pair) -> Vec<Pair> {
        let times_j = self.multiplier(j);
        let powers = std::iter::successors(Some([1, 0]), |&power| Some(times_j(power, [0; 2])));
        let (low, high): (Vec<_>, Vec<_>) = powers.take(modular.len()).map(|[low, high]| (low, high)).unzip();
        let dot = |row: &[u32], part: &[u32]| {
            (row.iter().zip(part).map(|(&a, &b)| u64::from(a) * u64::from(b)).sum::<u64>() % self.p) as u32
        };
        modular.iter().rev().map(|row| [dot(row, &low), dot(row, &high)]).collect()
    }

    /// Divides f by Y − x, if x is a root.
    fn remove_root(&self, f: &mut Vec<Pair>, x: Pair, quotient: &mut Vec<Pair>) -> bool {
        let step = self.multiplier(x);
        let mut value = [0; 2];
        quotient.clear();
        quotient.extend(f.iter().map(|&coefficient| {
            value = step(value, coefficient);
            value
        }));
        let is_root = quotient.pop() == Some([0; 2]);
        if is_root {
            std::mem::swap(f, quotient);
        }
        is_root
    }
}

/// The estimated time of one vertex. Half of them are mirrors of the others, and cost nothing.
fn vertex_cycles(width: usize) -> f64 {
    (15 * width * (width + 10)) as f64
}

/// The estimated time of [`edges`].
pub fn cycles(count: usize, degree: usize) -> f64 {
    if degree == 2 { 0.0 } else { modular::cycles(degree) + count as f64 * vertex_cycles(degree + 1) }
}

/// The ends of the ℓ + 1 edges of each vertex in turn.
pub fn edges(walk: &Walk, degree: usize, p: u64, context: &Context) -> Result<Vec<u32>, Error> {
    if degree == 2 {
        return Ok(walk.ends.as_flattened().to_vec());
    }
    let width = degree + 1;
    let modular = modular::polynomial(degree, &walk.field, p, context)?;
    let words = Words { p, square: pair(&walk.field.generator().square()) };
    let mut ends: Vec<u32> = Vec::with_capacity(walk.pairs.len() * width);
    let mut scratch = vec![];
    for (vertex, &j) in walk.pairs.iter().enumerate() {
        context.advance(vertex_cycles(width))?;
        if let Some(partner) = walk.mirror(vertex) {
            ends.extend_from_within(partner * width..(partner + 1) * width);
            ends[vertex * width..].iter_mut().for_each(|end| *end = walk.conjugates[*end as usize]);
            continue;
        }
        let mut f = words.specialise(&modular, j);
        let mut is_root = |&end: &u32| words.remove_root(&mut f, walk.pairs[end as usize], &mut scratch);
        if vertex == 0 {
            // Nothing is known yet, so every vertex is tried.
            for end in 0..walk.pairs.len() as u32 {
                ends.extend(std::iter::repeat(end).take_while(&mut is_root));
            }
        }
        // An edge of degree ℓ and one of degree 2 span a square, whose fourth corner is a root. So each end at the
        // parent has a root among its three neighbours, and mostly just one. Further rounds find what one has missed.
        let parent = walk.ends[vertex][0] as usize;
        while ends.len() < (vertex + 1) * width {
            let before = ends.len();
            for edge in (parent * width..(parent + 1) * width).filter(|_| vertex > 0) {
                ends.extend(walk.ends[ends[edge] as usize].into_iter().find(&mut is_root));
            }
            if ends.len() == before {
                return Err(Error::Graph("a vertex does not have l + 1 edges; this is a fault of Isogenie"));
            }
        }
    }
    Ok(ends)
}
