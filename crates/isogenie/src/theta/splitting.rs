//! From a theta null point back to two Montgomery curves.
//!
//! A surface is a product exactly if one of the ten quadrics Σ χ(t)·a_t·a_(t+s) with χ(s) = 1 vanishes at its
//! null point. A symplectic change of basis turns that quadric into ad − bc, and then every point is a tensor
//! product (u : v) ⊗ (u′ : v′).

use std::array::from_fn;

use isogenie_field::{Element, Field, Mask, Slice, Tracer, Wire};

use super::formula::{Theta, butterfly};
use super::steps::any_zero;
use crate::{Error, MontgomeryCurve, XPoint};

/// (s, χ) for each of the [`arrangements`].
const CHARACTERISTICS: [(u8, u8); 10] =
    [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (2, 0), (2, 1), (3, 0), (3, 3)];

/// For each quadric, the coordinates of the next input in a basis where it is ad − bc.
fn arrangements(t: &Tracer) -> [[Wire<'_>; 4]; 10] {
    let ([a, b, c, d], i) = (t.inputs(), t.input());
    let difference_of_squares = |[first, last]: [_; 2], [second, third]: [_; 2]| [first, second, third, last];
    [
        difference_of_squares(butterfly(a, b * i), butterfly(c * i, d)),
        difference_of_squares(butterfly(a, b), butterfly(d, c)),
        difference_of_squares(butterfly(a, c), butterfly(d, b)),
        difference_of_squares(butterfly(a, c), butterfly(b, d)),
        [a, c, -d, b],
        [a, c, d, b],
        [a, b, -d, c],
        [a, b, d, c],
        [a, b, c, -d],
        [a, b, c, d],
    ]
}

/// A root of −1. A field has one if two points of order 4 of a curve are independent over it.
pub(super) fn imaginary_unit(field: &Field) -> Result<Element, Error> {
    let root = field.remember((), |field, _| (-field.one()).sqrt_vartime().map(|root| root.to_bytes()));
    Ok(field.from_bytes(root.as_deref().ok_or(Error::NotRational)?)?)
}

/// A product of curves, as a theta null point presents it.
#[derive(Clone)]
pub(super) struct Splitting {
    /// Which quadric vanishes.
    masks: [Mask; 10],
    i: Element,
    pub nulls: [[Element; 2]; 2],
    pub curves: [MontgomeryCurve; 2],
}

/// (u : v) and (u′ : v′), and the factor by which their tensor product exceeds the point.
type Factors = ([[Element; 2]; 2], Element);

fn factors(own: &Field, field: &Field, masks: &[Mask; 10], i: &Element, point: Slice) -> Factors {
    let arrange = field.program((), |t, _| {
        let options = arrangements(t);
        t.output(options.into_iter().fold(options[0], |chosen, option| {
            let flag = t.flag();
            from_fn(|k| chosen[k].select(option[k], flag))
        }));
    });
    let mut arranged = field.zeros(0);
    arrange.append(&mut arranged, &[point, field.load([i]).all()], masks);
    let [a, b, c, d] = own.read_array(arranged.all());
    let (empty_row, empty_column) = (a.is_zero() & b.is_zero(), a.is_zero() & c.is_zero());
    let pick = |first: &Element, second: &Element, condition| {
        let mut chosen = first.clone();
        chosen.assign_if(second, condition);
        chosen
    };
    let row = [pick(&a, &c, empty_row), pick(&b, &d, empty_row)];
    let pivot = pick(&row[0], &row[1], empty_column);
    ([row, [pick(&a, &b, empty_column), pick(&c, &d, empty_column)]], pivot)
}

impl Splitting {
    /// The splitting of a null point in a vector of `field`, or `None` for a Jacobian. Only that is made public.
    pub fn new(own: &Field, field: &Field, null: Slice) -> Result<Option<Self>, Error> {
        let i = imaginary_unit(own)?;
        let quadrics = field.program((), |t, _| t.output(arrangements(t).map(|[a, b, c, d]| a * d - b * c)));
        let values = quadrics.run(&[null, field.load([&i]).all()]);
        let masks: [Mask; 10] = from_fn(|k| field.all_zero(values.slice(k..=k)));
        if !any_zero(field, values.all()).declassify() {
            return Ok(None);
        }
        let (nulls, _) = factors(own, field, &masks, &i, null);
        // (A + 2 : A − 2) = (b⁴ : a⁴).
        let [first, second] =
            nulls.each_ref().map(|[a, b]| MontgomeryCurve::from_edwards([b, a].map(|x| x.square().square())));
        Ok(Some(Splitting { masks, i, curves: [first?, second?], nulls }))
    }

    /// The (s, χ) of the vanishing quadric.
    pub fn characteristic_vartime(&self) -> (u8, u8) {
        CHARACTERISTICS[self.masks.iter().position(|mask| mask.declassify()).unwrap_or(0)]
    }

    /// The abscissas of a point in a vector of `field`, and their scale as in [`Factors`].
    pub fn abscissas(&self, field: &Field, point: Slice) -> ([XPoint; 2], Element) {
        let (factors, scale) = factors(self.i.field(), field, &self.masks, &self.i, point);
        let abscissa = |side: usize| {
            let ([a, b], [u, v]) = (&self.nulls[side], &factors[side]);
            self.curves[side].point_unchecked(butterfly(a * v, b * u))
        };
        (from_fn(abscissa), scale)
    }

    /// [`Splitting::new`] on elements.
    pub fn of(null: &Theta<Element>) -> Result<Option<Self>, Error> {
        let own = null.0[0].field();
        Splitting::new(own, own.scalar(), own.scalar().load(&null.0).all())
    }
}
