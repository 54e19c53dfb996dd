//! What one party computes with: its torsion, its public basis, and its chains.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use isogenie::curve::formula::{Curve, Xz};
use isogenie::curve::three_point_ladder;
use isogenie::smooth::Plan;
use isogenie::{BigUint, Context, Element, MontgomeryCurve, Point};
use once_cell::race::OnceBox;

use super::basis::{Basis, Torsion, abscissas};
use super::comb::Comb;
use super::error::Error;

/// The kernels on the public basis that come from the ladder, before a table is built: those of one encapsulation and
/// its decapsulation.
const LADDERS: u64 = 2;

pub struct Side {
    pub torsion: Torsion,
    degree: BigUint,
    /// A scalar is below 2^`bits`, the largest power of 2 that is at most the degree.
    pub bits: usize,
    generators: [Point; 2],
    pub basis: Basis,
    /// The kernels on the public basis so far.
    uses: AtomicU64,
    comb: OnceBox<Comb>,
}

impl Side {
    /// The side of the degree `prime`^`exponent`.
    pub fn new(start: &MontgomeryCurve, prime: u32, exponent: u32) -> Result<Self, Error> {
        let torsion = Torsion { prime, exponent };
        let degree = torsion.order();
        let bits = degree.bits() as usize - 1;
        let generators = torsion.public_basis(start)?;
        let basis = abscissas(&generators)?;
        Ok(Side { torsion, degree, bits, generators, basis, uses: AtomicU64::new(0), comb: OnceBox::new() })
    }

    /// The chain that maps so many points. The field plans it on first use.
    pub fn chain(&self, points: usize) -> Result<Plan, Error> {
        Ok(Plan::new(self.generators[0].curve().field(), self.degree.clone(), points)?)
    }

    /// P + n·Q for any basis, and the secret n in `limbs`.
    pub fn kernel(&self, curve: Curve<&Element>, basis: &Basis, limbs: &[u64]) -> Xz<Element> {
        let basis = basis.each_ref().map(Xz::each_ref);
        Context::uninterrupted(|context| three_point_ladder(curve, basis, limbs, self.bits, context))
    }

    /// [`Side::kernel`] for the public basis. How it is computed depends only on how often it was.
    pub fn public_kernel(&self, limbs: &[u64]) -> Result<Xz<Element>, Error> {
        if self.uses.fetch_add(1, Relaxed) < LADDERS {
            return Ok(self.kernel(self.generators[0].curve().record(), &self.basis, limbs));
        }
        Ok(self.comb.get_or_try_init(|| Comb::new(&self.generators, self.bits).map(Box::new))?.sum(limbs))
    }
}
