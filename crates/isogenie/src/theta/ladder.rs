//! The gluing as Lin, Wang and Zhao compute it: Algorithm 6 for the doublings, the recovery of y, a change to
//! the theta basis of the kernel, and Algorithms 4 and 5. An entry holds four points (X : Y : Z).

use std::array::from_fn;
use std::sync::Arc;

use isogenie_field::{Field, Program, Slice, Tracer, Vector, Wire};

use super::formula::{Quartet, Theta, special_codomain, special_image};
use super::gluing::ENTRY;
use super::plan::GluingPrograms;
use super::steps::Run;
use crate::curve::formula::{Curve, Xyz, Xz};
use crate::curve::{along, chord};

fn abscissa(Xyz { x, z, .. }: Xyz) -> Xz {
    Xz { x, z }
}

/// The points of an entry, each with its curve.
fn entry_and_curves(t: &Tracer) -> [(Xyz<'_>, Curve<'_>); 4] {
    let (points, curves) = ([(); 4].map(|_| Xyz::input(t)), [(); 2].map(|_| Curve::input(t)));
    from_fn(|k| (points[k], curves[k % 2]))
}

/// (sP, (s − 1)P) ↦ (2sP, (2s − 1)P) for each point P of an entry.
fn step(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let states = [(); 4].map(|_| [Xz::input(t), Xz::input(t)]);
        for ([high, low], (base, curve)) in states.into_iter().zip(entry_and_curves(t)) {
            t.output([curve.double(high), high.add(low, abscissa(base))].into_iter().flat_map(Xz::wires));
        }
    })
}

fn recovery(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let states = [(); 4].map(|_| [Xz::input(t), Xz::input(t)]);
        for ([high, low], (base, curve)) in states.into_iter().zip(entry_and_curves(t)) {
            t.output(curve.recover(Xyz { y: -base.y, ..base }, high, low).wires());
        }
    })
}

/// 2^count times an entry.
pub(super) fn multiple(run: &Run, entry: Slice, count: usize, curves: Slice) -> Vector {
    let start = run.field.program((), |t, _| {
        (0..4).map(|_| Xyz::input(t)).for_each(|p| t.output([p.x, p.z, t.constant(1), t.constant(0)]));
    });
    let (mut state, step) = (start.run(&[entry]), step(run.field));
    (0..count).for_each(|_| run.update(&step, &mut state, 0, &[entry, curves]));
    recovery(run.field).run(&[state.all(), entry, curves])
}

/// A bilinear form in (X, Z) and (X′, Z′), or a linear map of one of them.
type Matrix<'t> = [[Wire<'t>; 2]; 2];

fn product<'t>(a: Matrix<'t>, b: Matrix<'t>) -> Matrix<'t> {
    from_fn(|i| from_fn(|j| a[i][0] * b[0][j] + a[i][1] * b[1][j]))
}

/// The form after a linear map of each argument.
fn pull_back<'t>(form: Matrix<'t>, left: Matrix<'t>, right: Matrix<'t>) -> Matrix<'t> {
    product(product(from_fn(|i| from_fn(|j| left[j][i])), form), right)
}

/// The translation by 2T as an involution, which T of order 4 determines: a matrix, and its denominator.
fn translation<'t>(point: Xyz<'t>, curve: Curve<'t>) -> [Matrix<'t>; 2] {
    let (Xz { x, z }, double) = (abscissa(point), curve.double(abscissa(point)));
    let (uz, xw, zero) = (double.x * z, x * double.z, x.tracer().constant(0));
    let denominator = z * (xw - uz);
    [
        [[-(uz * z), x * (uz.times(2) - xw)], [-(z * z * double.z), uz * z]],
        [[denominator, zero], [zero, denominator]],
    ]
}

/// The four forms of the theta structure in which an entry of order 4 lies above the signs.
fn basis(t: &Tracer, _: &()) {
    let [p, p2, q, q2] = entry_and_curves(t).map(|(point, curve)| translation(point, curve));
    let [zero, one] = [0, 1].map(|value| t.constant(value));
    let invariant =
        [[p, p2], [q, q2]].into_iter().fold([[one, zero], [zero, zero]], |form, [left, right]| {
            let [moved, kept] = [0, 1].map(|k| pull_back(form, left[k], right[k]));
            from_fn(|i| from_fn(|j| moved[i][j] + kept[i][j]))
        });
    for (left, right) in [(1, 1), (1, 0), (0, 1), (0, 0)] {
        t.output(pull_back(invariant, p[left], q2[right]).concat());
    }
}

/// The Hadamard transform of the squares of a pair's coordinates, in the order that makes the first one zero.
fn transform<'t>(forms: &[[Wire<'t>; 4]; 4], [p, q]: [Xyz<'t>; 2]) -> Theta<Wire<'t>> {
    let segre = [p.x * q.x, p.x * q.z, p.z * q.x, p.z * q.z];
    let [a, b, c, d] =
        Theta(forms.map(|form| p.x.tracer().dot(segre.into_iter().zip(form)))).squares().hadamard().0;
    Theta([d, c, b, a])
}

/// A pair, T₁′, the curves and the basis ↦ the [`transform`]s of the pair and of its sum with T₁′.
fn shift(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let (points, forms) = (entry_and_curves(t), from_fn(|_| t.inputs()));
        let sum = [0, 1].map(|side| {
            let ((p, curve), q) = (points[side], points[2 + side].0);
            along(curve, p, q, chord(p, q))
        });
        t.output([[points[0].0, points[1].0], sum].into_iter().flat_map(|pair| transform(&forms, pair).0));
    })
}

fn image(field: &Field) -> Arc<Program> {
    field.program((), |t, _| {
        let pair = [(); 2].map(|_| Theta::input(t));
        t.output(special_image(pair, Theta::input(t), t.flag()).squares_from_dual().0);
    })
}

/// The dual null point of the gluing below an entry of order 8, and the squares of the images of `entries`.
pub(super) fn glue(run: &mut Run, kernel: Slice, entries: Slice, curves: Slice) -> [Vector; 2] {
    let (field, halves) = (run.field, multiple(run, kernel, 1, curves));
    let forms = field.program((), basis).run(&[halves.all(), curves]);
    let codomain = field.program((), |t, _| {
        let (pairs, forms) = ([(); 2].map(|_| [Xyz::input(t), Xyz::input(t)]), from_fn(|_| t.inputs()));
        let codomain = special_codomain(pairs.map(|pair| transform(&forms, pair)));
        t.output([codomain.null.0, codomain.inverse.0].concat());
    });
    let codomain = codomain.run(&[kernel, forms.all()]);
    run.require_nonzero(codomain.slice(5..));
    let (shift, image, mut images) = (shift(field), image(field), field.zeros(0));
    for start in (0..entries.len()).step_by(ENTRY / 2) {
        let pair = entries.slice(start..start + ENTRY / 2);
        let both = shift.run(&[pair, halves.slice(..ENTRY / 2), curves, forms.all()]);
        image.append(&mut images, &[both.all(), codomain.slice(4..)], &[field.all_zero(both.slice(2..3))]);
    }
    [codomain.slice(..4).to_vector(), images]
}

pub(super) fn programs(field: &Field) -> GluingPrograms {
    [
        vec![step(field); 4],
        vec![recovery(field)],
        vec![shift(field), image(field), shift(field), image(field)],
    ]
}
