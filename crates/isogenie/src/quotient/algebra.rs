//! Polynomials, power series and residues as rings for the formulas of [`line`](super::line), and what else
//! isogenies need of fields and polynomials.

use std::cell::OnceCell;

use isogenie_field::{self as field, Element, Embedding, Field, Polynomial};

use super::cubic::Affine;
use super::line::{Ratio, Ring};
use crate::{Context, Error};

enum Reduction {
    None,
    Truncation(usize),
    Modulo(field::Quotient),
}

/// A ring of polynomials whose products the context can stop. The formulas go on with zeros then, and
/// [`Term::finish`] reports it.
pub(crate) struct Algebra<'a> {
    reduction: Reduction,
    context: &'a Context<'a>,
    failure: OnceCell<field::Error>,
}

/// An element of an [`Algebra`].
#[derive(Clone)]
pub(crate) struct Term<'a> {
    value: Polynomial,
    algebra: &'a Algebra<'a>,
}

impl<'a> Algebra<'a> {
    pub fn polynomials(context: &'a Context) -> Self {
        Algebra { reduction: Reduction::None, context, failure: OnceCell::new() }
    }

    /// Power series with so many terms.
    pub fn series(len: usize, context: &'a Context) -> Self {
        Algebra { reduction: Reduction::Truncation(len), ..Algebra::polynomials(context) }
    }

    /// Residues modulo a polynomial of positive degree.
    pub fn residues(modulus: &Polynomial, context: &'a Context) -> Result<Self, Error> {
        let reduction = Reduction::Modulo(field::Quotient::new(modulus, context)?);
        Ok(Algebra { reduction, ..Algebra::polynomials(context) })
    }

