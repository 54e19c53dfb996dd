//! Miller's algorithm on y² = x³ + ax² + bx + c, which is right for every pair of points.
//!
//! Most steps run in Jacobian coordinates. The last one, and all of them if a line vanishes at Q, run in affine
//! coordinates. There a line's leading coefficient at Q stands in for its value, in the uniformiser x − x(Q), or
//! y at a point of order 2. So no auxiliary point is needed, and tiny curves need not have one.

use isogenie_field::Element;
use num_bigint::BigUint;

use super::group::Powers;
use super::product_cycles;
use crate::weierstrass::times;
use crate::{Context, EllipticPoint, Error};

type Affine = Option<[Element; 2]>;

struct Evaluation {
    a: Element,
    b: Element,
    /// Q.
    at: [Element; 2],
    fraction: [Element; 2],
}

fn is_zero(value: &Element) -> bool {
    value.is_zero().declassify()
}

impl Evaluation {
    /// 3x² + 2a·x + b.
    fn derivative(&self, x: &Element) -> Element {
        (times(x, 3) + &self.a + &self.a) * x + &self.b
    }

    /// x − `root` at Q.
    fn vertical(&self, root: &Element) -> Element {
        let [x, y] = &self.at;
        match x - root {
            value if !is_zero(&value) => value,
            _ if is_zero(y) => self.derivative(x).invert_vartime(),
            _ => x.field().one(),
        }
    }

    /// The line through a point with this slope, at Q.
    fn line(&self, [u, v]: &[Element; 2], slope: &Element) -> Element {
        let [x, y] = &self.at;
        let value = y - v - slope * (x - u);
        if !is_zero(&value) {
            return value;
        } else if is_zero(y) {
            return slope.field().one();
        }
        // The Taylor coefficients of y.
        let scale = (y + y).invert_vartime();
        let first = self.derivative(x) * &scale;
        let second = (times(x, 3) + &self.a - first.square()) * &scale;
        [first - slope, second].into_iter().find(|term| !is_zero(term)).unwrap_or(scale)
    }

    /// S + T, after multiplying the fraction by the function with the divisor (S) + (T) − (S + T) − (0).
    fn add(&mut self, s: &Affine, t: &Affine) -> Affine {
        let (Some(point @ [x, y]), Some([u, v])) = (s, t) else { return s.clone().or(t.clone()) };
        let slope = if x != u {
            (y - v) * (x - u).invert_vartime()
        } else if !is_zero(&(y + v)) {
            self.derivative(x) * (y + y).invert_vartime()
        } else {
            self.fraction[0] = self.vertical(x) * &self.fraction[0];
            return None;
        };
        let w = slope.square() - &self.a - x - u;
        self.fraction = [self.line(point, &slope) * &self.fraction[0], self.vertical(&w) * &self.fraction[1]];
        let ordinate = slope * (x - &w) - y;
        Some([w, ordinate])
    }

    /// The sum of a point and another on a line through it of slope rise/z. Over z² and z³, `abscissas` is the sum
    /// of their abscissas, and the point is (x, y). It multiplies the fraction as `add` does.
    fn along(
        &self,
        fraction: &mut [Element; 2],
        [rise, z]: [Element; 2],
        [x, y]: [Element; 2],
        abscissas: Element,
    ) -> [Element; 3] {
        let zz = z.square();
        let sum_x = rise.square() - &self.a * &zz - abscissas;
        let sum_y = (x - &sum_x) * &rise - y;
        let vertical = &self.at[0] * &zz - &sum_x;
        fraction[0] *= &(zz * &z * &self.at[1] + &sum_y - rise * &vertical);
        fraction[1] *= &(vertical * &z);
        [sum_x, sum_y, z]
    }

    /// n·P for n ≥ 1, with the fraction for it, unless a step is degenerate.
    fn jacobian(&mut self, [u, v]: &[Element; 2], n: &BigUint, context: &Context) -> Result<Affine, Error> {
        let cost = 30.0 * product_cycles(u.field());
        let mut fraction = self.fraction.clone();
        let mut point = [u.clone(), v.clone(), u.field().one()];
        for bit in (0..n.bits() - 1).rev() {
            context.advance(cost)?;
            fraction.iter_mut().for_each(Element::square_assign);
            let [x, y, z] = point;
            let zz = z.square();
            let rise = (times(&x, 3) + times(&self.a, 2) * &zz) * &x + &self.b * zz.square();
            let run = &y + &y;
            let square = run.square();
            let scaled = [x * &square, y * square * &run];
            let abscissas = times(&scaled[0], 2);
            point = self.along(&mut fraction, [rise, run * z], scaled, abscissas);
            if n.bit(bit) {
                let [x, y, z] = point;
                let zz = z.square();
                let other = u * &zz;
                let rise = zz * &z * v - &y;
                let run = &other - &x;
                let square = run.square();
                let abscissas = (other + &x) * &square;
                point =
                    self.along(&mut fraction, [rise, z * &run], [x * &square, y * square * run], abscissas);
            }
        }
        // A vertical line or a zero at Q leaves a zero in the fraction for good.
        if fraction.iter().any(is_zero) {
            return Ok(None);
        }
        self.fraction = fraction;
        let [x, y, z] = point;
        let scale = z.invert_vartime();
        Ok(Some([x * scale.square(), y * scale.square() * scale]))
    }
}

/// f(Q) as a fraction, for the f with the divisor n·(P) − n·(0) that is monic at infinity, and 1 for Q = 0;
/// or `None` if n does not kill P.
pub(super) fn miller(
    p: &EllipticPoint,
    q: &EllipticPoint,
    n: &BigUint,
    context: &Context,
) -> Result<Option<[Element; 2]>, Error> {
    let field = p.curve().field();
    let fraction = [field.one(), field.one()];
    let (Some(base), Some(at)) = (p.completed_vartime(), q.completed_vartime()) else {
        return Ok(p.power(n, context)?.is_neutral().then_some(fraction));
    };
    let [a, b, _] = p.curve().monic_cubic();
    let mut value = Evaluation { a, b, at, fraction };
    let mut multiple = if n.bits() > 1 { value.jacobian(&base, &(n >> 1u32), context)? } else { None };
    let base = Some(base);
    for bit in (0..if multiple.is_some() { 1 } else { n.bits() }).rev() {
        context.advance(100.0 * product_cycles(field))?;
        value.fraction.iter_mut().for_each(Element::square_assign);
        multiple = value.add(&multiple, &multiple);
        if n.bit(bit) {
            multiple = value.add(&multiple, &base);
        }
    }
    Ok(multiple.is_none().then_some(value.fraction))
}
