//! One pass of an isogeny: the codomain if it is wanted, and the images of a few points.

use isogenie_field::circuit::{Compiled, Engine, Wire};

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

impl Pass {
    /// The pass as one formula.
    pub(super) fn program(self, engine: Engine, plan: Plan) -> WholeFormula {
        engine.program(
            (plan, self.codomain),
            &[self.points],
            |_, (curve, kernel, points): (_, _, Vec<_>), (plan, codomain)| {
                let values = KernelValues::new(plan, curve, kernel, &points, &[]);
                (codomain.then(|| values.codomain(curve, plan.partition().degree())), values.images(&points))
            },
        )
    }
}
