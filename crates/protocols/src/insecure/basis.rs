//! Bases of the 2^e- and 3^e-torsion: the public ones of SIKE's specification, and those in public keys.

use isogenie::curve::formula::{Curve, Xz};
use isogenie::smooth::formula::triple;
use isogenie::{BigUint, Element, Field, MontgomeryCurve, Point};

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

    /// The public P and Q on y² = x³ + 6x² + x, by the rule of SIKE's specification.
    ///
    /// Each generator is a cofactor times the first point (x, √f(x)) that gives the full order. For 2^e the
    /// abscissas are i, i + 1, …, and Q is the one above (0, 0). For 3^e they are 0, 1, …, and Q is the one whose
    /// f(x) is no square in Fp; a curve over Fp or its twist has the exponent (p + 1)/2, which is the cofactor's
    /// share. Of two roots the rule takes the one whose first coefficient that is not zero is even.
    pub fn public_basis(self, curve: &MontgomeryCurve) -> Result<[Point; 2], Error> {
        let (field, even) = (curve.field(), self.prime == 2);
        let cofactor = (field.characteristic() + 1u32) / self.order() / if even { 1u32 } else { 2 };
        let (mut found, mut c) = ([None, None], 0u32);
        loop {
            if let [Some(p), Some(q)] = found {
                return Ok([p, q]);
            }
            let x = field.pair(c, u32::from(even))?;
            c += 1;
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
    }
}

/// (x : 1) for P, Q and P − Q.
pub fn abscissas([p, q]: &[Point; 2]) -> Result<Basis, Error> {
    Ok([p, q, &p.try_add(&-q)?].map(|point| {
        let [x, _, z] = point.projective();
        [x * z.invert(), x.field().one()]
    }))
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
