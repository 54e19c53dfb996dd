//! Miller functions from Robert's cubical ladder, which needs abscissas only.
//!
//! With its scalars kept, (X, Z) is a point of the line bundle of 2·(0). If nP = 0, then nP is a multiple of
//! (1, 0) and nP + Q one of Q, and the ratio of the two scalars is the square of the unreduced Tate pairing.
//! For an even n the last doubling is a translation by the point (n/2)·P of order 2, which drops the square.

use std::sync::Arc;

use isogenie_field::{Element, Field, Program, Tracer, Wire};
use num_bigint::BigUint;

use crate::Point;
use crate::curve::formula::Xz;

/// P + Q from 1/x(P − Q), where P − Q is (x/4, 1/4). 3M + 2S.
fn add<'t>(p: Xz<'t>, q: Xz<'t>, inverse: Wire<'t>) -> Xz<'t> {
    p.add(q, Xz { x: inverse.tracer().constant(1), z: inverse })
}

/// The ladders that run side by side: one for each of the first `bases` points, with all others as partners.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    bases: usize,
    partners: usize,
}

/// One step with this bit, or a bare doubling once only zeros are left.
///
/// The state is kP and each kP + Q for each base P, and then, while bits are left, each (k + 1)·P. The other
/// inputs are (A + 2)/4 and, for each base, the inverse abscissas of P, and of Q and P − Q for each partner.
fn step(t: &Tracer, &(Shape { bases, partners }, bit): &(Shape, Option<bool>)) {
    let points = |count: usize| (0..count).map(|_| Xz::input(t)).collect::<Vec<_>>();
    let (rows, highs) = (points(bases * (1 + partners)), points(if bit.is_some() { bases } else { 0 }));
    let (quarter, mut next_highs) = (t.input(), vec![]);
    for (base, row) in rows.chunks(1 + partners).enumerate() {
        let (low, own) = (row[0], t.input());
        let doubled = if bit == Some(true) { highs[base] } else { low };
        let mut pair = [doubled.double_affine(quarter); 2];
        if let Some(bit) = bit {
            pair[usize::from(!bit)] = add(low, highs[base], own);
            next_highs.push(pair[1]);
        }
        t.output(pair[0].wires());
        for &shifted in &row[1..] {
            t.output(add(doubled, shifted, t.inputs::<2>()[usize::from(bit == Some(true))]).wires());
        }
    }
    t.output(next_highs.into_iter().flat_map(Xz::wires));
}

/// The outcome of the ladders.
pub(super) enum Monodromy {
    /// One of the points or of their differences is infinity or (0, 0).
    Degenerate,
    /// n does not kill one of the bases.
    NotTorsion,
    /// For each base P and each other point Q in order, f(Q) as a fraction, where div f = n·(P) − n·(0), and
    /// f² if n is odd. It is right up to n-th powers, which cancel in a Weil pairing.
    Values(Vec<Vec<[Element; 2]>>),
}

/// Runs the ladders of the first `bases` of `points`, which lie on one curve. 6M + 4S for each trailing zero
/// of n and 9M + 6S for each other bit, with one base and one partner.
pub(super) fn monodromy(points: &[Point], bases: usize, n: &BigUint) -> Monodromy {
    let (curve, count) = (points[0].curve(), points.len());
    let (field, [a, d]) = (curve.field(), curve.edwards());
    // The points, and then P_i − P_j for i < j at `count + j(j − 1)/2 + i`.
    let differences = (1..count).flat_map(|j| (0..j).map(move |i| &points[i] - &points[j]));
    let all: Vec<_> = points.iter().cloned().chain(differences).collect();
    let mut inverses: Vec<_> =
        all.iter().map(|point| &point.projective()[0] * &point.projective()[2]).collect();
    if inverses.iter().any(|product| product.is_zero().declassify()) {
        return Monodromy::Degenerate;
    }
    inverses.extend([a - d, field.element(4)]);
    field.invert_all(&mut inverses);
    let (quarter, fourth) = (a * &inverses[all.len()], &inverses[all.len() + 1]);
    let ratio = |k: usize, coordinate: usize| all[k].projective()[coordinate].square() * &inverses[k];
    let lift = |k: usize| [ratio(k, 0) * fourth, fourth.clone()];
    let others = |base: usize| (0..count).filter(move |&other| other != base);

    let (mut start, mut fixed) = (vec![], vec![quarter]);
    for base in 0..bases {
        start.extend([field.one(), field.zero()].into_iter().chain(others(base).flat_map(lift)));
        fixed.push(ratio(base, 2));
        for other in others(base) {
            let (i, j) = (base.min(other), base.max(other));
            fixed.extend([ratio(other, 2), ratio(count + j * (j - 1) / 2 + i, 2)]);
        }
    }
    start.extend((0..bases).flat_map(lift));

    let (shape, zeros) = (Shape { bases, partners: count - 1 }, n.trailing_zeros().unwrap_or(0));
    let program = |field: &Field, bit: Option<bool>| -> Arc<Program> { field.program((shape, bit), step) };
    let engine = field.with_or_without_lanes(|field| {
        zeros as f64 * program(field, None).cycles()
            + (n.bits() - zeros) as f64 * program(field, Some(true)).cycles()
            + (2 * start.len() + fixed.len()) as f64 * field.conversion_cycles()
    });
    let (mut state, fixed) = (engine.load(&start), engine.load(&fixed));
    let [clear, set, doubling] = [Some(false), Some(true), None].map(|bit| program(engine, bit));
    for bit in (zeros..n.bits()).rev() {
        field.checkpoint(bit as usize);
        if n.bit(bit) { &set } else { &clear }.update(&mut state, 0, &[fixed.all()], &[]);
    }
    state.resize(2 * bases * count);
    for index in 1..zeros {
        field.checkpoint(index as usize);
        doubling.update(&mut state, 0, &[fixed.all()], &[]);
    }

    let mut values = vec![];
    for row in field.read(state.all()).chunks(2 * count) {
        let (r, s) = (&row[0], &row[1]);
        let translate = |xz: &[Element]| match () {
            _ if s.is_zero().declassify() || zeros == 0 => [xz[0].clone(), xz[1].clone()],
            _ if r.is_zero().declassify() => [xz[1].clone(), xz[0].clone()],
            _ => [r * &xz[0] - s * &xz[1], s * &xz[0] - r * &xz[1]],
        };
        // (r : s) has order 1 or 2 exactly if s·r·(r² + A·rs + s²) = 0.
        let order_two = r * (a * (r + s).square() - d * (r - s).square());
        if !s.is_zero().declassify() && (zeros == 0 || !order_two.is_zero().declassify()) {
            return Monodromy::NotTorsion;
        }
        let [below, _] = translate(row);
        let below = below * fourth;
        values.push(row[2..].chunks(2).map(|xz| [translate(xz)[1].clone(), below.clone()]).collect());
    }
    Monodromy::Values(values)
}
