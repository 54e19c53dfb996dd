//! The steps of a smooth degree, and their strategy.

use std::fmt;
use std::sync::Arc;

use isogenie_field::{Element, Field};
use isogenie_plan::strategy::{self, Step, Strategy};
use num_bigint::BigUint;

use super::step::{Kind, Run, passes};
use super::walk::{Trail, Walk};
use crate::velu::Algorithm;
use crate::{Error, IsogenyOptions, degree, factors};

/// The most points that a chain is planned for.
const MAX_POINTS: usize = 1 << 32;

/// A plan without its field, which may therefore remember it.
pub(super) struct Route {
    runs: Vec<Run>,
    /// Each step's index in `runs`.
    steps: Vec<usize>,
    strategy: Arc<Strategy>,
    points: usize,
    lanes: bool,
    cycles: f64,
}

/// The steps of one prime power, with their multiplications compiled.
fn prepare(
    field: &Field,
    &(factor, algorithm): &((u64, u32), Algorithm),
) -> Result<Vec<(Kind, usize)>, Error> {
    let kinds = Kind::of(field, factor, algorithm)?;
    for engine in [field, field.scalar()] {
        kinds.iter().for_each(|&(kind, count)| _ = Run::new(kind, count).multiplication(engine));
    }
    Ok(kinds)
}

impl Route {
    /// The cheaper of the best routes with and without lanes.
    fn best(field: &Field, (kinds, points): &(Vec<(Kind, usize)>, usize)) -> Result<Arc<Route>, Error> {
        let scalar = Route::on(field, false, kinds, *points)?;
        let lanes = (field.costs().lanes > 1).then(|| Route::on(field, true, kinds, *points)).transpose()?;
        Ok(Arc::new(lanes.filter(|lanes| lanes.cycles < scalar.cycles).unwrap_or(scalar)))
    }

    fn on(field: &Field, lanes: bool, kinds: &[(Kind, usize)], points: usize) -> Result<Route, Error> {
        let engine = if lanes { field } else { field.scalar() };
        let runs: Vec<_> =
            kinds.iter().filter(|run| run.1 > 0).map(|&(kind, count)| Run::new(kind, count)).collect();
        let chain = runs.iter().fold(strategy::Chain::new(points), |chain, run| {
            let price = run.prices(field, engine);
            chain.steps_in_lanes(run.count, run.multiplication(engine).cycles() as u64, |points| {
                price(points) as u64
            })
        });
        let strategy = chain.optimal()?;
        let steps = (0..).zip(&runs).flat_map(|(index, run)| std::iter::repeat_n(index, run.count)).collect();
        let cycles = strategy.cost() as f64 + (6 + 4 * points) as f64 * engine.conversion_cycles();
        Ok(Route { runs, steps, strategy, points, lanes, cycles })
    }
}

/// How an isogeny of one degree is computed over one field: its steps, their strategy, and whether they run
/// in lanes. It is priced by the cycles of the programs that will run. Cloning is cheap.
#[derive(Clone)]
pub struct Plan {
    field: Field,
    route: Arc<Route>,
}

impl Plan {
    /// The cheapest plan for the codomain and the images of `points` points. The field remembers it.
    pub fn new(field: &Field, degree: impl Into<BigUint>, points: usize) -> Result<Plan, Error> {
        Plan::with_options(field, degree, points, &IsogenyOptions::new())
    }

    /// [`Plan::new`] under the algorithm and the memory limit of `options`, whose monitor may stop it.
    pub(crate) fn with_options(
        field: &Field,
        degree: impl Into<BigUint>,
        points: usize,
        options: &IsogenyOptions,
    ) -> Result<Plan, Error> {
        let degree = degree.into();
        degree::check_size(field, &degree)?;
        let mut kinds = Vec::new();
        for (index, factor) in factors::factor(&degree, options.monitor)?.into_iter().enumerate() {
            kinds.extend((*field.remember((factor, options.algorithm), prepare)).clone()?);
            if index % 64 == 63 && options.monitor.is_some_and(|monitor| !monitor.proceed(0.0)) {
                return Err(Error::Interrupted);
            }
        }
        let needed = kinds.iter().map(|&(kind, count)| count as u64 * kind.memory(field)).sum();
        if needed > options.memory_limit {
            return Err(Error::MemoryLimit { needed, limit: options.memory_limit });
        }
        // The one step that can fail comes last, after the kernel's whole order is checked.
        kinds.sort_by_key(|run| run.0 == Kind::OnlyTwo);
        let route = field.remember((kinds, points.min(MAX_POINTS)), Route::best);
        Ok(Plan { field: field.clone(), route: (*route).clone()? })
    }

    /// The degree of each step, in the order they are taken.
    pub fn degrees(&self) -> Vec<u64> {
        self.steps().map(|run| run.kind.degree()).collect()
    }

