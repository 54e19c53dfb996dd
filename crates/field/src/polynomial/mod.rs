//! Polynomials in one variable over a field.

mod composition;
mod degrees;
mod division;
mod factor;
mod half_gcd;
mod product;
mod quotient;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

pub(crate) use product::add_multiple;
pub use quotient::Quotient;

use crate::{Element, Error, Field};

/// A polynomial in x over a [`Field`].
///
/// It is for public data: the time of every operation depends on the coefficients. Like those of elements, the
/// operators panic on polynomials over different fields.
///
/// ```
/// use isogenie_context::Context;
/// use isogenie_field::{Field, Polynomial};
///
/// let field = Field::new(101)?;
/// let f = Polynomial::new(&field, [-4, 0, 1].map(|c| field.element(c)).to_vec());
/// assert_eq!(f.to_string(), "x^2 + 97");
/// assert_eq!(f.roots(&Context::new())?, [(field.element(-2), 1), (field.element(2), 1)]);
/// # Ok::<(), isogenie_field::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Polynomial {
    field: Field,
    /// From the constant up. The last is not zero.
    coefficients: Vec<Element>,
}

impl Polynomial {
    /// The polynomial with these coefficients, from the constant up.
    ///
    /// # Panics
    /// If one belongs to another field.
    pub fn new(field: &Field, mut coefficients: Vec<Element>) -> Self {
        for coefficient in coefficients.iter_mut().filter(|coefficient| !field.owns(coefficient)) {
            *coefficient = field.coerce(coefficient).unwrap_or_else(|error| panic!("{error}"));
        }
        while coefficients.pop_if(|top| top.is_zero().declassify()).is_some() {}
        Polynomial { field: field.clone(), coefficients }
    }

    /// 0.
    pub fn zero(field: &Field) -> Self {
        Polynomial::new(field, Vec::new())
    }

    /// 1.
    pub fn one(field: &Field) -> Self {
        Polynomial::constant(field.one())
    }

    /// x.
    pub fn x(field: &Field) -> Self {
        Polynomial::new(field, vec![field.zero(), field.one()])
    }

    /// A constant.
    pub fn constant(value: Element) -> Self {
        Polynomial::new(&value.field().clone(), vec![value])
    }

    /// The field of its coefficients.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Its coefficients from the constant up to the last that is not zero.
    pub fn coefficients(&self) -> &[Element] {
        &self.coefficients
    }

    /// The coefficient of x^`index`.
    pub fn coefficient(&self, index: usize) -> Element {
        self.coefficients.get(index).cloned().unwrap_or_else(|| self.field.zero())
    }

    /// The degree, or `None` for 0.
    pub fn degree(&self) -> Option<usize> {
        self.len().checked_sub(1)
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.coefficients.is_empty()
    }

    /// The last coefficient, or 0 for 0.
    pub fn leading_coefficient(&self) -> Element {
        self.coefficient(self.len().saturating_sub(1))
    }

    /// The multiple whose leading coefficient is 1, or 0 for 0.
    pub fn monic(&self) -> Self {
        self.leading_inverse().map_or_else(|| self.clone(), |inverse| self.scale(&inverse))
    }

    /// The product by a constant.
    pub fn scale(&self, factor: &Element) -> Self {
        self.like(self.coefficients.iter().map(|coefficient| coefficient * factor))
    }

    /// The remainder by x^`len`.
    pub fn truncate(&self, len: usize) -> Self {
        self.like(self.coefficients.iter().take(len).cloned())
    }

    /// The product by x^`places`.
    pub fn shift(&self, places: usize) -> Self {
        self.like(std::iter::repeat_n(self.field.zero(), places).chain(self.coefficients.iter().cloned()))
    }

    /// The first `len` coefficients in the opposite order.
    pub fn reverse(&self, len: usize) -> Self {
        self.like((0..len).rev().map(|index| self.coefficient(index)))
    }

    /// The derivative.
    pub fn derivative(&self) -> Self {
        let one = self.field.one();
        let mut index = self.field.zero();
        self.like(self.coefficients.iter().skip(1).map(|coefficient| {
            index += &one;
            coefficient * &index
        }))
    }

