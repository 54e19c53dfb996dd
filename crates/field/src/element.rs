//! Field elements with operators, on the scalar kernels.

use std::hash::{Hash, Hasher};
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use isogenie_kernels::limbs;
use isogenie_kernels::wipe::{Words, wipe, with_words};
use num_bigint::{BigInt, BigUint};
use zeroize::Zeroize;

use crate::{Error, Field, Mask};

/// An element of a [`Field`]. Its memory is erased when it is dropped.
///
/// The operators panic on elements of different fields, since they cannot return an error. Pass elements
/// from outside through [`Field::coerce`] first.
#[derive(Clone)]
pub struct Element {
    pub(crate) field: Field,
    /// The stored form of each coefficient.
    pub(crate) words: Words,
}

impl Field {
    /// 0.
    pub fn zero(&self) -> Element {
        Element { field: self.clone(), words: Words::zeros(self.degree() * self.kernels().words()) }
    }

    /// 1.
    pub fn one(&self) -> Element {
        self.with_parts([self.stored_one()])
    }

    /// An integer modulo p.
    pub fn element(&self, value: impl Into<BigInt>) -> Element {
        self.with_parts([&self.ring().encode(&self.ring().residue(&value.into()))[..]])
    }

    /// The root of the modulus in whose powers elements are written, such as i. In Fp it is 1.
    pub fn generator(&self) -> Element {
        let mut generator = self.zero();
        generator
            .parts_mut()
            .take(2)
            .last()
            .expect("the degree is positive")
            .copy_from_slice(self.stored_one());
        generator
    }

    /// The element with these integers as its coefficients, from the constant up. Missing ones are zero.
    pub fn from_coefficients(
        &self,
        coefficients: impl IntoIterator<Item = impl Into<BigInt>>,
    ) -> Result<Element, Error> {
        let mut element = self.zero();
        let mut values = coefficients.into_iter().map(|value| self.ring().residue(&value.into()));
        for (part, value) in element.parts_mut().zip(&mut values) {
            part.copy_from_slice(&self.ring().encode(&value));
        }
        if values.next().is_some() { Err(Error::TooManyCoefficients(self.degree())) } else { Ok(element) }
    }

    /// re + im·i, for the generator i. In Fp, `im` must be zero.
    pub fn pair(&self, re: impl Into<BigInt>, im: impl Into<BigInt>) -> Result<Element, Error> {
        let [re, im] = [re.into(), im.into()].map(|value| self.ring().residue(&value));
        if self.degree() == 1 && im != BigUint::ZERO {
            return Err(Error::NotInPrimeField);
        }
        Ok(self.with_parts([&self.ring().encode(&re)[..], &self.ring().encode(&im)[..]]))
    }

    /// The element with these coefficients in the prime subfield; missing ones are zero.
    ///
    /// # Panics
    /// If there are too many, or one belongs to another field.
    pub fn from_components(&self, components: &[Element]) -> Element {
        assert!(components.len() <= self.degree(), "too many coefficients");
        components.iter().for_each(|component| self.prime_subfield().assert_owns(component));
        self.with_parts(components.iter().map(Element::words))
    }

    pub(crate) fn with_parts<'a>(&self, parts: impl IntoIterator<Item = &'a [u64]>) -> Element {
        let mut element = self.zero();
        element.parts_mut().zip(parts).for_each(|(out, part)| out.copy_from_slice(part));
        element
    }

    /// The length of [`Element::to_bytes`].
    pub fn byte_len(&self) -> usize {
        self.degree() * self.characteristic().bits().div_ceil(8) as usize
    }

    /// The inverse of [`Element::to_bytes`]. Only whether it fails depends on the bytes.
    pub fn from_bytes(&self, bytes: &[u8]) -> Result<Element, Error> {
        if bytes.len() != self.byte_len() {
            return Err(Error::Length { expected: self.byte_len(), found: bytes.len() });
        }
        let mut element = self.zero();
        let mut value = Words::zeros(self.ring().limbs());
        for (out, bytes) in element.parts_mut().zip(bytes.chunks(bytes.len() / self.degree())) {
            for (limb, bytes) in value.iter_mut().zip(bytes.chunks(8)) {
                *limb = bytes.iter().rev().fold(0, |limb, &byte| limb << 8 | u64::from(byte));
            }
            // The value is below p exactly if subtracting p borrows.
            let pairs = value.iter().zip(self.characteristic().iter_u64_digits());
            if !Mask::from(pairs.fold(false, |borrow, (&x, p)| x.borrowing_sub(p, borrow).1)).declassify() {
                return Err(Error::NotCanonical);
            }
            self.kernels().encode_into(out, &value);
        }
        Ok(element)
    }
}

impl Element {
    /// The field it belongs to.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Its k coefficients from the constant up, as integers below p.
    pub fn coefficients(&self) -> Vec<BigUint> {
        self.decoded().chunks(self.field.ring().limbs()).map(limbs::to_integer).collect()
    }

    /// Its k coefficients, as elements of the prime subfield.
    pub fn components(&self) -> Vec<Element> {
        self.parts().map(|part| self.field.prime_subfield().with_parts([part])).collect()
    }

    pub(crate) fn component(&self, index: usize) -> Element {
        self.field.prime_subfield().with_parts(self.parts().nth(index))
    }

    /// The product by an element of the prime subfield.
    pub(crate) fn scale(mut self, factor: &Element) -> Element {
        self.parts_mut().for_each(|part| factor.field.kernels().mul_assign(part, &factor.words));
        self
    }

