//! Changes of coordinates, which are the isomorphisms of Weierstrass curves.

use isogenie_field::{Element, Field};

use super::{EllipticCurve, EllipticPoint, EllipticXPoint, cubic_roots, half, square_roots, times};
use crate::curve::rank;
use crate::{Context, Error};

/// The substitution x = u²x′ + r, y = u³y′ + su²x′ + t. It takes a curve in x and y to one in x′ and y′, and
/// multiplies the invariant differential by u.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CoordinateChange([Element; 4]);

impl CoordinateChange {
    /// The change with these [u, r, s, t], which lie in one field.
    pub fn new(parameters: &[Element; 4]) -> Result<Self, Error> {
        let [u, r, s, t] = parameters.each_ref().map(|value| parameters[0].field().coerce(value));
        match [u?, r?, s?, t?] {
            [u, ..] if u.is_zero().declassify() => {
                Err(Error::Model("u must not be zero in a change of coordinates"))
            }
            parameters => Ok(CoordinateChange(parameters)),
        }
    }

    /// The change that moves nothing.
    pub fn identity(field: &Field) -> Self {
        CoordinateChange([field.one(), field.zero(), field.zero(), field.zero()])
    }

    /// The change that takes `curve` to itself, and each point to its negative.
    pub fn negation(curve: &EllipticCurve) -> Self {
        let [a1, _, a3, ..] = curve.a_invariants();
        CoordinateChange([-curve.field().one(), curve.field().zero(), -a1, -a3])
    }

    /// The change with this u and r that takes `curve` to one with the given a₁ and a₃.
    pub(crate) fn completing(
        curve: &EllipticCurve,
        u: Element,
        r: Element,
        [new_a1, new_a3]: [&Element; 2],
    ) -> Self {
        let [a1, _, a3, ..] = curve.a_invariants();
        let half = half(curve.field());
        let s = (&u * new_a1 - a1) * &half;
        let t = (u.square() * &u * new_a3 - a3 - a1 * &r) * half;
        CoordinateChange([u, r, s, t])
    }

    /// [u, r, s, t].
    pub fn parameters(&self) -> &[Element; 4] {
        &self.0
    }

    /// The parameters as elements of `field`.
    fn over(&self, field: &Field) -> Result<[Element; 4], Error> {
        let [u, r, s, t] = self.0.each_ref().map(|value| field.coerce(value));
        Ok([u?, r?, s?, t?])
    }

    /// The change back.
    pub fn inverse(&self) -> Self {
        let [u, r, s, t] = &self.0;
        let v = u.invert();
        let square = v.square();
        CoordinateChange([v.clone(), -(r * &square), -(s * &v), (r * s - t) * square * v])
    }

    /// This change and then `next`.
    pub fn then(&self, next: &CoordinateChange) -> Result<Self, Error> {
        let [u, r, s, t] = &self.0;
        let [next_u, next_r, next_s, next_t] = next.over(u.field())?;
        let square = u.square();
        let shift = (u * next_t + s * &next_r) * &square + t;
        Ok(CoordinateChange([u * next_u, square * next_r + r, u * next_s + s, shift]))
    }

    /// The curve in the new coordinates.
    pub fn curve(&self, curve: &EllipticCurve) -> Result<EllipticCurve, Error> {
        let [u, r, s, t] = &self.over(curve.field())?;
        let [a1, a2, a3, a4, a6] = curve.a_invariants();
        let v = if *u == u.field().one() { u.clone() } else { u.invert() };
        let v2 = v.square();
        let v3 = &v2 * &v;
        // The partial derivatives of the equation at (r, t), and its value there.
        let along_y = a1 * r + a3 + t + t;
        let along_x = (times(r, 3) + a2 + a2) * r + a4 - a1 * t;
        let value = ((r + a2) * r + a4) * r + a6 - (&along_y - t) * t;
        EllipticCurve::new(&[
            (a1 + s + s) * v,
            (times(r, 3) + a2 - (a1 + s) * s) * &v2,
            &along_y * &v3,
            (along_x - s * along_y) * v2.square(),
            value * v3.square(),
        ])
    }

    /// The point in the new coordinates.
    pub fn point(&self, point: &EllipticPoint) -> Result<EllipticPoint, Error> {
        self.point_on(point, &self.curve(point.curve())?)
    }

    /// The abscissa in the new coordinates.
    pub fn x_point(&self, point: &EllipticXPoint) -> Result<EllipticXPoint, Error> {
        self.x_point_on(point, &self.curve(point.curve())?)
    }

