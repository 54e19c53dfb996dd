//! An isogeny of smooth degree, ready to take more points.

use isogenie_context::Context;
use isogenie_field::Element;

use super::model::Model;
use super::plan::Plan;
use super::programs::Departure;
use super::step::StepKind;
use super::walk::{Convoy, Detour, SmoothWalk, Trail};
use crate::curve::formula::{Curve, Xz};
use crate::velu::{Images, OddIsogeny};
use crate::{Error, IsogenyOptions};

/// The steps of an isogeny, and for an even degree a last change of model.
pub(crate) struct SmoothIsogeny {
    plan: Plan,
    trail: Trail,
    model: Option<Model>,
    twisted: bool,
}

impl SmoothIsogeny {
    /// The isogeny, its codomain and the images.
    pub fn new(
        plan: Plan,
        curve: Curve<&Element>,
        kernel: Xz<&Element>,
        points: &[Xz<&Element>],
        options: &IsogenyOptions,
    ) -> Result<(Self, Curve<Element>, Images), Error> {
        let context = &options.context.reserve(plan.memory())?;
        let convoy = Convoy::new(&plan.field, &plan.route, points);
        // A large step's own memory is part of the plan's.
        let walk = SmoothWalk::run(convoy, curve, kernel, options.check, options.wishes, &options.context)?;
        let mut codomain = walk.codomain();
        let images = walk.convoy.images();
        let trail = walk.trail;
        let mut chain = SmoothIsogeny { plan, trail, model: None, twisted: false };
        if let Some(twist) = chain.twist() {
            chain.model = Model::untwisting(&codomain, &twist, context)?;
            chain.twisted = chain.model.is_none();
        }
        if let Some(model) = &chain.model {
            let Curve { a, d } = &codomain;
            codomain = model.curve([a + d + a + d, a - d]);
        }
        let images = chain.on_model(images);
        Ok((chain, codomain, images))
    }

    /// The images of more points.
    pub fn images(&self, points: &[Xz<&Element>], context: &Context) -> Result<Vec<Xz<Element>>, Error> {
        let mut convoy = Convoy::new(&self.plan.field, &self.plan.route, points);
        convoy.follow(&self.trail, context)?;
        Ok(self.on_model(convoy.images()))
    }

    /// A rough estimate of the cycles of [`SmoothIsogeny::images`]: a strategy pushes a point through each step about
    /// log₂ n/2 times, and spends as much again on multiplications.
    pub fn image_cycles(&self, points: usize) -> f64 {
        let route = &self.plan.route;
        points as f64 * route.cycles
            / (route.points as f64 + (route.steps.len() as f64 + 1.0).log2()).max(1.0)
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Whether the true codomain has only models B·y² = x³ + A·x² + x in which B is no square.
    pub fn is_twisted(&self) -> bool {
        self.twisted
    }

    /// The step with this index, whose degree must be a prime above 31.
    pub fn large_step(&self, index: usize) -> &OddIsogeny {
        match self.trail.detours.iter().find(|(at, _)| *at == index) {
            Some((_, Detour::Odd(map))) => map,
            _ => unreachable!("a step of a large prime degree is a detour"),
        }
    }

    /// [r, s] of each change of model x ↦ (x − r)/s that follows the last step.
    pub fn models(&self) -> Vec<[Element; 2]> {
        let origin = self.trail.detours.last().and_then(|(_, detour)| match detour {
            Detour::Origin(map) => Some(&map.model),
            Detour::Odd(_) => None,
        });
        origin.into_iter().chain(&self.model).map(|model| [model.root.clone(), model.scale.clone()]).collect()
    }

    /// A step's domain and kernel.
    pub fn step(&self, index: usize) -> (Curve<Element>, Xz<Element>) {
        let Departure { curve, kernel } = self.plan.field.read(self.trail.departures.get(index));
        (curve, kernel)
    }

    fn on_model(&self, points: Vec<Xz<Element>>) -> Vec<Xz<Element>> {
        match &self.model {
            Some(model) => points.iter().map(|point| model.image(point)).collect(),
            None => points,
        }
    }

    /// For an even degree, B up to squares, where the steps end on B·y² = x³ + A·x² + x.
    ///
    /// A map that is c·x + O(1) at infinity twists by c. For an odd step c is a square. For a 4-step whose
    /// kernel has the double (t, 0) it is −t up to squares; and as (t, 0) is a double, t is a square times the
    /// twist that holds the kernel. That twist is therefore −1 after such a step, and the next c is a square.
    /// So only the first two steps and a last 2-isogeny count.
    fn twist(&self) -> Option<Element> {
        let factor = |(index, kind)| {
            let (Curve { a, d }, Xz { x, z }) = self.step(index);
            match (kind, self.trail.detours.last()) {
                (StepKind::OnlyTwo, Some((_, Detour::Origin(map)))) => map.model.scale.clone(),
                (StepKind::OnlyTwo | StepKind::LastTwo, _) => -(x * z),
                _ => {
                    // t = (x² + 1)/2x, except above (0, 0), where x = ±1.
                    let mut factor = -((&x + &x) * &z * (x.square() + z.square()));
                    factor.assign_if(&(&d * (&d - &a)), x.equals(&z));
                    factor.assign_if(&(&a * (&d - &a)), (x + z).is_zero());
                    factor
                }
            }
        };
        let counts =
            |&(index, kind): &(usize, StepKind)| kind.degree() == 2 || kind.degree() == 4 && index < 2;
        self.plan.route.kinds().enumerate().filter(counts).map(factor).reduce(|a, b| a * b)
    }
}
