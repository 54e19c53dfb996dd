//! Convolutions for the scalar kernels, modulo one prime of 60 bits at a time.

use std::sync::Arc;

use isogenie_kernels::wipe::Words;
use isogenie_kernels::{Mask, limbs};
use num_bigint::BigUint;

use super::butterflies::{Factor, MAX_ORDER, Modulus, PRIME_BITS, below};
use super::prime::{Prime, multipliers};
use super::{Convolution, Phases, Polynomial, is_square};
use crate::cache::Footprint;
use crate::costs::table;
use crate::form::Form;
use crate::machine::Engine;

/// The products of a word by a residue that fit in 128 bits beside a reduction.
const RUN: usize = 14;

/// What depends on the field alone, for M the product of the primes.
struct Basis {
    moduli: Vec<Modulus>,
    /// For each prime, the weight of each stored word, times 2^128.
    weights: Vec<Vec<u64>>,
    /// (M/m)⁻¹ mod m.
    cofactors: Vec<u64>,
    /// For each limb: that limb of each M/m, then of −M, all times 2^128/R modulo p.
    columns: Vec<Vec<u64>>,
    p: Vec<u64>,
}

impl Footprint for Basis {
    fn heap_bytes(&self) -> usize {
        self.weights.heap_bytes()
            + self.columns.heap_bytes()
            + 3 * self.cofactors.heap_bytes()
            + self.p.heap_bytes()
    }
}

/// What a transform of one size modulo one prime needs.
struct Table {
    roots: Vec<Factor>,
    /// Turns its result into yₖ.
    scale: Factor,
}

impl Footprint for Table {
    fn heap_bytes(&self) -> usize {
        size_of_val(&*self.roots)
    }
}

fn basis(engine: Engine) -> Arc<Basis> {
    engine.remember((), |engine, ()| Basis::new(engine.form))
}

/// Sums of 2^MAX_ORDER products of values below 2p, times a small i², stay within a quarter of M.
fn prime_count(form: &Form) -> usize {
    (2 * form.ring.p.bits() as usize + MAX_ORDER as usize + 10).div_ceil(PRIME_BITS as usize)
}

impl Basis {
    fn new(form: &Form) -> Basis {
        let p = &form.ring.p;
        let n = form.ring.limbs();
        let primes: Vec<_> = Prime::all(PRIME_BITS, MAX_ORDER).take(prime_count(form)).collect();
        let total: BigUint = primes.iter().map(|prime| prime.0).product();
        let rows = multipliers(&primes, &total, p, 128, 64 * n as u64);
        let rows: Vec<_> = rows.iter().map(|value| limbs::from_integer(value, n)).collect();
        Basis {
            weights: primes.iter().map(|m| m.weights(m.power(2, 128), 64).take(n).collect()).collect(),
            cofactors: primes.iter().map(|prime| prime.cofactor(&total)).collect(),
            columns: (0..n).map(|limb| rows.iter().map(|row| row[limb]).collect()).collect(),
            p: limbs::from_integer(p, n + 1),
            moduli: primes.into_iter().map(Modulus::new).collect(),
        }
    }

