//! The fast path: a gluing, then steps between Jacobians, in constant time.
//!
//! Nothing here branches on a field element. A formula that meets a zero it cannot handle says so in a
//! [`Verdict`], which is made public at the end.

use std::ops::Range;

use isogenie_context::{Context, Interrupted};
use isogenie_field::Field;
use isogenie_field::circuit::{Engine, Stored, Value, View};
use isogenie_plan::strategy::Strategy;

use super::crossing::{Course, Crossing, JacobianWalker};
use super::edwards::{self, Entry, Twisted};
use super::gluing::{self, Glue};
use super::ladder::{self, Generators};
use super::options::{Gluing, ProductOptions};
use super::programs::{chain_engine, push_dual};
use super::splitting::Splitting;
use super::verdict::Verdict;
use crate::curve::formula::{Curve, Xyz};
use crate::walker::{Stop, Walker};
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// The caller's points that one program pushes.
const BATCH: usize = 4;

/// The multiples of the generators on the product.
pub(super) enum ProductStack {
    Edwards { entries: Stored<Vec<Entry>>, twists: Stored<[Value; 4]> },
    Ladder(Stored<Vec<Generators>>),
}

impl ProductStack {
    pub fn edwards(generators: View<Twisted>) -> Self {
        ProductStack::Edwards {
            entries: generators.part(|generators| generators.entry).as_list().to_stored(),
            twists: generators.part(|generators| generators.twists).to_stored(),
        }
    }
}

/// A whole chain: it doubles on the product, glues, and leaves the rest to a [`JacobianWalker`].
pub(super) struct GluingWalker<'a> {
    pub field: &'a Field,
    pub engine: Engine<'a>,
    pub course: Course<'a>,
    /// Whether the ordinates of the generators are the true ones.
    pub signed: bool,
    pub curves: Stored<[Curve; 2]>,
    pub stack: ProductStack,
    /// `None` before the gluing.
    pub glued: Option<(Stored<Glue>, JacobianWalker<'a>)>,
}

impl GluingWalker<'_> {
    fn glue(&mut self, pending: usize, context: &Context) -> Result<(), Interrupted> {
        let engine = self.engine;
        let curves = self.curves.view();
        let test = self.signed && self.course.checked > 0;
        let mut verdict = Verdict::new();
        // In a chain of one step, the kernel is the pair to keep.
        let pushed = ..pending.max(self.course.keep.into());
        let (glue, (null, pairs)) = match &self.stack {
            ProductStack::Edwards { entries, .. } => {
                let glue = gluing::glue(engine, entries.last(), curves, test, &mut verdict);
                let pairs = gluing::images(engine, glue.view(), entries.slice(pushed), context)?;
                let null = gluing::null(engine, glue.view());
                (glue, (null, pairs))
            }
            ProductStack::Ladder(stack) => {
                // Algorithm 5 fails on some points, so the caller's go through the direct formula.
                let kernel = edwards::from_points(engine).run((stack.last(), curves)).get().to_stored();
                let glue =
                    gluing::glue(engine, kernel.part(|kernel| kernel.entry), curves, test, &mut verdict);
                (
                    glue,
                    ladder::glue(engine, stack.last(), stack.slice(pushed), curves, &mut verdict, context)?,
                )
            }
        };
        self.glued = Some((glue, JacobianWalker::new(self.field, engine, self.course, verdict, null, pairs)));
        Ok(())
    }
}

impl Walker for GluingWalker<'_> {
    type Error = Interrupted;

    fn multiply(&mut self, curve: usize, steps: Range<usize>, context: &Context) -> Result<(), Interrupted> {
        match (&mut self.glued, &mut self.stack) {
            (Some((_, jacobians)), _) => jacobians.multiply(curve, steps, context)?,
            (None, ProductStack::Edwards { entries, twists }) => {
                let multiple =
                    edwards::multiple(self.engine, entries.last(), twists.view(), steps.len(), context)?;
                entries.push(multiple.view().as_array::<4>());
            }
            (None, ProductStack::Ladder(stack)) => {
                stack.push(&ladder::multiple(
                    self.engine,
                    stack.last(),
                    self.curves.view(),
                    steps.len(),
                    context,
                )?);
            }
        }
        Ok(())
    }

    fn isogeny(&mut self, stop: Stop, context: &Context) -> Result<(), Interrupted> {
        match &mut self.glued {
            Some((_, jacobians)) => jacobians.isogeny(stop, context),
            None => self.glue(stop.pending, context),
        }
    }
}