    /// [`CoordinateChange::point`], where `image` is known to be the new curve.
    pub(crate) fn point_on(
        &self,
        point: &EllipticPoint,
        image: &EllipticCurve,
    ) -> Result<EllipticPoint, Error> {
        let [u, r, s, t] = &self.over(image.field())?;
        let [x, y, z] = point.projective().each_ref().map(|value| image.field().coerce(value));
        let z = z?;
        let shifted = x? - r * &z;
        Ok(image.point_unchecked([u * &shifted, y? - s * shifted - t * &z, u.square() * u * z]))
    }

    /// [`CoordinateChange::x_point`], where `image` is known to be the new curve.
    pub(crate) fn x_point_on(
        &self,
        point: &EllipticXPoint,
        image: &EllipticCurve,
    ) -> Result<EllipticXPoint, Error> {
        let [u, r, ..] = self.over(image.field())?;
        let [x, z] = point.projective().each_ref().map(|value| image.field().coerce(value));
        let z = z?;
        Ok(image.x_point_unchecked([x? - r * &z, u.square() * z]))
    }

    /// Sorts the identity and negation first, and every other change of `curve` next to its negative.
    fn sorting_key(&self, curve: &EllipticCurve) -> impl Ord + use<> {
        let one = curve.field().one();
        let negative = CoordinateChange::negation(curve).then(self).expect("one field");
        let trivial = [self, &negative].contains(&&CoordinateChange::identity(curve.field()));
        let [own, other] = [self, &negative].map(|change| change.0.each_ref().map(rank));
        (!trivial, own.clone().min(other), self.0[0] != one, own)
    }
}

impl EllipticCurve {
    /// All changes of coordinates over the field that take this curve to `other`, in the order of Sage's
    /// `isomorphisms`: if the curves are equal it starts with the identity and negation.
    pub fn changes_to_vartime(
        &self,
        other: &EllipticCurve,
        context: &Context,
    ) -> Result<Vec<CoordinateChange>, Error> {
        let field = self.field();
        let [a1, a2, a3, a4, a6] = other.a_invariants().each_ref().map(|a| field.coerce(a));
        let other = EllipticCurve::new(&[a1?, a2?, a3?, a4?, a6?])?;
        if self.j_invariant() != other.j_invariant() {
            return Ok(vec![]);
        }
        let [a1, _, a3, ..] = other.a_invariants();
        let mut changes = vec![];
        for [scale, r] in self.abscissa_changes(&other, context)? {
            let roots = square_roots(&scale, context)?.into_iter();
            changes.extend(roots.map(|u| CoordinateChange::completing(self, u, r.clone(), [a1, a3])));
        }
        changes.sort_by_cached_key(|change| change.sorting_key(self));
        Ok(changes)
    }

    /// Each [v, r] for which x = v·x′ + r takes this curve to `other` or to its quadratic twist. The curves
    /// must have one field and one j-invariant.
    ///
    /// They solve v·b₂′ = b₂ + 12r, v²·b₄′ = b₄ + r·b₂ + 6r² and v³·b₆′ = 4r³ + b₂r² + 2b₄r + b₆.
    pub(crate) fn abscissa_changes(
        &self,
        other: &EllipticCurve,
        context: &Context,
    ) -> Result<Vec<[Element; 2]>, Error> {
        let field = self.field();
        let over = |above: &Element, below: &Element| above * below.invert_vartime();
        let is_zero = |value: &Element| value.is_zero().declassify();
        let [b2, b4, b6, _] = self.b_invariants();
        let [new_b2, new_b4, new_b6, _] = other.b_invariants();
        if field.characteristic().bits() > 2 {
            // c₄ = v²·c₄′ and c₆ = v³·c₆′.
            let [c4, c6] = self.c_invariants();
            let [new_c4, new_c6] = other.c_invariants();
            let scales = match (is_zero(&c4), is_zero(&c6)) {
                (true, _) => cubic_roots([field.zero(), field.zero(), -over(&c6, &new_c6)], context)?,
                (_, true) => square_roots(&over(&c4, &new_c4), context)?,
                _ => vec![over(&(c6 * new_c4), &(c4 * new_c6))],
            };
            Ok(scales
                .into_iter()
                .map(|v| [v.clone(), over(&(v * new_b2 - b2), &field.element(12))])
                .collect())
        } else if !is_zero(b2) {
            let v = over(b2, new_b2);
            Ok(vec![[v.clone(), over(&(v.square() * new_b4 - b4), b2)]])
        } else {
            let mut changes = vec![];
            for v in square_roots(&over(b4, new_b4), context)? {
                let shifts = cubic_roots([field.zero(), -b4, b6 - v.square() * &v * new_b6], context)?;
                changes.extend(shifts.into_iter().map(|r| [v.clone(), r]));
            }
            Ok(changes)
        }
    }
}
