//! Steps from any product: a 2-isogeny on each factor, or a gluing.

use std::array::from_fn;

use isogenie_context::{Context, Interrupted};
use isogenie_field::Element;
use isogenie_field::circuit::{Engine, Value, record};

use super::arrival::{Arrival, sqrt};
use super::cubic::{Cubic, Mapped};
use crate::theta::coordinates::{Coordinate, Theta, butterfly};
use crate::theta::gluing::{Glue, Quadratics};
use crate::theta::kummer::Kummer;
use crate::theta::splitting::imaginary_unit;
use crate::{Error, MontgomeryCurve};

fn each_side<T: Coordinate>(point: Kummer<T>, map: impl Fn(usize, [T; 2]) -> Mapped<T>) -> Kummer<T> {
    let [(first, factor), (second, other)] = from_fn(|side| map(side, point.side(side)));
    Kummer::from_sides([first, second], factor * other * point.w)
}

/// A 2-isogeny on each factor.
#[derive(Clone, Copy)]
pub(in crate::theta) struct Diagonal<T = Value> {
    /// The root in each kernel.
    roots: [T; 2],
    /// Each cubic with that root moved to 0.
    cubics: [Cubic<T>; 2],
}
record!(Diagonal { roots, cubics });

impl<T: Coordinate> Diagonal<T> {
    pub(super) fn image(&self, point: Kummer<T>) -> Kummer<T> {
        each_side(point, |side, [x, z]| {
            self.cubics[side].isogeny([x - self.roots[side].clone() * z.clone(), z])
        })
    }
}

impl Diagonal<Element> {
    /// [`Diagonal::image`] by a program.
    pub fn map(&self, point: &Kummer<Element>) -> Kummer<Element> {
        let field = point.w.field();
        let engine = field.machine().scalar();
        let program =
            engine.program::<(Kummer, Diagonal), Kummer, _>((), &[], |_, (point, map), ()| map.image(point));
        field.read(program.run((point, self)).get())
    }
}

/// The dual coordinates of an image under a gluing.
///
/// The codomain is a product only if the map is (P, Q) ↦ (P + Q, P − Q) through an isomorphism. The new w then
/// vanishes where 2P = ±2Q, and so is a multiple of (q₁q′₂)² − (q₂q′₁)².
pub(super) fn glued_image<T: Coordinate>(glue: &Glue<T>, point: &Kummer<T>) -> Kummer<T> {
    let [[q1, q2, _], [r1, r2, _]] = [0, 1].map(|side| glue.quadratics[side].at(point.side(side)));
    let [sum, difference] = butterfly(q1 * r2, q2 * r1);
    Kummer { coordinates: glue.image(point, 0), w: sum * difference }
}

/// [`glued_image`] by a program.
pub(super) fn glued(glue: &Glue<Element>, point: &Kummer<Element>) -> Kummer<Element> {
    let field = point.w.field();
    let engine = field.machine().scalar();
    let program = engine
        .program::<(Kummer, Glue), Kummer, _>((), &[], |_, (point, glue), ()| glued_image(&glue, &point));
    field.read(program.run((point, glue)).get())
}

/// A step from a product, with its codomain.
pub(super) enum ProductStep {
    Diagonal(Box<Diagonal<Element>>, Product),
    /// It is `aligned` if its theta structure is that of the points of order 8, as the fast path needs.
    Gluing {
        glue: Box<Glue<Element>>,
        arrival: Arrival,
        aligned: bool,
    },
}

/// Two curves, on whose points w² is `twist` times the product of the cubics.
#[derive(Clone)]
pub(in crate::theta) struct Product {
    cubics: [Cubic<Element>; 2],
    twist: Element,
}

impl Product {
    pub fn new(curves: &[MontgomeryCurve; 2]) -> Self {
        let one = curves[0].field().one();
        Product {
            cubics: curves.each_ref().map(|curve| Cubic { a: curve.coefficient(), b: one.clone() }),
            twist: one,
        }
    }

    /// [`Cubic::montgomery`] of one factor.
    pub fn montgomery(
        &self,
        side: usize,
        context: &Context,
    ) -> Result<(MontgomeryCurve, [Element; 2]), Error> {
        self.cubics[side].montgomery(context)
    }

    /// Sets the twist so that w² is `square` above the abscissas of `point`.
    pub(super) fn calibrate(&mut self, point: &Kummer<Element>, square: Element) {
        let [first, second] = [0, 1].map(|side| self.cubics[side].at(point.side(side)));
        self.twist = square * (first * second).invert_vartime();
    }

    /// 2^count times a pair.
    pub(super) fn multiple(
        &self,
        engine: Engine,
        pair: &[Kummer<Element>; 2],
        count: usize,
        context: &Context,
    ) -> Result<[Kummer<Element>; 2], Interrupted> {
        let doubling =
            engine.program::<([Kummer; 2], [Cubic; 2]), [Kummer; 2], _>((), &[], |_, (pair, cubics), ()| {
                pair.map(|point| each_side(point, |side, abscissa| cubics[side].double(abscissa)))
            });
        let cubics = engine.load(&self.cubics);
        let mut pair = engine.load(pair);
        for _ in 0..count {
            let doubles = doubling.run_in((&pair, &cubics), context)?;
            pair.assign(doubles.get());
        }
        Ok(self.twist.field().read(&pair))
    }

