//! Runs a plan on elements: as one formula if it is small, else in stages.

use std::sync::Arc;

use isogenie_field::{Count, Element, Field, Program, Tracer};

use super::formula::KernelValues;
use super::stages::{Kernel, Stages};
use super::{Algorithm, IndexSystem, Plan};
use crate::curve::formula::{Curve, Xz};
use crate::workers::Workers;
use crate::{Error, IsogenyOptions};

/// The points that one pass takes; more are pushed in several.
const PASS: usize = 8;
/// The cycles that make a thread worth starting.
const THREAD_CYCLES: f64 = 1e6;
/// The products that do: a run in stages adds an inversion, and its first and last steps do not fork.
const THREAD_PRODUCTS: f64 = 300.0;

/// What one pass computes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Outputs {
    pub codomain: bool,
    pub points: usize,
}

impl Outputs {
    pub(super) fn emit<'t>(
        self,
        values: &KernelValues<'t>,
        curve: Curve<'t>,
        degree: u64,
        points: &[Xz<'t>],
    ) {
        let codomain = self.codomain.then(|| values.codomain(curve, degree).wires());
        curve
            .a
            .tracer()
            .output(codomain.into_iter().chain(values.images(points).into_iter().map(Xz::wires)).flatten());
    }
}

/// From the curve, the kernel and the points, to the codomain and the images.
pub(super) fn whole_formula(t: &Tracer, &(plan, outputs): &(Plan, Outputs)) {
    let (curve, kernel) = (Curve::input(t), Xz::input(t));
    let points: Vec<_> = (0..outputs.points).map(|_| Xz::input(t)).collect();
    outputs.emit(
        &KernelValues::new(&plan, curve, kernel, &points, &[]),
        curve,
        plan.partition().degree(),
        &points,
    );
}

/// A plan, and how it is run.
struct Choice {
    plan: Plan,
    lanes: bool,
    cycles: f64,
    /// The one formula, if the plan is small enough.
    program: Option<Arc<Program>>,
}

/// Below this, Vélu's chain of additions may leave so many lanes empty that √élu wins with more products.
const SERIAL_DEGREES: u64 = 32;

fn choose(
    field: &Field,
    &(degree, algorithm, fixed, outputs): &(u64, Algorithm, Option<Plan>, Outputs),
) -> Result<Choice, Error> {
    let on = |field: &Field, lanes: bool, algorithm| -> Result<_, Error> {
        let plan = fixed.map_or_else(|| Plan::best(field, degree, outputs.points, algorithm), Ok)?;
        Ok(Choice { plan, lanes, cycles: plan.cycles(field, outputs.points), program: None })
    };
    let compiled = |field: &Field, mut choice: Choice| {
        if choice.plan.is_one_formula(field, outputs.points) {
            let program = field.program((choice.plan, outputs), whole_formula);
            choice.cycles = program.cycles() + (6 + 4 * outputs.points) as f64 * field.conversion_cycles();
            choice.program = Some(program);
        }
        choice
    };
    // The model assumes full lanes, so the compiled formula has the last word against the scalar estimate.
    let scalar = on(field.scalar(), false, algorithm)?;
    let mut in_lanes = vec![on(field, true, algorithm)?];
    if algorithm == Algorithm::Automatic && degree < SERIAL_DEGREES {
        in_lanes.push(on(field, true, Algorithm::SqrtVelu(IndexSystem::Final))?);
    }
    let hopeful = in_lanes.into_iter().filter(|lanes| lanes.cycles < scalar.cycles);
    let lanes = hopeful.map(|lanes| compiled(field, lanes)).min_by(|a, b| a.cycles.total_cmp(&b.cycles));
    let contenders = match lanes {
        Some(lanes) if lanes.cycles < scalar.cycles => return Ok(lanes),
        // The scalar estimate leaves out most additions, so it can only rule the scalar formula out.
        lanes => lanes.into_iter().chain([compiled(field.scalar(), scalar)]),
    };
    Ok(contenders.min_by(|a, b| a.cycles.total_cmp(&b.cycles)).expect("the scalar choice"))
}

/// The plan that [`OddIsogeny::new`] runs by default, its estimated cycles, and its operations in the field
/// itself: those of its one formula, or else as [`super::operations`] counts them.
pub(crate) fn chosen(field: &Field, degree: u64, points: usize) -> Result<(Plan, f64, Option<Count>), Error> {
    let outputs = Outputs { codomain: true, points: points.min(PASS) };
    let choice = field.remember((degree, Algorithm::Automatic, None, outputs), choose);
    let Choice { plan, cycles, lanes, ref program } = *(*choice).as_ref().map_err(Error::clone)?;
    let base = if lanes { field } else { field.scalar() }.prime_subfield();
    let count = match program {
        Some(_) if points <= PASS => Some(base.program((plan, outputs), whole_formula).count()),
        _ => super::operations(&plan, points).ok(),
    };
    let more = plan.cycles(field, points) / plan.cycles(field, outputs.points);
    Ok((plan, cycles * more.max(1.0), count))
}

