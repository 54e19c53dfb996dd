//! The first step, from a product to a Jacobian, with no change of theta basis.
//!
//! For each root e of a curve's cubic there is a monic quadratic q with q(P)² = 4y²·(x(2P) − e). Up to
//! constants, 2y and the three q(P) are the four Jacobi theta functions at 2P. If the kernel pairs the roots
//! e_k and e′_k, the dual coordinates of the image of (P, P′) are therefore
//!
//! (d₀·y·y′ : d₁·q₁·q′₁ : d₂·q₂·q′₂ : d₃·q₃·q′₃),
//!
//! for every point, and the dual null point is (0 : d₁ : d₂ : d₃). The points of order 8 above the kernel give
//! the constants d, because their images have the forms (x : x : y : y) and (z : t : z : t).

use std::array::from_fn;
use std::sync::Arc;

use isogenie_field::{Field, Program, Slice, Tracer, Vector, Wire};

use super::formula::{Quartet, Ring, Theta, butterfly};
use super::plan::GluingPrograms;
use super::steps::Run;
use crate::curve::formula::{Curve, Xyz, Xz};

/// The elements of a stack entry on the product: two generators, on two curves, in three coordinates.
pub(super) const ENTRY: usize = 12;

/// The three quadratics of a curve, in the abscissa scaled so that the roots have no denominator.
#[derive(Clone)]
pub(super) struct Quadratics<T> {
    scale: T,
    /// The coefficients of x and of 1.
    coefficients: [[T; 2]; 3],
}

impl<T: Ring> Quadratics<T> {
    /// For the roots e/scale: q₁ = x² − 2e₁·x + e₁e₂ + e₁e₃ − e₂e₃.
    pub fn new(scale: T, roots: [T; 3]) -> Self {
        let root = |k: usize| roots[k % 3].clone();
        let others = |k: usize| root(k + 1) * root(k + 2);
        let coefficients = from_fn(|k| [-(root(k) + root(k)), others(k + 1) + others(k + 2) - others(k)]);
        Quadratics { scale, coefficients }
    }

    /// (W, q₁, q₂, q₃) at the point x = X/Z, y = W/Z².
    pub fn at(&self, [x, w, z]: [T; 3]) -> Theta<T> {
        let x = x * self.scale.clone();
        let (xx, xz, zz) = (x.clone() * x.clone(), x * z.clone(), z.clone() * z);
        let [a, b, c] = self.coefficients.clone().map(|[m, n]| xx.clone() + xz.clone() * m + zz.clone() * n);
        Theta([w, a, b, c])
    }
}

impl<'t> Quadratics<Wire<'t>> {
    fn input(t: &'t Tracer) -> Self {
        Quadratics { scale: t.input(), coefficients: from_fn(|_| t.inputs()) }
    }
}

/// A point (U : V : T) of c·u² + v² = 1 + c′·u²v², where v = (x − 1)/(x + 1) and u is a multiple of x/y.
#[derive(Clone, Copy)]
struct Edwards<'t>([Wire<'t>; 3]);

impl<'t> Edwards<'t> {
    fn entry(t: &'t Tracer) -> [[Self; 2]; 2] {
        from_fn(|_| from_fn(|_| Edwards(t.inputs())))
    }

    /// 4M + 4S, against 8M + 4S for a step of the ladder. A point of order 2 or 4 may give (0 : 0 : 0).
    fn double(self, c: Wire<'t>) -> Self {
        let [u, v, t] = self.0;
        let (uu, vv) = (u.square(), v.square());
        let [sum, difference] = butterfly(uu * c, vv);
        let rest = sum - t.square().times(2);
        Edwards([((u + v).square() - uu - vv) * rest, difference * sum, sum * rest])
    }

    fn abscissa(self) -> Xz<'t> {
        let [x, z] = butterfly(self.0[2], self.0[1]);
        Xz { x, z }
    }

    /// (X, W, Z) with x = X/Z and W/Z² = x/u.
    fn weighted(self) -> [Wire<'t>; 3] {
        let ([u, _, t], Xz { x, z }) = (self.0, self.abscissa());
        [x * u, x * u * (z * t), z * u]
    }
}

