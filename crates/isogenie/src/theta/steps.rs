//! The programs of the steps between Jacobians.

use std::array::from_fn;
use std::sync::Arc;

use isogenie_field::{Field, Mask, Program, Slice, Tracer, Vector};

use super::formula::{Quartet, Theta, codomain, codomain_in_quartets, doubling_constants_in_quartets};
use crate::workers::Workers;

/// The elements of a stack entry on a Jacobian: the squares of two generators.
pub(super) const PAIR: usize = 8;

/// The most doublings or isogenies in one program.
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
    field.with_or_without_lanes(|field| Motion::Double(FUSED).program(field, false).cycles())
}

pub(super) fn normalisation(field: &Field, groups: usize) -> Arc<Program> {
    field.program(groups, |t, &groups| {
        let constants: Vec<_> = (0..groups).map(|_| Theta::input(t)).collect();
        for (Theta([_, b, c, d]), scale) in constants.into_iter().zip(t.input_list(groups)) {
            t.output([t.constant(1), b * scale, c * scale, d * scale]);
        }
    })
}

/// What a program does to a pair, several times over.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Motion {
    /// Doublings, with the constants of the surface.
    Double(usize),
    /// Isogenies, with the inverse of each dual null point.
    Push(usize),
}

impl Motion {
    fn constants(self) -> usize {
        if let Motion::Push(count) = self { count } else { 2 }
    }

    fn apply<Q: Quartet + Copy>(self, point: Q, constants: &[Q]) -> Q {
        match self {
            Motion::Double(count) => {
                (0..count).fold(point, |point, _| point.double([constants[0], constants[1]]))
            }
            Motion::Push(_) => {
                constants.iter().fold(point, |point, &inverse| point.image(inverse).squares_from_dual())
            }
        }
    }

    /// With a wire for each coordinate, which suits any backend.
    fn apart(self, field: &Field, normalised: bool) -> Program {
        field.compile(|t| {
            let pair = [(); 2].map(|_| Theta::input(t));
            let constants: Vec<_> = (0..self.constants()).map(|_| Theta::constants(t, normalised)).collect();
            t.output(pair.into_iter().flat_map(|point| self.apply(point, &constants).0));
        })
    }

    /// With a lane for each coordinate: the pair stays transposed, and Hadamard transforms are shuffles.
    fn in_quartets(self, field: &Field) -> Option<Program> {
        field.compile_quartets(field.costs().lanes, self.constants(), |t| {
            let (points, constants) =
                (t.input_list(PAIR / field.costs().lanes), t.input_list(self.constants()));
            t.output(points.into_iter().map(|point| self.apply(point, &constants)));
        })
    }

    /// The cheaper of the two.
    fn program(self, field: &Field, normalised: bool) -> Arc<Program> {
        field.remember((self, normalised), |field, &(motion, normalised)| {
            motion.apart(field, normalised).or_cheaper(motion.in_quartets(field))
        })
    }
}

/// One step for the caller's points, which are kept in dual coordinates for the splitting.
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
fn step(field: &Field, &(null, check): &(bool, bool)) -> Program {
    let apart = field.compile(|t| {
        let pair = [(); 2].map(|_| Theta::input(t));
        let codomain = codomain(pair);
        t.output(codomain.inverse.0);
        t.output(codomain.null.0.into_iter().filter(|_| null));
        let [_, _, y, other] = pair[0].image(codomain.inverse).0;
        t.output([y, y - other].into_iter().filter(|_| check));
    });
    let in_quartets = field.compile_quartets(4, 0, |t| {
        let pair = t.inputs();
        let [point, inverse] = codomain_in_quartets(pair);
        let image = pair[0].image(inverse);
        let test = image.shuffle(image, [2; 4]) - image.shuffle(t.constant(0), [4, 4, 4, 3]);
        t.output([Some(inverse), null.then_some(point), check.then_some(test)].into_iter().flatten());
    });
    apart.or_cheaper(in_quartets)
}

/// The dual null point ↦ the doubling's constants.
fn constants(field: &Field, _: &()) -> Program {
    let apart = field.compile(|t| {
        let constants = Theta::input(t).squares_from_dual().doubling_constants();
        t.output(constants.into_iter().flat_map(|constant| constant.0));
    });
    let in_quartets = |t: &Tracer| t.output(doubling_constants_in_quartets(t.input().squares_from_dual()));
    apart.or_cheaper(field.compile_quartets(4, 0, in_quartets))
}

/// The programs of one set of formulas.
pub(super) struct Steps {
    doublings: [Arc<Program>; FUSED],
    pushes: [Arc<Program>; FUSED],
    /// By whether the null point is wanted, and whether to check.
    pub codomain: [[Arc<Program>; 2]; 2],
    pub constants: Arc<Program>,
}

impl Steps {
    pub fn of(field: &Field, normalised: bool) -> Arc<Steps> {
        field.remember(normalised, |field, &normalised| Steps {
            doublings: from_fn(|k| Motion::Double(k + 1).program(field, normalised)),
            pushes: from_fn(|k| Motion::Push(k + 1).program(field, normalised)),
            codomain: [false, true]
                .map(|null| [false, true].map(|check| field.remember((null, check), step))),
            constants: field.remember((), constants),
        })
    }

    /// The programs that double a pair `count` times.
    pub fn doublings(&self, count: usize) -> impl Iterator<Item = &Program> {
        fused(&self.doublings, count)
    }

    /// The programs that push a pair through `count` isogenies, each with the number that it covers.
    pub fn pushes(&self, count: usize) -> impl Iterator<Item = (&Program, usize)> {
        fused(&self.pushes, count).zip((1..=count).rev().step_by(FUSED).map(|left| left.min(FUSED)))
    }
}

/// The fewest of the programs for 1, 2, … items that cover `count`.
fn fused(programs: &[Arc<Program>; FUSED], count: usize) -> impl Iterator<Item = &Program> {
    (0..count).step_by(FUSED).map(move |done| &*programs[(count - done).min(FUSED) - 1])
}
