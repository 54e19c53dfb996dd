//! An isogeny of smooth degree, ready to take more points.

use isogenie_field::Element;

use super::Plan;
use super::model::Model;
use super::step::Kind;
use super::walk::{Detour, Trail, Walk};
use crate::{Error, IsogenyOptions};

/// The steps of an isogeny, and for an even degree a last change of model.
pub(crate) struct Chain {
    plan: Plan,
    trail: Trail,
    model: Option<Model>,
    twisted: bool,
}

impl Chain {
    /// The isogeny, then (a, d) of its codomain and (X, Z) of each image.
    pub fn new(
        plan: Plan,
        curve: &[Element; 2],
        kernel: &[Element; 2],
        points: &[&[Element; 2]],
        options: &IsogenyOptions,
    ) -> Result<(Self, Vec<Element>), Error> {
        let mut trail = Trail { steps: plan.engine().zeros(4 * plan.strategy().length()), detours: vec![] };
        trail.steps.resize(0);
        let (mut codomain, images) = {
            let mut walk = Walk::new(&plan, options, points);
            (walk.forward(curve, kernel, Some(&mut trail))?, walk.images())
        };
        let mut chain = Chain { plan, trail, model: None, twisted: false };
        if let Some(twist) = chain.twist() {
            chain.model = Model::untwisting(&codomain, &twist);
            chain.twisted = chain.model.is_none();
        }
        if let Some(model) = &chain.model {
            let [a, d] = &codomain;
            codomain = model.curve([a + d + a + d, a - d]);
        }
        let results = codomain.into_iter().chain(chain.on_model(images)).collect();
        Ok((chain, results))
    }

    /// (X, Z) of each image. Only the threads and the monitor of `options` matter.
    pub fn images(&self, points: &[&[Element; 2]], options: &IsogenyOptions) -> Result<Vec<Element>, Error> {
        let mut walk = Walk::new(&self.plan, options, points);
        walk.follow(&self.trail)?;
        Ok(self.on_model(walk.images()).collect())
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Whether the true codomain has only models B·y² = x³ + A·x² + x in which B is no square.
    pub fn is_twisted(&self) -> bool {
        self.twisted
    }

    /// [r, s] of each change of model x ↦ (x − r)/s that follows the last step.
    pub fn models(&self) -> Vec<[Element; 2]> {
        let origin = self.trail.detours.last().and_then(|(_, detour)| match detour {
            Detour::Origin(map) => Some(&map.model),
            Detour::Odd(_) => None,
        });
        origin.into_iter().chain(&self.model).map(|model| [model.root.clone(), model.scale.clone()]).collect()
    }

    /// (a, d) of a step's domain and (X, Z) of its kernel.
    pub fn step(&self, index: usize) -> [Element; 4] {
        self.plan.field().read_array(self.trail.steps.slice(4 * index..4 * index + 4))
    }

    fn on_model(&self, points: Vec<[Element; 2]>) -> impl Iterator<Item = Element> {
        points
            .into_iter()
            .flat_map(|point| self.model.as_ref().map(|model| model.image(&point)).unwrap_or(point))
    }

    /// For an even degree, B up to squares, where the steps end on B·y² = x³ + A·x² + x.
    ///
    /// A map that is c·x + O(1) at infinity twists by c. For an odd step c is a square. For a 4-step whose
    /// kernel has the double (t, 0) it is −t up to squares; and as (t, 0) is a double, t is a square times the
    /// twist that holds the kernel. That twist is therefore −1 after such a step, and the next c is a square.
    /// So only the first two steps and a last 2-isogeny count.
    fn twist(&self) -> Option<Element> {
        let factor = |(index, kind)| {
            let [a, d, x, z] = self.step(index);
            match (kind, self.trail.detours.last()) {
                (Kind::OnlyTwo, Some((_, Detour::Origin(map)))) => map.model.scale.clone(),
                (Kind::OnlyTwo | Kind::LastTwo, _) => -(x * z),
                _ => {
                    let mut factor = -((&x + &x) * &z * (x.square() + z.square()));
                    factor.assign_if(&(&d * (&d - &a)), x.equals(&z));
                    factor.assign_if(&(&a * (&d - &a)), (x + z).is_zero());
                    factor
                }
            }
        };
        let counts = |&(index, kind): &(usize, Kind)| kind.degree() == 2 || kind.degree() == 4 && index < 2;
        self.plan.steps().map(|run| run.kind).enumerate().filter(counts).map(factor).reduce(|a, b| a * b)
    }
}
