//! Arithmetic modulo an odd composite number, for the methods that split it.

use num_bigint::BigUint;

/// The integers modulo an odd n.
pub(super) trait Residues {
    type Residue: Clone;

    fn modulus(&self) -> &BigUint;
    fn encode(&self, value: &BigUint) -> Self::Residue;
    /// The residue times a unit, which has the same greatest common divisor with n.
    fn associate(&self, value: &Self::Residue) -> BigUint;
    fn add(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn sub(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
    fn mul(&self, a: &Self::Residue, b: &Self::Residue) -> Self::Residue;
}

/// For a modulus of any length.
impl Residues for BigUint {
    type Residue = BigUint;

    fn modulus(&self) -> &BigUint {
        self
    }

    fn encode(&self, value: &BigUint) -> BigUint {
        value % self
    }

    fn associate(&self, value: &BigUint) -> BigUint {
        value.clone()
    }

    fn add(&self, a: &BigUint, b: &BigUint) -> BigUint {
        let sum = a + b;
        if sum < *self { sum } else { sum - self }
    }

    fn sub(&self, a: &BigUint, b: &BigUint) -> BigUint {
        if a >= b { a - b } else { a + self - b }
    }

    fn mul(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a * b % self
    }
}

/// Montgomery's arithmetic on N limbs, for a modulus below 2^(64N − 1). It allocates nothing.
pub(super) struct Limbs<const N: usize> {
    modulus: BigUint,
    limbs: [u64; N],
    /// −1/n modulo 2^64.
    inverse: u64,
}

fn limbs<const N: usize>(value: &BigUint) -> [u64; N] {
    let mut digits = value.iter_u64_digits();
    std::array::from_fn(|_| digits.next().unwrap_or(0))
}

/// a + b, which must fit unless it undoes a borrow.
fn sum<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let mut total = [0; N];
    let mut carry = false;
    for k in 0..N {
        (total[k], carry) = a[k].carrying_add(b[k], carry);
    }
    total
}

impl<const N: usize> Limbs<N> {
    pub fn new(modulus: &BigUint) -> Self {
        let limbs = limbs::<N>(modulus);
        // Each of Newton's steps doubles the right bits, of which there are three at first.
        let inverse =
            (0..5).fold(limbs[0], |x, _| x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(limbs[0]))));
        Limbs { modulus: modulus.clone(), limbs, inverse: inverse.wrapping_neg() }
    }
}

impl<const N: usize> Residues for Limbs<N> {
    type Residue = [u64; N];

    fn modulus(&self) -> &BigUint {
        &self.modulus
    }

    fn encode(&self, value: &BigUint) -> [u64; N] {
        limbs(&((value << (64 * N)) % &self.modulus))
    }

    fn associate(&self, value: &[u64; N]) -> BigUint {
        BigUint::from_bytes_le(value.map(u64::to_le_bytes).as_flattened())
    }

    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        self.sub(&sum(a, b), &self.limbs)
    }

    fn sub(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let mut difference = [0; N];
        let mut borrow = false;
        for k in 0..N {
            (difference[k], borrow) = a[k].borrowing_sub(b[k], borrow);
        }
        sum(&difference, &self.limbs.map(|limb| limb & u64::from(borrow).wrapping_neg()))
    }

    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        // The total stays below 2n, so the two carries of a round add up within a limb.
        let mut total = [0; N];
        for &digit in b {
            let (low, mut carry) = a[0].carrying_mul(digit, total[0]);
            let quotient = low.wrapping_mul(self.inverse);
            let (_, mut reduction) = self.limbs[0].carrying_mul(quotient, low);
            for k in 1..N {
                (total[k], carry) = a[k].carrying_mul_add(digit, total[k], carry);
                (total[k - 1], reduction) = self.limbs[k].carrying_mul_add(quotient, total[k], reduction);
            }
            total[N - 1] = carry + reduction;
        }
        self.sub(&total, &self.limbs)
    }
}
