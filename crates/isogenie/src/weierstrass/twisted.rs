//! The quadratic twist of a Montgomery curve, on which an isogeny of even degree may end.

use isogenie_field::{Element, Polynomial};

use super::trace::twist_order;
use super::{EllipticCurve, EllipticPoint, EllipticXPoint, non_square};
use crate::{Error, MontgomeryCurve, XPoint};

/// The curve B·y² = x³ + A·x² + x, where B is a non-square that depends only on the field.
///
/// Its points are those of its [Weierstrass model](TwistedMontgomeryCurve::weierstrass), whose coordinates
/// are B·x and B²·y. It has the same abscissas, with the same arithmetic, as the curve with B = 1.
///
/// ```
/// use isogenie::{Context, Field, IsogenyOptions, MontgomeryCurve, Morphism, TwistedMontgomeryCurve};
///
/// let field = Field::new(1013)?;
/// let curve = MontgomeryCurve::new(&field.element(5))?;
/// let phi = curve.isogeny(&curve.x_point(&field.zero())?, 2u32, &[], &IsogenyOptions::new())?;
/// assert!(phi.is_twisted());
///
/// let codomain = TwistedMontgomeryCurve::new_vartime(phi.codomain());
/// let point = curve.random_point(b"seed");
/// let map = Morphism::from(phi.clone()).weierstrass_vartime(&Context::new())?;
/// let images = map.evaluate_points_vartime(&[point.weierstrass()], &Context::new())?;
/// let [x, _] = codomain.affine(&images[0])?.unwrap();
/// assert_eq!(Some(x), phi.evaluate(&point.x_point())?.x());
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TwistedMontgomeryCurve {
    untwisted: MontgomeryCurve,
    constant: Element,
    model: EllipticCurve,
}

impl TwistedMontgomeryCurve {
    /// The twist of a curve, with the same A.
    pub fn new_vartime(curve: &MontgomeryCurve) -> Self {
        let field = curve.field();
        let constant = non_square(field);
        let coefficients =
            [field.zero(), curve.coefficient() * &constant, field.zero(), constant.square(), field.zero()];
        let model = EllipticCurve::new(&coefficients).expect("a twist is not singular");
        if let Some(order) = curve.known().order() {
            model.known().set_order(twist_order(field, order));
        }
        TwistedMontgomeryCurve { untwisted: curve.clone(), constant, model }
    }

    /// The curve that has this Weierstrass model, if there is one.
    pub fn from_weierstrass_vartime(model: &EllipticCurve) -> Option<Self> {
        let field = model.field();
        let curve =
            MontgomeryCurve::new(&(non_square(field).invert_vartime() * &model.a_invariants()[1])).ok()?;
        if let Some(order) = model.known().order() {
            curve.known().set_order(twist_order(field, order));
        }
        Some(TwistedMontgomeryCurve::new_vartime(&curve)).filter(|twist| twist.model == *model)
    }

    /// The curve with the same A and B = 1.
    pub fn untwisted(&self) -> &MontgomeryCurve {
        &self.untwisted
    }

    /// B.
    pub fn constant(&self) -> &Element {
        &self.constant
    }

    /// The curve y² = x³ + AB·x² + B²·x.
    pub fn weierstrass(&self) -> &EllipticCurve {
        &self.model
    }

    /// The point (x, y), on the model.
    pub fn point(&self, x: &Element, y: &Element) -> Result<EllipticPoint, Error> {
        let field = self.model.field();
        self.model.point(&(field.coerce(x)? * &self.constant), &(field.coerce(y)? * self.constant.square()))
    }

    /// The (x, y) that a point of the model stands for, or `None` at infinity.
    pub fn affine(&self, point: &EllipticPoint) -> Result<Option<[Element; 2]>, Error> {
        let inverse = self.constant.invert_vartime();
        Ok(self.model.own_point(point)?.affine().map(|[x, y]| [x * &inverse, y * inverse.square()]))
    }

    /// The same equation over the larger field of `curve`, where B may be a square.
    fn over(&self, curve: &EllipticCurve) -> Result<Self, Error> {
        let embedding = curve.embedding_from(self.model.field()).ok_or(Error::DifferentCurves)?;
        Ok(TwistedMontgomeryCurve {
            untwisted: self.untwisted.base_change(&embedding)?,
            constant: embedding.image(&embedding.domain().coerce(&self.constant)?),
            model: self.model.base_change(&embedding)?,
        })
    }

    /// An abscissa of the curve with B = 1, or of a base change of it, as one of the model.
    pub fn x_point_on_model(&self, point: &XPoint) -> Result<EllipticXPoint, Error> {
        if point.curve().field() != self.model.field() {
            return self.over(&point.curve().weierstrass())?.x_point_on_model(point);
        }
        let point = self.untwisted.own(point)?;
        let [x, z] = point.projective();
        Ok(self.model.x_point_unchecked([x * &self.constant, z.clone()]))
    }

    /// The inverse of [`TwistedMontgomeryCurve::x_point_on_model`].
    pub fn x_point_from_model(&self, point: &EllipticXPoint) -> Result<XPoint, Error> {
        if point.curve().field() != self.model.field() {
            return self.over(point.curve())?.x_point_from_model(point);
        } else if *point.curve() != self.model {
            return Err(Error::DifferentCurves);
        }
        let [x, z] = point.projective().each_ref().map(|value| self.model.field().coerce(value));
        Ok(self.untwisted.point_unchecked([x?, z? * &self.constant]))
    }

    /// The polynomial whose roots are those of h, as abscissas of the model. It has the same leading
    /// coefficient.
    pub fn polynomial_on_model(&self, h: &Polynomial) -> Result<Polynomial, Error> {
        let field = self.model.field();
        let powers = std::iter::successors(Some(field.one()), |power| Some(power * &self.constant));
        let from_top =
            h.coefficients().iter().rev().zip(powers).map(|(a, power)| Ok(field.coerce(a)? * power));
        let mut coefficients = from_top.collect::<Result<Vec<_>, Error>>()?;
        coefficients.reverse();
        Ok(Polynomial::new(field, coefficients))
    }
}
