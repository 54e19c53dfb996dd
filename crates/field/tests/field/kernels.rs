//! Each kernel at each size, on values and primes that stress its carries.

use std::iter::successors;
use std::ops::{Add, Mul, Sub};

use isogenie_field::Field;
use isogenie_field::circuit::{Tracer, Value, Wire};
use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::{Rng, backends, prime_below};

/// Values whose stored forms are extreme, for each Montgomery constant in use.
fn values(p: &BigUint, rng: &mut Rng) -> Vec<BigUint> {
    let mut values =
        vec![BigUint::ZERO, BigUint::one(), p - 1u32, rng.bits(p.bits()) % p, rng.bits(p.bits()) % p];
    for bits in [
        p.bits().next_multiple_of(64),
        (p.bits() + 6).next_multiple_of(52),
        (p.bits() + 6).next_multiple_of(28),
    ] {
        let unit = (BigUint::one() << bits).modinv(p).unwrap();
        let ones = (BigUint::one() << (p.bits() - 1)) - 1u32;
        values.extend([p - 1u32, ones].map(|stored| stored * &unit % p));
    }
    values
}

const TERMS: [usize; 5] = [2, 3, 7, 20, 64];

fn every_kernel<'t>(t: &'t Tracer, [a, b, c]: [Wire<'t>; 3]) -> Vec<Wire<'t>> {
    let wide = a.wide_mul(b);
    let square = c.wide_mul(c);
    let mut outputs = vec![
        a * b,
        a.square(),
        a + b,
        a - b,
        (a + b) * (a - c),
        (wide + square).reduce(),
        (wide - square).reduce(),
    ];
    let terms = |count| (0..count).map(|k| if k == 1 { (c, c) } else { (a, b) });
    outputs.extend(TERMS.map(|count| t.dot(terms(count))));
    outputs.extend(TERMS.map(|count| (t.wide_dot(terms(count)) - square).reduce()));
    outputs
}

fn expected([a, b, c]: [BigInt; 3]) -> Vec<BigInt> {
    let ab = &a * &b;
    let cc = &c * &c;
    let mut outputs =
        vec![ab.clone(), &a * &a, &a + &b, &a - &b, (&a + &b) * (&a - &c), &ab + &cc, &ab - &cc];
    outputs.extend(TERMS.map(|terms| &ab * (terms - 1) + &cc));
    outputs.extend(TERMS.map(|terms| &ab * (terms - 1)));
    outputs
}

fn check(p: &BigUint, rounds: usize) {
    let mut rng = Rng(p.bits());
    let values = values(p, &mut rng);
    let mut triples: Vec<_> = (0..values.len()).rev().map(|i| [i; 3]).collect();
    triples.extend((0..rounds).map(|_| [(); 3].map(|_| rng.below(values.len()))));
    for backend in backends() {
        let field = Field::builder(p).backend(backend).build().unwrap();
        let engine = field.machine().widest();
        let program = engine.compile::<[Value; 3], Vec<Value>>(&[], every_kernel);
        let copies = (p.bits() <= 1100)
            .then(|| engine.compile_in_lanes::<[Value; 3], Vec<Value>>(4, &[], every_kernel))
            .flatten();
        let step = if p.bits() > 1100 { 3 } else { 1 };
        for triple in
            triples.iter().step_by(step).map(|triple| triple.map(|i| BigInt::from(values[i].clone())))
        {
            let inputs = triple.clone().map(|value| field.element(value));
            let outputs = field.read_list(program.run(&inputs).get());
            if let Some(copies) = &copies {
                assert!(
                    field.read_list(copies.run(|_| &inputs).get(3)) == outputs,
                    "copies on {backend} for p = {p:#x}"
                );
            }
            for (index, (output, value)) in outputs.iter().zip(expected(triple)).enumerate() {
                let value = num_integer::Integer::mod_floor(&value, &p.clone().into()).into_parts().1;
                assert!(output.coefficients() == [value], "output {index} on {backend} for p = {p:#x}");
            }
        }
    }
}

fn power(bits: u64) -> BigUint {
    BigUint::one() << bits
}

#[test]
fn primes_with_no_spare_bit() {
    (1..=20).for_each(|limbs| check(&prime_below(power(64 * limbs) - 1u32, &power(1)), 6));
}

#[test]
fn primes_at_the_edges_of_each_radix() {
    let edges = (1..=17).flat_map(|limbs| [64 * limbs - 63, 64 * limbs - 2, 64 * limbs - 1]);
    let edges =
        edges.chain((1..=21).map(|words| 52 * words - 6)).chain((2..=26).map(|digits| 28 * digits - 6));
    for bits in edges.filter(|&bits| bits > 1).chain([2, 3, 4, 20]) {
        let top = power(bits) - 1u32 - (Rng(bits).bits(bits.saturating_sub(5)) << 1u32);
        check(&prime_below(top, &power(1)), 3);
    }
}

#[test]
fn primes_with_zero_limbs_in_p_plus_one() {
    let small = (2..=8).flat_map(|limbs| (1..limbs).map(move |zeros| (limbs, zeros)));
    for (limbs, zeros) in small.chain([(9, 1), (10, 1), (12, 5), (12, 11), (16, 4), (19, 9), (20, 3)]) {
        for spare in [0, 1, 3] {
            check(&prime_below(power(64 * limbs - spare) - 1u32, &power(64 * zeros + 3)), 2);
        }
    }
}

/// Each unrolled reduction, with and without a zero digit on top.
#[test]
fn primes_with_zero_digits_in_p_plus_one() {
    for (digit, sizes) in [(28, 9..=20), (28, 25..=25), (52, 4..=15)] {
        for digits in sizes {
            let one_digit = [(digits - 1, 6), (digits - 2, digit + 2)];
            let halves = [(digits - digits / 2 - 1, 6), (digits - digits / 2 - 2, digit + 2)];
            for (zeros, spare) in [(digits - 2, 6)].into_iter().chain(one_digit).chain(halves) {
                check(&prime_below(power(digit * digits - spare) - 1u32, &power((digit * zeros).max(1))), 0);
            }
        }
    }
}

/// Sums and differences that are factors without their carries, on digits of 28 bits that are all ones or all zeros.
#[test]
fn uncarried_factors_do_not_overflow_their_columns() {
    fn formula<T: Clone + Add<Output = T> + Sub<Output = T> + Mul<Output = T>>([a, b, c]: [T; 3]) -> Vec<T> {
        // A product is below 2p by far, which a difference with no carries needs of its subtrahend.
        let [b, unit] = [b * c.clone(), c.clone() * c];
        let sums: Vec<_> = successors(Some(a.clone()), |sum| Some(sum.clone() + b.clone())).take(9).collect();
        let gaps: Vec<_> = successors(Some(a), |gap| Some(gap.clone() - b.clone())).take(5).collect();
        let pairs = sums.iter().flat_map(|x| sums.iter().chain(&gaps).map(|y| x.clone() * y.clone()));
        pairs.chain(gaps.iter().map(|gap| gap.clone() * unit.clone())).collect()
    }
    for digits in [3, 9, 10, 19, 25, 26, 47, 70] {
        for spare in [10, 33] {
            let p = prime_below(power(28 * digits - spare) - 1u32, &power(1));
            let field = Field::new(&p).unwrap();
            let Some(engine) = field.machine().lanes() else { return };
            let program = engine
                .compile_in_lanes::<[Value; 3], Vec<Value>>(4, &[], |_, inputs| formula(inputs))
                .unwrap();
            let ones = field.element(power(p.bits() - 1) - 1u32) * field.element(power(28 * digits)).invert();
            let inputs = |lane: usize| {
                let pick = |bit: usize| if lane & bit == 0 { ones.clone() } else { field.zero() };
                [pick(1), pick(2), field.one()]
            };
            let all = [0, 1, 2, 3].map(inputs);
            let results = program.run(|lane| &all[lane]);
            for lane in 0..4 {
                assert!(field.read_list(results.get(lane)) == formula(inputs(lane)), "p = {p:#x}");
            }
        }
    }
}

/// Mersenne primes, published ones, and the largest below a power of two: Karatsuba on odd and even halves,
/// and carry passes in the lanes.
#[test]
fn large_primes() {
    for text in [
        "2^2048 - 1557",
        "2^2203 - 1",
        "2^3072 - 47",
        "2^4096 - 2549",
        "2^4423 - 1",
        "sqale-6144",
        "2^9689 - 1",
        "2^11213 - 1",
    ] {
        check(Field::new(text).unwrap().characteristic(), 0);
    }
}
