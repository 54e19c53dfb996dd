//! The fast path: a gluing, then steps between Jacobians, in constant time.
//!
//! Nothing here branches on a field element. A formula that meets a zero it cannot handle clears
//! [`Run::regular`], which the caller makes public at the end.

use std::sync::Arc;

use isogenie_field::{Element, Field, Mask, Slice, Vector};
use isogenie_plan::strategy::{Step, Strategy};

use super::formula::{Quartet, Theta};
use super::gluing::{self, ENTRY, Glued};
use super::splitting::Splitting;
use super::steps::{self, PAIR, Run, Steps, push_dual};
use super::{Gluing, Plan, ProductOptions, ladder};
use crate::workers::Workers;
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// The caller's points that one program pushes.
const BATCH: usize = 4;

/// What a chain keeps for its images.
#[derive(Clone)]
pub(super) struct Chain {
    curves: Vector,
    glued: Glued,
    /// For each later step, the inverse of its dual null point, and whether that starts with 1.
    inverses: Vector,
    normalised: Vec<bool>,
    /// The dual null point of the last surface.
    null: Vector,
}

/// How far to take a chain.
struct Course<'a> {
    strategy: &'a Strategy,
    gluing: Gluing,
    /// The number of steps at which isotropy is tested.
    checked: usize,
    /// Whether the ordinates of the generators are the true ones.
    signed: bool,
    /// Whether to push the generators of the last kernel, too.
    keep: bool,
}

impl Chain {
    /// The isogeny below generators of order 2^(n+2), or of order 2^n ≥ 8 without extra torsion.
    pub fn new(
        run: &mut Run,
        curves: &[MontgomeryCurve; 2],
        generators: &[[Point; 2]; 2],
        strategy: &Strategy,
        options: &ProductOptions,
    ) -> Chain {
        let curves = run.field.load(curves.iter().flat_map(MontgomeryCurve::edwards));
        let mut entry = run.field.load(generators.as_flattened().iter().flat_map(Point::projective));
        if options.gluing == Gluing::Direct {
            run.field.program((), gluing::from_points).update(&mut entry, 0, &[curves.all()], &[]);
        }
        // The test at a step concerns the 4-torsion above its kernel, which at the last is not the kernel's.
        let checked = if options.check { strategy.length() - usize::from(options.extra_torsion) } else { 0 };
        let course =
            Course { strategy, gluing: options.gluing, checked, signed: true, keep: !options.extra_torsion };
        let (mut chain, kept) = Chain::follow(run, curves, entry, &course);
        if let Some(start) = chain.inverses.len().checked_sub(4) {
            run.require_nonzero(chain.inverses.slice(start..));
        }
        if course.keep && !run.workers.is_cancelled() {
            chain.finish_with_roots(run, kept.all());
        }
        chain
    }

    /// Runs a strategy from an entry, which in Edwards form is followed by its twists. Returns the pair that was
    /// kept, too. The last step's inverse is not tested for zeros: its null point may be right even so.
    fn follow(run: &mut Run, curves: Vector, entry: Vector, course: &Course) -> (Chain, Vector) {
        let (field, strategy, last) = (run.field, course.strategy, course.strategy.length() - 1);
        let gluing_end =
            strategy.steps().iter().position(|step| matches!(step, Step::Isogeny { .. })).unwrap_or(0);
        let (mut chain, mut stack) = Chain::glue(run, curves, entry, &strategy.steps()[..gluing_end], course);
        let programs = [false, (0..=last).any(|index| strategy.inverts(index))]
            .map(|normalised| Steps::of(field, normalised));
        let [mut constants, mut codomain] = [(); 2].map(|_| field.zeros(0));
        // A pair is pushed only when it is needed, through many steps at once. These are the steps it has taken.
        let mut taken = vec![0; stack.len() / PAIR];
        let mut steps = strategy.steps()[gluing_end + 1..].iter().peekable();
        while let Some(step) = steps.next().filter(|_| !run.workers.is_cancelled()) {
            let (Step::Multiply { curve: index, .. } | Step::Isogeny { index, .. }) = *step;
            let normalised = strategy.inverts(index);
            chain.catch_up(run, &programs, &mut stack, &mut taken);
            let (programs, top) = (&programs[usize::from(normalised)], stack.len() - PAIR);
            if let Step::Multiply { steps, .. } = step {
                if constants.is_empty() {
                    programs.constants.append(&mut constants, &[chain.null.all()], &[]);
                    run.require_nonzero(constants.all());
                    if normalised {
                        run.normalise(&mut constants);
                    }
                }
                stack.extend_from_within(top..top + PAIR);
                taken.push(index - 1);
                for program in programs.doublings(steps.len()) {
                    run.update(program, &mut stack, top + PAIR, &[constants.all()]);
                }
                continue;
            }
            let (null, check) = (!matches!(steps.peek(), Some(Step::Isogeny { .. })), index < course.checked);
            constants.resize(0);
            codomain.resize(0);
            programs.codomain[usize::from(null)][usize::from(check)].append(
                &mut codomain,
                &[stack.slice(top..)],
                &[],
            );
            if index < last {
                // The product of these two has every factor of the four.
                run.require_nonzero(codomain.slice(2..4));
            }
            if check {
                let end = codomain.len();
                run.require_nonzero(codomain.slice(end - 2..end - 1));
                run.require_isotropic(field.all_zero(codomain.slice(end - 1..)));
            }
            if null {
                chain.null.assign(0, codomain.slice(4..8));
            }
            codomain.resize(4);
            if normalised {
                run.normalise(&mut codomain);
            }
            if !(course.keep && index == last) {
                stack.resize(top);
                taken.pop();
            }
            chain.inverses.extend(codomain.all());
            chain.normalised.push(normalised);
        }
        chain.catch_up(run, &programs, &mut stack, &mut taken);
        (chain, stack)
    }

