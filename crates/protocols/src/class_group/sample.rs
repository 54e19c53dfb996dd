//! Random points of a curve and of its twist.

use isogenie::field::{Mask, Vector};
use isogenie::{Element, MontgomeryCurve};
use zeroize::Zeroizing;

use super::{Curves, Error, Random};

/// Elligator reaches half of the abscissas. In a field this small they could all miss some subgroup.
const SMALL_BITS: u64 = 64;

impl Curves {
    /// (X, Z) of a random point of the curve, then of one of its twist. Their orders divide ∏ primes.
    pub fn sample(&self, curve: &MontgomeryCurve, random: &mut Random) -> Result<Zeroizing<Vector>, Error> {
        let points = if self.field.characteristic().bits() <= SMALL_BITS {
            [true, false].map(|wanted| {
                let points = std::iter::repeat_with(|| [random.element(&self.field), self.field.one()]);
                // Public: every supersingular curve has as many abscissas on each side, and x stays secret.
                let mut found = points.filter(|point| is_rational(curve, point).declassify() == wanted);
                found.next().expect("the search does not end")
            })
        } else {
            elligator(curve, &random.element(&self.field))
        };
        let mut list = Zeroizing::new(self.engine.zeros(4));
        for (start, point) in [0, 2].into_iter().zip(points.map(Zeroizing::new)) {
            let point = curve.projective_x_point(&point)?.multiply(&self.cofactor);
            list.assign(start, Zeroizing::new(self.engine.load(point.projective())).all());
        }
        Ok(list)
    }
}

/// Whether x³ + A·x² + x is a square, for A = 2(a + d)/(a − d).
fn is_rational(curve: &MontgomeryCurve, [x, z]: &[Element; 2]) -> Mask {
    let [a, d] = curve.edwards();
    ((a - d) * x * z * (a * (x + z).square() - d * (x - z).square())).is_square()
}

/// Elligator 2: x = A/(u² − 1) and −u²·x lie on different sides, as do u and −u for A = 0.
fn elligator(curve: &MontgomeryCurve, u: &Element) -> [[Element; 2]; 2] {
    let ([a, d], one, square) = (curve.edwards(), u.field().one(), u.square());
    let mut x = a + d + a + d;
    let (base, mut other, mut z) = (x.is_zero(), -(&square * &x), (square - &one) * (a - d));
    x.assign_if(u, base);
    other.assign_if(&-u, base);
    z.assign_if(&one, base);
    let (mut first, mut second) = ([x.clone(), z.clone()], [other, z]);
    let swap = !is_rational(curve, &first);
    first[0].assign_if(&second[0], swap);
    second[0].assign_if(&x, swap);
    [first, second]
}
