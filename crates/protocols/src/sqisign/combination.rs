//! x(m·P + n·Q) for two public pairs (m, n) at once, by Bernstein's binary differential chain.
//!
//! At bit i the chain holds three corners of the unit square at (m, n) >> i: the one whose coordinates are both
//! even, the one whose coordinates are both odd, and a mixed one. A step doubles one, adds the first two, and
//! adds the mixed one to one of those. Every difference is P, Q or P ± Q.

use std::sync::Arc;

use isogenie::curve::formula::Xz;
use isogenie::field::{Field, Program};
use isogenie::{BigUint, Element};

use super::basis::{Abscissa, double};

/// The place of the mixed corner, after the even and the odd one.
const MIXED: usize = 2;

/// The corners that a step doubles and adds to the mixed one, and its differences among P, Q, P + Q and P − Q.
struct Step {
    doubled: usize,
    partner: usize,
    leg: usize,
    diagonal: usize,
}

fn corner(parity: [bool; 2]) -> usize {
    if parity[0] == parity[1] { usize::from(parity[0]) } else { MIXED }
}

/// The steps from the last to the first; whether the first mixed corner is Q; and the corner of the result.
fn plan([m, n]: &[BigUint; 2], bits: u64) -> (Vec<Step>, bool, usize) {
    let bit = |index: u64| [m.bit(index), n.bit(index)];
    // The coordinate in which the mixed corner is odd.
    let mut axis = usize::from(n.bit(0));
    let step = |index: u64| {
        let ([low, high], leg) = ([bit(index), bit(index + 1)], axis);
        // The parities of the two corners, one bit up, whose sum is the mixed one. The first is doubled.
        let doubled = [low[0] ^ high[0], low[1] ^ high[1]];
        let other = [doubled[0] ^ (leg == 0), doubled[1] ^ (leg == 1)];
        let (mixed, pure) = if corner(doubled) == MIXED { (doubled, other) } else { (other, doubled) };
        axis = usize::from(mixed[1]);
        Step {
            doubled: corner(doubled),
            partner: corner(pure),
            leg,
            diagonal: 2 + usize::from(high[0] != high[1]),
        }
    };
    let steps = (0..bits).map(step).collect();
    (steps, axis == 1, corner(bit(0)))
}

/// A step of both chains. 9M + 6S each.
fn step(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let a24 = t.input();
        for _ in 0..2 {
            let [even, odd, mixed, doubled, partner] = [(); 5].map(|_| Xz::input(t));
            let [leg, diagonal] = t.inputs().map(|x| Xz { x, z: t.constant(1) });
            let corners = [double(doubled, a24), even.add(odd, diagonal), mixed.add(partner, leg)];
            t.output(corners.into_iter().flat_map(Xz::wires));
        }
    })
}

/// m·P + n·Q for each pair, from P, Q and P − Q. It may be (0 : 0) if P + Q has order 1 or 2.
pub(super) fn combine(a24: &Element, basis: &[Abscissa; 3], pairs: &[[BigUint; 2]; 2]) -> [Abscissa; 2] {
    let own = a24.field();
    let add =
        |t: &isogenie::field::Tracer, _: &()| t.output(Xz::input(t).add(Xz::input(t), Xz::input(t)).wires());
    let sum = own.evaluate((), add, basis.as_flattened());
    let points = [&basis[0][..], &basis[1], &sum, &basis[2]];
    let mut scales = points.map(|point| point[1].clone());
    own.invert_all(&mut scales);
    let differences: Vec<_> =
        scales.into_iter().zip(points).map(|(scale, point)| scale * &point[0]).collect();

    let bits = pairs.as_flattened().iter().map(BigUint::bits).max().unwrap_or(0);
    let plans = pairs.each_ref().map(|pair| plan(pair, bits));
    let (field, infinity) =
        (own.with_or_without_lanes(|field| step(field).cycles()), [own.one(), own.zero()]);
    let start = plans.iter().flat_map(|&(_, from_q, _)| [&infinity[..], &sum, &basis[usize::from(from_q)]]);
    let (mut state, mut next) = (field.load(start.flatten()), field.zeros(0));
    let (program, a24, differences) = (step(field), field.load([a24]), field.load(&differences));
    for index in (0..bits as usize).rev() {
        let [first, second] = [0, 1].map(|chain| {
            let (corners, step) = (state.slice(6 * chain..6 * chain + 6), &plans[chain].0[index]);
            let [doubled, partner] = [step.doubled, step.partner].map(|k| corners.slice(2 * k..2 * k + 2));
            let [leg, diagonal] = [step.leg, step.diagonal].map(|k| differences.slice(k..=k));
            [corners, doubled, partner, leg, diagonal]
        });
        let mut inputs = [a24.all(); 11];
        inputs[1..6].copy_from_slice(&first);
        inputs[6..].copy_from_slice(&second);
        next.resize(0);
        program.append(&mut next, &inputs, &[]);
        std::mem::swap(&mut state, &mut next);
    }
    [0, 1].map(|chain| own.read_array(state.slice(6 * chain + 2 * plans[chain].2..).slice(..2)))
}

#[cfg(test)]
mod tests {
    use isogenie::MontgomeryCurve;

    use super::*;

    #[test]
    fn every_small_combination() {
        let field = Field::new("2^61 - 1").unwrap();
        let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
        let generator = curve.x_point(&field.element(5)).unwrap();
        let basis = [1000u32, 7, 993].map(|k| generator.multiply(&k.into()).projective().clone());
        for (m, n) in (0..400u32).map(|k| (k / 20, k % 20)) {
            let pairs = [[m, n], [n + 61, 3 * m]];
            let results = combine(&field.element(2), &basis, &pairs.map(|pair| pair.map(BigUint::from)));
            for (xz, [m, n]) in results.iter().zip(pairs) {
                assert_eq!(
                    curve.projective_x_point(xz).unwrap(),
                    generator.multiply(&(1000 * m + 7 * n).into())
                );
            }
        }
    }
}
