//! From a theta null point back to two Montgomery curves.
//!
//! A surface is a product exactly if one of the ten quadrics Σ χ(t)·a_t·a_(t+s) with χ(s) = 1 vanishes at its
//! null point. A symplectic change of basis turns that quadric into ad − bc, and then every point is a tensor
//! product (u : v) ⊗ (u′ : v′).

use std::array::from_fn;

use isogenie_context::{Context, Interrupted};
use isogenie_field::circuit::{Choice, Compiled, Engine, Value};
use isogenie_field::{Element, Field, Mask};

use super::coordinates::{Coordinate, Theta, ThetaPoint, butterfly};
use super::jet::{Jet, constant};
use crate::{Error, MontgomeryCurve};

/// (s, χ) for each of the [`arrangements`].
const CHARACTERISTICS: [(u8, u8); 10] =
    [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (2, 0), (2, 1), (3, 0), (3, 3)];

/// The ten quadrics at a null point, up to a factor 2 for those with s ≠ 0. They are the squares of the even theta
/// constants.
pub(super) fn quadrics(null: &Theta<Element>) -> [Element; 10] {
    let [a, b, c, d] = &null.0;
    let [q0, q1, q2, q3] = null.clone().squares().hadamard().0;
    let [[q4, q5], [q6, q7], [q8, q9]] =
        [butterfly(a * b, c * d), butterfly(a * c, b * d), butterfly(a * d, b * c)];
    [q0, q1, q2, q3, q4, q5, q6, q7, q8, q9]
}

/// Whether no quadric vanishes, which is made public.
pub(super) fn is_jacobian(null: &Theta<Element>) -> bool {
    !any(quadrics(null).map(|value| value.is_zero())).declassify()
}

fn any(masks: [Mask; 10]) -> Mask {
    masks.into_iter().fold(false.into(), |any: Mask, mask| any | mask)
}

/// For each quadric, the coordinates of a point in a basis where it is ±(ad − bc).
fn arrangements<T: Coordinate>(point: &Theta<T>, i: &T) -> [[T; 4]; 10] {
    let [a, b, c, d] = [0, 1, 2, 3].map(|k| move || point.0[k].clone());
    // For s = 0 the quadric is a sum of four squares with signs, and u² − v² = (u + v)(u − v).
    let difference_of_squares = |[first, last]: [_; 2], [second, third]: [_; 2]| [first, second, third, last];
    [
        difference_of_squares(butterfly(a(), b() * i.clone()), butterfly(c() * i.clone(), d())),
        difference_of_squares(butterfly(a(), b()), butterfly(d(), c())),
        difference_of_squares(butterfly(a(), c()), butterfly(d(), b())),
        difference_of_squares(butterfly(a(), c()), butterfly(b(), d())),
        [a(), c(), -d(), b()],
        [a(), c(), d(), b()],
        [a(), b(), -d(), c()],
        [a(), b(), d(), c()],
        [a(), b(), c(), -d()],
        [a(), b(), c(), d()],
    ]
}

/// A point, a root of −1 and a quadric ↦ its arrangement.
fn arrangement(engine: Engine) -> Compiled<(Theta, Value, Choice), [Value; 4]> {
    engine.program::<(Theta, Value, Choice), [Value; 4], _>((), &[], |_, (point, i, quadric), ()| {
        let options = arrangements(&point, &i);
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
fn factors([a, b, c, d]: [Element; 4]) -> ([[Element; 2]; 2], Element) {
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
    pub fn new(null: &Theta<Element>, context: &Context) -> Result<Option<Self>, Error> {
        let zeros = quadrics(null).map(|value| value.is_zero());
        if !any(zeros).declassify() {
            return Ok(None);
        }
        let i = imaginary_unit(null.0[0].field(), context)?;
        let quadric = Choice::first(zeros);
        // One point does not repay the program of the others.
        let [mut chosen, others @ ..] = arrangements(null, &i);
        for (index, option) in (1..).zip(&others) {
            chosen.iter_mut().zip(option).for_each(|(own, other)| own.assign_if(other, quadric.is(index)));
        }
        let (nulls, _) = factors(chosen);
        // (A + 2 : A − 2) = (b⁴ : a⁴).
        let [first, second] =
            nulls.each_ref().map(|[a, b]| MontgomeryCurve::from_edwards([b, a].map(|x| x.square().square())));
        Ok(Some(Splitting { quadric, i, curves: [first?, second?], nulls }))
    }

    fn index_vartime(&self) -> usize {
        (0..CHARACTERISTICS.len()).find(|&k| self.quadric.is(k).declassify()).unwrap_or(0)
    }

    /// The (s, χ) of the vanishing quadric.
    pub fn characteristic_vartime(&self) -> (u8, u8) {
        CHARACTERISTICS[self.index_vartime()]
    }

    /// The abscissas (X, Z) of a point, and their scale as in [`factors`].
    pub fn abscissas(&self, point: &Theta<Element>) -> ([[Element; 2]; 2], Element) {
        let field = self.i.field();
        let program = arrangement(field.machine().scalar());
        let (factors, scale) = factors(field.read(program.run((point, &self.i, self.quadric)).get()));
        (abscissas(self.nulls.clone(), factors), scale)
    }

    /// [`Splitting::abscissas`] with a tangent vector.
    pub fn tangent_vartime(&self, point: &Theta<Jet>) -> ([[Jet; 2]; 2], Jet) {
        let matrix = arrangements(point, &constant(&self.i))[self.index_vartime()].clone();
        // The row and the column of the first entry that is not zero.
        let pivot = matrix.iter().position(|entry| !entry.value.is_zero().declassify()).unwrap_or(0);
        let factors =
            [[pivot & 2, pivot | 1], [pivot & 1, pivot | 2]].map(|line| line.map(|k| matrix[k].clone()));
        (abscissas(constant(&self.nulls), factors), matrix[pivot].clone())
    }
}

/// From theta coordinates on two curves to (X, Z). The null point (a : b) goes to infinity, and (a : −b) to (0, 0).
fn abscissas<T: Coordinate>(nulls: [[T; 2]; 2], points: [[T; 2]; 2]) -> [[T; 2]; 2] {
    from_fn(|side| {
        let [a, b] = nulls[side].clone();
        let [u, v] = points[side].clone();
        butterfly(a * v, b * u)
    })
}
