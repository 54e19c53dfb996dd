//! A part of a kernel, by its abscissas or by the polynomial that has them as its roots.

use isogenie_field::{Element, Polynomial};

use super::algebra;
use super::cubic::cycles;
use super::line::Ring;
use crate::{Context, Error};

/// The first three power sums, from the first three elementary symmetric functions.
pub(super) fn power_sums([e1, e2, e3]: [Element; 3]) -> [Element; 3] {
    let second = e1.square() - &e2 - &e2;
    let third = (&second - e2) * &e1 + e3.scaled(3);
    [e1, second, third]
}

/// At least one abscissa.
#[derive(Clone)]
pub(super) enum Abscissas {
    Listed(Vec<Element>),
    /// It is monic.
    Roots(Polynomial),
}

#[derive(Clone)]
pub(super) struct Divisor {
    pub abscissas: Abscissas,
    /// The points with each abscissa: 1 for those of order 2, and else 2.
    pub weight: u64,
}

impl Divisor {
    /// The number of its abscissas.
    pub fn len(&self) -> usize {
        match &self.abscissas {
            Abscissas::Listed(list) => list.len(),
            Abscissas::Roots(h) => h.coefficients().len() - 1,
        }
    }

    /// The monic polynomial h with these roots.
    pub fn polynomial(&self, context: &Context) -> Result<Polynomial, Error> {
        match &self.abscissas {
            Abscissas::Listed(list) => Ok(Polynomial::from_roots(list[0].field(), list, context)?),
            Abscissas::Roots(h) => Ok(h.clone()),
        }
    }

    /// The divisor with each element replaced, by a homomorphism of fields.
    pub fn map(&self, image: impl Fn(&Element) -> Element) -> Divisor {
        let abscissas = match &self.abscissas {
            Abscissas::Listed(list) => Abscissas::Listed(list.iter().map(image).collect()),
            Abscissas::Roots(h) => Abscissas::Roots(algebra::map(h, image)),
        };
        Divisor { abscissas, weight: self.weight }
    }

    /// The first `len` coefficients in ε of h(x + ε), with zeros up to four. They are the product of the
    /// d = x − root, times the elementary symmetric functions of the 1/d.
    pub fn taylor(&self, x: &Element, len: usize, context: &Context) -> Result<Vec<Element>, Error> {
        let field = x.field();
        let step = cycles(field, len);
        let constant = |k: usize| match &self.abscissas {
            Abscissas::Listed(_) => None,
            Abscissas::Roots(h) => Some(&h.coefficients()[self.len() - 1 - k]),
        };
        let mut series = vec![field.one()];
        for k in 0..self.len() {
            context.advance(step)?;
            // A product of linear factors and Horner's rule both multiply the series by something plus ε.
            let factor = if let Abscissas::Listed(list) = &self.abscissas { &(x - &list[k]) } else { x };
            let top = (series.len() < len).then(|| field.one());
            for k in (1..series.len()).rev() {
                let (lower, upper) = series.split_at_mut(k);
                upper[0] *= factor;
                upper[0] += &lower[k - 1];
            }
            series[0] *= factor;
            series.extend(top);
            if let Some(constant) = constant(k) {
                series[0] += constant;
            }
        }
        series.resize(4, field.zero());
        Ok(series)
    }

    /// The first three power sums of the abscissas.
    pub fn power_sums(&self, context: &Context) -> Result<[Element; 3], Error> {
        match &self.abscissas {
            Abscissas::Roots(h) => {
                let top = |k: usize| {
                    h.coefficients().iter().rev().nth(k).cloned().unwrap_or_else(|| h.field().zero())
                };
                Ok(power_sums([-top(1), top(2), -top(3)]))
            }
            Abscissas::Listed(list) => {
                let field = list[0].field();
                let mut sums = [(); 3].map(|_| field.zero());
                for root in list {
                    context.advance(cycles(field, 2))?;
                    let square = root.square();
                    sums[0] += root;
                    sums[1] += &square;
                    sums[2] += &(square * root);
                }
                Ok(sums)
            }
        }
    }
}