    /// Each coefficient, little-endian, in as many bytes as p takes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let len = self.field.byte_len() / self.field.degree();
        // Filled at its final size, so that the caller has the only copy to erase.
        let mut bytes = Vec::with_capacity(self.field.byte_len());
        for limbs in self.decoded().chunks(self.field.ring().limbs()) {
            bytes.extend(limbs.iter().flat_map(|limb| limb.to_le_bytes()).take(len));
        }
        bytes
    }

    /// The limbs of each coefficient.
    pub(crate) fn decoded(&self) -> Words {
        self.field.ring().decode(&self.words)
    }

    /// Whether it is zero.
    pub fn is_zero(&self) -> Mask {
        self.field.ring().is_zero(&self.words)
    }

    /// Whether it equals `other`.
    pub fn equals(&self, other: &Element) -> Mask {
        (self - other).is_zero()
    }

    /// Takes the value of `other` if `condition` is set.
    pub fn assign_if(&mut self, other: &Element, condition: Mask) {
        self.field.assert_owns(other);
        condition.assign(&mut self.words, &other.words);
    }

    /// The square.
    pub fn square(&self) -> Element {
        let mut square = self.clone();
        square.square_assign();
        square
    }

    /// Replaces it by its square.
    #[doc(hidden)]
    pub fn square_assign(&mut self) {
        let scalar = self.field.kernels();
        match self.field.small_nonresidue() {
            _ if self.field.degree() == 1 => scalar.square_assign(&mut self.words),
            Some(-1) if scalar.complex_assign(&mut self.words, None) => {}
            // (a + b)(a − b) + 2ab·i
            Some(-1) => with_words(2 * scalar.words(), |scratch| {
                let (a, b) = self.words.split_at_mut(scalar.words());
                let (sum, double) = scratch.split_at_mut(scalar.words());
                scalar.add(sum, a, b);
                scalar.add(double, a, a);
                scalar.sub_assign(a, b);
                scalar.mul_assign(a, sum);
                scalar.mul_assign(b, double);
            }),
            _ if self.field.nonresidue().is_some() => *self *= &self.clone(),
            _ => self.multiply_by_program(None),
        }
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.field.kernels().words())
    }

    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_exact_mut(self.field.kernels().words())
    }

    /// Moves it to a field that owns it.
    pub(crate) fn adopt(&mut self, field: &Field) {
        self.field.clone_from(field);
    }
}

macro_rules! linear {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait<&Element> for Element {
            fn $method(&mut self, other: &Element) {
                self.field.assert_owns(other);
                let scalar = self.field.kernels();
                self.words.chunks_exact_mut(scalar.words()).zip(other.parts()).for_each(|(a, b)| scalar.$method(a, b));
            }
        }
    )*};
}
linear!(AddAssign add_assign, SubAssign sub_assign);

impl MulAssign<&Element> for Element {
    fn mul_assign(&mut self, other: &Element) {
        self.field.assert_owns(other);
        let scalar = self.field.kernels();
        if self.field.degree() == 1 {
            return scalar.mul_assign(&mut self.words, &other.words);
        }
        if self.field.small_nonresidue() == Some(-1)
            && scalar.complex_assign(&mut self.words, Some(&other.words))
        {
            return;
        }
        let Some(nonresidue) = self.field.stored_nonresidue() else {
            return self.multiply_by_program(Some(other));
        };
        let (a, b) = self.words.split_at_mut(scalar.words());
        let (c, d) = other.words.split_at(scalar.words());
        with_words(2 * scalar.words(), |scratch| {
            let (twisted, result) = scratch.split_at_mut(scalar.words());
            if self.field.small_nonresidue() == Some(-1) {
                scalar.sub_assign(twisted, d);
            } else {
                scalar.mul(twisted, d, nonresidue);
            }
            scalar.dot2(result, [a, c, b, twisted]);
            scalar.dot2(twisted, [a, d, b, c]);
            a.copy_from_slice(result);
            b.copy_from_slice(twisted);
        });
    }
}

macro_rules! binary {
    ($($trait:ident $method:ident $assign:ident),*) => {$(
        impl $trait<&Element> for Element {
            type Output = Element;
            fn $method(mut self, other: &Element) -> Element {
                self.$assign(other);
                self
            }
        }

        impl $trait for Element {
            type Output = Element;
            fn $method(self, other: Element) -> Element {
                self.$method(&other)
            }
        }

        impl $trait for &Element {
            type Output = Element;
            fn $method(self, other: &Element) -> Element {
                self.clone().$method(other)
            }
        }

        impl $trait<Element> for &Element {
            type Output = Element;
            fn $method(self, other: Element) -> Element {
                self.clone().$method(&other)
            }
        }
    )*};
}
binary!(Add add add_assign, Sub sub sub_assign, Mul mul mul_assign);

impl Neg for &Element {
    type Output = Element;
    fn neg(self) -> Element {
        self.field.zero() - self
    }
}

impl Neg for Element {
    type Output = Element;
    fn neg(self) -> Element {
        -&self
    }
}

/// Makes the answer public; see [`Element::equals`]. Elements of different fields are unequal.
impl PartialEq for Element {
    fn eq(&self, other: &Element) -> bool {
        self.field == other.field
            && self.field.coerce(other).is_ok_and(|other| self.equals(&other).declassify())
    }
}

impl Eq for Element {}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.decoded()[..].hash(state);
    }
}

impl Zeroize for Element {
    fn zeroize(&mut self) {
        wipe(&mut self.words);
    }
}