    /// Sets `value[..=limbs]` to Σ yₖ·(M/mₖ) − α·M, over R, modulo p. The last of `ys` takes α, which is
    /// Σ yₖ/mₖ rounded; each mₖ is within 2^−20 of 2^60.
    fn combine(&self, value: &mut [u64], ys: &mut [u64]) {
        let count = self.moduli.len();
        let n = self.columns.len();
        ys[count] = (ys[..count].iter().map(|y| y >> (PRIME_BITS - 32)).sum::<u64>() + (1 << 31)) >> 32;
        let mut carry = 0u128;
        for (limb, column) in value.iter_mut().zip(&self.columns) {
            let mut low = carry;
            let mut high = 0;
            runs(ys, column, |sum| (low, high) = (low + u128::from(sum as u64), high + (sum >> 64)));
            (*limb, carry) = (low as u64, (low >> 64) + high);
        }
        (value[n], value[n + 1]) = (carry as u64, (carry >> 64) as u64);
        // Two words of Montgomery reduction take it from below 2^70·p to below 2p.
        let inverse = limbs::negated_inverse(self.p[0]);
        for _ in 0..2 {
            let quotient = value[0].wrapping_mul(inverse);
            let mut carry = quotient.carrying_mul_add(self.p[0], value[0], 0).1;
            for k in 1..=n {
                (value[k - 1], carry) = quotient.carrying_mul_add(self.p[k], value[k], carry);
            }
            (value[n], value[n + 1]) = (value[n + 1] + carry, 0);
        }
        let fits = !Mask::from(
            value.iter().zip(&self.p).fold(false, |borrow, (&x, &p)| limbs::step::<true>(x, p, borrow).1),
        );
        let mut borrow = false;
        value
            .iter_mut()
            .zip(&self.p)
            .for_each(|(x, p)| (*x, borrow) = limbs::step::<true>(*x, p & fits.word(), borrow));
    }
}

/// Hands `take` partial sums of a dot product.
#[inline(always)]
fn runs(a: &[u64], b: &[u64], mut take: impl FnMut(u128)) {
    let (a_runs, a_rest) = a.as_chunks::<RUN>();
    let (b_runs, b_rest) = b.as_chunks::<RUN>();
    for (a, b) in a_runs.iter().zip(b_runs) {
        take(dot(a, b));
    }
    if !a_rest.is_empty() {
        take(dot(a_rest, b_rest));
    }
}

#[inline(always)]
fn dot(a: &[u64], b: &[u64]) -> u128 {
    let mut sum = 0;
    for (&x, &y) in a.iter().zip(b) {
        sum += u128::from(x) * u128::from(y);
    }
    sum
}

/// The residue of each stored value, given as the first `weights.len()` words of a chunk.
#[inline(never)]
fn residues(modulus: Modulus, values: &mut [u64], words: &[u64], stride: usize, weights: &[u64]) {
    for (value, words) in values.iter_mut().zip(words.chunks(stride)) {
        let mut total = 0;
        runs(&words[..weights.len()], weights, |sum| total += u128::from(modulus.reduce(sum)));
        *value = modulus.reduce(total);
    }
}

pub struct Run<'a> {
    convolution: &'a Convolution,
    engine: Engine<'a>,
    basis: Arc<Basis>,
    factors: [&'a [Polynomial]; 2],
    size: usize,
}

/// `h = f·g/2^64` at each point, below 2m. In Fp² the real parts come first.
fn pointwise(modulus: Modulus, h: &mut [u64], f: &[u64], g: &[u64], nonresidue: Option<i64>) {
    let product = |a: u64, b: u64| u128::from(a) * u128::from(b);
    let Some(nonresidue) = nonresidue else {
        return h
            .iter_mut()
            .zip(f.iter().zip(g))
            .for_each(|(h, (&a, &b))| *h = modulus.reduce(product(a, b)));
    };
    let size = h.len() / 2;
    let twist = modulus.factor(nonresidue.rem_euclid(modulus.m as i64) as u64);
    for k in 0..size {
        let [a, b] = [f[k], f[size + k]];
        let [c, d] = [g[k], g[size + k]];
        let sums = [product(a, c) + product(b, modulus.times(d, twist)), product(a, d) + product(b, c)];
        [h[k], h[size + k]] = sums.map(|sum| below(modulus.reduce(sum), 2 * modulus.m));
    }
}

fn size(convolution: &Convolution) -> usize {
    convolution.least_size().max(4).next_power_of_two()
}

