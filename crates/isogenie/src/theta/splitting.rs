//! From a theta null point back to two Montgomery curves.
//!
//! A surface is a product exactly if one of the ten quadrics Σ χ(t)·a_t·a_(t+s) with χ(s) = 1 vanishes at its
//! null point. A symplectic change of basis turns that quadric into ad − bc, and then every point is a tensor
//! product (u : v) ⊗ (u′ : v′).

use std::array::from_fn;

use isogenie_context::{Context, Interrupted};
use isogenie_field::circuit::{Choice, Compiled, Engine, Selector, Value, View, Wire};
use isogenie_field::{Element, Field, Mask};

use super::coordinates::{Theta, butterfly};
use crate::{Error, MontgomeryCurve, XPoint};

/// (s, χ) for each of the [`arrangements`].
const CHARACTERISTICS: [(u8, u8); 10] =
    [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (2, 0), (2, 1), (3, 0), (3, 3)];

/// For each quadric, the coordinates of a point in a basis where it is ad − bc.
fn arrangements<'t>(Theta([a, b, c, d]): Theta<Wire<'t>>, i: Wire<'t>) -> [[Wire<'t>; 4]; 10] {
    // For s = 0 the quadric is a sum of four squares with signs, and u² − v² = (u + v)(u − v).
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

/// A null point and a root of −1 ↦ the ten quadrics.
fn quadrics(engine: Engine) -> Compiled<(Theta, Value), [Value; 10]> {
    engine.program((), &[], |_, (null, i): (Theta<Wire>, Wire), ()| {
        arrangements(null, i).map(|[a, b, c, d]| a * d - b * c)
    })
}

/// A point, a root of −1 and a quadric ↦ its arrangement.
fn arrangement(engine: Engine) -> Compiled<(Theta, Value, Choice), [Value; 4]> {
    engine.program((), &[], |_, (point, i, quadric): (Theta<Wire>, Wire, Selector), ()| {
        let options = arrangements(point, i);
        (1..options.len()).fold(options[0], |chosen, index| {
            let flag = quadric.has(options.len(), |candidate| candidate == index);
            from_fn(|k| chosen[k].select(options[index][k], flag))
        })
    })
}

/// A root of −1. A field has one if two points of order 4 of a curve are independent over it.
pub(super) fn imaginary_unit(field: &Field, context: &Context) -> Result<Element, Error> {
    if field.nonresidue().is_some_and(|square| square + 1u32 == *field.characteristic()) {
        // Of the two roots, `sqrt` chooses the even one.
        return Ok(field.pair(0, -1)?);
    }
    let root = field.machine().scalar().try_remember((field, context), (), |(field, context), ()| {
        Ok::<_, Interrupted>((-field.one()).sqrt_vartime_in(context)?.map(|root| root.to_bytes()))
    })?;
    Ok(field.from_bytes(root.as_deref().ok_or(Error::NotRational)?)?)
}

/// A product of curves, as a theta null point presents it.
#[derive(Clone)]
pub(super) struct Splitting {
    /// Which quadric vanishes.
    quadric: Choice,
    i: Element,
    pub nulls: [[Element; 2]; 2],
    pub curves: [MontgomeryCurve; 2],
}

/// (u : v) and (u′ : v′), and the factor by which their tensor product exceeds the point.
fn factors(engine: Engine, quadric: Choice, i: &Element, point: View<Theta>) -> ([[Element; 2]; 2], Element) {
    let [a, b, c, d] = i.field().read(arrangement(engine).run((point, i, quadric)).get());
    // The matrix with rows (a, b) and (c, d) has rank 1. The factors are a row and a column that are not zero.
    let empty_row = a.is_zero() & b.is_zero();
    let empty_column = a.is_zero() & c.is_zero();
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
    /// The splitting of a null point, or `None` for a Jacobian. Only that is made public.
    pub fn new(
        field: &Field,
        engine: Engine,
        null: View<Theta>,
        context: &Context,
    ) -> Result<Option<Self>, Error> {
        let i = imaginary_unit(field, context)?;
        let program = quadrics(engine);
        let values = program.run((null, &i));
        let zeros = values.get().each().map(|value| engine.is_zero(value));
        if !zeros.into_iter().fold(false.into(), |any: Mask, zero| any | zero).declassify() {
            return Ok(None);
        }
        let quadric = Choice::first(zeros);
        let (nulls, _) = factors(engine, quadric, &i, null);
        // (A + 2 : A − 2) = (b⁴ : a⁴).
        let [first, second] =
            nulls.each_ref().map(|[a, b]| MontgomeryCurve::from_edwards([b, a].map(|x| x.square().square())));
        Ok(Some(Splitting { quadric, i, curves: [first?, second?], nulls }))
    }

    /// [`Splitting::new`] on elements.
    pub fn of(null: &Theta<Element>, context: &Context) -> Result<Option<Self>, Error> {
        let field = null.0[0].field();
        let engine = field.machine().scalar();
        Splitting::new(field, engine, engine.load(null).view(), context)
    }

    /// The (s, χ) of the vanishing quadric.
    pub fn characteristic_vartime(&self) -> (u8, u8) {
        CHARACTERISTICS[(0..CHARACTERISTICS.len()).find(|&k| self.quadric.is(k).declassify()).unwrap_or(0)]
    }

    /// The abscissas of a point, and their scale as in [`factors`].
    pub fn abscissas(&self, engine: Engine, point: View<Theta>) -> ([XPoint; 2], Element) {
        let (factors, scale) = factors(engine, self.quadric, &self.i, point);
        let abscissa = |side: usize| {
            // The null point goes to infinity, and (a : −b) to (0, 0).
            let [a, b] = &self.nulls[side];
            let [u, v] = &factors[side];
            self.curves[side].point_unchecked(butterfly(a * v, b * u))
        };
        (from_fn(abscissa), scale)
    }
}
