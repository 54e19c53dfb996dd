//! The curve y² = x³ + A·x² + x.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use isogenie_field::{Element, Field};

use super::formula::Curve;
use super::known::Known;
use crate::Error;

/// The non-singular curve y² = x³ + A·x² + x. It is kept projective, so only reading A or j inverts.
#[derive(Clone)]
pub struct MontgomeryCurve(Arc<([Element; 2], Known)>);

impl MontgomeryCurve {
    /// The curve with this A, over A's field.
    pub fn new(coefficient: &Element) -> Result<Self, Error> {
        let two = coefficient.field().element(2);
        MontgomeryCurve::from_edwards([coefficient + &two, coefficient - &two])
    }

    /// The curve with (a : d) = (A + 2 : A − 2).
    pub fn from_edwards([a, d]: [Element; 2]) -> Result<Self, Error> {
        let d = if a.field().owns(&d) { d } else { a.field().coerce(&d)? };
        // Public: it is never set for a valid curve.
        if (a.is_zero() | d.is_zero() | a.equals(&d)).declassify() {
            return Err(Error::SingularCurve);
        }
        Ok(MontgomeryCurve(Arc::new(([a, d], Known::default()))))
    }

    /// (a : d) = (A + 2 : A − 2).
    pub fn edwards(&self) -> &[Element; 2] {
        &self.0.0
    }

    pub(crate) fn known(&self) -> &Known {
        &self.0.1
    }

    /// [`MontgomeryCurve::edwards`], as the input of a program.
    pub fn record(&self) -> Curve<&Element> {
        self.edwards().each_ref().into()
    }

    /// The field of definition.
    pub fn field(&self) -> &Field {
        self.edwards()[0].field()
    }

    /// A.
    pub fn coefficient(&self) -> Element {
        let [a, d] = self.edwards();
        (a + d) * self.field().element(2) * (a - d).invert()
    }

    /// 16·(a² + 14ad + d²)³ / (ad·(a − d)⁴).
    pub fn j_invariant(&self) -> Element {
        let [a, d] = self.edwards();
        let sixteen = self.field().element(16);
        let product = a * d;
        let gap = (a - d).square();
        let sum = &gap + &sixteen * &product;
        sixteen * sum.square() * sum * (product * gap.square()).invert()
    }
}

/// Equal fields and equal A. Makes the answer public.
impl PartialEq for MontgomeryCurve {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || same_ratio(self.edwards(), other.edwards())
    }
}

impl Eq for MontgomeryCurve {}

/// Whether two pairs are the same point of the same projective line.
pub(super) fn same_ratio([a, b]: &[Element; 2], other: &[Element; 2]) -> bool {
    let [Ok(c), Ok(d)] = other.each_ref().map(|x| a.field().coerce(x)) else { return false };
    a * d == b * c
}

/// Of A, so it takes an inversion.
impl Hash for MontgomeryCurve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.coefficient().hash(state);
    }
}

impl fmt::Debug for MontgomeryCurve {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for MontgomeryCurve {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "y^2 = x^3 + ({})*x^2 + x over {}", self.coefficient(), self.field())
    }
}