    /// Pushes the top pair, if there is one, through the steps that it has not taken.
    fn catch_up(&self, run: &Run, programs: &[Arc<Steps>; 2], stack: &mut Vector, taken: &mut [usize]) {
        let Some(taken) = taken.last_mut() else { return };
        for alike in self.normalised[*taken..].chunk_by(|a, b| a == b) {
            for (program, count) in programs[usize::from(alike[0])].pushes(alike.len()) {
                let inverses = self.inverses.slice(4 * *taken..4 * (*taken + count));
                run.update(program, stack, stack.len() - PAIR, &[inverses]);
                *taken += count;
            }
        }
    }

    /// The doublings on the product and the first step. Returns the pending pairs, too.
    fn glue(
        run: &mut Run,
        curves: Vector,
        mut stack: Vector,
        steps: &[Step],
        course: &Course,
    ) -> (Chain, Vector) {
        let (field, twists) = (run.field, stack.slice(ENTRY..).to_vector());
        stack.resize(ENTRY);
        for step in steps {
            let (Step::Multiply { steps, .. }, top) = (step, stack.len() - ENTRY) else { continue };
            if course.gluing == Gluing::Direct {
                gluing::double(run, &mut stack, steps.len(), twists.all());
            } else {
                stack.extend(ladder::multiple(run, stack.slice(top..), steps.len(), curves.all()).all());
            }
        }
        let (top, check) = (stack.len() - ENTRY, course.signed && course.checked > 0);
        let pending = if course.keep && top == 0 { stack.all() } else { stack.slice(..top) };
        let (glued, [null, pairs]) = if course.gluing == Gluing::Direct {
            let glued = Glued::new(run, stack.slice(top..), curves.all(), check);
            let results = [glued.null(field), glued.push(field, pending)];
            (glued, results)
        } else {
            // Algorithm 5 fails on some points, so the caller's go through the direct formula.
            let kernel = field.program((), gluing::from_points).run(&[stack.slice(top..), curves.all()]);
            let glued = Glued::new(run, kernel.slice(..ENTRY), curves.all(), check);
            (glued, ladder::glue(run, stack.slice(top..), pending, curves.all()))
        };
        (Chain { curves, glued, inverses: field.zeros(0), normalised: Vec::new(), null }, pairs)
    }

    /// Two more steps, from the squares of generators of order 4. H(a²) is the square of the next dual null
    /// point. Any roots give an isogeny, but the first step's must keep the second kernel among the signs.
    ///
    /// The signs of the roots choose the codomain's model. Taking them with α = 1 makes that independent of how
    /// the null point is scaled, and so of the backend, the strategy and the coordinates of the generators.
    fn finish_with_roots(&mut self, run: &mut Run, generators: Slice) {
        let read = |slice: Slice| Theta(run.own.read_array(slice));
        let [r, s] = [0, 4].map(|start| read(generators.slice(start..start + 4)).hadamard().0);
        let mut null = read(self.null.all());
        for last in [false, true] {
            let [alpha, squares @ ..] = null.squares_from_dual().hadamard().0;
            let inverse = alpha.invert();
            let alpha = alpha * &inverse;
            let mut root = |square: &Element| {
                let (root, exists) = (square * &inverse).sqrt();
                run.require(exists);
                root
            };
            let (beta, gamma) = (root(&squares[0]), root(&squares[1]));
            null = if last {
                let delta = root(&squares[2]);
                Theta([alpha, beta, gamma, delta])
            } else {
                // r = (αβ : αβ : γδ : γδ), and s = (αγ : βδ : αγ : βδ) if the generators are isotropic.
                let (scale, delta) = (&gamma * &r[0], &alpha * &beta * &r[2]);
                Theta([alpha * &scale, beta * &scale, gamma * scale, delta])
            };
            run.require(!null.has_zero());
            if !last {
                let [alpha, beta, gamma, delta] = &null.0;
                run.require(!s[0].is_zero());
                run.require_isotropic((beta * delta * &s[0]).equals(&(alpha * gamma * &s[1])));
            }
            self.inverses.extend(run.field.load(&null.clone().inverse().0).all());
            self.normalised.push(false);
        }
        self.null = run.field.load(&null.0);
    }

