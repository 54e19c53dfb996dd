//! The walk itself, which returns to the fast path where it can.

use std::ops::Range;

use isogenie_context::Context;
use isogenie_field::circuit::Stored;
use isogenie_field::circuit::costs::table;
use isogenie_field::{Element, Field};
use isogenie_plan::strategy::CurveChain;

use super::surface::{Link, Surface, SurfaceStep};
use crate::Error;
use crate::theta::crossing::{Course, JacobianWalker};
use crate::theta::gluing::{self, Glue};
use crate::theta::kummer::Kummer;
use crate::theta::programs::chain_engine;
use crate::theta::segment::Segment;
use crate::theta::verdict::{Halt, Verdict};
use crate::walker::{Stop, Walker};

type Generators = [Kummer<Element>; 2];

/// The estimated cycles of doubling a point, or of taking it through a step.
pub(in crate::theta) fn map_cycles(field: &Field) -> f64 {
    table::SURFACE_MAP * field.product_cycles()
}

/// A chain under way, on a surface of any kind.
pub(in crate::theta) struct SurfaceWalker<'a> {
    field: &'a Field,
    /// The maps from the chain's domain to the surface, and how many steps they make.
    pub links: Vec<Link>,
    pub steps: usize,
    pub surface: Surface,
    /// The images of the chain's generators.
    generators: Generators,
    /// The exponent of their order, until that has been tested.
    untested: Option<usize>,
    stack: Vec<Generators>,
    /// Multiples that the strategy will ask for first, in reverse order.
    known: Vec<Generators>,
}

impl<'a> SurfaceWalker<'a> {
    /// Starts with generators that must have order 2^exponent.
    pub fn new(field: &'a Field, surface: Surface, generators: Generators, exponent: usize) -> Self {
        let untested = Some(exponent);
        SurfaceWalker {
            field,
            links: Vec::new(),
            steps: 0,
            surface,
            generators,
            untested,
            stack: Vec::new(),
            known: Vec::new(),
        }
    }

    /// Offers the results of the first multiplications of the next [`SurfaceWalker::walk_to_fast_path`].
    pub fn offer(&mut self, multiples: Vec<Generators>) {
        self.known = multiples.into_iter().rev().collect();
    }

    /// Moves along the links of so many steps, whose kernels have been tested.
    pub fn follow(
        &mut self,
        links: Vec<Link>,
        steps: usize,
        codomain: Surface,
        context: &Context,
    ) -> Result<(), Error> {
        for pair in self.stack.iter_mut().chain([&mut self.generators]) {
            context.advance(2.0 * map_cycles(self.field))?;
            links.iter().try_for_each(|link| link.map(pair, context))?;
        }
        self.links.extend(links);
        self.steps += steps;
        self.surface = codomain;
        self.untested = None;
        self.known.clear();
        Ok(())
    }

    /// Takes so many steps on its own. The generators have `extra` more doublings in them than those need.
    pub fn walk_alone(&mut self, steps: usize, extra: usize, context: &Context) -> Result<(), Error> {
        let pair = 2.0 * map_cycles(self.field);
        let strategy = CurveChain::new(0).steps(steps, pair as u64, pair as u64).optimal_in(context)?;
        let roots =
            table::SURFACE_ROOTS * self.field.characteristic().bits() as f64 * self.field.product_cycles();
        context.task(strategy.cost() as f64 + steps as f64 * (pair + roots), |context| {
            self.known.clear();
            self.stack = vec![self.surface.multiple(&self.generators, extra, context)?];
            self.walk(&strategy, context)
        })
    }

    /// Follows a course of the fast path, and leaves it to that from the first gluing to a Jacobian. If there is one,
    /// this walk stays before it, and returns the steps from there, and whether they complete the chain.
    pub fn walk_to_fast_path(
        &mut self,
        course: Course,
        context: &Context,
    ) -> Result<Option<(Segment, bool)>, Error> {
        self.stack = vec![self.generators.clone()];
        let mut walker = Handover { general: self, course, glued: None };
        let outcome = walker.walk(course.strategy, context);
        let Some((glue, jacobians)) = walker.glued else {
            return Verdict::new().is_complete(outcome).map(|_| None);
        };
        let (crossing, complete) = jacobians.conclude(outcome, context)?;
        Ok(Some((Segment { glue, scale: None, crossing }, complete)))
    }

