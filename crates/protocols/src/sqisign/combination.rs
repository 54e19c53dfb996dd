//! x(m·P + n·Q) for two public pairs (m, n) at once, by Bernstein's binary differential chain.
//!
//! At bit i the chain holds three corners of the unit square at (m, n) >> i: the one whose coordinates are both
//! even, the one whose coordinates are both odd, and a mixed one. A step doubles one, adds the first two, and
//! adds the mixed one to one of those. Every difference is P, Q or P ± Q.

use std::sync::Arc;

use isogenie::curve::formula::Xz;
use isogenie::field::{Field, Program, Slice, Vector};
use isogenie::{BigUint, Element};

use super::basis::Abscissa;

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

/// The four additions of a step, each from two points and the abscissa of their difference. 3M + 2S each.
fn additions(field: &Field) -> Arc<Program> {
    field.remember((), |field, _| {
        field.compile_four(|t| {
            let (left, right, x) = (Xz::input(t), Xz::input(t), t.input());
            t.output(left.add(right, Xz { x, z: t.constant(1) }).wires());
        })
    })
}

/// The two doublings of a step. 3M + 2S each.
fn doublings(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let (points, a24) = ([(); 2].map(|_| Xz::input(t)), t.input());
        t.output(points.into_iter().flat_map(|point| point.double_affine(a24).wires()));
    })
}

/// A corner of a chain in the state, which holds both even corners and then the odd and the mixed one of each.
fn place(state: &Vector, chain: usize, corner: usize) -> Slice<'_> {
    let point = if corner == 0 { chain } else { 1 + 2 * chain + corner };
    state.slice(2 * point..2 * point + 2)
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
    let field = own.with_or_without_lanes(|field| additions(field).cycles() + doublings(field).cycles());
    let infinity = [own.one(), own.zero()];
    let others = plans.iter().flat_map(|&(_, from_q, _)| [&sum[..], &basis[usize::from(from_q)]]);
    let start = [&infinity[..]; 2].into_iter().chain(others);
    let (mut state, mut next) = (field.load(start.flatten()), field.zeros(0));
    let (additions, doublings) = (additions(field), doublings(field));
    let (a24, differences) = (field.load([a24]), field.load(&differences));
    for index in (0..bits as usize).rev() {
        let steps = plans.each_ref().map(|plan| &plan.0[index]);
        let [first, second] = [0, 1].map(|chain| place(&state, chain, steps[chain].doubled));
        next.resize(0);
        doublings.append(&mut next, &[first, second, a24.all()], &[]);
        let operands = [0, 1].map(|chain| {
            let Step { partner, leg, diagonal, .. } = *steps[chain];
            let [even, odd, mixed, partner] =
                [0, 1, MIXED, partner].map(|corner| place(&state, chain, corner));
            let [leg, diagonal] = [leg, diagonal].map(|k| differences.slice(k..=k));
            [even, odd, diagonal, mixed, partner, leg]
        });
        additions.append(&mut next, operands.as_flattened(), &[]);
        std::mem::swap(&mut state, &mut next);
    }
    [0, 1].map(|chain| own.read_array(place(&state, chain, plans[chain].2)))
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
