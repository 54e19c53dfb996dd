//! Inversion.

use crate::{Element, Field};

impl Element {
    /// The inverse, or 0 for 0.
    pub fn invert(&self) -> Element {
        let field = self.field();
        if field.degree() == 2 {
            return self.conjugate() * field.from_components(&[self.norm().invert()]);
        }
        self.pow(&(field.characteristic() - 2u32))
    }
}

impl Field {
    /// Inverts each element, with one inversion and 3M each. Zeros stay zero.
    pub fn invert_all(&self, elements: &mut [Element]) {
        let (one, zero) = (self.one(), self.zero());
        let zeros: Vec<_> = elements.iter().map(Element::is_zero).collect();
        let (mut product, mut before) = (one.clone(), Vec::with_capacity(elements.len()));
        for (element, &is_zero) in elements.iter_mut().zip(&zeros) {
            element.assign_if(&one, is_zero);
            before.push(product.clone());
            product *= element;
        }
        let mut inverse = product.invert();
        for ((element, before), is_zero) in elements.iter_mut().zip(before).zip(zeros).rev() {
            let original = std::mem::replace(element, before * &inverse);
            element.assign_if(&zero, is_zero);
            inverse *= &original;
        }
    }
}
