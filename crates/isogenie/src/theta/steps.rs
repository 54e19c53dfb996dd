//! The programs of the steps between Jacobians, and the strategy that their costs give.

use std::array::from_fn;
use std::sync::Arc;

use isogenie_field::{Field, Mask, Program, Slice, Tracer, Vector};
use isogenie_plan::strategy::{Strategy, ThetaChain, ThetaFormulas};

use super::formula::{Theta, codomain};
use super::{Formulas, Gluing, gluing, ladder};
use crate::Error;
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

fn normalisation(field: &Field, groups: usize) -> Arc<Program> {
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

    /// Doubles the top pair `count` times.
    pub fn double(&self, run: &Run, stack: &mut Vector, count: usize, constants: Slice) {
        for done in (0..count).step_by(FUSED) {
            run.update(
                &self.doublings[(count - done).min(FUSED) - 1],
                stack,
                stack.len() - PAIR,
                &[constants],
            );
        }
    }

    /// Appends the images of `pairs`.
    pub fn push(&self, run: &Run, images: &mut Vector, pairs: Slice, inverse: Slice) {
        for start in (0..pairs.len()).step_by(FUSED * PAIR) {
            let some = pairs.slice(start..pairs.len().min(start + FUSED * PAIR));
            let program = &self.pushes[some.len() / PAIR - 1];
            program.append(images, &[some, inverse], &[]);
            run.workers.advance(program.cycles(), 0);
        }
    }

    fn push_cycles(&self, points: usize) -> f64 {
        let (pairs, cycles) = (points.div_ceil(2), |pairs: usize| self.pushes[pairs - 1].cycles());
        (pairs / FUSED) as f64 * cycles(FUSED) + if pairs % FUSED > 0 { cycles(pairs % FUSED) } else { 0.0 }
    }
}

/// The estimated cycles of [`Run::normalise`]. The constant-time GCD is fitted to the `roots` benchmark.
fn normalisation_cycles(field: &Field, groups: usize) -> f64 {
    let bits = field.characteristic().bits() as f64;
    let products = 6 * groups * field.degree();
    let elements = products as f64 * field.scalar().costs().dot(1) + 800.0 * groups as f64;
    let conversions = 2.0 * groups as f64 * field.conversion_cycles();
    bits * (20.0 + bits / 100.0) + elements + conversions + normalisation(field, groups).cycles()
}

/// What determines a strategy, besides the field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub steps: usize,
    pub points: usize,
    pub formulas: Formulas,
    pub gluing: Gluing,
}

impl Shape {
    /// The cheapest strategy for the field of the programs, in cycles.
    pub fn strategy(self, field: &Field) -> Result<Arc<Strategy>, Error> {
        (*field.remember(self, |field, shape| shape.plan(field))).clone()
    }

    fn plan(self, field: &Field) -> Result<Arc<Strategy>, Error> {
        let [doubling, recovery, push] = match self.gluing {
            Gluing::Direct => gluing::cycles(field),
            Gluing::Ladder => ladder::cycles(field),
        };
        let codomain = gluing::codomain(field).cycles() as u64;
        let first = ThetaFormulas { doubling, recovery, codomain, ..Default::default() };
        let mut chain =
            ThetaChain::new(self.steps, self.points).gluing(first, |points| push * points as u64 / 2);
        for (inverting, other) in [(false, Formulas::Inverting), (true, Formulas::InversionFree)] {
            if self.formulas == other {
                continue;
            }
            let steps = Steps::of(field, inverting);
            let normalisation = |groups| if inverting { normalisation_cycles(field, groups) } else { 0.0 };
            let [[alone, _], [with_null, _]] =
                steps.codomain.each_ref().map(|p| p.each_ref().map(|p| p.cycles()));
            let doubling = steps.doublings[FUSED - 1].cycles() / FUSED as f64;
            let formulas = ThetaFormulas {
                inverting,
                precomputation: (with_null - alone + steps.constants.cycles() + normalisation(2)) as u64,
                doubling: doubling as u64,
                recovery: (steps.doublings[0].cycles() - doubling) as u64,
                codomain: (alone + normalisation(1)) as u64,
                unprepared: 0,
            };
            chain = chain.generic(formulas, |points| steps.push_cycles(points) as u64);
        }
        chain.optimal().map_err(|_| Error::ChainLength)
    }
}
