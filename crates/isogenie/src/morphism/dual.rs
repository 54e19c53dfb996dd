//! Dual isogenies.
//!
//! An isogeny with the dual's kernel ends on a curve isomorphic to the domain. Of the 2, 4, 6 or 12
//! isomorphisms, the right one gives the composition with φ the germ of the multiplication by N. It is
//! quicker to tell by a point that no automorphism but the identity fixes, where there is one.

use super::{Factor, Isomorphism, Morphism};
use crate::quotient::{Germ, dual_chain};
use crate::{Context, Element, Error, Isogeny, Monitor};

impl Morphism {
    /// The dual: the map whose composition with this one is the multiplication by the degree.
    ///
    /// The curves must be supersingular, unless the degree of each factor divides 4, and no factor may be
    /// twisted. Every other dual is that of [`Morphism::weierstrass_vartime`], as its kernel may have no
    /// rational abscissa.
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
        let ending = match self.ending_by_point(&chain, context)? {
            Some(ending) => ending,
            None => self.ending_by_germ(&chain, context)?,
        };
        chain
            .into_iter()
            .rev()
            .try_fold(ending.into(), |later, map| Morphism::from(map).then(&later))
            .map(Some)
    }

    /// The isomorphism that follows `chain` in the dual, if the anchor R decides it: it takes R's image to
    /// N·R.
    fn ending_by_point(&self, chain: &[Isogeny], context: &Context) -> Result<Option<Isomorphism>, Error> {
        let Some([point, image]) = self.anchor_points(context)? else { return Ok(None) };
        let multiple = point.multiply_in(self.degree(), context)?;
        // An automorphism other than the identity fixes only points of order at most 3.
        if multiple.multiply_in(&6u32.into(), context)?.is_zero().declassify() {
            return Ok(None);
        }
        let image = chain
            .iter()
            .try_fold(vec![image.clone()], |image, map| map.evaluate_points_in(&image, context))?;
        let Some(([x, y], [new_x, new_y])) = image[0].affine().zip(multiple.affine()) else {
            return Ok(None);
        };
        let curve = image[0].curve();
        // From x − r = u²·x′ and y = u³·y′, each root r of the cubic gives one u.
        let with_root = |r: &Element| {
            let u = &y * &new_x * ((&x - r) * &new_y).invert_vartime();
            let map = Isomorphism::new(curve, &u, r).ok()?;
            (map.codomain() == self.domain() && u.square() * &new_x == &x - r).then_some(map)
        };
        match with_root(&curve.field().zero()) {
            Some(map) => Ok(Some(map)),
            None => Ok(curve.two_torsion_in(context)?.iter().skip(1).find_map(with_root)),
        }
    }

    /// The same isomorphism on every curve, from the germs.
    fn ending_by_germ(&self, chain: &[Isogeny], context: &Context) -> Result<Isomorphism, Error> {
        let mut germ = self.germ(context)?;
        for map in chain {
            germ = germ.then(&map.germ(context)?);
        }
        let ending = germ.inverse().then(&Germ::of_multiplication(&self.domain().into(), self.degree()));
        Isomorphism::new(chain.last().unwrap_or(self).codomain(), &ending.u, &ending.r)
    }
}
