//! One pass of an isogeny: the codomain if it is wanted, and the images of a few points.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use isogenie_field::circuit::costs::table;
use isogenie_field::circuit::{Compiled, Engine, Footprint, Wire};

use super::formula::KernelValues;
use super::plan::Plan;
use crate::curve::formula::{Curve, Xz};

/// The most points of a pass; more are pushed in several.
pub(crate) const PASS: usize = 8;

/// What one pass computes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Pass {
    pub codomain: bool,
    pub points: usize,
}

/// What a pass gives.
pub(crate) type Mapped = (Option<Curve>, Vec<Xz>);

/// [`Mapped`] inside a formula.
pub(crate) type MappedWires<'t> = (Option<Curve<Wire<'t>>>, Vec<Xz<Wire<'t>>>);

/// From the curve, the kernel and the points.
pub(super) type WholeFormula = Compiled<(Curve, Xz, Vec<Xz>), Mapped>;

/// How often threads were offered to a pass.
struct Offers(AtomicU32);

impl Footprint for Offers {
    fn heap_bytes(&self) -> usize {
        0
    }
}

fn formula<'t>(
    threads: usize,
    (curve, kernel, points): (Curve<Wire<'t>>, Xz<Wire<'t>>, Vec<Xz<Wire<'t>>>),
    (plan, codomain): &(Plan, bool),
) -> MappedWires<'t> {
    let values = KernelValues::for_threads(threads, plan, (curve, kernel), &points, &[]);
    (codomain.then(|| values.codomain(curve, plan.partition().degree())), values.images(&points))
}

impl Pass {
    /// The pass as one formula.
    pub(super) fn program(self, engine: Engine, plan: Plan) -> WholeFormula {
        engine.program((plan, self.codomain), &[self.points], |_, inputs, key| formula(1, inputs, key))
    }

    /// That formula for several threads, if it beats running it `alone`. It is compiled once the runs so far would have
    /// repaid that, which depends on the sizes and on their number, never on a value.
    pub(super) fn shared(
        self,
        engine: Engine,
        plan: Plan,
        threads: usize,
        alone: &WholeFormula,
    ) -> Option<WholeFormula> {
        let key = (self, plan, threads);
        let offers = engine.remember(key, |_, _| Offers(AtomicU32::new(0)));
        let earlier = offers.0.fetch_update(Relaxed, Relaxed, |runs| runs.checked_add(1)).unwrap_or(u32::MAX);
        let helpers = (threads - 1) as f64;
        let saved = alone.cycles() * helpers / threads as f64 - helpers * table::HELPER;
        if (f64::from(earlier) + 1.0) * saved < alone.count().products() as f64 * table::COMPILING_FOR_THREADS
        {
            return None;
        }
        let program = engine.remember(key, |engine, &(pass, plan, threads)| -> Option<WholeFormula> {
            engine.compile_shared(threads, &[pass.points], |_, inputs| {
                formula(threads, inputs, &(plan, pass.codomain))
            })
        });
        Option::clone(&program).filter(|shared| shared.cycles() < table::SHARED_AT_MOST * alone.cycles())
    }
}
