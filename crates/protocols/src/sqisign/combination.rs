//! x(m·P + n·Q) for two public pairs (m, n) at once, by Bernstein's binary differential chain.
//!
//! At bit i the chain holds three corners of the unit square at (m, n) >> i: the one whose coordinates are both
//! even, the one whose coordinates are both odd, and a mixed one. A step doubles one, adds the first two, and
//! adds the mixed one to one of those. Every difference is P, Q or P ± Q.

use isogenie::circuit::{Compiled, Copies, Engine, Stored, Value, View, Wire};
use isogenie::curve::formula::Xz;
use isogenie::{BigUint, Element};

use super::basis::Abscissa;
use crate::copies::compile_copies;

/// A corner of the unit square, by the parities of its coordinates.
#[derive(Clone, Copy, PartialEq)]
enum Corner {
    Even,
    Odd,
    Mixed,
}

impl Corner {
    fn of(parities: [bool; 2]) -> Corner {
        match parities {
            [false, false] => Corner::Even,
            [true, true] => Corner::Odd,
            _ => Corner::Mixed,
        }
    }
}

/// What the step at one bit does.
struct BitStep {
    /// The corner whose double is the next even one.
    doubled: Corner,
    /// The corner that the mixed one is added to, for the next mixed one.
    partner: Corner,
    /// The difference of those two, as a place among P, Q, P + Q and P − Q.
    leg: usize,
    /// The difference of the even and the odd corner, whose sum is the next odd one.
    diagonal: usize,
}

/// The chain of one pair.
struct BinaryChain {
    /// By their bits, so that the last is taken first.
    steps: Vec<BitStep>,
    /// Whether the first mixed corner is Q, and not P.
    starts_at_q: bool,
    result: Corner,
}

impl BinaryChain {
    fn new([m, n]: &[BigUint; 2], bits: u64) -> Self {
        let bit = |index: u64| [m.bit(index), n.bit(index)];
        // The coordinate in which the mixed corner is odd.
        let mut axis = usize::from(n.bit(0));
        let step = |index: u64| {
            let low = bit(index);
            let high = bit(index + 1);
            let leg = axis;
            // The parities of the two corners, one bit up, whose sum is the mixed one. The first is doubled.
            let doubled = [low[0] ^ high[0], low[1] ^ high[1]];
            let other = [doubled[0] ^ (leg == 0), doubled[1] ^ (leg == 1)];
            let [mixed, pure] =
                if Corner::of(doubled) == Corner::Mixed { [doubled, other] } else { [other, doubled] };
            axis = usize::from(mixed[1]);
            BitStep {
                doubled: Corner::of(doubled),
                partner: Corner::of(pure),
                leg,
                diagonal: 2 + usize::from(high[0] != high[1]),
            }
        };
        let steps = (0..bits).map(step).collect();
        BinaryChain { steps, starts_at_q: axis == 1, result: Corner::of(bit(0)) }
    }
}

/// Two points, and the abscissa of their difference.
type Summands = (Xz, Xz, Value);

/// The four additions of a step. 3M + 2S each.
fn additions(engine: Engine) -> Copies<Summands, Xz> {
    fn add<'t>((left, right, x): (Xz<Wire<'t>>, Xz<Wire<'t>>, Wire<'t>)) -> Xz<Wire<'t>> {
        left.add(right, Xz { x, z: x.tracer().constant(1) })
    }
    Copies::clone(&engine.remember((), |engine, ()| {
        let half = (engine.lanes() > 4)
            .then(|| engine.compile_in_lanes::<Summands, Xz>(4, &[], |_, summands| add(summands)));
        compile_copies::<Summands, Xz>(engine, 4, &[], |_, summands| add(summands)).or_cheaper(half.flatten())
    }))
}

/// The two doublings of a step, from the points and (A + 2)/4. 3M + 2S each.
fn doublings(engine: Engine) -> Compiled<(Xz, Xz, Value), (Xz, Xz)> {
    engine.program((), &[], |_, (first, second, a24): (Xz<Wire>, Xz<Wire>, Wire), ()| {
        (first.double_affine(a24), second.double_affine(a24))
    })
}

