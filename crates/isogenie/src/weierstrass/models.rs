//! Other models of a curve: short and Montgomery forms, twists, and a curve for each j-invariant.

use isogenie_field::{Element, Field};

use super::trace::twist_order;
use super::{
    CoordinateChange, EllipticCurve, EllipticPoint, EllipticXPoint, cubic_roots, half, square_roots, times,
};
use crate::curve::{Sampler, rank};
use crate::{Context, Error, MontgomeryCurve};

/// A fixed non-square: −1 if that is one, else the least positive integer that is one, else the first in a
/// fixed pseudorandom sequence.
pub(crate) fn non_square(field: &Field) -> Element {
    let mut sampler = Sampler::new(b"non-square");
    // An integer is a square in every field of even degree.
    let integers =
        [-1].into_iter().chain(2..).take_while(|_| field.degree() % 2 == 1).map(|n| field.element(n));
    let mut candidates = integers.chain(std::iter::repeat_with(|| sampler.element(field)));
    candidates.find(|d| !d.is_square_vartime()).expect("the sequence is endless")
}

impl EllipticCurve {
    /// The curve that Sage makes for this j-invariant.
    pub fn from_j_invariant_vartime(j: &Element) -> Self {
        let n = |n: i32| j.field().element(n);
        let gap = n(1728) - j;
        let coefficients = match (j.field().characteristic().bits() == 2, *j == n(0), gap == n(0)) {
            (_, _, true) => [n(0), n(0), n(0), n(1), n(0)],
            (_, true, _) => [n(0), n(0), n(0), n(0), n(1)],
            (true, ..) => [n(0), j.clone(), n(0), n(0), -j.square()],
            _ => [n(0), n(0), n(0), n(3) * j * &gap, n(-2) * j * gap.square()],
        };
        EllipticCurve::new(&coefficients).expect("each form is singular only at the j that it leaves out")
    }

    /// The twist by a nonzero d, in Sage's model y² = x³ + d·b₂·x² + 8d²·b₄·x + 16d³·b₆. Its abscissas are 4d
    /// times this curve's. Without d it is a fixed non-square divided by 4, and −1/4 if that will do.
    pub fn quadratic_twist_vartime<'a>(&self, d: impl Into<Option<&'a Element>>) -> Result<Self, Error> {
        let field = self.field();
        let d = d.into().map_or_else(|| Ok(non_square(field) * half(field).square()), |d| field.coerce(d))?;
        if d.is_zero().declassify() {
            return Err(Error::Model("a curve has no twist by zero"));
        }
        let [b2, b4, b6, _] = self.b_invariants();
        let square = d.square();
        let a2 = b2 * &d;
        let a4 = times(&(b4 * &square), 8);
        let a6 = times(&(square * &d * b6), 16);
        let twist = EllipticCurve::new(&[field.zero(), a2, field.zero(), a4, a6])?;
        if let Some(order) = self.known().order() {
            twist.known().set_order(if d.is_square_vartime() {
                order.clone()
            } else {
                twist_order(field, order)
            });
        }
        Ok(twist)
    }

    /// The point of this curve's twist that a point of the default
    /// [twist](EllipticCurve::quadratic_twist_vartime) stands for, as an abscissa of this curve.
    pub fn x_point_from_twist_vartime(&self, point: &EllipticPoint) -> Result<EllipticXPoint, Error> {
        let point = self.quadratic_twist_vartime(None)?.own_point(point)?.x_point();
        let [x, z] = point.projective();
        Ok(self.x_point_unchecked([x.clone(), z * non_square(self.field())]))
    }

    /// The change to Sage's model y² = x³ + a₄x + a₆. In characteristic 3 only a supersingular curve has one.
    pub fn short_model(&self) -> Result<CoordinateChange, Error> {
        let field = self.field();
        let [a1, a2, a3, ..] = self.a_invariants();
        let [b2, ..] = self.b_invariants();
        let zero = field.zero();
        let [u, r] = if [a1, a2, a3] == [&zero; 3] {
            [field.one(), field.zero()]
        } else if *b2 == zero {
            [half(field), field.zero()]
        } else if field.characteristic().bits() > 2 {
            let sixth = field.element(6).invert_vartime();
            [sixth.clone(), -(sixth * half(field) * b2)]
        } else {
            return Err(Error::Model("an ordinary curve in characteristic 3 has no short Weierstrass model"));
        };
        Ok(CoordinateChange::completing(self, u, r, [&zero, &zero]))
    }

    /// The abscissas of the rational points of order 2.
    pub(crate) fn two_torsion(&self, context: &Context) -> Result<Vec<Element>, Error> {
        cubic_roots(self.monic_cubic(), context)
    }

    /// Each Montgomery curve M with [v, r] for which x = v·x′ + r takes this curve to v·y² = x′³ + A·x′² +
    /// x′. That is M if v is a square, and else its twist, which has the same arithmetic of abscissas.
    pub(crate) fn montgomery_lines(
        &self,
        context: &Context,
    ) -> Result<Vec<(MontgomeryCurve, [Element; 2])>, Error> {
        let [b2, b4, ..] = self.b_invariants();
        let half = half(self.field());
        let mut lines = vec![];
        for r in self.two_torsion(context)? {
            // The monic cubic at r + h is h³ + second·h² + first·h.
            let first = ((times(&r, 6) + b2) * &r + b4) * &half;
            let second = times(&r, 3) + b2 * half.square();
            for v in square_roots(&first, context)? {
                let curve =
                    MontgomeryCurve::new(&(v.invert_vartime() * &second)).expect("the cubic is separable");
                lines.push((curve, [v, r.clone()]));
            }
        }
        Ok(lines)
    }

    /// An isomorphic Montgomery curve and the change of coordinates to it. A curve in that form keeps its
    /// coordinates, and any other gets Sage's model.
    pub fn montgomery_model_vartime(
        &self,
        context: &Context,
    ) -> Result<(MontgomeryCurve, CoordinateChange), Error> {
        if let Some(curve) = self.as_montgomery() {
            return Ok((curve.clone(), CoordinateChange::identity(self.field())));
        }
        // Sage takes the first pair in the short model, and lists roots in the order of their negatives.
        let short = self.short_model().unwrap_or_else(|_| CoordinateChange::identity(self.field()));
        let [u, shift, ..] = short.parameters();
        let scale = u.square().invert_vartime();
        let untwisted =
            self.montgomery_lines(context)?.into_iter().filter(|(_, [v, _])| v.is_square_vartime());
        let first = untwisted.min_by_key(|(_, [v, r])| [shift - r, -v].map(|value| rank(&(value * &scale))));
        let (curve, [v, r]) = first.ok_or(Error::NoMontgomeryModel)?;
        let u = square_roots(&v, context)?.into_iter().min_by_key(|u| rank(&-u)).expect("v is a square");
        let zero = self.field().zero();
        Ok((curve, CoordinateChange::completing(self, u, r, [&zero, &zero])))
    }
}
