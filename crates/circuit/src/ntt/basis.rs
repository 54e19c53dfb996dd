//! The primes for lanes, of 30 bits with AVX2 and of 50 with IFMA, and the ways to their residues and back.

use std::sync::Arc;

use isogenie_kernels::lanes::transform::RESIDUE_BLOCK;
use isogenie_kernels::lanes::{Lanes, in_words};
use isogenie_kernels::limbs::negated_inverse;
use isogenie_kernels::wipe::Words;
use num_bigint::BigUint;

use super::prime::{Prime, multipliers};
use crate::cache::Footprint;
use crate::costs::table;
use crate::form::Form;
use crate::machine::Engine;
use crate::scratch::Aligned;

/// log₂ of the most rows that each basis serves. Primes of 30 bits are too few for the last to serve every p.
const ORDERS: [u32; 4] = [8, 12, 15, 18];
/// The rows whose roots a basis keeps.
pub const KEPT_ROWS: usize = 1 << ORDERS[0];

/// The constants of the primes that share a register.
pub struct Group {
    pub primes: Vec<Prime>,
    pub moduli: Vec<u64>,
    /// Those of the digits of a coefficient.
    pub weights: Aligned,
    pub roots: Aligned,
    /// For each log₂ of the rows, the factor that turns a result into yₖ = result·(M/mₖ)⁻¹.
    pub scales: Vec<Vec<u64>>,
    /// The factors i² and 1.
    pub twists: [Vec<u64>; 2],
}

/// What depends on the field and the order alone.
pub struct Basis {
    pub groups: Vec<Group>,
    /// How many of the primes are needed. The others fill the last register.
    pub needed: usize,
    /// That of `Transforms::rebuild`.
    pub table: Vec<u64>,
}

impl Footprint for Basis {
    fn heap_bytes(&self) -> usize {
        let bytes =
            |group: &Group| group.weights.heap_bytes() + group.roots.heap_bytes() + group.scales.heap_bytes();
        self.groups.iter().map(bytes).sum::<usize>() + self.table.heap_bytes()
    }
}

/// With M of more bits than this, a coefficient of a product is within M/4 of zero. It is a sum of fewer than
/// 2^(order + 4) products of values below 2p, each times at most 1 + |i²|.
fn result_bits(form: &Form, order: u32) -> u64 {
    let twist = form.ring.modulus.small_square().map_or(0, |square| square.unsigned_abs().ilog2() + 1);
    2 * (form.ring.p.bits() + 1) + u64::from(order + 4 + twist + 2)
}

/// The order for so many rows, and an estimate of the primes that it needs, if there are enough.
pub fn order_and_primes(form: &Form, kernels: &Lanes, rows: usize) -> Option<(u32, usize)> {
    let order = ORDERS.into_iter().find(|&order| rows <= 1 << order)?;
    let bits = kernels.transforms().multiplier_bits() - 2;
    let primes = (result_bits(form, order) as f64 / (f64::from(bits) - 0.1)).ceil() as usize;
    // About one candidate in 0.35·bits is prime. Taking under half of those keeps each within two bits of the largest.
    (primes as u64 * u64::from(bits) <= 1 << (bits - order)).then_some((order, primes))
}

/// The register of one residue for each prime, and then that of their quotients.
fn factor(primes: &[Prime], bits: u32, residue: impl Fn(usize) -> u64) -> impl Iterator<Item = u64> {
    let lanes = primes.len();
    (0..2 * lanes).map(move |k| {
        if k < lanes { residue(k) } else { primes[k - lanes].quotient(residue(k - lanes), bits) }
    })
}

/// The factors that a transform of so many rows multiplies by.
pub fn roots(primes: &[Prime], bits: u32, rows: usize) -> Aligned {
    let each: &Vec<_> = &primes.iter().map(|prime| prime.roots(rows)).collect();
    let words = (0..rows / 2).flat_map(|index| factor(primes, bits, move |lane| each[lane][index]));
    Aligned::collect(rows * primes.len(), words)
}