/// The points at the even, the odd and the mixed corner.
type Square = Stored<[Xz; 3]>;

fn at(square: &Square, corner: Corner) -> View<'_, Xz> {
    square.view().items().get(corner as usize)
}

/// m·P + n·Q for each pair, from P, Q and P − Q. It may be (0 : 0) if P + Q has order 1 or 2.
pub(super) fn combine(a24: &Element, basis: &[Abscissa; 3], pairs: &[[BigUint; 2]; 2]) -> [Abscissa; 2] {
    let field = a24.field();
    let add: Compiled<[Xz; 3], Xz> =
        field
            .machine()
            .scalar()
            .program((), &[], |_, [p, q, difference]: [Xz<Wire>; 3], ()| p.add(q, difference));
    let sum = field.read(add.run(basis).get());
    let [p, q, difference] = basis;
    let points = [p, q, &sum, difference];
    let mut inverses = points.map(|point| point.z.clone());
    field.invert_all(&mut inverses);
    let abscissas: Vec<_> =
        inverses.into_iter().zip(points).map(|(inverse, point)| inverse * &point.x).collect();

    let bits = pairs.as_flattened().iter().map(BigUint::bits).max().unwrap_or(0);
    let chains = pairs.each_ref().map(|pair| BinaryChain::new(pair, bits));
    let engine = field.machine().widest();
    let additions = additions(engine);
    let doublings = doublings(engine);
    let a24 = engine.load(a24);
    let differences = engine.load_list(&abscissas);
    // The first square is at (0, 0).
    let infinity = Xz { x: field.one(), z: field.zero() };
    let mut squares = chains.each_ref().map(|chain| {
        engine.load(&[&infinity, &sum, if chain.starts_at_q { q } else { p }].map(Xz::each_ref))
    });
    for index in (0..bits as usize).rev() {
        let steps = chains.each_ref().map(|chain| &chain.steps[index]);
        let [first, second] = [0, 1].map(|chain| at(&squares[chain], steps[chain].doubled));
        let doubles = doublings.run((first, second, &a24));
        // Each chain has two copies: for its next odd corner, and for its next mixed one.
        let sums = additions.run(|copy| {
            let square = &squares[copy / 2];
            let step = steps[copy / 2];
            if copy % 2 == 0 {
                (at(square, Corner::Even), at(square, Corner::Odd), differences.get(step.diagonal))
            } else {
                (at(square, Corner::Mixed), at(square, step.partner), differences.get(step.leg))
            }
        });
        let doubles: [View<Xz>; 2] = doubles.get().into();
        for (chain, square) in squares.iter_mut().enumerate() {
            square.part_mut(|[even, _, _]| even).assign(doubles[chain]);
            square.part_mut(|[_, odd, _]| odd).assign(sums.get(2 * chain));
            square.part_mut(|[_, _, mixed]| mixed).assign(sums.get(2 * chain + 1));
        }
    }
    [0, 1].map(|chain| field.read(at(&squares[chain], chains[chain].result)))
}

#[cfg(test)]
mod tests {
    use isogenie::{Field, MontgomeryCurve};

    use super::*;

    #[test]
    fn every_small_combination() {
        let field = Field::new("2^61 - 1").unwrap();
        let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
        let generator = curve.x_point(&field.element(5)).unwrap();
        let basis = [1000u32, 7, 993].map(|k| generator.multiply(&k.into()).projective().clone().into());
        for (m, n) in (0..400u32).map(|k| (k / 20, k % 20)) {
            let pairs = [[m, n], [n + 61, 3 * m]];
            let results = combine(&field.element(2), &basis, &pairs.map(|pair| pair.map(BigUint::from)));
            for (xz, [m, n]) in results.into_iter().zip(pairs) {
                assert_eq!(
                    curve.projective_x_point(&xz.into_array()).unwrap(),
                    generator.multiply(&(1000 * m + 7 * n).into())
                );
            }
        }
    }
}
