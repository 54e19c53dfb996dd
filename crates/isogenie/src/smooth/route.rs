//! The steps of a smooth degree and their strategy, without a field, which may therefore remember them.

use std::sync::Arc;

use isogenie_context::Context;
use isogenie_field::Field;
use isogenie_field::circuit::{Engine, Footprint, Unit};
use isogenie_plan::strategy::{CurveChain, Strategy};
use num_bigint::BigUint;

use super::programs::StepPrograms;
use super::step::StepKind;
use crate::velu::{Algorithm, conversion_cycles};
use crate::{Error, factors};

/// About the cycles of planning or compiling one kind of step.
const PLANNING_A_KIND: f64 = 1e6;

pub(super) struct Route {
    /// Each run of steps of one kind, with its length.
    pub runs: Vec<(StepKind, usize)>,
    /// Each step's index in `runs`.
    pub steps: Vec<usize>,
    pub strategy: Arc<Strategy>,
    /// The caller's points that it is planned for.
    pub points: usize,
    pub unit: Unit,
    pub cycles: f64,
}

impl Footprint for Route {
    fn heap_bytes(&self) -> usize {
        size_of_val(&*self.runs) + self.steps.heap_bytes() + self.strategy.heap_bytes()
    }
}

impl Route {
    /// The cheaper of the best routes with and without lanes, which the field remembers.
    pub fn best(
        field: &Field,
        degree: BigUint,
        points: usize,
        algorithm: Algorithm,
        context: &Context,
    ) -> Result<Arc<Route>, Error> {
        let key = (degree, points, algorithm);
        field.machine().scalar().try_remember(
            (field, context),
            key,
            |(field, context), (degree, points, algorithm)| {
                let mut runs = Vec::new();
                for factor in factors::factor(degree, Some(context))? {
                    context.advance(PLANNING_A_KIND)?;
                    runs.extend(
                        StepKind::of(field, factor, *algorithm)?.into_iter().filter(|&(_, count)| count > 0),
                    );
                }
                // The one step that can fail comes last, after the kernel's whole order is checked.
                runs.sort_by_key(|&(kind, _)| kind == StepKind::OnlyTwo);
                let on = |engine| Route::on(engine, runs.clone(), *points, context);
                let scalar = on(field.machine().scalar())?;
                let lanes = field.machine().lanes().map(on).transpose()?;
                Ok(lanes.filter(|lanes| lanes.cycles < scalar.cycles).unwrap_or(scalar))
            },
        )
    }

    fn on(
        engine: Engine,
        runs: Vec<(StepKind, usize)>,
        points: usize,
        context: &Context,
    ) -> Result<Route, Error> {
        let mut chain = CurveChain::new(points);
        for &(kind, count) in &runs {
            context.advance(PLANNING_A_KIND)?;
            let mut programs = StepPrograms::new(engine, kind);
            let price = programs.prices(count);
            chain = chain.steps_in_lanes(count, programs.multiplication().cycles() as u64, |points| {
                price(points) as u64
            });
        }
        let strategy = chain.optimal_in(context)?;
        let steps =
            (0..).zip(&runs).flat_map(|(index, &(_, count))| std::iter::repeat_n(index, count)).collect();
        let cycles = strategy.cost() as f64 + conversion_cycles(engine, points);
        Ok(Route { runs, steps, strategy, points, unit: engine.unit(), cycles })
    }

    /// The kind of one step.
    pub fn kind(&self, index: usize) -> StepKind {
        self.runs[self.steps[index]].0
    }

    /// The kind of each step.
    pub fn kinds(&self) -> impl Iterator<Item = StepKind> {
        self.steps.iter().map(|&run| self.runs[run].0)
    }
}

/// The programs of a route on one engine.
pub(super) struct RoutePrograms<'a> {
    route: &'a Route,
    runs: Vec<StepPrograms<'a>>,
}

impl<'a> RoutePrograms<'a> {
    pub fn new(route: &'a Route, engine: Engine<'a>) -> Self {
        RoutePrograms {
            route,
            runs: route.runs.iter().map(|&(kind, _)| StepPrograms::new(engine, kind)).collect(),
        }
    }

    /// Those of one step.
    pub fn at(&mut self, index: usize) -> &mut StepPrograms<'a> {
        &mut self.runs[self.route.steps[index]]
    }
}