    pub fn splitting(&self, own: &Field) -> Result<Option<Splitting>, Error> {
        Splitting::new(own, steps::program_field(own), self.null.all())
    }

    /// The estimated cycles of one image.
    pub fn image_cycles(&self, own: &Field) -> f64 {
        (self.normalised.len() + 10) as f64 * push_dual(steps::program_field(own), 1, false).cycles()
    }

    /// The images of any points.
    pub fn evaluate(&self, run: &Run, splitting: &Splitting, pairs: &[[Point; 2]]) -> Vec<[XPoint; 2]> {
        let (field, mut images) = (run.field, Vec::with_capacity(pairs.len()));
        for batch in pairs.chunks(BATCH).take_while(|_| !run.workers.is_cancelled()) {
            let mut state = field.zeros(0);
            for pair in batch {
                let coordinates = pair.each_ref().map(|point| {
                    let [x, z] = point.x_point().projective().clone();
                    [x, point.projective()[1].clone(), z]
                });
                self.glued.evaluate(
                    field,
                    &mut state,
                    field.load(coordinates.as_flattened()).all(),
                    self.curves.all(),
                );
            }
            let programs =
                [false, self.normalised.contains(&true)].map(|kind| push_dual(field, batch.len(), kind));
            for (k, &normalised) in self.normalised.iter().enumerate() {
                run.update(
                    &programs[usize::from(normalised)],
                    &mut state,
                    0,
                    &[self.inverses.slice(4 * k..4 * k + 4)],
                );
            }
            images.extend(
                (0..batch.len()).map(|k| splitting.abscissas(field, state.slice(4 * k..4 * k + 4)).0),
            );
        }
        images
    }
}

/// The codomain of a chain, as its last theta null point presents it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProductNull {
    /// The (s, χ) for which Σ χ(t)·α_t·α_(t+s) is zero on the dual null point α, both as two bits.
    pub characteristic: (u8, u8),
    /// The theta null point (a : b) of each factor, whose Montgomery form has (A + 2 : A − 2) = (b⁴ : a⁴).
    /// For the characteristic (0, 3) they are (α + γ : β + δ) and (α + γ : β − δ).
    pub factors: [[Element; 2]; 2],
}

/// The codomain of the (2^n, 2^n)-isogeny below two public generators of order 2^(n+2) that are known only by
/// their abscissas, each given on the first curve and then on the second. This is what a verifier of signatures
/// needs. At most one choice of signs is isotropic, up to automorphisms, and it is found at no cost.
///
/// Only the fast path is tried, so the time is bounded. What [`super::ProductIsogeny`] would pass to its slow
/// path, wrong orders included, is [`Error::SpecialChain`].
pub fn product_null(generators: &[[XPoint; 2]; 2], n: usize) -> Result<ProductNull, Error> {
    let curves = generators[0].each_ref().map(XPoint::curve);
    let (own, workers) = (curves[0].field(), Workers::serial());
    let plan = Plan::new(own, n, 0, &ProductOptions::new())?;
    let mut coordinates = Vec::new();
    for (point, curve) in generators.as_flattened().iter().zip(curves.into_iter().cycle()) {
        coordinates.extend(curve.own(point)?.projective().clone());
    }
    coordinates.extend(curves.into_iter().flat_map(|curve| curve.edwards().clone()));
    let coordinates = coordinates.iter().map(|x| own.coerce(x)).collect::<Result<Vec<_>, _>>()?;

    let run = &mut Run::new(own, &workers);
    let input = run.field.load(&coordinates);
    let entry = run.field.program((), gluing::from_abscissas).run(&[input.all()]);
    let course = Course {
        strategy: plan.strategy(),
        gluing: Gluing::Direct,
        checked: n - 1,
        signed: false,
        keep: false,
    };
    let (chain, _) = Chain::follow(run, input.slice(8..).to_vector(), entry, &course);
    if !verdict(run.regular, run.skew)? {
        return Err(Error::SpecialChain);
    }
    let splitting = chain.splitting(own).map_err(|_| Error::SpecialChain)?.ok_or(Error::NotSplit)?;
    Ok(ProductNull { characteristic: splitting.characteristic_vartime(), factors: splitting.nulls })
}

/// Whether the fast path applied. This is all that it makes public: on a valid kernel drawn at random, the
/// answer is yes but for a chance of about n/p.
pub(super) fn verdict(regular: Mask, skew: Mask) -> Result<bool, Error> {
    if skew.declassify() { Err(Error::NotIsotropic) } else { Ok(regular.declassify()) }
}