/// Four points (X : Y : Z) and two curves ↦ an entry with u = 2x/(C·y), and the c of each point.
pub(super) fn from_points(t: &Tracer, _: &()) {
    let (points, curves) = ([(); 4].map(|_| Xyz::input(t)), [(); 2].map(|_| Curve::input(t)));
    for (Xyz { x, y, z }, curve) in points.into_iter().zip(curves.into_iter().cycle()) {
        let y = y * (curve.a - curve.d);
        t.output([x.times(2) * (x + z), y * (x - z), y * (x + z)]);
    }
    t.output([curves, curves].concat().into_iter().map(|Curve { a, d }| a * (a - d)));
}

/// The same from four abscissas. Each point gets the twist on which its u is rational, so no root is taken.
pub(super) fn from_abscissas(t: &Tracer, _: &()) {
    let (points, curves) = ([(); 4].map(|_| Xz::input(t)), [(); 2].map(|_| Curve::input(t)));
    let mut twists = Vec::new();
    for (point, Curve { a, d }) in points.into_iter().zip(curves.into_iter().cycle()) {
        // c·u² = a(1 − v²)/(a − d·v²), and u is the inverse of that denominator.
        let [minus, plus] = point.edwards();
        let denominator = a * plus.square() - d * minus.square();
        t.output([plus, minus * denominator, plus * denominator]);
        twists.push(a * (plus.square() - minus.square()) * denominator);
    }
    t.output(twists);
}

/// Four points, each followed by its c ↦ the same, doubled `count` times.
fn doubling(field: &Field, count: usize) -> Arc<Program> {
    field.remember(count, |field, &count| {
        field.compile_four(|t| {
            let (point, c) = (Edwards(t.inputs()), t.input());
            t.output((0..count).fold(point, |point, _| point.double(c)).0.into_iter().chain([c]));
        })
    })
}

/// Stacks the top entry doubled `count` times.
pub(super) fn double(run: &Run, stack: &mut Vector, count: usize, twists: Slice) {
    let (mut state, top) = (run.field.zeros(0), stack.slice(stack.len() - ENTRY..));
    for k in 0..4 {
        state.extend(top.slice(3 * k..3 * k + 3));
        state.extend(twists.slice(k..=k));
    }
    for (size, runs) in [(4, count / 4), (1, count % 4)] {
        let program = doubling(run.field, size);
        (0..runs).for_each(|_| run.update(&program, &mut state, 0, &[]));
    }
    (0..4).for_each(|k| stack.extend(state.slice(4 * k..4 * k + 3)));
}

/// The outputs of [`codomain`]: the quadratics of both curves; d₀ for each generator; d₁, d₂, d₃; a value that
/// is zero if the doubles of the pair are isotropic; four that are zero if the kernel pairs roots.
const CONSTANTS: usize = 14 + 5;

/// An entry of order 8 and the curves ↦ the [`CONSTANTS`] of the gluing, and its tests.
pub(super) fn codomain(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let (entry, curves) = (Edwards::entry(t), [(); 2].map(|_| Curve::input(t)));
        let mut defects = Vec::new();
        let quadratics = [0, 1].map(|side| {
            let (curve, [a, c]) = (curves[side], curves[side].montgomery());
            let [p, q] = entry.map(|generator| curve.double(curve.double(generator[side].abscissa())));
            let (scale, e1, e2) = (p.z * q.z * c, p.x * q.z * c, q.x * p.z * c);
            let e3 = -(p.z * q.z * a + e1 + e2);
            // Viète's formulas hold only if the two points have order 2 and differ.
            defects.extend([e1 * e2 * e3, e1 * e2 + e3 * (e1 + e2) - scale.square()]);
            let quadratics = Quadratics::new(scale, [e1, e2, e3]);
            t.output([scale].into_iter().chain(quadratics.coefficients.concat()));
            quadratics
        });
        let [r, s] = entry.map(|[p, q]| (quadratics[0].at(p.weighted()) * quadratics[1].at(q.weighted())).0);
        let [d1, d2, d3] = [r[2] * s[3], r[3] * s[1], r[2] * s[1]];
        let odd = [d1 * (r[1] * s[0]), d2 * (s[2] * r[0])];
        t.output(odd.into_iter().chain([d1, d2, d3].map(|d| d * (r[0] * s[0]))));
        t.output([odd[0] - odd[1]].into_iter().chain(defects));
    })
}

