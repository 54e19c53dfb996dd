//! Every kernel of every basis against big integers, on values at the edge of the proved bounds.

use isogenie_plan::expression::parse;
use num_integer::Integer;

use super::*;
use crate::scalar::{Kernel, Term};

struct Case {
    p: BigInt,
    layout: Layout,
    scalar: Scalar,
    seed: u64,
}

impl Case {
    fn random(&mut self) -> u64 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.seed ^ self.seed >> 32
    }

    fn wide_bound(&self) -> Vec<BigInt> {
        self.layout.normal.iter().map(|bound| ((bound + 1u32) << (64 * self.layout.words)) - 1u32).collect()
    }

    /// In turn, a value at its bounds, one whose coefficients are 0 or at their bounds, and a random one.
    fn sample(&mut self, round: usize, wide: bool) -> Vec<u64> {
        let bounds = if wide { self.wide_bound() } else { self.layout.stored.clone() };
        let width = self.layout.words * (1 + usize::from(wide));
        let coefficient = |bound: &BigInt| {
            let random: Vec<_> = (0..width).map(|_| self.random()).collect();
            let value = match round {
                0 => bound.magnitude().clone(),
                _ if round % 2 == 1 => bound.magnitude() * (random[0] & 1),
                _ => limbs::to_integer(&random) % bound.magnitude(),
            };
            limbs::from_integer(&value, width)
        };
        bounds.iter().flat_map(coefficient).collect()
    }

    /// The value at γ, after checking the bounds; a stored value is multiplied by 2^ω if `lifted`.
    fn value(&self, words: &[u64], lifted: bool) -> BigInt {
        let wide = words.len() > self.scalar.words;
        let bounds = if wide { self.wide_bound() } else { self.layout.stored.clone() };
        let coefficients =
            words.chunks(words.len() / bounds.len()).map(|c| BigInt::from(limbs::to_integer(c)));
        let value = coefficients.zip(&bounds).rev().fold(BigInt::ZERO, |value, (c, bound)| {
            assert!(c <= *bound, "a coefficient left its bound");
            value * &self.layout.radices[0] + c
        });
        (value << if lifted { 64 * self.layout.words } else { 0 }) % &self.p
    }

    fn check(&mut self, round: usize) {
        let [a, b, c, d] = [(); 4].map(|()| self.sample(round, false));
        let [u, v] = [(); 2].map(|()| self.sample(round, true));
        let [va, vb, vc, vd, vu, vv] = [&a, &b, &c, &d, &u, &v].map(|x| self.value(x, false));
        let k = self.scalar.kernels;
        let words = self.scalar.words;
        let context = self.scalar.context.as_ptr();
        let expect = |name: &str, out: &[u64], lifted, expected: BigInt| {
            assert_eq!(self.value(out, lifted), expected.mod_floor(&self.p), "{name} in {:?}", self.layout);
        };
        let run = |name, kernel: Kernel, len, x: &[u64], y: &[u64], lifted, expected| {
            // Where the widths allow it, the result replaces the first operand.
            let mut out = if len == x.len() { x.to_vec() } else { vec![!0; len] };
            let target = out.as_mut_ptr();
            let x = if len == x.len() { target.cast_const() } else { x.as_ptr() };
            // SAFETY: each call below passes values of its kernel's widths.
            unsafe { kernel(target, x, y.as_ptr(), context) };
            expect(name, &out, lifted, expected);
        };
        run("add", k.add, words, &a, &b, false, &va + &vb);
        run("sub", k.sub, words, &a, &b, false, &va - &vb);
        run("neg", k.sub, words, &vec![0; words], &b, false, -&vb);
        run("sub zero", k.sub, words, &a, &vec![0; words], false, va.clone());
        run("wide_add", k.wide_add, 2 * words, &u, &v, false, &vu + &vv);
        run("wide_sub", k.wide_sub, 2 * words, &u, &v, false, &vu - &vv);
        run("wide_mul", k.wide_mul, 2 * words, &a, &b, false, &va * &vb);
        run("wide_square", k.wide_square, 2 * words, &a, &b, false, &va * &va);
        run("reduce", k.reduce, words, &u, &u, true, vu);
        run("mul", k.mul, words, &a, &b, true, &va * &vb);
        run("square", k.square, words, &a, &b, true, &va * &va);

        let pairs: [Term; 2] = [[a.as_ptr(), b.as_ptr()], [c.as_ptr(), d.as_ptr()]];
        let mut re = vec![0; words];
        let mut im = vec![0; words];
        let repeats = [32, 1, 2][round % 3];
        // SAFETY: all values are stored ones.
        unsafe { (k.dot)(re.as_mut_ptr(), pairs.repeat(repeats).as_ptr(), 2 * repeats, context) };
        expect("dot", &re, true, (&va * &vb + &vc * &vd) * repeats);
        let Some(complex) = self.scalar.complex else { return };
        for (kernel, x, y) in [(complex.mul, &vc, &vd), (complex.square, &va, &vb)] {
            // SAFETY: all values are stored ones.
            unsafe { kernel(re.as_mut_ptr(), im.as_mut_ptr(), pairs.as_ptr(), context) };
            expect("real part", &re, true, &va * x - &vb * y);
            expect("imaginary part", &im, true, &va * y + &vb * x);
        }
    }

    fn check_codec(&mut self) {
        let p = self.p.magnitude().clone();
        let len = self.p.iter_u64_digits().len();
        let random = limbs::to_integer(&(0..len).map(|_| self.random()).collect::<Vec<_>>()) % &p;
        let mut decoded = vec![0; len];
        for x in [0u32.into(), &p - 1u32, random] {
            let encoded = self.scalar.encode(&limbs::from_integer(&x, len));
            assert_eq!(*self.value(&encoded, false).magnitude(), (&x << (64 * self.layout.words)) % &p);
            self.scalar.codec.decode(&self.scalar, &mut decoded, &encoded);
            assert_eq!(limbs::to_integer(&decoded), x);
        }
        let zero = self.layout.radices.iter().map(|r| r.magnitude() - 1u32);
        let digits: Vec<_> = zero.flat_map(|digit| limbs::from_integer(&digit, self.layout.words)).collect();
        self.scalar.codec.decode(&self.scalar, &mut decoded, &digits);
        assert_eq!(
            (limbs::to_integer(&decoded) << (64 * self.layout.words)) % &p,
            *self.value(&digits, false).magnitude()
        );
    }
}

