//! An isogeny from its two curves and its degree.

use std::collections::HashSet;

use super::EllipticMorphism;
use crate::quotient::{Cubic, Quotient, algebra, elkies};
use crate::{Context, EllipticCurve, Error, factors};

/// The highest degree. The time is about quadratic in it.
const MAX_DEGREE: u64 = 1 << 13;

impl EllipticCurve {
    /// A normalised isogeny of a degree up to 2^13 onto `codomain`: one that keeps the invariant
    /// differential.
    ///
    /// If p is above four times the degree there is at most one, which Elkies' recurrence finds. Else it is
    /// sought among the compositions of isogenies of prime degree, whose limits then apply.
    pub fn isogeny_to_vartime(
        &self,
        codomain: &EllipticCurve,
        degree: u64,
        context: &Context,
    ) -> Result<EllipticMorphism, Error> {
        self.isogeny_onto(codomain, degree, true, context)
    }

    /// [`EllipticCurve::isogeny_to_vartime`]. Unless it must be `normalised`, any isogeny will do if there is
    /// no such.
    #[doc(hidden)]
    pub fn isogeny_onto(
        &self,
        codomain: &EllipticCurve,
        degree: u64,
        normalised: bool,
        context: &Context,
    ) -> Result<EllipticMorphism, Error> {
        let field = self.field();
        let [a1, a2, a3, a4, a6] = codomain.a_invariants().each_ref().map(|a| field.coerce(a));
        let codomain = &EllipticCurve::new(&[a1?, a2?, a3?, a4?, a6?])?;
        match degree {
            0 => return Err(Error::DegreeNotPositive),
            1..=MAX_DEGREE => {}
            _ => {
                return Err(Error::MapLimit(
                    "an isogeny is found from its two curves for degrees up to 2^13",
                ));
            }
        }
        let finish =
            |maps: &[EllipticMorphism], normalised: bool| -> Result<Option<EllipticMorphism>, Error> {
                for map in maps {
                    context.poll()?;
                    let changes = map.codomain().changes_to_vartime(codomain, context)?;
                    if let Some(change) =
                        changes.iter().find(|change| !normalised || change.parameters()[0] == field.one())
                    {
                        let same = map.codomain() == codomain;
                        return Ok(Some(if same {
                            map.clone()
                        } else {
                            map.then(&map.codomain().isomorphism(change)?)?
                        }));
                    }
                }
                Ok(None)
            };
        context.open_task(|context| {
            let direct = degree > 1 && *field.characteristic() > (4 * degree).into();
            if direct {
                let domain = Cubic::from(self);
                let h = elkies::candidate(&domain, &codomain.into(), degree as usize, context)?;
                let quotient =
                    if algebra::degree(&h) > 0 { Quotient::checked(&domain, h, context)? } else { None };
                if let Some(quotient) = quotient.filter(|quotient| quotient.degree == degree.into())
                    && let Some(map) = finish(&[EllipticMorphism::velu(self, quotient)?], true)?
                {
                    return Ok(map);
                }
            }
            let maps = if direct && normalised { vec![] } else { self.compositions(degree, context)? };
            let found = match finish(&maps, true)? {
                None if !normalised => finish(&maps, false)?,
                found => found,
            };
            found.ok_or(Error::NotLinked { degree, normalised })
        })
    }

    /// One of Vélu's isogenies of this degree for each codomain that they reach.
    fn compositions(&self, degree: u64, context: &Context) -> Result<Vec<EllipticMorphism>, Error> {
        let mut maps: Vec<Option<EllipticMorphism>> = vec![None];
        for (prime, exponent) in factors::factor(&degree.into(), Some(context))? {
            // The maps that lack two factors of the prime, which E[prime] supplies even if none of its
            // subgroups is rational.
            let mut earlier = vec![];
            for _ in 0..exponent {
                let mut seen = HashSet::new();
                let mut next = vec![];
                let each = maps.iter().map(|map| (map, false)).chain(earlier.iter().map(|map| (map, true)));
                for (map, whole) in each {
                    let curve = Option::as_ref(map).map_or(self, EllipticMorphism::codomain);
                    let steps = match whole {
                        false => curve.isogenies_of_prime_degree_vartime(prime, context)?,
                        true if *self.field().characteristic() == prime.into() => vec![],
                        true => vec![curve.torsion_quotient(&[(prime, 1)])?],
                    };
                    for step in steps {
                        if seen.insert(step.codomain().a_invariants().each_ref().map(|a| a.coefficients())) {
                            next.push(Some(map.as_ref().map_or(Ok(step.clone()), |map| map.then(&step))?));
                        }
                    }
                }
                earlier = std::mem::replace(&mut maps, next);
            }
        }
        Ok(maps.into_iter().map(|map| map.unwrap_or_else(|| self.scalar_multiplication(1))).collect())
    }
}