    /// The value at `x`.
    pub fn evaluate(&self, x: &Element) -> Element {
        self.coefficients.iter().rev().fold(self.field.zero(), |value, coefficient| value * x + coefficient)
    }

    /// Sage's order: by degree, and then by the coefficients from the highest down.
    pub fn cmp_vartime(&self, other: &Self) -> Ordering {
        let pairs = self.coefficients.iter().zip(&other.coefficients).rev();
        let first_difference = || pairs.map(|(a, b)| a.cmp_vartime(b)).find(|order| order.is_ne());
        self.len().cmp(&other.len()).then_with(|| first_difference().unwrap_or(Ordering::Equal))
    }

    /// How it is written with another name for x.
    pub fn written_in(&self, variable: &str) -> String {
        crate::notation::sum_of_powers(self.coefficients.iter().map(Element::to_string), variable)
    }

    fn len(&self) -> usize {
        self.coefficients.len()
    }

    /// A polynomial over the same field.
    fn like(&self, coefficients: impl IntoIterator<Item = Element>) -> Self {
        Polynomial::new(&self.field, coefficients.into_iter().collect())
    }

    /// The inverse of the leading coefficient, unless that is 1 or there is none.
    fn leading_inverse(&self) -> Option<Element> {
        let leading = self.coefficients.last()?;
        (!leading.equals(&self.field.one()).declassify()).then(|| leading.invert_vartime())
    }

    /// `other` with coefficients that this polynomial's field owns.
    fn own<'a>(&self, other: &'a Self) -> Result<Cow<'a, Self>, Error> {
        match other.coefficients.first() {
            _ if self.field != other.field => Err(self.field.mismatch(&other.field)),
            Some(first) if self.field.owns(first) => Ok(Cow::Borrowed(other)),
            _ => Ok(Cow::Owned(self.like(other.coefficients.clone()))),
        }
    }

    #[track_caller]
    fn operand<'a>(&self, other: &'a Self) -> Cow<'a, Self> {
        self.own(other).unwrap_or_else(|error| panic!("{error}"))
    }

    fn combine(mut self, other: &Self, operation: impl Fn(&mut Element, &Element)) -> Self {
        let other = self.operand(other);
        self.coefficients.resize(self.len().max(other.len()), self.field.zero());
        self.coefficients.iter_mut().zip(&other.coefficients).for_each(|(a, b)| operation(a, b));
        Polynomial::new(&self.field, self.coefficients)
    }
}

impl Add<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn add(self, other: &Polynomial) -> Polynomial {
        self.combine(other, |a, b| *a += b)
    }
}

impl Sub<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn sub(self, other: &Polynomial) -> Polynomial {
        self.combine(other, |a, b| *a -= b)
    }
}

impl Mul<&Polynomial> for Polynomial {
    type Output = Polynomial;
    fn mul(self, other: &Polynomial) -> Polynomial {
        isogenie_context::Context::uninterrupted(|context| self.product(&self.operand(other), context))
    }
}

macro_rules! by_value_or_reference {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Polynomial {
            type Output = Polynomial;
            fn $method(self, other: Polynomial) -> Polynomial {
                self.$method(&other)
            }
        }

        impl $trait for &Polynomial {
            type Output = Polynomial;
            fn $method(self, other: &Polynomial) -> Polynomial {
                self.clone().$method(other)
            }
        }

        impl $trait<Polynomial> for &Polynomial {
            type Output = Polynomial;
            fn $method(self, other: Polynomial) -> Polynomial {
                self.clone().$method(&other)
            }
        }
    )*};
}
by_value_or_reference!(Add add, Sub sub, Mul mul);

impl Neg for &Polynomial {
    type Output = Polynomial;
    fn neg(self) -> Polynomial {
        self.like(self.coefficients.iter().map(Neg::neg))
    }
}

impl Neg for Polynomial {
    type Output = Polynomial;
    fn neg(self) -> Polynomial {
        -&self
    }
}

/// `x^2 + (3*i + 1)*x + 7`, as Sage prints it.
impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written_in("x"))
    }
}

impl fmt::Debug for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