/// What the fast path keeps for its images.
#[derive(Clone)]
pub(super) struct GenericChain {
    curves: Stored<[Curve; 2]>,
    glue: Stored<Glue>,
    crossing: Crossing,
}

impl GenericChain {
    /// The isogeny below generators of order 2^(n+2), or of order 2^n ≥ 8 without extra torsion. It is `None` if
    /// the fast path does not apply.
    pub fn new(
        domain: &[MontgomeryCurve; 2],
        [[p, p2], [q, q2]]: &[[Point; 2]; 2],
        strategy: &Strategy,
        options: &ProductOptions,
        context: &Context,
    ) -> Result<Option<GenericChain>, Error> {
        let field = domain[0].field();
        let engine = chain_engine(field);
        let curves = engine.load(&domain.each_ref().map(MontgomeryCurve::record));
        let generators = [p, p2, q, q2].map(Point::record);
        let stack = match options.gluing {
            Gluing::Direct => {
                ProductStack::edwards(edwards::from_points(engine).run((&generators, &curves)).get())
            }
            Gluing::Ladder => ProductStack::Ladder(engine.load_list([&generators])),
        };
        // The test at a step concerns the 4-torsion above its kernel, which at the last is not the kernel's.
        let checked = if options.check { strategy.length() - usize::from(options.extra_torsion) } else { 0 };
        let course = Course { strategy, checked, keep: !options.extra_torsion };
        let mut walker = GluingWalker { field, engine, course, signed: true, curves, stack, glued: None };
        walker.walk(strategy, context)?;
        let (glue, mut jacobians) = walker.glued.expect("a chain has a first step");
        jacobians.require_last_inverse();
        if course.keep {
            jacobians.finish_with_roots(context)?;
        }
        let chain = GenericChain { curves: walker.curves, glue, crossing: jacobians.crossing };
        Ok(jacobians.verdict.is_regular()?.then_some(chain))
    }

    pub fn splitting(&self, field: &Field, context: &Context) -> Result<Option<Splitting>, Error> {
        Splitting::new(field, chain_engine(field), self.crossing.null.view(), context)
    }

    /// The images of any points.
    pub fn evaluate(
        &self,
        splitting: &Splitting,
        pairs: &[[Point; 2]],
        context: &Context,
    ) -> Result<Vec<[XPoint; 2]>, Interrupted> {
        let engine = chain_engine(splitting.curves[0].field());
        let evaluation = gluing::evaluation(engine);
        let step = push_dual(engine, pairs.len().clamp(1, BATCH), false).cycles();
        let batches = pairs.len().div_ceil(BATCH);
        let cycles = (batches * self.crossing.len()) as f64 * step + pairs.len() as f64 * evaluation.cycles();
        context.task(cycles, |context| {
            let mut images = Vec::with_capacity(pairs.len());
            for batch in pairs.chunks(BATCH) {
                let mut points = engine.list(batch.len());
                for pair in batch {
                    let abscissas = pair.each_ref().map(Point::x_point);
                    let pair =
                        [0, 1].map(|side| Xyz { x: abscissas[side].record().x, ..pair[side].record() });
                    points.push(evaluation.run_in((&pair, &self.curves, &self.glue), context)?.get());
                }
                self.crossing.push(engine, &mut points, context)?;
                images.extend(points.view().iter().map(|point| splitting.abscissas(engine, point).0));
            }
            Ok(images)
        })
    }
}
