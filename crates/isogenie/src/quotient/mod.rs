//! Vélu's isogeny of any curve y² = f(x): the one with a given kernel that is x + O(1/x) at infinity.
//!
//! These maps compose to maps of the same kind, and commute with changes of coordinates. So every separable isogeny
//! is a list of them and one isomorphism, its [`Germ`], and questions about maps become questions about kernels.
//! Everything here takes time that depends on its input.

mod chain;
mod compare;
mod complement;
mod cubic;
mod leading;
mod line;
mod step;
mod walk;

use std::sync::Arc;

use isogenie_field::Element;
use num_bigint::BigUint;

use chain::Chain;
pub(crate) use compare::same_kernel;
pub(crate) use complement::dual_chain;
pub(crate) use cubic::{Abscissa, Affine, Germ};
pub(crate) use line::Cubic;
use line::Ratio;
use step::{Step, Tangent};

use crate::factors::{Factors, product};
use crate::{Context, Error, Isogeny, factors};

/// A finite subgroup other than the trivial one.
#[derive(Clone)]
pub(crate) struct Kernel {
    /// The abscissa of a generator.
    generator: Element,
    order: Factors,
}

#[derive(Clone)]
enum Part {
    Step(Box<Step>),
    Chain(Arc<Chain>),
}

/// Vélu's isogeny for one kernel.
#[derive(Clone)]
pub(crate) struct Quotient {
    kernel: Kernel,
    degree: BigUint,
    /// At least one.
    parts: Vec<Part>,
}

impl Quotient {
    /// The isogeny with this kernel, whose order is checked.
    pub fn new(domain: &Cubic, kernel: Kernel, context: &Context) -> Result<Quotient, Error> {
        let repeated = |&(prime, exponent): &(u64, u32)| std::iter::repeat_n(prime, exponent as usize);
        let primes: Vec<_> = kernel.order.iter().flat_map(repeated).collect();
        let steps = walk::walk(domain, &kernel.generator, &primes, context)?;
        let parts = steps.into_iter().map(|step| Part::Step(Box::new(step))).collect();
        Ok(Quotient { degree: product(&kernel.order), kernel, parts })
    }

    /// Vélu's isogeny with the kernel of a Montgomery isogeny, unless its degree is 1, and the change from Vélu's
    /// codomain to that isogeny's.
    pub fn of(isogeny: &Isogeny, context: &Context) -> Result<(Option<Quotient>, Affine), Error> {
        let identity = Affine::identity(isogeny.domain().field());
        let order = factors::factor(isogeny.degree(), Some(&|_| context.poll().is_ok()))?;
        let Some(generator) = isogeny.kernel().x().filter(|_| !order.is_empty()) else {
            return Ok((None, identity));
        };
        let chain = Chain::new(&isogeny.domain().into(), identity, isogeny.clone(), context)?;
        let exit = chain.exit.clone();
        let parts = vec![Part::Chain(Arc::new(chain))];
        Ok((
            Some(Quotient { kernel: Kernel { generator, order }, degree: isogeny.degree().clone(), parts }),
            exit,
        ))
    }

    pub fn codomain(&self) -> &Cubic {
        match &self.parts[self.parts.len() - 1] {
            Part::Step(step) => &step.codomain,
            Part::Chain(chain) => &chain.codomain,
        }
    }

    /// The same isogeny, after the same change of coordinates on both curves.
    pub fn moved(&self, change: &Affine, context: &Context) -> Result<Quotient, Error> {
        let generator = change.inverse().preimage(&self.kernel.generator);
        let kernel = Kernel { generator, order: self.kernel.order.clone() };
        match &self.parts[0] {
            Part::Step(step) => Quotient::new(&step.domain.moved(change), kernel, context),
            Part::Chain(chain) => {
                let parts = vec![Part::Chain(Arc::new(chain.moved(change)))];
                Ok(Quotient { kernel, degree: self.degree.clone(), parts })
            }
        }
    }

    /// The images of abscissas.
    pub fn images(&self, points: Vec<Abscissa>, context: &Context) -> Result<Vec<Abscissa>, Error> {
        self.parts.iter().try_fold(points, |points, part| match part {
            Part::Step(step) => step.images(points, context),
            Part::Chain(chain) => chain.images(points, context),
        })
    }

    fn steps(&self, context: &Context) -> Result<Vec<&Step>, Error> {
        let mut steps = vec![];
        for part in &self.parts {
            match part {
                Part::Step(step) => steps.push(&**step),
                Part::Chain(chain) => steps.extend(chain.steps(context)?),
            }
        }
        Ok(steps)
    }

    /// The derivative of the map on abscissas, or `None` in the kernel. It is the image's ordinate over the point's.
    pub fn slope(&self, x: &Element, context: &Context) -> Result<Option<Element>, Error> {
        let mut point = [Some(Tangent { x: x.clone(), slope: Some(x.field().one()) })];
        for step in self.steps(context)? {
            step.push(&mut point, context)?;
        }
        Ok(point[0].take().and_then(|point| point.slope))
    }

    /// The image of a subgroup of the domain, or `None` if it lies in the kernel.
    fn image_of(&self, group: &Kernel, context: &Context) -> Result<Option<Kernel>, Error> {
        let Some(generator) = self.images(vec![Some(group.generator.clone())], context)?.swap_remove(0)
        else {
            return Ok(None);
        };
        let order = self.codomain().order(&Ratio::finite(&generator), &group.order, context)?;
        let order =
            order.ok_or_else(|| Error::KernelOrder("the degree does not kill the kernel point".into()))?;
        Ok(Some(Kernel { generator, order }))
    }
}