/// An isogeny of odd degree, ready to take more points.
pub(crate) struct OddIsogeny {
    /// (a, d) of the domain, then (X, Z) of the kernel.
    inputs: [Element; 4],
    algorithm: Algorithm,
    fixed: Option<Plan>,
    choice: Arc<Result<Choice, Error>>,
    plan: Plan,
    /// What a run in stages keeps. One formula starts again from the kernel point instead.
    kernel: Option<Kernel>,
}

impl OddIsogeny {
    /// The isogeny, then (a, d) of its codomain and (X, Z) of each image. The kernel's order is not checked.
    pub fn new(
        curve: &[Element; 2],
        kernel: &[Element; 2],
        degree: u64,
        points: &[&[Element; 2]],
        options: &IsogenyOptions,
    ) -> Result<(Self, Vec<Element>), Error> {
        let (field, (first, others)) = (curve[0].field(), points.split_at(points.len().min(PASS)));
        let outputs = Outputs { codomain: true, points: first.len() };
        let choice = field.remember((degree, options.algorithm, options.plan, outputs), choose);
        let Choice { plan, cycles, ref program, lanes } = *(*choice).as_ref().map_err(Error::clone)?;
        let inputs = [&curve[0], &curve[1], &kernel[0], &kernel[1]].map(Element::clone);
        let mut this = OddIsogeny {
            inputs,
            algorithm: options.algorithm,
            fixed: options.plan,
            choice: choice.clone(),
            plan,
            kernel: None,
        };
        let mut results = match program {
            Some(program) if threads(field, options, cycles) == 1 => this.run(program, lanes, first),
            _ => {
                let needed = plan.memory(field, first.len());
                if needed > options.memory_limit {
                    return Err(Error::MemoryLimit { needed, limit: options.memory_limit });
                }
                let engine = if lanes { field } else { field.scalar() };
                let (inputs, list) =
                    (engine.load(&this.inputs), engine.load(first.iter().copied().flatten()));
                let (kernel, results) =
                    Workers::start(threads(field, options, cycles), options.monitor, cycles, |workers| {
                        let stages = Stages { field: engine, workers };
                        let kernel = stages.kernel(&plan, inputs.slice(..2), inputs.slice(2..));
                        let results =
                            stages.evaluate(&kernel, degree, inputs.slice(..2), list.all(), outputs);
                        (kernel, results)
                    })?;
                this.kernel = Some(kernel);
                field.read(results.all())
            }
        };
        results.extend(this.images(others, options)?);
        Ok((this, results))
    }

    pub fn plan(&self) -> Plan {
        self.plan
    }

    fn run(&self, program: &Program, lanes: bool, points: &[&[Element; 2]]) -> Vec<Element> {
        let field = self.inputs[0].field();
        let inputs = if lanes { field } else { field.scalar() }
            .load(self.inputs.iter().chain(points.iter().copied().flatten()));
        field.read(program.run(&[inputs.all()]).all())
    }

    /// (X, Z) of each image. Only the threads and the monitor of `options` matter.
    pub fn images(&self, points: &[&[Element; 2]], options: &IsogenyOptions) -> Result<Vec<Element>, Error> {
        if points.is_empty() {
            return Ok(vec![]);
        }
        let (field, degree) = (self.inputs[0].field(), self.plan.partition().degree());
        let first = (*self.choice).as_ref().map_err(Error::clone)?;
        let (engine, passes) =
            (if first.lanes { field } else { field.scalar() }, points.chunks(PASS).collect::<Vec<_>>());
        let pass = |workers: &Workers, points: &[&[Element; 2]]| -> Result<_, Error> {
            let outputs = Outputs { codomain: false, points: points.len() };

            let (stages, curve) = (Stages { field: engine, workers }, || engine.load(&self.inputs));
            let evaluate = |kernel| {
                let list = engine.load(points.iter().copied().flatten());
                field.read(stages.evaluate(kernel, degree, curve().slice(..2), list.all(), outputs).all())
            };
            if let Some(kernel) = &self.kernel {
                return Ok(evaluate(kernel));
            }
            let choice = field.remember((degree, self.algorithm, self.fixed, outputs), choose);
            let choice = (*choice).as_ref().map_err(Error::clone)?;
            Ok(match &choice.program {
                Some(program) => {
                    workers.checkpoint(choice.cycles, 0);
                    self.run(program, choice.lanes, points)
                }
                None => evaluate(&stages.kernel(&choice.plan, curve().slice(..2), curve().slice(2..))),
            })
        };
        let cycles = passes.len() as f64 * self.plan.cycles(engine, points.len().min(PASS));
        let results = Workers::start(threads(field, options, cycles), options.monitor, cycles, |workers| {
            workers.map(&passes, |points| pass(workers, points))
        })?;
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }
}

/// Small jobs stay on one thread.
fn threads(field: &Field, options: &IsogenyOptions, cycles: f64) -> usize {
    let share = THREAD_CYCLES.max(THREAD_PRODUCTS * field.costs().dot(1));
    options.threads.min((cycles / share) as usize).max(1)
}
