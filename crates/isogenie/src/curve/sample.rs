//! Reproducible pseudorandom elements and points.

use std::hash::{BuildHasher, RandomState};

use isogenie_field::{Element, Field, Mask};
use num_bigint::BigUint;
use shake::digest::{ExtendableOutput, Update, XofReader};
use shake::{Shake256, Shake256Reader};

use super::{MontgomeryCurve, Point, XPoint};
use crate::{Context, Interrupted};

/// SHAKE256 of a seed, read as field elements. Torsion bases and the signs of isogenies depend on this
/// sequence, so it must never change.
pub(crate) struct Sampler(Shake256Reader);

impl Sampler {
    pub fn new(seed: &[u8]) -> Self {
        Sampler(Shake256::default().chain(seed).finalize_xof())
    }

    /// A sequence that nobody can predict, for tests whose error bounds must hold on chosen input too.
    pub fn fresh() -> Self {
        Sampler::new(&[0, 1].map(|k| RandomState::new().hash_one(k).to_le_bytes()).concat())
    }

    /// Each coefficient is 16 bytes longer than p before it is reduced.
    pub fn element(&mut self, field: &Field) -> Element {
        let base = field.prime_subfield();
        let mut bytes = vec![0; base.byte_len() + 16];
        let coefficient = |_| {
            self.0.read(&mut bytes);
            base.element(BigUint::from_bytes_le(&bytes))
        };
        field.from_components(&(0..field.degree()).map(coefficient).collect::<Vec<_>>())
    }

    /// A finite point of the curve or of its twist.
    pub fn x_point(&mut self, curve: &MontgomeryCurve) -> XPoint {
        curve.point_unchecked([self.element(curve.field()), curve.field().one()])
    }

    /// A uniform finite point. There is one, (0, 0).
    pub fn point(&mut self, curve: &MontgomeryCurve) -> Point {
        Context::uninterrupted(|context| self.point_in(curve, context))
    }

    /// [`Sampler::point`], which the context can stop.
    pub fn point_in(&mut self, curve: &MontgomeryCurve, context: &Context) -> Result<Point, Interrupted> {
        let [x, y] = self.solution(curve.field(), |x| curve.cubic(x), context)?;
        Ok(curve.full_point_unchecked([x, y, curve.field().one()]))
    }

    /// A uniform solution of y² = cubic(x), which must have one. About half of all abscissas lift.
    pub fn solution(
        &mut self,
        field: &Field,
        cubic: impl Fn(&Element) -> Element,
        context: &Context,
    ) -> Result<[Element; 2], Interrupted> {
        loop {
            context.advance(200.0 * field.product_cycles())?;
            let x = self.element(field);
            let mut sign = [0];
            self.0.read(&mut sign);
            let square = cubic(&x);
            // Public: a rejected abscissa is never used.
            if !square.is_square().declassify() {
                continue;
            }
            let mut y = square.sqrt_in(context)?.0;
            let negative = Mask::from_bit(sign[0].into());
            // A point of order 2 is its own negative, and must not come twice as often.
            if !(negative & y.is_zero()).declassify() {
                y.assign_if(&-&y, negative);
                return Ok([x, y]);
            }
        }
    }
}

impl MontgomeryCurve {
    /// A uniformly distributed point other than infinity, from SHAKE256 of `seed`. The same seed gives the
    /// same point on every backend.
    pub fn random_point(&self, seed: &[u8]) -> Point {
        Sampler::new(seed).point(self)
    }

    /// [`MontgomeryCurve::random_point`], which the context can stop.
    pub fn random_point_in(&self, seed: &[u8], context: &Context) -> Result<Point, Interrupted> {
        context.open_task(|context| Sampler::new(seed).point_in(self, context))
    }
}

/// Endless uniformly distributed elements, from SHAKE256 of `seed`. They are the same on every backend.
pub fn random_elements(field: &Field, seed: &[u8]) -> impl Iterator<Item = Element> + use<> {
    let field = field.clone();
    let mut sampler = Sampler::new(seed);
    std::iter::repeat_with(move || sampler.element(&field))
}
