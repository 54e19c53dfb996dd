//! Inversion.

use crate::power::Exponent;
use crate::scalar::limbs;
use crate::{Element, Field, divsteps};

impl Element {
    /// The inverse, or 0 for 0, by a constant-time GCD.
    pub fn invert(&self) -> Element {
        self.invert_through_norm(|norm| norm.invert_by_gcd(false))
    }

    /// [`Element::invert`] by Fermat's little theorem, on an addition chain. It is slower.
    pub fn invert_by_chain(&self) -> Element {
        self.invert_through_norm(|norm| norm.pow_fixed(Exponent::Inverse))
    }

    /// [`Element::invert`] for public data.
    pub fn invert_vartime(&self) -> Element {
        self.invert_through_norm(|norm| norm.invert_by_gcd(true))
    }

    /// 1/(a + b·i) = (a − b·i)/N, given the inversion in Fp.
    fn invert_through_norm(&self, invert: impl FnOnce(Element) -> Element) -> Element {
        let scale = invert(self.norm());
        if self.field().degree() == 1 {
            return scale;
        }
        let (mut inverse, scalar) = (self.conjugate(), self.field().scalar_engine());
        inverse.parts_mut().for_each(|part| scalar.mul_assign(part, scale.words()));
        inverse
    }

    fn invert_by_gcd(mut self, vartime: bool) -> Element {
        let (field, mut value) = (self.field().clone(), self.decoded());
        let (p, scalar) = (field.characteristic(), field.scalar_engine());
        divsteps::invert(&mut value, &limbs::from_integer(p, field.limbs()), p.bits(), vartime);
        scalar.codec.encode(scalar, self.words_mut(), &value);
        self
    }
}

impl Field {
    /// Inverts each element, with one inversion and 3M each. Zeros stay zero.
    pub fn invert_all(&self, elements: &mut [Element]) {
        let (one, zero) = (self.one(), self.zero());
        let zeros: Vec<_> = elements.iter().map(Element::is_zero).collect();
        let (mut product, mut before) = (one.clone(), Vec::with_capacity(elements.len()));
        for (element, &is_zero) in elements.iter_mut().zip(&zeros) {
            self.checkpoint(before.len());
            element.assign_if(&one, is_zero);
            before.push(product.clone());
            product *= element;
        }
        let mut inverse = product.invert();
        for (step, ((element, before), is_zero)) in
            elements.iter_mut().zip(before).zip(zeros).enumerate().rev()
        {
            self.checkpoint(step);
            let original = std::mem::replace(element, before * &inverse);
            element.assign_if(&zero, is_zero);
            inverse *= &original;
        }
    }
}
