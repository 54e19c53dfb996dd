//! Curves y² = f(x) over a field, and the changes of coordinates between them.

use isogenie_field::{Element, Field};
use num_bigint::BigUint;

use super::line::{Cubic, Ratio, Ring};
use crate::factors::{Factors, product};
use crate::{Context, Error, MontgomeryCurve};

/// An abscissa, or `None` at infinity.
pub(crate) type Abscissa = Option<Element>;

pub(crate) fn is_zero(x: &Element) -> bool {
    x.is_zero().declassify()
}

/// The rough cycles of so many products of elements, with their additions.
pub(crate) fn cycles(field: &Field, products: usize) -> f64 {
    products as f64 * (field.machine().scalar().costs().dot(1) + 200.0)
}

/// Inverts each element. Zeros stay zero.
pub(crate) fn invert_all(elements: &mut [Element], context: &Context) -> Result<(), Error> {
    for batch in elements.chunks_mut(256) {
        let field = batch[0].field().clone();
        context.advance(cycles(&field, 3 * batch.len() + 50))?;
        match batch {
            [only] => *only = only.invert_vartime(),
            _ => field.invert_all(batch),
        }
    }
    Ok(())
}

/// The abscissas, with their inversions shared.
pub(crate) fn affine(points: Vec<Ratio>, context: &Context) -> Result<Vec<Abscissa>, Error> {
    let mut scales: Vec<_> = points.iter().map(|point| point.z.clone()).collect();
    invert_all(&mut scales, context)?;
    Ok(points
        .into_iter()
        .zip(scales)
        .map(|(point, scale)| (!is_zero(&scale)).then(|| point.x * scale))
        .collect())
}

impl Ratio {
    pub fn finite(x: &Element) -> Self {
        Ratio { x: x.clone(), z: x.field().one() }
    }

    pub fn abscissa(&self) -> Abscissa {
        (!is_zero(&self.z)).then(|| self.z.invert_vartime() * &self.x)
    }
}

impl From<&[Element; 2]> for Ratio {
    fn from([x, z]: &[Element; 2]) -> Self {
        Ratio { x: x.clone(), z: z.clone() }
    }
}

impl From<&MontgomeryCurve> for Cubic {
    fn from(curve: &MontgomeryCurve) -> Self {
        Cubic { a2: curve.coefficient(), a4: curve.field().one(), a6: curve.field().zero() }
    }
}

impl Cubic {
    pub fn field(&self) -> &Field {
        self.a2.field()
    }

    /// f(x), f′(x) and f″(x)/2.
    pub fn taylor(&self, x: &Element) -> [Element; 3] {
        let linear = &self.a2 + x;
        let quadratic = &linear * x + &self.a4;
        let tangent = linear + x;
        [&quadratic * x + &self.a6, &tangent * x + quadratic, tangent + x]
    }

    /// f(x).
    pub fn value(&self, x: &Element) -> Element {
        ((&self.a2 + x) * x + &self.a4) * x + &self.a6
    }

    /// The curve in the coordinate that `change` gives. It is the twist of this one by the change's scale.
    pub fn moved(&self, change: &Affine) -> Cubic {
        let [value, first, second] = self.taylor(&change.root);
        let inverse = change.scale.invert_vartime();
        let square = inverse.square();
        Cubic { a2: second * &inverse, a4: first * &square, a6: value * square * inverse }
    }

    /// n·P for n ≥ 1.
    pub fn multiply(&self, point: &Ratio, n: &BigUint, context: &Context) -> Result<Ratio, Error> {
        if is_zero(&point.z) {
            return Ok(point.clone());
        }
        let step = cycles(self.field(), 26);
        self.ladder(point, n, || Ok(context.advance(step)?))
    }

    /// The factors of a point's order, or `None` if that does not divide the product of `factors`.
    pub fn order(
        &self,
        point: &Ratio,
        factors: &[(u64, u32)],
        context: &Context,
    ) -> Result<Option<Factors>, Error> {
        if is_zero(&point.z) {
            return Ok(Some(vec![]));
        }
        if let [(prime, most)] = *factors {
            let mut multiple = point.clone();
            for exponent in 1..=most {
                multiple = self.multiply(&multiple, &prime.into(), context)?;
                if is_zero(&multiple.z) {
                    return Ok(Some(vec![(prime, exponent)]));
                }
            }
        }
        if factors.len() <= 1 {
            return Ok(None);
        }
        let (low, high) = factors.split_at(factors.len() / 2);
        let part = |own, other| self.order(&self.multiply(point, &product(other), context)?, own, context);
        Ok(part(low, high)?.zip(part(high, low)?).map(|(low, high)| [low, high].concat()))
    }
}

/// The map x ↦ (x − root)/scale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Affine {
    pub scale: Element,
    pub root: Element,
}

impl Affine {
    pub fn identity(field: &Field) -> Self {
        Affine { scale: field.one(), root: field.zero() }
    }

    pub fn image(&self, point: &Ratio) -> Ratio {
        Ratio { x: &point.x - &self.root * &point.z, z: &self.scale * &point.z }
    }

    pub fn preimage(&self, x: &Element) -> Element {
        &self.scale * x + &self.root
    }

    pub fn inverse(&self) -> Affine {
        let scale = self.scale.invert_vartime();
        Affine { root: -(&self.root * &scale), scale }
    }

    pub fn then(&self, next: &Affine) -> Affine {
        Affine { scale: &self.scale * &next.scale, root: self.preimage(&next.root) }
    }
}

/// The isomorphism (x, y) ↦ ((x − r)/u², y/u³).
///
/// A separable isogeny is Vélu's and then one of these, which is so its leading part at infinity. It multiplies the
/// invariant differential by u. Only in characteristic 3 does r tell more than u and the two curves do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Germ {
    pub u: Element,
    pub r: Element,
}

impl Germ {
    /// That of the multiplication by an n that the characteristic does not divide: u = n and r = a₂·(n² − 1)/3.
    pub fn of_multiplication(curve: &Cubic, n: &BigUint) -> Self {
        let field = curve.field();
        let triple = n * n - 1u32;
        // If 3 is not invertible in the field, it does not divide n, and so divides n² − 1.
        let third = match &triple % 3u32 == BigUint::ZERO {
            true => field.element(triple / 3u32),
            false => field.element(triple) * field.element(3).invert_vartime(),
        };
        Germ { u: field.element(n.clone()), r: third * &curve.a2 }
    }

    pub fn affine(&self) -> Affine {
        Affine { scale: self.u.squared(), root: self.r.clone() }
    }

    pub fn inverse(&self) -> Germ {
        let u = self.u.invert_vartime();
        Germ { r: -(u.square() * &self.r), u }
    }

    pub fn then(&self, next: &Germ) -> Germ {
        Germ { u: &self.u * &next.u, r: self.u.square() * &next.r + &self.r }
    }
}