    /// The order of the multiplications and the isogenies.
    pub fn strategy(&self) -> &Strategy {
        &self.route.strategy
    }

    /// The estimated cycles on one thread.
    pub fn cycles(&self) -> f64 {
        self.route.cycles
    }

    /// The share of the multiplier's lanes that do useful work, weighted by cycles, or `None` if the chain
    /// is faster without lanes. Steps of a prime degree above 31 choose for themselves, and are left out.
    pub fn occupancy(&self) -> Option<f64> {
        let (engine, mut useful, mut paid) = (self.route.lanes.then(|| self.engine())?, 0.0, 0.0);
        for instruction in self.strategy().steps() {
            let programs: Vec<_> = match *instruction {
                Step::Multiply { ref steps, .. } => {
                    steps.clone().map(|index| self.step(index).multiplication(engine)).collect()
                }
                Step::Isogeny { index, .. } if matches!(self.step(index).kind, Kind::LargePrime(_)) => vec![],
                Step::Isogeny { index, pending } => passes(pending + self.route.points.min(1 << 10), true)
                    .map(|outputs| self.step(index).isogeny(engine, outputs))
                    .collect(),
            };
            useful += programs.iter().map(|program| program.cycles() * program.occupancy()).sum::<f64>();
            paid += programs.iter().map(|program| program.cycles()).sum::<f64>();
        }
        (paid > 0.0).then(|| useful / paid)
    }

    /// The bare chain, for protocols: from (a : d) of the domain and (X : Z) of the kernel and of the points,
    /// to (a : d) of the codomain and then (X : Z) of each image.
    ///
    /// It checks nothing, keeps nothing, and leaves an even degree on the model that
    /// [`formula`](super::formula) describes, which may be the codomain's twist. Unless the degree is twice an
    /// odd number, its time does not depend on the values, even if they are no curve and no points.
    #[doc(hidden)]
    pub fn walk(
        &self,
        curve: &[Element; 2],
        kernel: &[Element; 2],
        points: &[[Element; 2]],
    ) -> Result<Vec<[Element; 2]>, Error> {
        self.walk_on(curve, kernel, points, None)
    }

    /// [`Plan::walk`] for a degree above 1, and then the kernel of the first step: the multiple of `kernel` that
    /// shows its order.
    #[doc(hidden)]
    pub fn walk_with_witness(
        &self,
        curve: &[Element; 2],
        kernel: &[Element; 2],
        points: &[[Element; 2]],
    ) -> Result<(Vec<[Element; 2]>, [Element; 2]), Error> {
        let mut trail = Trail { steps: self.engine().zeros(0), detours: Vec::new() };
        let results = self.walk_on(curve, kernel, points, Some(&mut trail))?;
        Ok((results, self.field.read_array(trail.steps.slice(2..4))))
    }

    fn walk_on(
        &self,
        curve: &[Element; 2],
        kernel: &[Element; 2],
        points: &[[Element; 2]],
        trail: Option<&mut Trail>,
    ) -> Result<Vec<[Element; 2]>, Error> {
        let own = |[x, z]: &[Element; 2]| Ok([self.field.coerce(x)?, self.field.coerce(z)?]);
        let mut inputs =
            [curve, kernel].into_iter().chain(points).map(own).collect::<Result<Vec<_>, Error>>()?;
        let options = IsogenyOptions::new().check(false);
        let mut walk = Walk::new(self, &options, &inputs[2..].iter().collect::<Vec<_>>());
        let outcome = walk.forward(&inputs[0], &inputs[1], trail);
        inputs.iter_mut().flatten().for_each(zeroize::Zeroize::zeroize);
        Ok(std::iter::once(outcome?).chain(walk.images()).collect())
    }

    pub(super) fn field(&self) -> &Field {
        &self.field
    }

    /// The field that the chain's programs and vectors belong to.
    pub(super) fn engine(&self) -> &Field {
        if self.route.lanes { &self.field } else { self.field.scalar() }
    }

    pub(super) fn step(&self, index: usize) -> &Run {
        &self.route.runs[self.route.steps[index]]
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Run> {
        self.route.steps.iter().map(|&run| &self.route.runs[run])
    }
}

/// A summary line; `{:#}` adds the strategy's program.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let power = |run: &[u64]| match *run {
            [degree] => degree.to_string(),
            _ => format!("{}^{}", run[0], run.len()),
        };
        let powers: Vec<_> = self.degrees().chunk_by(u64::eq).map(power).collect();
        let degree = if powers.is_empty() { "1".into() } else { powers.join(" * ") };
        write!(f, "degree {degree} {} lanes, ", if self.route.lanes { "in" } else { "without" })?;
        self.strategy().fmt(f)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}
