//! Which factors of a codomain are the quadratic twists of their Montgomery models.
//!
//! Theta coordinates see only a factor's x-line, which it shares with its twist.

use isogenie_context::Context;
use num_bigint::BigUint;

use super::isogeny::ProductIsogeny;
use super::lift::{Witness, witnesses};
use crate::curve::Sampler;
use crate::{Error, MontgomeryCurve};

/// Two thirds of the points or more show that a group is no 2-group.
const SAMPLES: usize = 64;

/// Whether A + 2 (side 0) or A − 2 (side 1) is a square. If both are, the curve has all its points of order 2 and
/// those of order 4 with x = 1, so 8 divides its order.
fn is_square_beside(curve: &MontgomeryCurve, side: usize) -> bool {
    // A + 2 = 4a/(a − d), and A − 2 = 4d/(a − d).
    let edwards = curve.edwards();
    ((&edwards[0] - &edwards[1]) * &edwards[side]).is_square_vartime()
}

fn has_odd_torsion(curve: &MontgomeryCurve) -> bool {
    let two_part = BigUint::from(2u32) << curve.field().order().bits();
    let mut sampler = Sampler::new(b"odd torsion");
    (0..SAMPLES).any(|_| !sampler.point(curve).multiply(&two_part).is_zero().declassify())
}

impl ProductIsogeny {
    /// For each curve of [`ProductIsogeny::codomain`], whether the factor is in truth its twist, the
    /// [`TwistedMontgomeryCurve`](crate::TwistedMontgomeryCurve). Its j-invariant and abscissas are right either way.
    pub fn twisted_factors_vartime(&self, context: &Context) -> Result<[bool; 2], Error> {
        if self.orders_rule_out_twists()? {
            return Ok([false; 2]);
        }
        let factors = self.route.factors()?;
        let found = witnesses(self.domain(), &self.route, context)?;
        let is_twisted = |side: usize, witness: Option<&Witness>| match witness {
            Some(_) => !factors[side].holds(witness),
            // Every rational point of odd order is an image, so the true factor has none.
            None => has_odd_torsion(&factors[side].curve),
        };
        Ok([0, 1].map(|side| is_twisted(side, found[side].as_ref())))
    }

    /// A test without images, which supersingular curves over Fp² pass. A factor has as many points as a curve of the
    /// domain. For q ≡ 1 mod 4, the orders of a curve and its twist add up to 4 mod 8, so 8 divides at most one.
    fn orders_rule_out_twists(&self) -> Result<bool, Error> {
        let codomain = self.codomain()?;
        if self.is_generic() && self.extra_torsion {
            // The domain has all its 8-torsion, so q ≡ 1 mod 8. The factors have all their 2-torsion, as their theta
            // structures are rational, so A + 2 and A − 2 are squares together.
            return Ok(codomain.iter().all(|curve| is_square_beside(curve, 0)));
        }
        let mut curves = self.domain().iter().chain(codomain);
        Ok(!self.field().order().bit(1)
            && curves.all(|curve| (0..2).all(|side| is_square_beside(curve, side))))
    }
}
