//! The order in which Sage sorts the elements of a finite field.

use isogenie_field::Element;
use num_bigint::BigUint;

/// A key that sorts elements as Sage does by default: by their degree in the generator, and then by their
/// coefficients, from the highest down in a field of fewer than 2^16 elements and else from the lowest up.
pub fn rank(element: &Element) -> (usize, Vec<BigUint>) {
    let field = element.field();
    let p = field.characteristic();
    let mut coefficients = element.coefficients();
    while coefficients.pop_if(|top| top.bits() == 0).is_some() {}
    if p.bits() <= 16 && field.degree() <= 16 && p.pow(field.degree() as u32).bits() <= 16 {
        coefficients.reverse();
    }
    (coefficients.len(), coefficients)
}
