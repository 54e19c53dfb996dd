//! Bases of the 2^e- and 3^e-torsion: the public ones of SIKE's specification, and those in public keys.

use std::sync::Arc;

use isogenie::curve::formula::{Curve, Xz};
use isogenie::field::{Mask, Program, Vector};
use isogenie::smooth::formula::triple;
use isogenie::{BigUint, Element, Field, MontgomeryCurve, XPoint};
use zeroize::Zeroizing;

use super::Error;

/// (X : Z) of P, Q and P − Q.
pub type Basis = [[Element; 2]; 3];

/// The points of order dividing `prime`^`exponent`, for the prime 2 or 3.
#[derive(Clone, Copy)]
pub struct Torsion {
    pub prime: u32,
    pub exponent: u32,
}

impl Torsion {
    pub fn order(self) -> BigUint {
        BigUint::from(self.prime).pow(self.exponent)
    }

    /// `prime`^`count` times each point.
    fn multiply<const N: usize>(
        self,
        curve: &[Element; 2],
        points: [&[Element; 2]; N],
        count: u32,
    ) -> [[Element; 2]; N] {
        let program = |field: &Field| {
            field.program((self.prime, N), |t, &(prime, len)| {
                let (points, curve) = ((0..len).map(|_| Xz::input(t)).collect::<Vec<_>>(), Curve::input(t));
                let multiple = |point| if prime == 2 { curve.double(point) } else { triple(curve, point) };
                t.output(points.into_iter().map(multiple).flat_map(Xz::wires));
            })
        };
        let own = curve[0].field();
        let field = own.with_or_without_lanes(|field| program(field).cycles());
        let (step, curve, mut state) =
            (program(field), field.load(curve), field.load(points.into_iter().flatten()));
        (0..count).for_each(|_| step.update(&mut state, 0, &[curve.all()], &[]));
        std::array::from_fn(|index| own.read_array(state.slice(2 * index..2 * index + 2)))
    }

    /// Whether the public points P and Q generate it, on this curve or on its twist.
    pub fn has_basis(self, curve: &[Element; 2], [p, q, _]: &Basis) -> bool {
        let [p, q] = self.multiply(curve, [p, q], self.exponent - 1);
        let is_zero = |[_, z]: &[Element; 2]| z.is_zero().declassify();
        MontgomeryCurve::from_edwards(curve.clone()).is_ok()
            && !is_zero(&p)
            && !is_zero(&q)
            && &p[0] * &q[1] != &p[1] * &q[0]
            && self.multiply(curve, [&p, &q], 1).iter().all(is_zero)
    }

    /// The public basis on y² = x³ + 6x² + x, by the rule of SIKE's specification.
    ///
    /// Each generator is a cofactor times the first point (x, √f(x)) that gives the full order. For 2^e the
    /// abscissas are i, i + 1, …, and Q is the one above (0, 0). For 3^e they are 0, 1, …, and Q is the one whose
    /// f(x) is no square in Fp; a curve over Fp or its twist has the exponent (p + 1)/2, which is the cofactor's
    /// share. Of two roots the rule takes the one whose first coefficient that is not zero is even.
    pub fn public_basis(self, curve: &MontgomeryCurve) -> Result<Basis, Error> {
        let (field, even) = (curve.field(), self.prime == 2);
        let cofactor = (field.characteristic() + 1u32) / self.order() / if even { 1u32 } else { 2 };
        let mut found = [None, None];
        for c in 0u32.. {
            if let [Some(p), Some(q)] = &found {
                let difference = isogenie::Point::try_add(p, &-q)?;
                return Ok([p, q, &difference].map(|point| affine(&point.x_point())));
            }
            let x = field.pair(c, u32::from(even))?;
            let Some(y) = (&x * (&x * (&x + field.element(6)) + field.one())).sqrt_vartime() else {
                continue;
            };
            let coefficients = y.coefficients();
            // A point of full order lies above (0, 0) exactly if its abscissa is a square.
            let is_q = if even { x.is_square_vartime() } else { coefficients[0] == BigUint::ZERO };
            if found[usize::from(is_q)].is_none() {
                let is_odd = coefficients.iter().find(|c| c.bits() > 0).is_some_and(|c| c.bit(0));
                let point = curve.point(&x, &if is_odd { -y } else { y })?.multiply(&cofactor);
                let [[_, z]] =
                    self.multiply(curve.edwards(), [point.x_point().projective()], self.exponent - 1);
                found[usize::from(is_q)] = (!z.is_zero().declassify()).then_some(point);
            }
        }
        unreachable!("half of all abscissas have a point, and most points have the full order")
    }
}

