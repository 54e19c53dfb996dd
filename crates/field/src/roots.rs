//! Powers, residue tests and square roots.

use num_bigint::BigUint;

use crate::primality::jacobi;
use crate::{Element, Mask};

impl Element {
    /// The power by a public exponent.
    pub fn pow(&self, exponent: &BigUint) -> Element {
        let mut power = self.field().one();
        for bit in (0..exponent.bits()).rev() {
            power.square_assign();
            if exponent.bit(bit) {
                power *= self;
            }
        }
        power
    }

    /// Whether it is a square; 0 is one.
    pub fn is_square(&self) -> Mask {
        let norm = self.norm();
        !(norm.pow(&(self.field().characteristic() >> 1u32)) + norm.field().one()).is_zero()
    }

    /// A square root, and whether there is one. Tonelli–Shanks with a fixed number of steps.
    pub fn sqrt(&self) -> (Element, Mask) {
        let (field, p) = (self.field(), self.field().characteristic());
        let order = p.pow(field.degree() as u32) - 1u32;
        let twos = order.trailing_zeros().unwrap_or(0);
        let odd = order >> twos;
        let candidates = (0u32..).filter_map(|n| field.pair(n, field.degree() - 1).ok());
        let nonsquare = candidates.into_iter().find(|z| jacobi(&z.norm().coefficients()[0], p) == -1);
        let mut unit = nonsquare.unwrap_or_else(|| field.one()).pow(&odd);
        let (mut root, mut error) = (self.pow(&((&odd + 1u32) >> 1u32)), self.pow(&odd));
        for k in (0..twos - 1).rev() {
            let wrong = !(0..k).fold(error.clone(), |x, _| x.square()).equals(&field.one());
            root.assign_if(&(&root * &unit), wrong);
            unit.square_assign();
            error.assign_if(&(&error * &unit), wrong);
        }
        let found = root.square().equals(self);
        (root, found)
    }
}
