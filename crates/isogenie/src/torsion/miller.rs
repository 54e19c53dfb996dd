//! Miller's algorithm in affine coordinates: slow, but right for every pair of points.
//!
//! Where a line vanishes at Q, its leading coefficient there stands in for its value, in the uniformiser
//! x − x(Q), or y at a point of order 2. So no auxiliary point is needed, and tiny curves need not have one.

use isogenie_field::Element;
use num_bigint::BigUint;

use crate::Point;

type Affine = Option<[Element; 2]>;

struct Evaluation {
    coefficient: Element,
    /// Q.
    at: [Element; 2],
    fraction: [Element; 2],
}

fn is_zero(value: &Element) -> bool {
    value.is_zero().declassify()
}

impl Evaluation {
    /// 3x² + 2A·x + 1.
    fn derivative(&self, x: &Element) -> Element {
        (x + x + x + &self.coefficient + &self.coefficient) * x + x.field().one()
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
        let ([x, y], one) = (&self.at, slope.field().one());
        let value = y - v - slope * (x - u);
        if !is_zero(&value) {
            return value;
        } else if is_zero(y) {
            return one;
        }
        // The Taylor coefficients of y.
        let scale = (y + y).invert_vartime();
        let first = self.derivative(x) * &scale;
        let second = (x + x + x + &self.coefficient - first.square()) * &scale;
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
        let w = slope.square() - &self.coefficient - x - u;
        self.fraction = [self.line(point, &slope) * &self.fraction[0], self.vertical(&w) * &self.fraction[1]];
        let ordinate = slope * (x - &w) - y;
        Some([w, ordinate])
    }
}

/// f(Q) as a fraction, for the f with the divisor n·(P) − n·(0) that is monic at infinity, and 1 for Q = 0;
/// or `None` if n does not kill P.
pub(super) fn miller(p: &Point, q: &Point, n: &BigUint) -> Option<[Element; 2]> {
    let (curve, base) = (p.curve(), p.affine());
    let fraction = [curve.field().one(), curve.field().one()];
    let Some(at) = q.affine() else { return p.multiply(n).is_zero().declassify().then_some(fraction) };
    let (mut value, mut multiple) = (Evaluation { coefficient: curve.coefficient(), at, fraction }, None);
    for bit in (0..n.bits()).rev() {
        value.fraction.iter_mut().for_each(Element::square_assign);
        multiple = value.add(&multiple, &multiple);
        if n.bit(bit) {
            multiple = value.add(&multiple, &base);
        }
    }
    multiple.is_none().then_some(value.fraction)
}
