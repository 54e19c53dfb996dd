//! Points with both coordinates, and the group law.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use isogenie_field::{Element, Mask, Tracer, Wire};
use num_bigint::BigUint;

use super::formula::{Curve, Xyz, Xz};
use super::{MontgomeryCurve, XPoint};
use crate::Error;

/// A point (X : Y : Z) of a curve. The group law is complete and constant-time.
///
/// The operators panic on points of different curves; [`Point::try_add`] returns an error instead.
///
/// ```
/// use isogenie::{Field, MontgomeryCurve};
///
/// let field = Field::new(83)?;
/// let point = MontgomeryCurve::new(&field.zero())?.point(&field.element(2), &field.element(33))?;
/// assert_eq!(&point + &point + &point, point.multiply(&3u32.into()));
/// assert!(point.multiply(&84u32.into()).is_zero().declassify());
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct Point {
    curve: MontgomeryCurve,
    xyz: [Element; 3],
}

impl MontgomeryCurve {
    /// The point (x, y).
    pub fn point(&self, x: &Element, y: &Element) -> Result<Point, Error> {
        self.projective_point(&[x.clone(), y.clone(), self.field().one()])
    }

    /// The point (X : Y : Z).
    pub fn projective_point(&self, [x, y, z]: &[Element; 3]) -> Result<Point, Error> {
        let field = self.field();
        let xyz = [field.coerce(x)?, field.coerce(y)?, field.coerce(z)?];
        let equation = |t: &Tracer, _: &()| {
            let (Xyz { x, y, z }, [a, c]) = (Xyz::input(t), Curve::input(t).montgomery());
            t.output([x * t.dot([(c, x * x + z * z), (a, x * z)]) - c * z * y * y]);
        };
        let defect = &field.evaluate((), equation, xyz.iter().chain(self.edwards()))[0];
        // Public: it is always set for a point.
        if (defect.is_zero() & !(xyz[1].is_zero() & xyz[2].is_zero())).declassify() {
            Ok(self.full_point_unchecked(xyz))
        } else {
            Err(Error::NotOnCurve)
        }
    }

    /// The point at infinity.
    pub fn zero(&self) -> Point {
        let field = self.field();
        self.full_point_unchecked([field.zero(), field.one(), field.zero()])
    }

    /// x³ + A·x² + x.
    pub(crate) fn cubic(&self, x: &Element) -> Element {
        ((self.coefficient() + x) * x + self.field().one()) * x
    }

    pub(crate) fn full_point_unchecked(&self, xyz: [Element; 3]) -> Point {
        Point { curve: self.clone(), xyz }
    }

    /// `point` with coordinates of this curve's field, if it lies on an equal curve.
    pub(crate) fn own_point(&self, point: &Point) -> Result<Point, Error> {
        let [x, y, z] = point.xyz.each_ref().map(|coordinate| self.field().coerce(coordinate));
        let xyz = [x?, y?, z?];
        if point.curve == *self { Ok(self.full_point_unchecked(xyz)) } else { Err(Error::DifferentCurves) }
    }
}

impl XPoint {
    /// One of the two points with this abscissa, or `None` if they lie on the twist only. Its ordinate is
    /// the root that [`Element::sqrt`] chooses.
    pub fn lift(&self) -> Option<Point> {
        let (curve, Some(x)) = (self.curve(), self.x()) else { return Some(self.curve().zero()) };
        let (y, exists) = curve.cubic(&x).sqrt();
        exists.declassify().then(|| curve.full_point_unchecked([x, y, curve.field().one()]))
    }
}

/// The slope of the chord through two finite points, as a fraction.
pub(crate) fn chord<'t>(p: Xyz<'t>, q: Xyz<'t>) -> [Wire<'t>; 2] {
    [q.y * p.z - p.y * q.z, q.x * p.z - p.x * q.z]
}