/// The dual coordinates of an image, with the constants as the next inputs.
fn images<'t>(t: &'t Tracer, pairs: &[[[Wire<'t>; 3]; 2]]) -> Vec<Theta<Wire<'t>>> {
    let (first, second, odd, [d1, d2, d3]) =
        (Quadratics::input(t), Quadratics::input(t), t.inputs::<2>(), t.inputs());
    pairs.iter().zip(odd).map(|(&[p, q], d0)| first.at(p) * second.at(q) * Theta([d0, d1, d2, d3])).collect()
}

/// An entry and the constants ↦ the squares of its images.
fn push(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let entry = Edwards::entry(t).map(|pair| pair.map(Edwards::weighted));
        t.output(images(t, &entry).into_iter().flat_map(|image| image.squares_from_dual().0));
    })
}

pub(super) fn programs(field: &Field) -> GluingPrograms {
    [vec![doubling(field, 4)], vec![], vec![push(field)]]
}

/// The constants of a gluing.
#[derive(Clone)]
pub(super) struct Glued(Vector);

impl Glued {
    /// The gluing below an entry of order 8. `signed` says that its ordinates are those of the true curves.
    pub fn new(run: &mut Run, entry: Slice, curves: Slice, signed: bool) -> Self {
        let mut constants = codomain(run.field).run(&[entry, curves]);
        for nonzero in [0..1, 7..8, 14..CONSTANTS] {
            run.require_nonzero(constants.slice(nonzero));
        }
        let zeros: [_; 5] = from_fn(|k| run.field.all_zero(constants.slice(CONSTANTS + k..=CONSTANTS + k)));
        zeros[1..].iter().for_each(|&zero| run.require(zero));
        if signed {
            run.require_isotropic(zeros[0]);
        }
        constants.resize(CONSTANTS);
        Glued(constants)
    }

    /// The dual null point of the Jacobian.
    pub fn null(&self, field: &Field) -> Vector {
        let mut null = field.zeros(1);
        null.extend(self.0.slice(CONSTANTS - 3..));
        null
    }

    /// The squares of the images of `entries`.
    pub fn push(&self, field: &Field, entries: Slice) -> Vector {
        let (program, mut pairs) = (push(field), field.zeros(0));
        for start in (0..entries.len()).step_by(ENTRY) {
            program.append(&mut pairs, &[entries.slice(start..start + ENTRY), self.0.all()], &[]);
        }
        pairs
    }

    /// Appends the dual coordinates of the image of any pair of points, each given as (X, Y, Z) but with
    /// X ≠ 0 at infinity.
    pub fn evaluate(&self, field: &Field, out: &mut Vector, pair: Slice, curves: Slice) {
        let program = field.program((), |t, _| {
            let (points, curves) = ([(); 2].map(|_| Xyz::input(t)), [(); 2].map(|_| Curve::input(t)));
            let pair = [0, 1].map(|side| {
                // As in `from_points`, x/u = C·y/2.
                let (Xyz { x, y, z }, Curve { a, d }) = (points[side], curves[side]);
                [x, y * z * (a - d), z].map(|coordinate| coordinate.times(2))
            });
            t.output(images(t, &[pair])[0].0);
        });
        program.append(out, &[pair, curves, self.0.all()], &[]);
    }
}
