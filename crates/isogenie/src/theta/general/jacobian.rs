//! Steps from any Jacobian, by a change of theta basis and three square roots.
//!
//! The 2-torsion has 15 maximal isotropic subgroups, and each changes only the signs of the coordinates in one
//! of 15 bases. On a Jacobian no coordinate of H(a²) is zero in any of them, so every isogeny can be evaluated.
//! The null point itself has a zero in the bases of the isogenies that split, so doublings use another.

use isogenie_context::{Context, Interrupted};
use isogenie_field::Element;
use isogenie_field::circuit::Engine;

use super::arrival::{Arrival, sqrt};
use crate::Error;
use crate::theta::coordinates::{Coordinate, Theta, ThetaPoint, butterfly};
use crate::theta::jet::{Jet, constant};
use crate::theta::kummer::Kummer;
use crate::theta::splitting::imaginary_unit;

/// A symplectic change of basis.
#[derive(Clone)]
pub(in crate::theta) enum Basis {
    /// For the subgroup that holds no shift of the indices.
    Same,
    /// For the six that hold one shift, by s: multiplies two coordinates by a phase, and pairs t with t + s.
    Pairs(usize, Element),
    /// For the eight that hold every shift: multiplies by phases, and takes the Hadamard transform.
    Dual(Theta<Element>),
}

impl Basis {
    fn all(i: &Element) -> impl Iterator<Item = Basis> {
        let phases = [i.field().one(), i.clone()];
        let pairs: [_; 6] = std::array::from_fn(|k| Basis::Pairs(1 + k / 2, phases[k % 2].clone()));
        let duals = (0..8).map(move |k| {
            let b = phases[k % 2].clone();
            let c = phases[k / 2 % 2].clone();
            let d = if k < 4 { &b * &c } else { -(&b * &c) };
            Basis::Dual(Theta([phases[0].clone(), b, c, d]))
        });
        [Basis::Same].into_iter().chain(pairs).chain(duals)
    }

    pub fn apply(&self, point: Theta<Element>) -> Theta<Element> {
        match self {
            Basis::Same => point,
            Basis::Pairs(shift, phase) => {
                let [[a, b], [c, d]] = [0, if *shift == 1 { 2 } else { 1 }]
                    .map(|index| butterfly(point.0[index].clone(), &point.0[index ^ shift] * phase));
                Theta([a, b, c, d])
            }
            Basis::Dual(phases) => (point * phases.clone()).hadamard(),
        }
    }

    /// The inverse of [`Basis::apply`], up to a factor.
    pub fn undo(&self, point: Theta<Element>) -> Theta<Element> {
        match self {
            Basis::Same => point,
            Basis::Pairs(shift, phase) => {
                let mut before = point.clone();
                for (index, pair) in [0, if *shift == 1 { 2 } else { 1 }].into_iter().zip(point.0.chunks(2)) {
                    before.0[index] = (&pair[0] + &pair[1]) * phase;
                    before.0[index ^ shift] = &pair[0] - &pair[1];
                }
                before
            }
            Basis::Dual(phases) => point.hadamard() * phases.clone().inverse(),
        }
    }
}

/// A Jacobian, in a basis where its null point has no zero.
#[derive(Clone)]
pub(in crate::theta) struct Rebased {
    /// From the coordinates that it was given in.
    pub basis: Basis,
    pub null: Theta<Element>,
    doubling: [Theta<Element>; 2],
    i: Element,
}

/// A step from a Jacobian: the basis of its kernel, and the inverse of the dual null point.
#[derive(Clone)]
pub(in crate::theta) struct Quotient {
    basis: Basis,
    inverse: Theta<Element>,
}

impl Quotient {
    /// The dual coordinates of the image. If the codomain is a product, w is that of the coordinates before.
    pub fn map(&self, point: &Kummer<Element>) -> Kummer<Element> {
        quotient(self.basis.apply(point.coordinates.clone()), self.inverse.clone())
    }

    /// [`Quotient::map`] with a tangent vector.
    pub(super) fn tangent(&self, point: &Kummer<Jet>) -> Kummer<Jet> {
        quotient(point.coordinates.linear(|theta| self.basis.apply(theta)), constant(&self.inverse))
    }
}

fn quotient<T: Coordinate>(point: Theta<T>, inverse: Theta<T>) -> Kummer<T> {
    let [a, b, c, d] = point.0.clone();
    Kummer { w: a * b * c * d, coordinates: point.squares().image(inverse) }
}

impl Rebased {
    /// The Jacobian with this null point. At most ten of its isogenies split, so some basis will do.
    pub fn new(null: &Theta<Element>, context: &Context) -> Result<Rebased, Error> {
        let i = imaginary_unit(null.0[0].field(), context)?;
        let (null, basis) = Basis::all(&i)
            .map(|basis| (basis.apply(null.clone()), basis))
            .find(|(null, _)| !null.has_zero().declassify())
            .expect("some isogeny from a Jacobian does not split");
        let doubling = [null.clone().squares().hadamard().inverse(), null.clone().inverse()];
        Ok(Rebased { basis, null, doubling, i })
    }

    /// 2^count times some points.
    pub fn multiples<const N: usize>(
        &self,
        engine: Engine,
        points: &[Theta<Element>; N],
        count: usize,
        context: &Context,
    ) -> Result<[Theta<Element>; N], Interrupted> {
        let doubling = engine.program::<([Theta; N], [Theta; 2]), [Theta; N], _>(
            (),
            &[],
            |_, (points, [dual, own]), ()| points.map(|point| point.squares().halfway(dual) * own),
        );
        let constants = engine.load(&self.doubling);
        let mut points = engine.load(points);
        for _ in 0..count {
            let doubles = doubling.run_in((&points, &constants), context)?;
            points.assign(doubles.get());
        }
        Ok(self.i.field().read(&points))
    }

    pub(super) fn step(
        &self,
        kernel: &[Kummer<Element>; 2],
        context: &Context,
    ) -> Result<(Quotient, Arrival), Error> {
        let (squares, basis) = Basis::all(&self.i)
            .map(|basis| (basis.apply(self.null.clone()).squares(), basis))
            .find(|(squares, basis)| {
                kernel.iter().all(|point| {
                    squares.is_proportional_vartime(&basis.apply(point.coordinates.clone()).squares())
                })
            })
            .ok_or(Error::NotIsotropic)?;
        let [alpha, beta, gamma, delta] = squares.clone().hadamard().0;
        let [beta, gamma, delta] = [beta, gamma, delta].map(|square| sqrt(&(square * &alpha), context));
        let null = Theta([alpha, beta?, gamma?, delta?]);
        let mut inverse = null.clone();
        let field = self.i.field();
        field.invert_all(&mut inverse.0);

        // If a_z = 0, the codomain is the product Σ χ_z(t)·x_t² = 0, on which the sample has order 4. The squares of
        // a preimage are H(x·α)/4. Each is (x − e)(x′ − e′) for one pair of roots, or 1, so their product is w².
        let odd = (squares.0[1].is_zero() | squares.0[3].is_zero()).declassify();
        let coordinates =
            Theta([field.one(), if odd { field.one() } else { self.i.clone() }, field.zero(), field.zero()]);
        let [a, b, c, d] = (coordinates.clone() * null.clone()).hadamard().0;
        let sample = Kummer { coordinates, w: a * b * c * d * field.element(256).invert_vartime() };
        Ok((Quotient { basis, inverse }, Arrival { null, sample }))
    }
}