/// P + Q for finite points, from the slope of the line through them.
pub(crate) fn along<'t>(curve: Curve<'t>, p: Xyz<'t>, q: Xyz<'t>, [rise, run]: [Wire<'t>; 2]) -> Xyz<'t> {
    let [a, c] = curve.montgomery();
    let (scale, square) = (p.z * q.z, c * run.square());
    let x = scale * (c * rise.square() - a * run.square()) - square * (p.x * q.z + q.x * p.z);
    let y = rise * (square * (p.x * q.z) - x) - square * run * (p.y * q.z);
    Xyz { x: run * x, y, z: square * run * scale }
}

/// [`along`] a chord, or along the tangent if the flag is set.
fn sum(t: &Tracer, _: &()) {
    let ([rise, run], p, q, curve) = (t.inputs(), Xyz::input(t), Xyz::input(t), Curve::input(t));
    let ([a, c], equal) = (curve.montgomery(), t.flag());
    let rise = rise.select(t.dot([(c, (p.x * p.x).times(3) + p.z * p.z), (a.times(2), p.x * p.z)]), equal);
    t.output(along(curve, p, q, [rise, run.select(c.times(2) * (p.y * p.z), equal)]).wires());
}

impl Point {
    /// The curve.
    pub fn curve(&self) -> &MontgomeryCurve {
        &self.curve
    }

    /// (X : Y : Z).
    pub fn projective(&self) -> &[Element; 3] {
        &self.xyz
    }

    /// Whether it is the point at infinity.
    pub fn is_zero(&self) -> Mask {
        self.xyz[2].is_zero()
    }

    /// (x, y), or `None` at infinity.
    pub fn affine(&self) -> Option<[Element; 2]> {
        let ([x, y, z], finite) = (&self.xyz, !self.is_zero().declassify());
        finite.then(|| z.invert()).map(|scale| [x * &scale, y * scale])
    }

    /// The point up to sign.
    pub fn x_point(&self) -> XPoint {
        let [mut x, y, z] = self.xyz.clone();
        x.assign_if(&y, self.is_zero());
        self.curve.point_unchecked([x, z])
    }

    /// Takes the value of `other`, a point of the same curve, if `condition` is set.
    pub(crate) fn assign_if(&mut self, other: &Point, condition: Mask) {
        self.xyz.iter_mut().zip(&other.xyz).for_each(|(own, other)| own.assign_if(other, condition));
    }

    /// Q from (X : Z) of Q and then of Q + P, where P is this point. Q, Q + P and 2P must not be zero.
    pub(crate) fn recover<'a>(&'a self, abscissas: impl IntoIterator<Item = &'a Element>) -> Point {
        let formula = |t: &Tracer, _: &()| {
            let (p, q, sum) = (Xyz::input(t), Xz::input(t), Xz::input(t));
            t.output(Curve::input(t).recover(p, q, sum).wires());
        };
        let inputs = self.xyz.iter().chain(abscissas).chain(self.curve.edwards());
        let xyz = self.curve.field().evaluate((), formula, inputs);
        self.curve.full_point_unchecked(xyz.try_into().expect("three outputs"))
    }

    /// P + Q.
    pub fn try_add(&self, other: &Point) -> Result<Point, Error> {
        let (field, other) = (self.curve.field().scalar(), self.curve.own_point(other)?);
        let points = field.load(self.xyz.iter().chain(&other.xyz).chain(self.curve.edwards()));
        let slope = field.program((), |t, _| t.output(chord(Xyz::input(t), Xyz::input(t))));
        let mut state = slope.run(&[points.slice(..6)]);
        let [rise, run] = field.read_array(state.all());
        field.program((), sum).update(&mut state, 0, &[points.all()], &[rise.is_zero() & run.is_zero()]);
        let mut sum = self.curve.full_point_unchecked(self.curve.field().read_array(state.all()));
        sum.assign_if(self, other.is_zero());
        sum.assign_if(&other, self.is_zero());
        Ok(sum)
    }

    /// n·P, in time that depends only on the bit length of n.
    pub fn multiply(&self, n: &BigUint) -> Point {
        self.multiply_bits(&n.to_u64_digits(), n.bits() as usize)
    }

    /// n·P for the secret n in the low `bits` bits of `limbs`, little-endian; missing limbs are zero.
    pub fn multiply_bits(&self, limbs: &[u64], bits: usize) -> Point {
        let (curve, (ladder, odd)) = (&self.curve, self.x_point().ladder(limbs, bits));
        let mut multiple = self.recover(&ladder);
        // The recovery fails if nP, (n + 1)P or 2P is zero.
        let two_torsion = self.xyz[1].is_zero() | self.is_zero();
        multiple.assign_if(&-self, ladder[3].is_zero());
        multiple.assign_if(&curve.zero(), ladder[1].is_zero() | two_torsion);
        multiple.assign_if(self, two_torsion & odd);
        multiple
    }
}

impl Neg for &Point {
    type Output = Point;
    fn neg(self) -> Point {
        let [x, y, z] = self.xyz.clone();
        self.curve.full_point_unchecked([x, -y, z])
    }
}

impl Neg for Point {
    type Output = Point;
    fn neg(self) -> Point {
        -&self
    }
}

impl Add for &Point {
    type Output = Point;
    fn add(self, other: &Point) -> Point {
        self.try_add(other).expect("the points lie on one curve")
    }
}

impl Sub for &Point {
    type Output = Point;
    fn sub(self, other: &Point) -> Point {
        self + &-other
    }
}

macro_rules! by_value {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait<&Point> for Point {
            type Output = Point;
            fn $method(self, other: &Point) -> Point {
                (&self).$method(other)
            }
        }

        impl $trait for Point {
            type Output = Point;
            fn $method(self, other: Point) -> Point {
                (&self).$method(&other)
            }
        }
    )*};
}
by_value!(Add add, Sub sub);

/// Makes the answer public.
impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        let ([x, y, z], Ok(other)) = (&self.xyz, self.curve.own_point(other)) else { return false };
        let [u, v, w] = &other.xyz;
        ((x * w).equals(&(u * z)) & (y * w).equals(&(v * z))).declassify()
    }
}

impl Eq for Point {}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.affine() {
            Some([x, y]) => write!(f, "({x} : {y} : 1)"),
            None => write!(f, "(0 : 1 : 0)"),
        }
    }
}