pub fn cycles(convolution: &Convolution, form: &Form) -> Option<[f64; 2]> {
    let size = Some(size(convolution)).filter(|size| size.ilog2() <= MAX_ORDER)?;
    let limbs = form.ring.limbs();
    let [f, g] = convolution.counts.map(|count| count as f64);
    let primes = (prime_count(form) * form.costs.degree) as f64;
    let transform = size as f64 * table::TRANSFORM.at(size.ilog2() as usize) + table::TRANSFORM_CALL;
    let forward = convolution.operands() as f64 * table::RESIDUE.at(limbs) + (f + g) * transform;
    let backward = f * g * (transform + table::POINTWISE * size as f64);
    let rebuilding = primes * table::COMBINATION.at(limbs) + table::REBUILDING.at(limbs);
    Some([primes * (forward + backward), convolution.total() as f64 * rebuilding])
}

impl<'a> Run<'a> {
    pub fn new(convolution: &'a Convolution, engine: Engine<'a>, factors: [&'a [Polynomial]; 2]) -> Self {
        Run { convolution, engine, basis: basis(engine), factors, size: size(convolution) }
    }
}

impl Phases for Run<'_> {
    fn groups(&self) -> usize {
        self.basis.moduli.len()
    }

    fn residues(&self, prime: usize) -> Words {
        let modulus = self.basis.moduli[prime];
        let weights = &self.basis.weights[prime];
        let table = self.engine.remember((prime, self.size), |engine, &(index, size)| {
            let basis = basis(engine);
            let modulus = basis.moduli[index];
            let prime = Prime(modulus.m);
            // The pointwise product has divided by 2^64, and the two transforms multiply by the size.
            let scale = prime.halved(prime.power(2, 64), size.ilog2());
            Table {
                roots: prime.roots(size).into_iter().map(|root| modulus.factor(root)).collect(),
                scale: modulus.factor(prime.product(scale, basis.cofactors[index])),
            }
        });
        let Table { roots, scale } = &*table;
        let form = self.engine.form;
        let degree = form.ring.modulus.degree();
        let stride = form.format.stride;
        let transformed = |f: &Polynomial| {
            let words = f.view().checked(form.format);
            let mut values = Words::zeros(degree * self.size);
            for (part, values) in values.chunks_exact_mut(self.size).enumerate() {
                residues(
                    modulus,
                    values,
                    words.get(part * stride / degree..).unwrap_or(&[]),
                    stride,
                    weights,
                );
                modulus.forward(values, roots);
            }
            values
        };
        let all = |list: &[Polynomial]| list.iter().map(transformed).collect::<Vec<_>>();
        let fs = all(self.factors[0]);
        let others = (!is_square(self.factors)).then(|| all(self.factors[1]));
        let gs = others.as_ref().unwrap_or(&fs);
        let mut h = Words::zeros(degree * self.size);
        let mut ys = Words::zeros(self.convolution.total() * degree);
        let mut unfilled = ys.chunks_exact_mut(degree);
        for (f, g) in fs.iter().flat_map(|f| gs.iter().map(move |g| (f, g))) {
            pointwise(modulus, &mut h, f, g, form.ring.modulus.small_square());
            h.chunks_exact_mut(self.size).for_each(|values| modulus.backward(values, roots));
            // The backward transform uses the same roots, and so leaves coefficient k at −k.
            let places = self.convolution.range.clone().map(|k| k.wrapping_neg() & (self.size - 1));
            for (place, parts) in places.zip(&mut unfilled) {
                for (part, y) in parts.iter_mut().enumerate() {
                    *y = below(modulus.times(h[part * self.size + place], *scale), modulus.m);
                }
            }
        }
        ys
    }

    fn rebuild(&self, out: &mut [u64], residues: &[Words], first: usize) {
        let ring = &self.engine.form.ring;
        let mut ys = Words::zeros(self.groups() + 1);
        let mut value = Words::zeros(ring.limbs() + 2);
        for (index, part) in (first * ring.modulus.degree()..).zip(out.chunks_exact_mut(ring.limbs())) {
            ys.iter_mut().zip(residues).for_each(|(y, residues)| *y = residues[index]);
            self.basis.combine(&mut value, &mut ys);
            part.copy_from_slice(&value[..ring.limbs()]);
        }
    }
}