    /// An isotropic kernel either meets each factor, or is the graph of a bijection between their roots. Points of
    /// order 8 `above` it spare a gluing its square roots.
    pub(super) fn step(
        &self,
        kernel: &[Kummer<Element>; 2],
        above: Option<&[Kummer<Element>; 2]>,
        context: &Context,
    ) -> Result<ProductStep, Error> {
        let [first, second] = [0, 1].map(|side| {
            let finite = kernel.iter().filter(|point| !point.is_zero_on(side)).map(|point| point.side(side));
            let mut roots: Vec<_> = finite.map(|[x, z]| x * z.invert_vartime()).collect();
            roots.dedup();
            roots
        });
        match (&first[..], &second[..]) {
            ([e], [f]) => {
                let roots = [e.clone(), f.clone()];
                let cubics: [_; 2] = from_fn(|side| self.cubics[side].centred(&roots[side]));
                let codomain =
                    Product { cubics: cubics.each_ref().map(Cubic::quotient), twist: self.twist.clone() };
                Ok(ProductStep::Diagonal(Box::new(Diagonal { roots, cubics }), codomain))
            }
            ([e1, e2], [f1, f2]) => {
                let all = |a: &Element, b: &Element, side: usize| {
                    [a.clone(), b.clone(), -(a + b + &self.cubics[side].a)]
                };
                self.glue([all(e1, e2, 0), all(f1, f2, 1)], above, context)
            }
            _ => Err(Error::NotIsotropic),
        }
    }

    /// The gluing that pairs these roots, by the formula of [`crate::theta::gluing`].
    fn glue(
        &self,
        roots: [[Element; 3]; 2],
        above: Option<&[Kummer<Element>; 2]>,
        context: &Context,
    ) -> Result<ProductStep, Error> {
        let field = self.twist.field();
        let i = imaginary_unit(field, context)?;
        let quadratics = roots.clone().map(|roots| Quadratics::new(field.one(), roots));
        // The two values of d₀ agree if the doubles of those points are isotropic.
        let is_valid =
            |glue: &Glue<Element>| glue.odd[0] == glue.odd[1] && !glue.odd[0].is_zero().declassify();
        // With d₁ = 1, the constants do not depend on how the coordinates of those points are scaled.
        let normalise = |glue: Glue<Element>| {
            let scale = glue.even[0].invert_vartime();
            Glue { odd: glue.odd.map(|d| d * &scale), even: glue.even.map(|d| d * &scale), ..glue }
        };
        let from_above =
            above.map(|above| Glue::new(quadratics.clone(), above)).filter(is_valid).map(normalise);
        let aligned = from_above.is_some();
        let glue = from_above.map_or_else(|| self.thomae(&roots, quadratics, context), Ok)?;
        let [d1, d2, d3] = glue.even.clone();

        // The sample is a point of order above 2 on the first curve, with infinity on the second.
        let candidates = [field.zero(), field.one(), -field.one(), -&i, i];
        let x = candidates.into_iter().find(|x| !roots[0].contains(x)).expect("a cubic has three roots");
        let mut sample =
            glued(&glue, &Kummer::from_sides([[x, field.one()], [field.one(), field.zero()]], field.zero()));
        sample.w.square_assign();
        let arrival = Arrival { null: Theta([field.zero(), d1, d2, d3]), sample };
        Ok(ProductStep::Gluing { glue: Box::new(glue), arrival, aligned })
    }

    /// The constants of a gluing from its 2-torsion alone, by Thomae's formulas and Jacobi's for θ₁′:
    /// d_k⁴ ∝ λ_k = (e_i − e_j)(e′_i − e′_j), and d₀² = 16·λ₁·(d₂d₃/d₁)². Any roots will do.
    fn thomae(
        &self,
        roots: &[[Element; 3]; 2],
        quadratics: [Quadratics<Element>; 2],
        context: &Context,
    ) -> Result<Glue<Element>, Error> {
        let field = self.twist.field();
        let gap = |side: usize, k: usize| &roots[side][(k + 1) % 3] - &roots[side][(k + 2) % 3];
        let lambda: [_; 3] = from_fn(|k| gap(0, k) * gap(1, k));
        let scale = lambda[0].invert_vartime();
        let d2 = sqrt(&sqrt(&(&lambda[1] * &scale), context)?, context)?;
        let d3 = sqrt(&sqrt(&(&lambda[2] * &scale), context)?, context)?;
        let d0 = sqrt(&(&lambda[0] * self.twist.invert_vartime()), context)? * field.element(4) * &d2 * &d3;
        Ok(Glue { quadratics, odd: [d0.clone(), d0], even: [field.one(), d2, d3] })
    }
}
