//! Products of long polynomials: the stored integers are multiplied modulo word-size primes by
//! number-theoretic transforms, and the explicit Chinese remainder theorem brings them back modulo p.

mod transform;

use std::ops::Range;
use std::sync::Arc;

use isogenie_kernels::wipe::Words;
use isogenie_kernels::{Mask, limbs};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};
use transform::{Factor, MAX_ORDER, Modulus, PRIME_BITS, below};

use crate::cache::Footprint;
use crate::costs::table;
use crate::form::Form;
use crate::machine::Engine;
use crate::typed::{Stored, Value};

/// Coefficients from the constant up.
type Polynomial = Stored<Vec<Value>>;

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

/// The words of a stored value, their bits, and the bits of R.
fn storage(form: &Form) -> (usize, u32, u64) {
    match form.lanes.as_ref().map(|lanes| lanes.geometry()) {
        Some(lanes) => (lanes.words, lanes.word_bits, lanes.r_bits),
        None => (form.ring.limbs(), 64, 64 * form.ring.limbs() as u64),
    }
}

impl Basis {
    fn new(form: &Form) -> Basis {
        let p = &form.ring.p;
        let (words, word_bits, r_bits) = storage(form);
        let moduli: Vec<_> = Modulus::all().take(prime_count(form)).collect();
        let total: BigUint = moduli.iter().map(|modulus| modulus.m).product();
        let scale = ((BigUint::one() << r_bits).modinv(p).unwrap_or_default() << 128u32) % p;
        let scaled = moduli.iter().map(|modulus| &total / modulus.m % p).chain([p - &total % p]);
        let rows: Vec<_> =
            scaled.map(|value| limbs::from_integer(&(value * &scale % p), form.ring.limbs())).collect();
        let weights = |modulus: &Modulus| {
            let step = modulus.power(2, word_bits.into());
            std::iter::successors(Some(modulus.power(2, 128)), |&weight| Some(modulus.product(weight, step)))
                .take(words)
                .collect()
        };
        let cofactor = |modulus: &Modulus| {
            modulus.power((&total / modulus.m % modulus.m).to_u64().unwrap_or(0), modulus.m - 2)
        };
        Basis {
            weights: moduli.iter().map(weights).collect(),
            cofactors: moduli.iter().map(cofactor).collect(),
            columns: (0..form.ring.limbs()).map(|limb| rows.iter().map(|row| row[limb]).collect()).collect(),
            p: limbs::from_integer(p, form.ring.limbs() + 1),
            moduli,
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

/// A range of the coefficients of each product of one of some polynomials by one of some others, in two
/// phases whose tasks are independent. Each polynomial is transformed once.
pub struct Convolution<'a> {
    engine: Engine<'a>,
    basis: Arc<Basis>,
    factors: [&'a [Polynomial]; 2],
    range: Range<usize>,
    size: usize,
}

/// The coefficients of a [`Convolution`] modulo one prime.
pub struct Residues(Words);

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

/// The least size at which nothing wraps around into `range`.
fn size(lengths: [usize; 2], range: &Range<usize>) -> usize {
    range
        .end
        .max(lengths[0] + lengths[1] - 1 - range.start)
        .max(lengths[0])
        .max(lengths[1])
        .max(4)
        .next_power_of_two()
}

impl<'a> Convolution<'a> {
    /// The estimated cycles of each phase for `counts` factors of these lengths, or `None` if the field or
    /// the lengths allow no transform.
    pub fn cycles(
        engine: Engine,
        counts: [usize; 2],
        lengths: [usize; 2],
        range: Range<usize>,
    ) -> Option<[f64; 2]> {
        let ring = &engine.form.ring;
        let degree = ring.modulus.degree();
        let suits = ring.scalar.is_montgomery()
            && !ring.counting
            && (degree == 1 || ring.modulus.small_square().is_some());
        if !suits || lengths.contains(&0) || range.start >= lengths[0] + lengths[1] {
            return None;
        }
        let size = Some(size(lengths, &range)).filter(|size| size.ilog2() <= MAX_ORDER)?;
        let primes = (prime_count(engine.form) * degree) as f64;
        let pairs = (counts[0] * counts[1]) as f64;
        let transform = size as f64 * table::TRANSFORM.at(size.ilog2() as usize) + table::TRANSFORM_CALL;
        let coefficients = counts[0] * lengths[0] + counts[1] * lengths[1];
        let forward = coefficients as f64 * table::RESIDUE.at(storage(engine.form).0)
            + (counts[0] + counts[1]) as f64 * transform;
        let backward = pairs * (transform + table::POINTWISE * size as f64);
        let rebuilding = primes * table::COMBINATION.at(ring.limbs()) + table::REBUILDING.at(ring.limbs());
        Some([primes * (forward + backward), pairs * range.len() as f64 * rebuilding])
    }

    /// The coefficients in `range` of every f·g, or `None` where [`Convolution::cycles`] is.
    pub fn new(
        engine: Engine<'a>,
        fs: &'a [Polynomial],
        gs: &'a [Polynomial],
        range: Range<usize>,
    ) -> Option<Self> {
        let lengths = [fs, gs].map(|list| list.iter().map(Stored::len).max().unwrap_or(0));
        Convolution::cycles(engine, [fs.len(), gs.len()], lengths, range.clone())?;
        Some(Convolution {
            engine,
            basis: basis(engine),
            factors: [fs, gs],
            size: size(lengths, &range),
            range,
        })
    }

    /// The number of primes.
    pub fn primes(&self) -> usize {
        self.basis.moduli.len()
    }

    /// The first phase, for one prime.
    pub fn residues(&self, prime: usize) -> Residues {
        let modulus = self.basis.moduli[prime];
        let weights = &self.basis.weights[prime];
        let table = self.engine.remember((prime, self.size), |engine, &(prime, size)| {
            let basis = basis(engine);
            let modulus = basis.moduli[prime];
            // The pointwise product has divided by 2^64, and the two transforms multiply by the size.
            let scale = modulus.product(modulus.power(2, 64), modulus.power(size as u64, modulus.m - 2));
            Table {
                roots: modulus.roots(size),
                scale: modulus.factor(modulus.product(scale, basis.cofactors[prime])),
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
        // A square has one factor to transform.
        let others = (!std::ptr::eq(self.factors[0], self.factors[1])).then(|| all(self.factors[1]));
        let gs = others.as_ref().unwrap_or(&fs);
        let mut h = Words::zeros(degree * self.size);
        let mut ys = Words::zeros(self.len() * degree);
        let mut unfilled = ys.chunks_exact_mut(degree);
        for (f, g) in fs.iter().flat_map(|f| gs.iter().map(move |g| (f, g))) {
            pointwise(modulus, &mut h, f, g, form.ring.modulus.small_square());
            h.chunks_exact_mut(self.size).for_each(|values| modulus.backward(values, roots));
            // The backward transform uses the same roots, and so leaves coefficient k at −k.
            let places = self.range.clone().map(|k| k.wrapping_neg() & (self.size - 1));
            for (place, parts) in places.zip(&mut unfilled) {
                for (part, y) in parts.iter_mut().enumerate() {
                    *y = below(modulus.times(h[part * self.size + place], *scale), modulus.m);
                }
            }
        }
        Residues(ys)
    }

    /// The coefficients of all the products, which follow each other with g changing fastest.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.factors[0].len() * self.factors[1].len() * self.range.len()
    }

    /// The second phase: the coefficients at these places, from the residues of every prime.
    pub fn coefficients(&self, residues: &[Residues], places: Range<usize>) -> Polynomial {
        assert_eq!(residues.len(), self.primes(), "one list of residues for each prime");
        let form = self.engine.form;
        let degree = form.ring.modulus.degree();
        let n = form.ring.limbs();
        let mut out = self.engine.list(places.len());
        out.resize(places.len());
        let mut ys = Words::zeros(self.primes() + 1);
        let mut value = Words::zeros(n + 2);
        for (index, part) in
            (places.start * degree..).zip(out.words.chunks_exact_mut(form.format.stride / degree))
        {
            ys.iter_mut().zip(residues).for_each(|(y, residues)| *y = residues.0[index]);
            self.basis.combine(&mut value, &mut ys);
            match &form.lanes {
                Some(lanes) => lanes.set_integer(part, &value[..n]),
                None => part.copy_from_slice(&value[..n]),
            }
        }
        out
    }
}
