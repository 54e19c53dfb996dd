//! The choice of a plan and an engine for one pass.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use isogenie_field::Field;
use isogenie_field::circuit::costs::table;
use isogenie_field::circuit::{Engine, Footprint, Machine, Unit};
use isogenie_plan::partition::IndexSystem;

use super::looped;
use super::pass::{Pass, WholeFormula};
use super::plan::{Algorithm, Plan};
use crate::Error;

/// What the caller says about the plan.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Wishes {
    pub algorithm: Algorithm,
    /// Overrules the algorithm.
    pub plan: Option<Plan>,
}

/// A plan, and how it is run.
pub(super) struct Method {
    pub plan: Plan,
    pub unit: Unit,
    pub cycles: f64,
    pub code: Code,
}

/// What a method runs.
pub(super) enum Code {
    /// A [loop](looped), in place of the plan.
    Loop,
    /// The plan as one formula, if it is small enough.
    Formula(WholeFormula),
    /// The plan in stages.
    Stages,
}

impl Footprint for Method {
    fn heap_bytes(&self) -> usize {
        if let Code::Formula(program) = &self.code { program.heap_bytes() } else { 0 }
    }
}

/// Below this, Vélu's chain of additions may leave so many lanes empty that √élu wins with more products.
const SERIAL_DEGREES: u64 = 32;

/// The runs of a pass that take its quick method. The next one compiles the best.
const QUICK_RUNS: u32 = 2;

/// A pass that has not yet earned the compilation of its best method.
struct Trial {
    /// The method that is cheapest to compile and run once, unless that is the best one.
    quick: Option<Arc<Method>>,
    runs: AtomicU32,
}

impl Footprint for Trial {
    fn heap_bytes(&self) -> usize {
        self.quick.heap_bytes()
    }
}

/// The cycles of compiling formulas of so many products in the field, and of running so many.
fn first_cycles(engine: Engine, [compiled, run]: [f64; 2]) -> f64 {
    let costs = engine.costs();
    let compiling = table::COMPILING[usize::from(engine.unit() == Unit::Lanes)];
    (compiled * compiling + run * (costs.dot(1) + costs.addition)) * costs.extension_factor()
}

impl Trial {
    fn new(machine: &Machine, &(degree, wishes, pass): &(u64, Wishes, Pass)) -> Result<Trial, Error> {
        let scalar = Method::estimated(machine.scalar(), degree, wishes, pass)?;
        let products = scalar.cycles / machine.scalar().costs().field_product();
        // In a large degree the lanes gain more than their products do, from transforms and matrices.
        let is_large = products > table::STAGED_PRODUCTS && machine.lanes().is_some();
        let in_lanes =
            is_large.then(|| Method::estimated(machine.widest(), degree, wishes, pass)).transpose()?;
        let planned = |engine: Engine| {
            let own = in_lanes.as_ref().filter(|lanes| lanes.unit == engine.unit());
            let run = own.map_or(products, |lanes| lanes.cycles / engine.costs().field_product());
            first_cycles(engine, [products.min(table::STAGED_PRODUCTS), run])
        };
        let planned_on = machine.cheapest(planned);
        // A caller who names an algorithm gets it.
        let looped = u32::try_from(degree).ok().filter(|_| wishes == Wishes::default()).map(|bound| {
            let cycles = |engine: Engine| first_cycles(engine, looped::products(bound, pass.points));
            let engine = machine.cheapest(cycles);
            (engine.unit(), cycles(engine))
        });
        let quick = match looped {
            Some((unit, cycles)) if cycles < planned(planned_on) => {
                Some(Method { unit, cycles, code: Code::Loop, ..scalar })
            }
            _ if planned_on.unit() != machine.widest().unit() => Some(scalar.compiled(machine, pass)),
            _ => None,
        };
        Ok(Trial { quick: quick.map(Arc::new), runs: AtomicU32::new(0) })
    }
}

impl Method {
    /// The one to run now. Which that is depends on the sizes and on how often the pass has run, never on a value.
    pub fn next(field: &Field, degree: u64, wishes: Wishes, pass: Pass) -> Result<Arc<Method>, Error> {
        let machine = field.machine();
        if field.count().is_some() {
            // What a counting field reports must be the counts of the plan.
            return Method::best(machine, degree, wishes, pass);
        }
        let trial = machine.scalar().try_remember(machine, (degree, wishes, pass), Trial::new)?;
        let count = |runs| (runs < QUICK_RUNS).then_some(runs + 1);
        match (&trial.quick, trial.runs.fetch_update(Relaxed, Relaxed, count)) {
            (Some(quick), Ok(_)) => Ok(quick.clone()),
            _ => Method::best(machine, degree, wishes, pass),
        }
    }

    /// The one that is cheapest to run, which the machine remembers.
    pub fn best(machine: &Machine, degree: u64, wishes: Wishes, pass: Pass) -> Result<Arc<Method>, Error> {
        machine.scalar().try_remember(machine, (degree, wishes, pass), |machine, &(degree, wishes, pass)| {
            Method::choose(machine, degree, wishes, pass)
        })
    }

    /// The cost model's plan for one engine.
    fn estimated(engine: Engine, degree: u64, wishes: Wishes, pass: Pass) -> Result<Method, Error> {
        let plan =
            wishes.plan.map_or_else(|| Plan::best_on(engine, degree, pass.points, wishes.algorithm), Ok)?;
        Ok(Method {
            plan,
            unit: engine.unit(),
            cycles: plan.cycles_on(engine, pass.points),
            code: Code::Stages,
        })
    }

    fn choose(machine: &Machine, degree: u64, wishes: Wishes, pass: Pass) -> Result<Method, Error> {
        let estimated =
            |engine, algorithm| Method::estimated(engine, degree, Wishes { algorithm, ..wishes }, pass);
        let scalar = estimated(machine.scalar(), wishes.algorithm)?;
        let mut in_lanes = Vec::new();
        if let Some(lanes) = machine.lanes() {
            in_lanes.push(estimated(lanes, wishes.algorithm)?);
            if wishes.algorithm == Algorithm::Automatic && degree < SERIAL_DEGREES {
                in_lanes.push(estimated(lanes, Algorithm::SqrtVelu(IndexSystem::Final))?);
            }
        }
        // The model assumes full lanes, so the compiled formula has the last word against the scalar estimate.
        let cheaper = |a: &Method, b: &Method| a.cycles.total_cmp(&b.cycles);
        let hopeful = in_lanes.into_iter().filter(|lanes| lanes.cycles < scalar.cycles);
        Ok(match hopeful.map(|lanes| lanes.compiled(machine, pass)).min_by(cheaper) {
            Some(lanes) if lanes.cycles < scalar.cycles => lanes,
            // The scalar estimate leaves out most additions, so it can only rule the scalar formula out.
            Some(lanes) => std::cmp::min_by(lanes, scalar.compiled(machine, pass), cheaper),
            None => scalar.compiled(machine, pass),
        })
    }

    /// With its one formula, if it is small enough, and then with the cycles of that.
    fn compiled(self, machine: &Machine, pass: Pass) -> Method {
        let engine = machine.engine(self.unit);
        if !self.plan.is_one_formula(engine, pass.points) {
            return self;
        }
        let program = pass.program(engine, self.plan);
        Method {
            cycles: program.cycles() + conversion_cycles(engine, pass.points),
            code: Code::Formula(program),
            ..self
        }
    }
}

/// Loading a curve, a kernel and so many points, and reading the codomain and the images.
pub(crate) fn conversion_cycles(engine: Engine, points: usize) -> f64 {
    engine.conversion_cycles(2 * (3 + 2 * points))
}
