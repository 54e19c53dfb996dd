//! P + n·Q for a public basis on y² = x³ + 6x² + x, from a table of multiples of Q: 8M for four bits of n, where
//! the three-point ladder takes 32M + 16S.
//!
//! With s² = −8, the map (u, v) = (s·x/y, (x − 1)/(x + 1)) leads to the Edwards curve −u² + v² = 1 − u²v²/2. Its
//! points are kept as (U : V : W : T) = (u : v : 1 : uv), and added by the law of Hisil, Wong, Carter and Dawson.
//! That fails only if the two differ by a point of order 2 or 4, and P + m·Q has the full order.

use std::sync::Arc;

use isogenie::field::{Program, Vector};
use isogenie::{Element, Field, Point};
use zeroize::Zeroizing;

use super::Error;

/// The bits of a digit. They divide those of a limb.
const WINDOW: usize = 4;
const DIGITS: usize = 1 << WINDOW;

/// From (U, V, W, T) of one point and (V − U, V + U, 2W, T) of another, to their sum. Two rounds of 4M.
fn addition(field: &Field) -> Arc<Program> {
    field.program((), |tracer, _| {
        let ([u, v, w, t], entry) = (tracer.inputs(), tracer.inputs::<4>());
        let (minus, plus, scale, twist) =
            ((v - u) * entry[0], (v + u) * entry[1], w * entry[2], t * entry[3]);
        let ([u_above, u_below], [v_above, v_below]) =
            ([plus - minus, scale - twist], [plus + minus, scale + twist]);
        tracer.output([u_above * v_below, v_above * u_below, u_below * v_below, u_above * v_above]);
    })
}

/// (U, V, W, T) of a public point, of order 2 only if it is (0, 0).
fn extended(point: &Point, s: &Element) -> [Element; 4] {
    let ([x, y, z], field) = (point.projective(), s.field());
    if x.is_zero().declassify() {
        let v = field.element(if point.is_zero().declassify() { 1 } else { -1 });
        return [field.zero(), v, field.one(), field.zero()];
    }
    let (scaled, minus, plus) = (s * x, x - z, x + z);
    [&scaled * &plus, y * &minus, y * plus, scaled * minus]
}

pub struct Comb {
    field: Field,
    /// The field that the vectors belong to.
    engine: Field,
    start: Vector,
    /// For each digit of n, the multiple of Q that each of its values stands for.
    rows: Vec<Vector>,
}

impl Comb {
    /// The table for scalars below 2^`bits`.
    pub fn new([p, q]: &[Point; 2], bits: usize) -> Result<Self, Error> {
        let field = p.curve().field().clone();
        let engine = field.with_or_without_lanes(|field| addition(field).cycles()).clone();
        let (s, _) = field.element(-8).sqrt();
        let (mut rows, mut unit) = (Vec::new(), q.clone());
        for _ in 0..bits.div_ceil(WINDOW) {
            let (mut row, mut multiple) = (Vec::new(), q.curve().zero());
            for _ in 0..DIGITS {
                let [u, v, w, t] = extended(&multiple, &s);
                row.extend([&v - &u, v + u, &w + &w, t]);
                multiple = multiple.try_add(&unit)?;
            }
            rows.push(engine.load(&row));
            unit = multiple;
        }
        Ok(Comb { start: engine.load(&extended(p, &s)), field, engine, rows })
    }

    /// (X : Z) of P + n·Q, for the secret n in `limbs`. Every entry of the table is read.
    pub fn sum(&self, limbs: &[u64]) -> [Element; 2] {
        let addition = addition(&self.engine);
        let [mut sum, mut entry] = [self.start.clone(), self.engine.zeros(4)].map(Zeroizing::new);
        for (row, bit) in self.rows.iter().zip((0..).step_by(WINDOW)) {
            let digit = (limbs[bit / 64] >> (bit % 64)) % DIGITS as u64;
            entry.look_up::<DIGITS>(row.all(), digit);
            addition.update(&mut sum, 0, &[entry.all()], &[]);
        }
        let [v, w] = &*Zeroizing::new(self.field.read_array(sum.slice(1..3)));
        [w + v, w - v]
    }
}
