//! Inversion.

use isogenie_context::{Context, Interrupted};
use isogenie_kernels::{divsteps, limbs};

use crate::power::Exponent;
use crate::{Element, Field};

impl Element {
    /// The inverse, or 0 for 0, by a constant-time GCD.
    pub fn invert(&self) -> Element {
        self.invert_with(|x| x.invert_by_gcd(false))
    }

    /// [`Element::invert`] by Fermat's little theorem, on an addition chain. It is slower.
    pub fn invert_by_chain(&self) -> Element {
        Context::uninterrupted(|context| self.invert_by_chain_in(context))
    }

    /// [`Element::invert_by_chain`], which the context can stop.
    #[doc(hidden)]
    pub fn invert_by_chain_in(&self, context: &Context) -> Result<Element, Interrupted> {
        let (multiple, divisor) = self.fraction_for_inverse();
        let inverse = divisor.pow_fixed(Exponent::Inverse, context)?;
        Ok(multiple.map_or_else(|| inverse.clone(), |multiple| multiple.scale(&inverse)))
    }

    /// [`Element::invert`] for public data.
    pub fn invert_vartime(&self) -> Element {
        self.invert_with(|x| x.invert_by_gcd(true))
    }

    /// The inverse, given the inversion of Fp.
    fn invert_with(&self, invert: impl FnOnce(Element) -> Element) -> Element {
        match self.fraction_for_inverse() {
            (Some(multiple), divisor) => multiple.scale(&invert(divisor)),
            (None, divisor) => invert(divisor),
        }
    }

    /// The inverse as a numerator, which in Fp is 1, over a denominator in Fp.
    fn fraction_for_inverse(&self) -> (Option<Element>, Element) {
        match self.field().degree() {
            1 => (None, self.clone()),
            2 => {
                let conjugate = self.conjugate();
                let norm = (self * &conjugate).component(0);
                (Some(conjugate), norm)
            }
            _ => {
                let (multiple, divisor) = self.inverse_by_division_steps();
                (Some(multiple), divisor)
            }
        }
    }

    fn invert_by_gcd(mut self, vartime: bool) -> Element {
        let field = self.field().clone();
        let p = field.characteristic();
        let mut value = self.decoded();
        divsteps::invert(&mut value, &limbs::from_integer(p, field.ring().limbs()), p.bits(), vartime);
        field.kernels().encode_into(self.words_mut(), &value);
        self
    }
}

impl Field {
    /// Inverts each element, with one inversion and 3M each. Zeros stay zero.
    pub fn invert_all(&self, elements: &mut [Element]) {
        Context::uninterrupted(|context| self.invert_all_in(elements, context));
    }

    /// [`Field::invert_all`], which the context can stop. The elements are then meaningless.
    pub fn invert_all_in(&self, elements: &mut [Element], context: &Context) -> Result<(), Interrupted> {
        let one = self.one();
        let zero = self.zero();
        let cycles = self.product_cycles();
        let zeros: Vec<_> = elements.iter().map(Element::is_zero).collect();
        context.open_task(|context| {
            // The product of the elements before each, with 1 in place of a zero.
            let mut before = Vec::with_capacity(elements.len());
            let mut product = one.clone();
            for (element, &is_zero) in elements.iter_mut().zip(&zeros) {
                context.advance(cycles)?;
                element.assign_if(&one, is_zero);
                before.push(product.clone());
                product *= element;
            }
            // The inverse of the product up to the current element.
            let mut inverse = product.invert();
            for ((element, before), &is_zero) in elements.iter_mut().zip(before).zip(&zeros).rev() {
                context.advance(2.0 * cycles)?;
                let original = std::mem::replace(element, before * &inverse);
                element.assign_if(&zero, is_zero);
                inverse *= &original;
            }
            Ok(())
        })
    }
}
