//! The trace of Frobenius modulo a small odd prime, by Schoof's method.

use isogenie_field::{Polynomial, Quotient};

use crate::weierstrass::Division;
use crate::{Context, EllipticCurve, Error};

/// The point (x, y·y₀), where (x₀, y₀) is a generic point of order ℓ on y² = f(x). Both are polynomials in
/// x₀.
#[derive(Clone, PartialEq)]
struct Generic {
    x: Polynomial,
    y: Polynomial,
}

/// The polynomials in x₀ modulo the division polynomial.
struct Torsion {
    ring: Quotient,
    /// f = x³ + ax² + bx + c.
    cubic: Polynomial,
}

impl Torsion {
    /// P + Q, or `None` if they are opposite, or have one abscissa at only some of the roots.
    fn add(&self, p: &Generic, q: &Generic, context: &Context) -> Result<Option<Generic>, Error> {
        let ring = &self.ring;
        // The slope is y₀·rise/run. For a tangent it is f′(x)/(2y·y₀), and y₀² = f(x₀).
        let [rise, run] = match p == q {
            true => [
                self.cubic.derivative().compose_mod(&p.x, ring.modulus(), context)?,
                ring.mul(&(&p.y + &p.y), &self.cubic, context)?,
            ],
            false => [&q.y - &p.y, &q.x - &p.x],
        };
        let Some(inverse) = run.inverse_mod(ring.modulus(), context)? else { return Ok(None) };
        let slope = ring.mul(&rise, &inverse, context)?;
        let square = ring.mul(&ring.mul(&slope, &slope, context)?, &self.cubic, context)?;
        let x = square - Polynomial::constant(self.cubic.coefficient(2)) - &p.x - &q.x;
        let y = ring.mul(&slope, &(&p.x - &x), context)? - &p.y;
        Ok(Some(Generic { x, y }))
    }

    /// P, 2P and so on, up to (ℓ − 1)/2 times P.
    fn multiples(&self, p: &Generic, prime: u64, context: &Context) -> Result<Vec<Generic>, Error> {
        let mut multiples = vec![p.clone()];
        for k in 1..prime as usize / 2 {
            multiples.push(self.add(&multiples[k - 1], p, context)?.expect("the order is ℓ at each root"));
        }
        Ok(multiples)
    }
}

fn negative(point: &Generic) -> Generic {
    Generic { x: point.x.clone(), y: -&point.y }
}

/// The t modulo an odd prime ℓ ≠ p for which π² + q = t·π on E\[ℓ\]. It gives up in the few cases where π²·P
/// = ±q·P for some points only.
pub(super) fn trace_modulo(
    curve: &EllipticCurve,
    prime: u64,
    context: &Context,
) -> Result<Option<u64>, Error> {
    let field = curve.field();
    let q = field.order();
    let [a, b, c] = curve.monic_cubic();
    let variable = Polynomial::x(field);
    let ring = Quotient::new(&Division::new(curve, &variable).get(prime, context)?.monic(), context)?;
    let torsion = Torsion { ring, cubic: Polynomial::new(field, vec![c, b, a, field.one()]) };
    let ring = &torsion.ring;
    // y₀^q = y₀·f(x₀)^((q − 1)/2), and the q-th power of a polynomial in x₀ is its value at x₀^q.
    let once = Generic {
        x: ring.pow(&variable, &q, context)?,
        y: ring.pow(&torsion.cubic, &(&q >> 1u32), context)?,
    };
    let frobenius = |f: &Polynomial| f.compose_mod(&once.x, ring.modulus(), context);
    let twice = Generic { x: frobenius(&once.x)?, y: ring.mul(&frobenius(&once.y)?, &once.y, context)? };

    let residue = u64::try_from(q % prime).expect("it is below ℓ");
    let multiples =
        torsion.multiples(&Generic { x: variable.clone(), y: Polynomial::one(field) }, prime, context)?;
    let nearest = &multiples[residue.min(prime - residue) as usize - 1];
    let scalar = if 2 * residue < prime { nearest.clone() } else { negative(nearest) };
    if twice == negative(&scalar) {
        return Ok(Some(0));
    }
    let Some(sum) = torsion.add(&twice, &scalar, context)? else { return Ok(None) };
    let found =
        (1..).zip(torsion.multiples(&once, prime, context)?).find(|(_, multiple)| multiple.x == sum.x);
    Ok(found.map(|(t, multiple)| if multiple.y == sum.y { t } else { prime - t }))
}