fn affine(point: &XPoint) -> [Element; 2] {
    let [x, z] = point.projective();
    [x * z.invert(), x.field().one()]
}

/// (a : d) of the curve on which these abscissas are those of P, Q and P − Q. With their elementary symmetric
/// functions, A = (e₂ − 1)²/(4·e₃) − e₁. It is singular if one of them is 0.
pub fn curve_through([[p, _], [q, _], [r, _]]: &Basis) -> [Element; 2] {
    let (field, sum, product) = (p.field(), p + q, p * q);
    let below = field.element(4) * &product * r;
    let above = (product + &sum * r - field.one()).square() - (sum + r) * &below;
    let two = &below + &below;
    [&above + &two, above - two]
}

/// The three-point ladder on a fixed basis, with the multiples 2ⁱ·Q in a table: 3M + 2S a bit, not 8M + 4S.
pub struct FixedBasis {
    pub points: Basis,
    /// The field that the vectors belong to.
    engine: Field,
    /// For each bit, the addition and the Edwards ordinate that it takes.
    table: Vec<(Arc<Program>, Vector)>,
}

/// From the point that moves, the other one and (Y : T), to the first two. With `affine`, T is 1 and no input.
fn addition(field: &Field, affine: bool) -> Arc<Program> {
    field.program(affine, |t, &affine| {
        let [moving, resting] = [(); 2].map(|_| Xz::input(t));
        let ordinate = [t.input(), if affine { t.constant(1) } else { t.input() }];
        t.output([moving.add_edwards(ordinate, resting), resting].into_iter().flat_map(Xz::wires));
    })
}

impl FixedBasis {
    pub fn new(curve: &MontgomeryCurve, points: Basis, bits: usize) -> Self {
        let (field, doubling) = (curve.field(), Torsion { prime: 2, exponent: 1 });
        let engine = field.with_or_without_lanes(|field| addition(field, true).cycles()).clone();
        let double = |point: &[Element; 2]| doubling.multiply(curve.edwards(), [point], 1).into_iter().next();
        let powers = std::iter::successors(Some(points[1].clone()), double).take(bits);
        let ordinates: Vec<_> = powers.map(|[x, z]| [&x - &z, x + z]).collect();
        let mut inverses: Vec<_> = ordinates.iter().map(|[_, t]| t.clone()).collect();
        field.invert_all(&mut inverses);
        // T = 0 for the point of order 4 with x = −1.
        let entry = |(ordinate, inverse): (&[Element; 2], Element)| match inverse.is_zero().declassify() {
            true => (addition(&engine, false), engine.load(ordinate)),
            false => (addition(&engine, true), engine.load([&(inverse * &ordinate[0])])),
        };
        let table = ordinates.iter().zip(inverses).map(entry).collect();
        FixedBasis { points, engine, table }
    }

    /// (X : Z) of P + n·Q, for the secret n in `limbs`, in the way of [`isogenie::smooth::ladder`].
    pub fn combination(&self, limbs: &[u64]) -> [Element; 2] {
        let [p, _, difference] = &self.points;
        let (mut state, mut previous) =
            (Zeroizing::new(self.engine.load(p.iter().chain(difference))), Mask::from(true));
        for (index, (addition, ordinate)) in self.table.iter().enumerate() {
            let current = Mask::from_bit(limbs[index / 64] >> (index % 64));
            state.swap_if(0, 2, 2, current ^ previous);
            addition.update(&mut state, 0, &[ordinate.all()], &[]);
            previous = current;
        }
        state.swap_if(0, 2, 2, !previous);
        p[0].field().read_array(state.slice(..2))
    }
}
