//! Dual isogenies.
//!
//! An isogeny with the dual's kernel ends on a curve isomorphic to the domain. Of the 2, 4, 6 or 12 isomorphisms,
//! the right one gives the composition with φ the germ of the multiplication by N.

use super::{Factor, Isomorphism, Morphism};
use crate::quotient::{Germ, dual_chain};
use crate::{Context, Error, Isogeny, Monitor};

impl Morphism {
    /// The dual: the map whose composition with this one is the multiplication by the degree.
    ///
    /// The curves must be supersingular, unless the degree of each factor divides 4, and no factor may be twisted.
    /// Every other dual is that of [`Morphism::weierstrass_vartime`], as its kernel may have no rational abscissa.
    pub fn dual_vartime(&self, monitor: Option<&dyn Monitor>) -> Result<Morphism, Error> {
        let ordinary = Error::NotSupersingular("the dual of an isogeny whose degree does not divide 4");
        Context::from(monitor).open_task(|context| {
            let dual = |factor: &Factor| match factor {
                Factor::Isogeny(map) => {
                    map.check_untwisted()?;
                    map.montgomery_dual(context)?.ok_or(ordinary.clone())
                }
                Factor::Isomorphism(map) => Ok(map.inverse().into()),
            };
            self.list
                .iter()
                .skip(1)
                .try_fold(dual(self.list.first())?, |later, factor| dual(factor)?.then(&later))
        })
    }
}

impl Isogeny {
    /// The dual of an isogeny that is not twisted, if its kernel has generators with rational abscissas.
    pub(crate) fn montgomery_dual(&self, context: &Context) -> Result<Option<Morphism>, Error> {
        let Some(chain) = dual_chain(self, context)? else { return Ok(None) };
        let mut germ = self.germ(context)?;
        for map in &chain {
            germ = germ.then(&map.germ(context)?);
        }
        let ending = germ.inverse().then(&Germ::of_multiplication(&self.domain().into(), self.degree()));
        let ending = Isomorphism::new(chain.last().unwrap_or(self).codomain(), &ending.u, &ending.r)?;
        chain
            .into_iter()
            .rev()
            .try_fold(ending.into(), |later, map| Morphism::from(map).then(&later))
            .map(Some)
    }
}