    fn attempt(&'a self, field: &Field, work: impl FnOnce() -> Result<Polynomial, field::Error>) -> Term<'a> {
        let value = self
            .failure
            .get()
            .is_none()
            .then(work)
            .and_then(|result| result.map_err(|error| self.failure.set(error)).ok());
        Term { value: value.unwrap_or_else(|| Polynomial::zero(field)), algebra: self }
    }

    pub fn term(&'a self, f: &Polynomial) -> Term<'a> {
        self.attempt(f.field(), || match &self.reduction {
            Reduction::None => Ok(f.clone()),
            Reduction::Truncation(len) => Ok(f.truncate(*len)),
            Reduction::Modulo(quotient) => Ok(quotient.reduce(f, self.context)?),
        })
    }

    pub fn constant(&'a self, a: &Element) -> Term<'a> {
        Term { value: Polynomial::constant(a.clone()), algebra: self }
    }

    /// (x : 1).
    pub fn generic_point(&'a self, field: &Field) -> Ratio<Term<'a>> {
        Ratio { x: self.term(&Polynomial::x(field)), z: self.constant(&field.one()) }
    }
}

impl Term<'_> {
    /// Its polynomial, unless a product of the algebra has failed.
    pub fn finish(self) -> Result<Polynomial, Error> {
        self.algebra.failure.get().map_or(Ok(self.value), |error| Err(error.clone().into()))
    }

    /// The n-th power, for n ≥ 1.
    pub fn power(&self, n: u64) -> Self {
        let step = |power: Self, bit: u32| {
            if n >> bit & 1 == 1 { power.squared().times(self) } else { power.squared() }
        };
        (0..n.ilog2()).rev().fold(self.clone(), step)
    }
}

impl Ratio<Term<'_>> {
    pub fn finish(self) -> Result<Ratio<Polynomial>, Error> {
        Ok(Ratio { x: self.x.finish()?, z: self.z.finish()? })
    }
}

impl Ring for Term<'_> {
    fn plus(self, other: &Self) -> Self {
        Term { value: self.value + &other.value, ..self }
    }

    fn minus(self, other: &Self) -> Self {
        Term { value: self.value - &other.value, ..self }
    }

    fn times(&self, other: &Self) -> Self {
        let Algebra { reduction, context, .. } = self.algebra;
        self.algebra.attempt(self.value.field(), || match reduction {
            Reduction::None => Ok(self.value.mul_in(&other.value, context)?),
            Reduction::Truncation(len) => Ok(self.value.mul_in(&other.value, context)?.truncate(*len)),
            Reduction::Modulo(quotient) => Ok(quotient.mul(&self.value, &other.value, context)?),
        })
    }
}

/// The memory of so many elements.
pub(crate) fn bytes(field: &Field, elements: usize) -> u64 {
    // Each has a field, a block of words and the allocator's header.
    elements as u64 * (field.machine().scalar().element_bytes() as u64 + 64)
}

/// The degree, taken as 0 for zero.
pub(crate) fn degree(f: &Polynomial) -> usize {
    f.degree().unwrap_or(0)
}

/// f/g, where g divides f.
pub(crate) fn quotient(f: &Polynomial, g: &Polynomial, context: &Context) -> Result<Polynomial, Error> {
    Ok(if *g == Polynomial::one(g.field()) { f.clone() } else { f.div_rem(g, context)?.0 })
}

/// The monic multiple of a polynomial other than zero. Unlike [`Polynomial::monic`], the context can stop it.
pub(crate) fn monic(f: &Polynomial, context: &Context) -> Result<Polynomial, Error> {
    let leading = f.leading_coefficient();
    if leading == f.field().one() {
        return Ok(f.clone());
    }
    Ok(f.mul_in(&Polynomial::constant(leading.invert_vartime()), context)?)
}

/// [`Polynomial::derivative`], which the context can stop.
pub(crate) fn derivative(f: &Polynomial, context: &Context) -> Result<Polynomial, Error> {
    let field = f.field();
    let term =
        |(k, a): (usize, &Element)| context.advance(field.product_cycles()).map(|()| a.scaled(k as u64));
    let terms = f.coefficients().iter().enumerate().skip(1).map(term);
    Ok(Polynomial::new(field, terms.collect::<Result<_, _>>()?))
}

/// The distinct roots.
pub(crate) fn roots(f: &Polynomial, context: &Context) -> Result<Vec<Element>, Error> {
    Ok(f.roots(context)?.into_iter().map(|(root, _)| root).collect())
}

/// The polynomial with each coefficient replaced, by a homomorphism of fields.
pub(crate) fn map(f: &Polynomial, image: impl Fn(&Element) -> Element) -> Polynomial {
    Polynomial::new(image(&f.field().one()).field(), f.coefficients().iter().map(&image).collect())
}

/// The monic polynomial whose roots are the images of those of h.
pub(crate) fn moved(h: &Polynomial, change: &Affine, context: &Context) -> Result<Polynomial, Error> {
    let back = Polynomial::new(h.field(), vec![change.root.clone(), change.scale.clone()]);
    Ok(h.compose(&back, context)?.monic())
}

/// a^(p^n) for any integer n.
pub(crate) fn frobenius(a: &Element, n: i64) -> Element {
    a.frobenius(n.rem_euclid(a.field().degree() as i64) as _)
}

/// The extension of this relative degree, unless it is past the limits of a field.
pub(crate) fn extension(
    field: &Field,
    relative: usize,
    context: &Context,
) -> Result<Option<Embedding>, Error> {
    if relative == 1 {
        return Ok(Some(Embedding::identity(field)));
    }
    match field.extension(relative, context).map_err(Error::from) {
        Err(Error::Field(_)) => Ok(None),
        found => found.map(Some),
    }
}

/// [`extension`], or a refusal.
pub(crate) fn needed_extension(
    field: &Field,
    relative: usize,
    context: &Context,
) -> Result<Embedding, Error> {
    extension(field, relative, context)?
        .ok_or(Error::MapLimit("this needs points over an extension past the limits of a field"))
}

/// The function's values at the roots of h, where it has no pole, as a residue modulo h.
pub(crate) fn values(
    function: &Ratio<Polynomial>,
    h: &Polynomial,
    context: &Context,
) -> Result<Polynomial, Error> {
    let inverse = function.z.inverse_mod(h, context)?.ok_or(Error::NotAKernel)?;
    Ok(function.x.rem(h, context)?.mul_in(&inverse, context)?.rem(h, context)?)
}