impl Group {
    fn new(primes: &[Prime], form: &Form, kernels: &Lanes, total: &BigUint, order: u32) -> Self {
        let geometry = kernels.geometry();
        let transforms = kernels.transforms();
        let bits = transforms.multiplier_bits();
        let inverses = primes.iter().map(|prime| negated_inverse(prime.0) & ((1 << bits) - 1));
        let mut weights: Vec<_> = primes.iter().map(|prime| prime.weights(1, digit_bits(kernels))).collect();
        let weights = (0..).map_while(|index| weights[index % primes.len()].next());
        let scale = |prime: &Prime| {
            prime.product(prime.power(2, transforms.lost_bits().into()), prime.cofactor(total))
        };
        let scales: Vec<_> = primes.iter().map(scale).collect();
        let scaled = |log| factor(primes, bits, |lane| primes[lane].halved(scales[lane], log)).collect();
        let twist =
            |n: i64| factor(primes, bits, |lane| n.rem_euclid(primes[lane].0 as i64) as u64).collect();
        Group {
            primes: primes.into(),
            moduli: primes.iter().map(|prime| prime.0).chain(inverses).collect(),
            weights: Aligned::collect(geometry.digits * primes.len(), weights),
            roots: roots(primes, bits, KEPT_ROWS),
            scales: (0..=order).map(scaled).collect(),
            twists: [form.ring.modulus.small_square().unwrap_or(1), 1].map(twist),
        }
    }
}

fn digit_bits(kernels: &Lanes) -> u32 {
    kernels.geometry().word_bits / kernels.geometry().split as u32
}

pub fn basis(engine: Engine, order: u32) -> Arc<Basis> {
    engine.remember(order, |engine, &order| {
        let form = engine.form;
        let kernels = form.lanes.as_deref().expect("the engine has lanes");
        let geometry = kernels.geometry();
        let bits = kernels.transforms().multiplier_bits();
        let digit = digit_bits(kernels);
        let mut all = Prime::all(bits - 2, order);
        let mut primes = Vec::new();
        let mut total = BigUint::from(1u32);
        let mut needed = 0;
        while total.bits() <= result_bits(form, order) || !primes.len().is_multiple_of(geometry.count) {
            needed += usize::from(total.bits() <= result_bits(form, order));
            let prime = all.next().expect("an order is chosen only if it has enough primes");
            total *= prime.0;
            primes.push(prime);
        }
        let rows = kernels.transforms().table_rows(geometry.digits);
        let multipliers = multipliers(&primes, &total, &form.ring.p, 2 * digit, geometry.r_bits);
        let mut digits: Vec<_> = multipliers.iter().map(|value| in_words(value, digit, rows - 1)).collect();
        let excess = digits.pop().expect("−M is the last");
        let mut table: Vec<_> = primes.iter().map(|prime| prime.quotient(1, digit + bits - 12)).collect();
        table.extend((0..rows - 1).flat_map(|row| digits.iter().map(move |own| own[row])));
        table.extend(&excess[..geometry.digits]);
        let group = |primes| Group::new(primes, form, kernels, &total, order);
        Basis { groups: primes.chunks(geometry.count).map(group).collect(), needed, table }
    })
}

/// The estimated cycles of taking a value in Fp to its residues in so many groups, and of rebuilding it.
pub fn conversion_cycles(form: &Form, kernels: &Lanes, groups: usize) -> [f64; 2] {
    let digits = kernels.geometry().digits;
    // Either way, each group's register is multiplied by each digit.
    let products =
        groups as f64 * (digits as f64 * form.costs.features.family.weights[0][0] + table::LANE_ROW);
    table::LANE_CONVERSION.map(|rest| products + rest.at(digits))
}

/// The digits of some stored values in Fp, with zeros up to at least `len` values in whole blocks.
pub fn split<'a>(values: impl Iterator<Item = &'a [u64]>, len: usize, kernels: &Lanes) -> Words {
    let geometry = kernels.geometry();
    let bits = digit_bits(kernels);
    let mut digits = Words::zeros(len.next_multiple_of(RESIDUE_BLOCK) * geometry.digits);
    for (digits, value) in digits.chunks_exact_mut(geometry.digits).zip(values) {
        let words = &value[..geometry.words];
        if geometry.split == 1 {
            digits.copy_from_slice(words);
            continue;
        }
        let (pairs, last) = digits.as_chunks_mut();
        pairs.iter_mut().zip(words).for_each(|(pair, word)| *pair = [word & ((1 << bits) - 1), word >> bits]);
        last.iter_mut().for_each(|digit| *digit = words[geometry.words - 1]);
    }
    digits
}
