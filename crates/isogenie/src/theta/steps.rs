//! The programs of the steps between Jacobians.

use std::array::from_fn;
use std::sync::Arc;

use isogenie_field::{Field, Mask, Program, Slice, Tracer, Vector};

use super::formula::{Theta, codomain};
use crate::workers::Workers;

/// The elements of a stack entry on a Jacobian: the squares of two generators.
pub(super) const PAIR: usize = 8;

/// The most pairs, or doublings, in one program. More would only leave the cache.
const FUSED: usize = 4;

/// A chain at work, and what it has seen so far.
pub(super) struct Run<'a> {
    /// The field of the elements, and the field of the programs, which may be the same without lanes.
    pub own: &'a Field,
    pub field: &'a Field,
    pub workers: &'a Workers<'a>,
    /// Whether every formula so far applied.
    pub regular: Mask,
    /// Whether a regular step found that the kernel is not isotropic.
    pub skew: Mask,
}

impl<'a> Run<'a> {
    pub fn new(own: &'a Field, workers: &'a Workers<'a>) -> Self {
        Run { own, field: program_field(own), workers, regular: true.into(), skew: false.into() }
    }

    pub fn require(&mut self, condition: Mask) {
        self.regular = self.regular & condition;
    }

    pub fn require_nonzero(&mut self, values: Slice) {
        self.require(!any_zero(self.field, values));
    }

    pub fn require_isotropic(&mut self, isotropic: Mask) {
        self.skew = self.skew | (self.regular & !isotropic);
    }

    /// Updates the elements of `state` from `start` on, and reports the work.
    pub fn update(&self, program: &Program, state: &mut Vector, start: usize, inputs: &[Slice]) {
        if !self.workers.is_cancelled() {
            program.update(state, start, inputs, &[]);
            self.workers.advance(program.cycles(), 0);
        }
    }

    /// Divides each group of four constants by its first. 3M a constant, and I + 3M for two groups.
    pub fn normalise(&self, constants: &mut Vector) {
        let groups = constants.len() / 4;
        let mut scales: Vec<_> =
            (0..groups).flat_map(|k| self.own.read(constants.slice(4 * k..=4 * k))).collect();
        match &mut scales[..] {
            [scale] => *scale = scale.invert(),
            scales => self.own.invert_all(scales),
        }
        normalisation(self.field, groups).update(constants, 0, &[self.field.load(&scales).all()], &[]);
    }
}

pub(super) fn any_zero(field: &Field, values: Slice) -> Mask {
    (0..values.len()).fold(false.into(), |any, k| any | field.all_zero(values.slice(k..=k)))
}

pub(super) fn program_field(field: &Field) -> &Field {
    field.with_or_without_lanes(|field| doubling(field, 2, false).cycles())
}

pub(super) fn normalisation(field: &Field, groups: usize) -> Arc<Program> {
    field.program(groups, |t, &groups| {
        let constants: Vec<_> = (0..groups).map(|_| Theta::input(t)).collect();
        for (Theta([_, b, c, d]), scale) in constants.into_iter().zip(t.input_list(groups)) {
            t.output([t.constant(1), b * scale, c * scale, d * scale]);
        }
    })
}

/// A pair and the doubling's constants ↦ the pair doubled `count` times.
fn doubling(field: &Field, count: usize, normalised: bool) -> Arc<Program> {
    field.program((count, normalised), |t, &(count, normalised)| {
        let (pair, constants) =
            ([(); 2].map(|_| Theta::input(t)), from_fn(|_| Theta::constants(t, normalised)));
        t.output(
            pair.into_iter().flat_map(|point| (0..count).fold(point, |point, _| point.double(constants)).0),
        );
    })
}

/// Pairs and the inverse of the dual null point ↦ their images.
fn push(field: &Field, pairs: usize, normalised: bool) -> Arc<Program> {
    field.program((pairs, normalised), |t, &(pairs, normalised)| {
        let points: Vec<_> = (0..2 * pairs).map(|_| Theta::input(t)).collect();
        let inverse = Theta::constants(t, normalised);
        t.output(points.into_iter().flat_map(|point| point.image(inverse).squares_from_dual().0));
    })
}

/// As [`push`], for the caller's points, which are kept in dual coordinates for the splitting.
pub(super) fn push_dual(field: &Field, points: usize, normalised: bool) -> Arc<Program> {
    field.program((points, normalised), |t, &(points, normalised)| {
        let points: Vec<_> = (0..points).map(|_| Theta::input(t)).collect();
        let inverse = Theta::constants(t, normalised);
        t.output(points.into_iter().flat_map(|point| point.squares_from_dual().image(inverse).0));
    })
}

/// A pair of order 8 ↦ the inverse of the dual null point; then that point, if wanted; then, for the test of
/// isotropy, one dual coordinate of the first generator's image and its difference from the next. They are
/// equal exactly if the Weil pairing of the pair's doubles is 1.
fn step(t: &Tracer, &(null, check): &(bool, bool)) {
    let pair = [(); 2].map(|_| Theta::input(t));
    let codomain = codomain(pair);
    t.output(codomain.inverse.0);
    t.output(codomain.null.0.into_iter().filter(|_| null));
    let [_, _, y, other] = pair[0].image(codomain.inverse).0;
    t.output([y, y - other].into_iter().filter(|_| check));
}

/// The programs of one set of formulas.
pub(super) struct Steps {
    doublings: [Arc<Program>; FUSED],
    pushes: [Arc<Program>; FUSED],
    /// By whether the null point is wanted, and whether to check.
    pub codomain: [[Arc<Program>; 2]; 2],
    /// The dual null point ↦ the doubling's constants.
    pub constants: Arc<Program>,
}

impl Steps {
    pub fn of(field: &Field, normalised: bool) -> Arc<Steps> {
        field.remember(normalised, |field, &normalised| Steps {
            doublings: from_fn(|k| doubling(field, k + 1, normalised)),
            pushes: from_fn(|k| push(field, k + 1, normalised)),
            codomain: [false, true].map(|null| [false, true].map(|check| field.program((null, check), step))),
            constants: field.program((), |t, _| {
                let constants = Theta::input(t).squares_from_dual().doubling_constants();
                t.output(constants.into_iter().flat_map(|constant| constant.0));
            }),
        })
    }

    /// The programs that double a pair `count` times.
    pub fn doublings(&self, count: usize) -> impl Iterator<Item = &Program> {
        fused(&self.doublings, count)
    }

    /// The programs that push `pairs` pairs.
    pub fn pushes(&self, pairs: usize) -> impl Iterator<Item = &Program> {
        fused(&self.pushes, pairs)
    }

    /// Appends the images of `pairs`.
    pub fn push(&self, run: &Run, images: &mut Vector, mut pairs: Slice, inverse: Slice) {
        for program in self.pushes(pairs.len() / PAIR) {
            program.append(images, &[pairs.slice(..program.output_len()), inverse], &[]);
            pairs = pairs.slice(program.output_len()..);
            run.workers.advance(program.cycles(), 0);
        }
    }
}

/// The fewest of the programs for 1, 2, … items that cover `count`.
fn fused(programs: &[Arc<Program>; FUSED], count: usize) -> impl Iterator<Item = &Program> {
    (0..count).step_by(FUSED).map(move |done| &*programs[(count - done).min(FUSED) - 1])
}
