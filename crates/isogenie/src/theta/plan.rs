//! The strategy of a chain, from the costs of the programs that will run.

use std::fmt;
use std::sync::Arc;

use isogenie_field::{Field, Program};
use isogenie_plan::strategy::{Step, Strategy, ThetaChain, ThetaFormulas};

use super::steps::{Steps, normalisation, program_field};
use super::{Formulas, Gluing, ProductOptions, gluing, ladder};
use crate::Error;

/// Beyond this many, more points do not change the choice of formulas enough to plan again.
const PLANNED_POINTS: usize = 64;

/// How the fast path computes a chain over one field. The field remembers it, and cloning is cheap.
///
/// ```
/// use isogenie::theta::{Plan, ProductOptions};
///
/// let field = isogenie::Field::builder("5 * 2^248 - 1").quadratic().build()?;
/// let plan = Plan::new(&field, 126, 0, &ProductOptions::new())?;
/// assert!(plan.strategy().is_optimal() && plan.strategy().length() == 126, "{plan}");
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct Plan {
    /// The field of the programs.
    field: Field,
    shape: Shape,
    strategy: Arc<Strategy>,
}

/// What determines a strategy, besides the field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    steps: usize,
    points: usize,
    formulas: Formulas,
    gluing: Gluing,
}

/// The programs of the first step: for four doublings of both generators, for the end of a run of doublings, and
/// for pushing both.
pub(super) type GluingPrograms = [Vec<Arc<Program>>; 3];

impl Plan {
    /// The cheapest plan for a (2^n, 2^n)-isogeny with the images of `points` points. Without extra torsion it
    /// leaves out the last two steps.
    pub fn new(field: &Field, n: usize, points: usize, options: &ProductOptions) -> Result<Plan, Error> {
        // By Hasse's bound, no point has a larger order.
        if !(1..=field.characteristic().bits() as usize * field.degree() + 1).contains(&n) {
            return Err(Error::ChainLength);
        }
        let steps = if options.extra_torsion { n } else { n.saturating_sub(2) };
        let (formulas, gluing, field) = (options.formulas, options.gluing, program_field(field));
        let shape = Shape { steps, points: points.min(PLANNED_POINTS), formulas, gluing };
        let strategy = (*field.remember(shape, |field, shape| shape.plan(field))).clone()?;
        Ok(Plan { field: field.clone(), shape, strategy })
    }

    /// The order of the doublings and the isogenies, and which steps invert.
    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// The estimated cycles, without the splitting and any square roots.
    pub fn cycles(&self) -> f64 {
        self.strategy.cost() as f64
    }

    /// The share of the multiplier's lanes that do useful work for the codomain, weighted by cycles, or `None` if
    /// the chain is faster without lanes.
    pub fn occupancy(&self) -> Option<f64> {
        let (mut useful, mut paid) = (0.0, 0.0);
        self.each_program(|program, runs| {
            useful += runs * program.cycles() * program.occupancy();
            paid += runs * program.cycles();
        });
        (self.field.costs().lanes > 1 && paid > 0.0).then(|| useful / paid)
    }

    /// Visits the programs that compute the codomain, with how often each runs.
    fn each_program(&self, mut visit: impl FnMut(&Program, f64)) {
        let ([doubling, recovery, push], mut prepared) = (self.shape.gluing_programs(&self.field), false);
        for step in self.strategy.steps() {
            let (Step::Multiply { curve: index, .. } | Step::Isogeny { index, .. }) = *step;
            let programs = Steps::of(&self.field, self.strategy.inverts(index));
            match (step, index) {
                (Step::Multiply { steps, .. }, 0) => {
                    doubling.iter().for_each(|program| visit(program, steps.len() as f64 / 4.0));
                    recovery.iter().for_each(|program| visit(program, 1.0));
                }
                (Step::Isogeny { pending, .. }, 0) => {
                    push.iter().for_each(|program| visit(program, *pending as f64))
                }
                (Step::Multiply { steps, .. }, _) => {
                    let constants = (!prepared).then_some(&*programs.constants);
                    programs.doublings(steps.len()).chain(constants).for_each(|program| visit(program, 1.0));
                }
                (Step::Isogeny { pending, .. }, _) => {
                    let codomain = &*programs.codomain[usize::from(prepared)][0];
                    visit(codomain, 1.0);
                    programs.pushes(4).for_each(|(program, _)| visit(program, *pending as f64 / 4.0));
                }
            }
            prepared = matches!(step, Step::Multiply { .. });
        }
    }
}

/// A summary line; `{:#}` adds the strategy's program.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.strategy.fmt(f)
    }
}

fn cycles<'a>(programs: impl Iterator<Item = &'a Program>) -> f64 {
    programs.map(Program::cycles).sum()
}

/// The estimated cycles of [`super::steps::Run::normalise`]. The GCD's are fitted to the `roots` benchmark.
fn normalisation_cycles(field: &Field, groups: usize) -> f64 {
    let (bits, scale) = (field.characteristic().bits() as f64, groups as f64);
    let products = 6.0 * scale * field.degree() as f64 * field.scalar().costs().dot(1);
    let overhead = scale * (800.0 + 2.0 * field.conversion_cycles());
    bits * (22.0 + bits / 60.0) + products + overhead + normalisation(field, groups).cycles()
}

impl Shape {
    fn gluing_programs(self, field: &Field) -> GluingPrograms {
        match self.gluing {
            Gluing::Direct => gluing::programs(field),
            Gluing::Ladder => ladder::programs(field),
        }
    }

    fn plan(self, field: &Field) -> Result<Arc<Strategy>, Error> {
        let [doublings, recovery, push] =
            self.gluing_programs(field).map(|programs| cycles(programs.iter().map(Arc::as_ref)) as u64);
        let codomain = gluing::codomain(field).cycles() as u64;
        let first = ThetaFormulas { doubling: doublings / 4, recovery, codomain, ..Default::default() };
        let mut chain =
            ThetaChain::new(self.steps, self.points).gluing(first, |points| push * points as u64 / 2);
        for (inverting, other) in [(false, Formulas::Inverting), (true, Formulas::InversionFree)] {
            if self.formulas == other {
                continue;
            }
            let steps = Steps::of(field, inverting);
            let normalisation = |groups| if inverting { normalisation_cycles(field, groups) } else { 0.0 };
            let [alone, with_null] = steps.codomain.each_ref().map(|programs| programs[0].cycles());
            let pushes = |count| cycles(steps.pushes(count).map(|(program, _)| program));
            let (doubling, push) = (cycles(steps.doublings(4)) / 4.0, pushes(4) / 4.0);
            let formulas = ThetaFormulas {
                inverting,
                precomputation: (with_null - alone + steps.constants.cycles() + normalisation(2)) as u64,
                doubling: doubling as u64,
                // Each run of doublings makes one of isogenies, and short runs pay more for moving their data.
                recovery: ((cycles(steps.doublings(1)) - doubling + pushes(1) - push) / 2.0) as u64,
                codomain: (alone + normalisation(1)) as u64,
                unprepared: 0,
            };
            chain = chain.generic(formulas, |points| push as u64 * points as u64 / 2);
        }
        Ok(chain.optimal()?)
    }
}