    /// The step whose kernel is the top pair, or its quadruple if that lies `above` the kernel.
    fn next_step(&mut self, above: bool, context: &Context) -> Result<SurfaceStep, Error> {
        let top = self.stack.last().expect("a strategy leaves a pair for each step");
        let kernel = self.surface.multiple(top, if above { 2 } else { 0 }, context)?;
        if let Some(exponent) = self.untested {
            self.test_generators(&kernel, exponent, context)?;
        }
        self.surface.step(&kernel, above.then_some(top), context)
    }

    /// Tests that the generators have order 2^exponent and are independent, given 2^(exponent − 1) times them.
    fn test_generators(&self, halves: &Generators, exponent: usize, context: &Context) -> Result<(), Error> {
        let wholes = self.surface.multiple(halves, 1, context)?;
        for ((half, whole), generator) in halves.iter().zip(&wholes).zip(["first", "second"]) {
            let fault = match (self.surface.is_zero(half), self.surface.is_zero(whole)) {
                (false, true) => continue,
                (true, _) => "is smaller",
                (_, false) => "does not divide that",
            };
            let fault = format!("the {generator} must have order 2^{exponent}, but its order {fault}");
            return Err(Error::GeneratorOrder(fault));
        }
        if self.surface.agree(halves) { Err(Error::DependentGenerators) } else { Ok(()) }
    }

    fn take(&mut self, step: SurfaceStep, context: &Context) -> Result<(), Error> {
        self.stack.pop();
        self.follow(step.links, 1, step.codomain, context)
    }
}

impl Walker for SurfaceWalker<'_> {
    type Error = Error;

    fn multiply(&mut self, _: usize, steps: Range<usize>, context: &Context) -> Result<(), Error> {
        let top = self.stack.last().expect("a strategy leaves a pair for each step");
        let multiple =
            self.known.pop().map_or_else(|| self.surface.multiple(top, steps.len(), context), Ok)?;
        self.stack.push(multiple);
        Ok(())
    }

    fn isogeny(&mut self, _: Stop, context: &Context) -> Result<(), Error> {
        let step = self.next_step(false, context)?;
        self.take(step, context)
    }
}

/// A walk whose pairs lie above their kernels, as those of the fast path do. It is general up to a gluing to a Jacobian.
struct Handover<'a, 'f> {
    general: &'a mut SurfaceWalker<'f>,
    course: Course<'a>,
    glued: Option<(Stored<Glue>, JacobianWalker<'a>)>,
}

impl Walker for Handover<'_, '_> {
    type Error = Halt;

    fn multiply(&mut self, curve: usize, steps: Range<usize>, context: &Context) -> Result<(), Halt> {
        match &mut self.glued {
            Some((_, jacobians)) => jacobians.multiply(curve, steps, context),
            None => Ok(self.general.multiply(curve, steps, context)?),
        }
    }

    fn isogeny(&mut self, stop: Stop, context: &Context) -> Result<(), Halt> {
        if let Some((_, jacobians)) = &mut self.glued {
            return jacobians.isogeny(stop, context);
        }
        let step = self.general.next_step(true, context)?;
        let (Link::Glue(glue), Surface::Jacobian(_), true) = (&step.links[0], &step.codomain, step.aligned)
        else {
            return Ok(self.general.take(step, context)?);
        };
        let field = self.general.field;
        let engine = chain_engine(field);
        let glue = engine.load(&**glue);
        let evaluation = gluing::evaluation(engine, true);
        let mut pairs = engine.list(self.general.stack.len());
        for pair in &std::mem::take(&mut self.general.stack)[..self.course.pushed(stop)] {
            let mut squares = engine.list(2);
            for point in pair {
                squares.push(evaluation.run_in((point, &glue), context)?.get());
            }
            pairs.push(squares.view().as_array::<2>());
        }
        let null = gluing::null(engine, glue.view());
        self.glued =
            Some((glue, JacobianWalker::new(field, engine, self.course, Verdict::new(), null, pairs)));
        Ok(())
    }
}