/// The least prime (c·2^shift)ⁿ/2 − 1 with an odd c of `bits` bits.
fn prime_of_shape(n: u32, bits: u32, shift: u32) -> BigUint {
    let candidate =
        |i: u32| ((((BigUint::from(5u32) << (bits - 3)) + 2 * i + 1u32) << shift).pow(n) >> 1) - 1u32;
    (0..).map(candidate).find(crate::is_prime).unwrap()
}

#[test]
fn kernels_keep_their_bounds_and_values() {
    let named = ["SIKEp434", "SIKEp503", "SIKEp610", "SIKEp751", "p736", "sqisign3-3", "2^127-1", "2^1279-1"];
    let others = ["3*2^189+1", "2*3^54+1", "2^16+1", "2^13-1", "199"];
    let mut primes: Vec<_> =
        named.iter().chain(&others).map(|text| parse(text).unwrap().into_parts().1).collect();
    // One prime for each shape that has kernels of its own.
    primes.extend((2..=12).map(|n| prime_of_shape(n, 16, 38)));
    primes.extend((2..=4).flat_map(|w| (2..=6.min(16 / w)).map(move |n| prime_of_shape(n, 16, 64 * w - 24))));
    let mut tuned_shapes = std::collections::HashSet::new();
    for p in primes {
        for (seed, backend) in (0..).zip([ScalarBackend::portable(), ScalarBackend::fastest()]) {
            let bases: Vec<_> = candidates(&p, 1 << 10, backend, &Context::new())
                .unwrap()
                .into_iter()
                .filter(|basis| basis.shape().coefficients <= 16)
                .collect();
            assert!(!bases.is_empty(), "{p}");
            for basis in bases {
                let shape = basis.shape();
                tuned_shapes.extend(shape.tuned.then_some((shape.coefficients, shape.words)));
                let mut case =
                    Case { p: p.clone().into(), scalar: basis.scalar(), layout: basis.layout, seed };
                (0..12).for_each(|round| case.check(round));
                case.check_codec();
            }
        }
    }
    assert_eq!(tuned_shapes.len(), if ScalarBackend::adx().is_some() { 23 } else { 11 });
}
