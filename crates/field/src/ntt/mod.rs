//! Products of long polynomials: the stored integers are multiplied modulo word-size primes by
//! number-theoretic transforms, and the explicit Chinese remainder theorem brings them back modulo p.

mod transform;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};
use transform::{Factor, MAX_ORDER, Modulus, PRIME_BITS, below};

use crate::scalar::limbs;
use crate::{Field, Mask, Vector};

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

/// The roots of a transform, and the factor that turns its result into yₖ.
type Table = (Vec<Factor>, Factor);

/// Sums of 2^MAX_ORDER products of values below 2p, times a small i², stay within a quarter of M.
fn prime_count(field: &Field) -> usize {
    (2 * field.characteristic().bits() as usize + MAX_ORDER as usize + 10).div_ceil(PRIME_BITS as usize)
}

/// The words of a stored value, their bits, and the bits of R.
fn storage(field: &Field) -> (usize, u32, u64) {
    field.lane_engine().map_or((field.limbs(), 64, 64 * field.limbs() as u64), |lanes| {
        (lanes.words, lanes.word_bits, lanes.r_bits)
    })
}

impl Basis {
    fn new(field: &Field) -> Basis {
        let (p, (words, word_bits, r_bits)) = (field.characteristic(), storage(field));
        let moduli: Vec<_> = Modulus::all().take(prime_count(field)).collect();
        let total: BigUint = moduli.iter().map(|modulus| modulus.m).product();
        let scale = ((BigUint::one() << r_bits).modinv(p).unwrap_or_default() << 128u32) % p;
        let scaled = moduli.iter().map(|modulus| &total / modulus.m % p).chain([p - &total % p]);
        let rows: Vec<_> =
            scaled.map(|value| limbs::from_integer(&(value * &scale % p), field.limbs())).collect();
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
            columns: (0..field.limbs()).map(|limb| rows.iter().map(|row| row[limb]).collect()).collect(),
            p: limbs::from_integer(p, field.limbs() + 1),
            moduli,
        }
    }

    /// Sets `value[..=limbs]` to Σ yₖ·(M/mₖ) − α·M, over R, modulo p. The last of `ys` takes α, which is
    /// Σ yₖ/mₖ rounded; each mₖ is within 2^−20 of 2^60.
    fn combine(&self, value: &mut [u64], ys: &mut [u64]) {
        let (count, n) = (self.moduli.len(), self.columns.len());
        ys[count] = (ys[..count].iter().map(|y| y >> (PRIME_BITS - 32)).sum::<u64>() + (1 << 31)) >> 32;
        let mut carry = 0u128;
        for (limb, column) in value.iter_mut().zip(&self.columns) {
            let (mut low, mut high) = (carry, 0);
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
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<RUN>(), b.as_chunks::<RUN>());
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
    field: &'a Field,
    basis: Arc<Basis>,
    /// For each prime, made by its first task.
    tables: Arc<Vec<OnceLock<Table>>>,
    factors: [&'a [Vector]; 2],
    range: Range<usize>,
    size: usize,
}

/// The coefficients of a [`Convolution`] modulo one prime.
pub struct Residues(Vec<u64>);

/// `h = f·g/2^64` at each point, below 2m. In Fp² the real parts come first.
fn pointwise(modulus: Modulus, h: &mut [u64], f: &[u64], g: &[u64], nonresidue: Option<i64>) {
    let product = |a: u64, b: u64| u128::from(a) * u128::from(b);
    let Some(nonresidue) = nonresidue else {
        return h
            .iter_mut()
            .zip(f.iter().zip(g))
            .for_each(|(h, (&a, &b))| *h = modulus.reduce(product(a, b)));
    };
    let (size, twist) = (h.len() / 2, modulus.factor(nonresidue.rem_euclid(modulus.m as i64) as u64));
    for k in 0..size {
        let ([a, b], [c, d]) = ([f[k], f[size + k]], [g[k], g[size + k]]);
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
        field: &Field,
        counts: [usize; 2],
        lengths: [usize; 2],
        range: Range<usize>,
    ) -> Option<[f64; 2]> {
        let plain = field.scalar_engine().montgomery && field.count().is_none();
        if !plain
            || field.degree() == 2 && field.small_nonresidue().is_none()
            || lengths.contains(&0)
            || range.start >= lengths[0] + lengths[1]
        {
            return None;
        }
        let size = Some(size(lengths, &range)).filter(|size| size.ilog2() <= MAX_ORDER)? as f64;
        let (primes, limbs) = ((prime_count(field) * field.degree()) as f64, field.limbs() as f64);
        let (pairs, transform) = ((counts[0] * counts[1]) as f64, size * (2.6 * size.log2() + 2.0) + 100.0);
        let residues =
            (counts[0] * lengths[0] + counts[1] * lengths[1]) as f64 * (1.7 * storage(field).0 as f64 + 14.0);
        Some([
            primes
                * (residues + (counts[0] + counts[1]) as f64 * transform + pairs * (transform + 7.0 * size)),
            pairs * range.len() as f64 * (primes * (1.9 * limbs + 10.0) + 26.0 * limbs + 40.0),
        ])
    }

    /// The coefficients in `range` of every f·g, or `None` where [`Convolution::cycles`] is.
    pub fn new(field: &'a Field, fs: &'a [Vector], gs: &'a [Vector], range: Range<usize>) -> Option<Self> {
        let lengths = [fs, gs].map(|list| list.iter().map(Vector::len).max().unwrap_or(0));
        Convolution::cycles(field, [fs.len(), gs.len()], lengths, range.clone())?;
        let (basis, size) = (field.remember((), |field, _| Basis::new(field)), size(lengths, &range));
        let tables = field.remember(size, |field, _| vec![OnceLock::new(); prime_count(field)]);
        Some(Convolution { field, basis, tables, factors: [fs, gs], range, size })
    }

    /// The number of primes.
    pub fn primes(&self) -> usize {
        self.basis.moduli.len()
    }

    /// The first phase, for one prime.
    pub fn residues(&self, prime: usize) -> Residues {
        let (modulus, weights) = (self.basis.moduli[prime], &self.basis.weights[prime]);
        let (roots, scale) = self.tables[prime].get_or_init(|| {
            let scale = modulus.product(modulus.power(2, 64), modulus.power(self.size as u64, modulus.m - 2));
            (modulus.roots(self.size), modulus.factor(modulus.product(scale, self.basis.cofactors[prime])))
        });
        let (degree, stride) = (self.field.degree(), self.field.format().stride);
        let transformed = |f: &Vector| {
            let (words, mut values) = (f.all().checked(self.field.format()), vec![0; degree * self.size]);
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
        let [fs, gs] = self.factors.map(|list| list.iter().map(transformed).collect::<Vec<_>>());
        let (mut h, mut ys) = (vec![0; degree * self.size], Vec::with_capacity(self.len() * degree));
        for (f, g) in fs.iter().flat_map(|f| gs.iter().map(move |g| (f, g))) {
            pointwise(modulus, &mut h, f, g, self.field.small_nonresidue());
            h.chunks_exact_mut(self.size).for_each(|values| modulus.backward(values, roots));
            for place in self.range.clone().map(|k| k.wrapping_neg() & (self.size - 1)) {
                for part in 0..degree {
                    ys.push(below(modulus.times(h[part * self.size + place], *scale), modulus.m));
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
    pub fn coefficients(&self, residues: &[Residues], places: Range<usize>) -> Vector {
        assert_eq!(residues.len(), self.primes(), "one list of residues for each prime");
        let (degree, n, mut out) = (self.field.degree(), self.field.limbs(), self.field.zeros(0));
        let (mut ys, mut value) = (vec![0; self.primes() + 1], vec![0; n + 2]);
        out.words.reserve(places.len() * out.format.stride);
        for index in places.start * degree..places.end * degree {
            ys.iter_mut().zip(residues).for_each(|(y, residues)| *y = residues.0[index]);
            self.basis.combine(&mut value, &mut ys);
            match self.field.lane_engine() {
                Some(lanes) => lanes.extend_from_limbs(&mut out.words, &value[..n]),
                None => out.words.extend_from_slice(&value[..n]),
            }
        }
        out
    }
}
