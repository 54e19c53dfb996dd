//! The small primes, and their constants. All of it is public data.

use isogenie_kernels::is_prime;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A prime m = 1 modulo a power of two.
#[derive(Clone, Copy)]
pub struct Prime(pub u64);

impl Prime {
    /// Those below 2^`bits` that are 1 mod 2^`order`, from the largest down.
    pub fn all(bits: u32, order: u32) -> impl Iterator<Item = Prime> {
        let candidates = (1..1u64 << (bits - order)).rev().map(move |c| c << order | 1);
        // Fermat's test on words spares most candidates the full one.
        candidates.map(Prime).filter(|m| m.power(3, m.0 - 1) == 1 && is_prime(&BigUint::from(m.0)))
    }

    pub fn product(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    pub fn power(self, base: u64, exponent: u64) -> u64 {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
            let square = self.product(power, power);
            if exponent >> bit & 1 == 1 { self.product(square, base) } else { square }
        })
    }

    /// `first`, and its products by each power of 2^`bits`.
    pub fn weights(self, first: u64, bits: u32) -> impl Iterator<Item = u64> {
        let step = self.power(2, bits.into());
        std::iter::successors(Some(first), move |&weight| Some(self.product(weight, step)))
    }

    /// Shoup's quotient ⌊w·2^`bits`/m⌋.
    pub fn quotient(self, w: u64, bits: u32) -> u64 {
        ((u128::from(w) << bits) / u128::from(self.0)) as u64
    }

    /// (M/m)⁻¹ mod m, for the product M of all the primes.
    pub fn cofactor(self, total: &BigUint) -> u64 {
        self.power((total / self.0 % self.0).to_u64().expect("it is below m"), self.0 - 2)
    }

    /// x/2^`exponent`, for a power of two that divides m − 1.
    pub fn halved(self, x: u64, exponent: u32) -> u64 {
        self.product(x, self.0 - ((self.0 - 1) >> exponent))
    }

    /// The roots that a transform of `size` points multiplies by, in bit-reversed order. Block k of any layer
    /// holds a residue modulo X^(2h) − roots\[k\]², and splits it by X^h ∓ roots\[k\] into the blocks 2k and 2k + 1.
    /// Those of a smaller size are the first of them.
    pub fn roots(self, size: usize) -> Vec<u64> {
        // A non-residue has the full power of two in its order, so the first of these has the order `size`.
        let generator = (2..).find(|&g| self.power(g, self.0 / 2) != 1).expect("half of the units are");
        let first = self.power(generator, self.0 / size as u64);
        let squares = std::iter::successors(Some(first), |&root| Some(self.product(root, root)));
        let down_to_order_four: Vec<_> = squares.take(size.ilog2() as usize - 1).collect();
        let mut roots = vec![1];
        for &root in down_to_order_four.iter().rev() {
            (0..roots.len()).for_each(|index| roots.push(self.product(roots[index], root)));
        }
        roots
    }
}

/// Each M/m and then −M, times 2^`shift`/2^`r_bits` modulo p.
pub fn multipliers(primes: &[Prime], total: &BigUint, p: &BigUint, shift: u32, r_bits: u64) -> Vec<BigUint> {
    let r = BigUint::from(1u32) << r_bits;
    let scale = (r.modinv(p).expect("p is odd") << shift) % p;
    let plain = primes.iter().map(|prime| total / prime.0 % p).chain([p - total % p]);
    plain.map(|value| value * &scale % p).collect()
}
