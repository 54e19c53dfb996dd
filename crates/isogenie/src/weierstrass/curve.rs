//! The curve y² + a₁xy + a₃y = x³ + a₂x² + a₄x + a₆ and its invariants.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use isogenie_field::{Element, Field};

use super::formula::{Cubic, Equation};
use super::{half, times};
use crate::curve::Known;
use crate::{Error, MontgomeryCurve};

/// The non-singular curve y² + a₁xy + a₃y = x³ + a₂x² + a₄x + a₆. Its coefficients are public data.
///
/// ```
/// use isogenie::{EllipticCurve, Field};
///
/// let field = Field::new(103)?;
/// let curve = EllipticCurve::short(&field.element(18), &field.element(11))?;
/// let point = curve.point(&field.element(49), &field.element(35))?;
/// assert_eq!(point.multiply(&4u32.into()), -&point);
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct EllipticCurve(Arc<Inner>);

struct Inner {
    a: [Element; 5],
    b: [Element; 4],
    montgomery: Option<MontgomeryCurve>,
    known: Known,
}

/// [b₂, b₄, b₆, b₈].
fn b_invariants([a1, a2, a3, a4, a6]: &[Element; 5]) -> [Element; 4] {
    let b2 = a1.square() + times(a2, 4);
    let b4 = a1 * a3 + times(a4, 2);
    let b6 = a3.square() + times(a6, 4);
    let b8 = &b2 * a6 + (a2 * a3 - a1 * a4) * a3 - a4.square();
    [b2, b4, b6, b8]
}

impl EllipticCurve {
    /// The curve with the coefficients [a₁, a₂, a₃, a₄, a₆], which lie in one field.
    pub fn new(coefficients: &[Element; 5]) -> Result<Self, Error> {
        let field = coefficients[0].field();
        let [a1, a2, a3, a4, a6] = coefficients.each_ref().map(|a| field.coerce(a));
        let a = [a1?, a2?, a3?, a4?, a6?];
        let shaped =
            (a[0].is_zero() & a[2].is_zero() & a[3].equals(&field.one()) & a[4].is_zero()).declassify();
        let montgomery = shaped.then(|| MontgomeryCurve::new(&a[1]).ok()).flatten();
        let curve =
            EllipticCurve(Arc::new(Inner { b: b_invariants(&a), a, montgomery, known: Known::default() }));
        if curve.discriminant().is_zero().declassify() { Err(Error::ZeroDiscriminant) } else { Ok(curve) }
    }

    /// The curve y² = x³ + a₄x + a₆.
    pub fn short(a4: &Element, a6: &Element) -> Result<Self, Error> {
        let zero = a4.field().zero();
        EllipticCurve::new(&[zero.clone(), zero.clone(), zero, a4.clone(), a6.clone()])
    }

    /// The field of definition.
    pub fn field(&self) -> &Field {
        self.0.a[0].field()
    }

    /// [a₁, a₂, a₃, a₄, a₆].
    pub fn a_invariants(&self) -> &[Element; 5] {
        &self.0.a
    }

    /// [b₂, b₄, b₆, b₈].
    pub fn b_invariants(&self) -> &[Element; 4] {
        &self.0.b
    }

    /// [c₄, c₆].
    pub fn c_invariants(&self) -> [Element; 2] {
        let [b2, b4, b6, _] = self.b_invariants();
        let square = b2.square();
        [&square - times(b4, 24), (times(b4, 36) - square) * b2 - times(b6, 216)]
    }

    /// The discriminant, which is not zero.
    pub fn discriminant(&self) -> Element {
        let [b2, b4, b6, b8] = self.b_invariants();
        times(&((b2 * b4 - times(b6, 3)) * b6), 9) - b2.square() * b8 - times(&(b4.square() * b4), 8)
    }

    /// c₄³ divided by the discriminant.
    pub fn j_invariant(&self) -> Element {
        let [c4, _] = self.c_invariants();
        c4.square() * c4 * self.discriminant().invert()
    }

    /// The same curve as a [`MontgomeryCurve`], if its equation is y² = x³ + A·x² + x as it stands.
    pub fn as_montgomery(&self) -> Option<&MontgomeryCurve> {
        self.0.montgomery.as_ref()
    }

    /// The Weierstrass form of `other`, which is this very curve if the two are equal and store their
    /// elements alike.
    pub(super) fn shared_with(&self, other: &MontgomeryCurve) -> EllipticCurve {
        let is_same = self.field().owns(&other.edwards()[0]) && self.as_montgomery() == Some(other);
        if is_same { self.clone() } else { other.weierstrass() }
    }

    /// The input of the group law's programs.
    pub(super) fn equation(&self) -> Equation<&Element> {
        let [a1, a2, a3, a4, _] = self.a_invariants();
        Equation { a1, a2, a3, a4 }
    }

    /// The input of the programs on abscissas.
    pub(super) fn cubic_record(&self) -> Cubic<&Element> {
        let [b2, b4, b6, b8] = self.b_invariants();
        Cubic { b2, b4, b6, b8 }
    }

    /// What is known of it, which it shares with its Montgomery form.
    pub(crate) fn known(&self) -> &Known {
        self.as_montgomery().map_or(&self.0.known, MontgomeryCurve::known)
    }

    /// [a, b, c] with y′² = x³ + ax² + bx + c, for y′ = y + (a₁x + a₃)/2.
    pub(crate) fn monic_cubic(&self) -> [Element; 3] {
        let [b2, b4, b6, _] = self.b_invariants();
        let half = half(self.field());
        [b2 * half.square(), b4 * &half, b6 * half.square()]
    }

    /// 4x³ + b₂x² + 2b₄x + b₆, which is (2y + a₁x + a₃)² at a point.
    pub(crate) fn cubic(&self, x: &Element) -> Element {
        let [b2, b4, b6, _] = self.b_invariants();
        ((times(x, 4) + b2) * x + b4 + b4) * x + b6
    }
}

impl MontgomeryCurve {
    /// The same curve with the same coordinates, as an [`EllipticCurve`].
    pub fn weierstrass(&self) -> EllipticCurve {
        let field = self.field();
        let a = [field.zero(), self.coefficient(), field.zero(), field.one(), field.zero()];
        EllipticCurve(Arc::new(Inner {
            b: b_invariants(&a),
            a,
            montgomery: Some(self.clone()),
            known: Known::default(),
        }))
    }
}

/// Equal fields and equal coefficients.
impl PartialEq for EllipticCurve {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.a == other.0.a
    }
}

impl Eq for EllipticCurve {}

impl Hash for EllipticCurve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.a_invariants().hash(state);
    }
}

impl fmt::Debug for EllipticCurve {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The equation without its zero terms, and the field.
impl fmt::Display for EllipticCurve {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [a1, a2, a3, a4, a6] = self.a_invariants();
        let term = |a: &Element, monomial: &str| match a.to_string().as_str() {
            "0" => String::new(),
            "1" if !monomial.is_empty() => format!(" + {}", &monomial[1..]),
            sum if sum.contains('+') => format!(" + ({sum}){monomial}"),
            single => format!(" + {single}{monomial}"),
        };
        let left = term(a1, "*x*y") + &term(a3, "*y");
        let right = term(a2, "*x^2") + &term(a4, "*x") + &term(a6, "");
        write!(f, "y^2{left} = x^3{right} over {}", self.field())
    }
}
