//! The supersingularity test.

use isogenie::{Context, Element, MontgomeryCurve};

use super::curves::Curves;
use super::error::Error;
use super::random::Random;

/// An ordinary curve passes with probability below 2^−SOUNDNESS, however it was chosen.
const SOUNDNESS: u64 = 128;
/// In a field of at most this many bits every abscissa is tested.
const EXHAUSTIVE_BITS: u64 = 10;

impl Curves {
    /// The curve with this coefficient, if p + 1 kills a fresh random point of it or of its twist.
    ///
    /// An ordinary curve has a trace 0 < |t| ≤ 2√p and the group Z/m × Z/n with m | gcd(n, p − 1). So p + 1
    /// kills gcd(m, p + 1)·gcd(n, p + 1) ≤ 2|t| of its points, and as many of its twist. That leaves at most
    /// 4√p of the p abscissas, and not all of them for any p ≥ 11.
    pub fn supersingular(&self, coefficient: &Element, context: &Context) -> Result<MontgomeryCurve, Error> {
        let curve = MontgomeryCurve::new(coefficient)?;
        let p = self.field.characteristic();
        let abscissas: Vec<_> = if p.bits() <= EXHAUSTIVE_BITS {
            (0..1 << p.bits()).map(|x| self.field.element(x)).collect()
        } else {
            // 4/√p ≤ 2^−((bits − 5)/2)
            let trials = (2 * SOUNDNESS).div_ceil(p.bits() - 5);
            let mut random = Random::new()?;
            (0..trials).map(|_| random.element(&self.field)).collect()
        };
        for x in &abscissas {
            let multiple =
                curve.x_point(x)?.multiply_in(&(p + 1u32), context).map_err(isogenie::Error::from)?;
            // Public: it is set for every valid key.
            if !multiple.is_zero().declassify() {
                return Err(Error::Ordinary);
            }
        }
        Ok(curve)
    }

    /// The coefficient of a valid public key, whose bytes are A/`unit`, little-endian.
    pub fn decode(&self, bytes: &[u8], unit: &Element, context: &Context) -> Result<Element, Error> {
        let expected = self.field.byte_len();
        let found = bytes.len();
        if found != expected {
            return Err(Error::Length { what: "public", expected, found });
        }
        let coefficient = self.field.from_bytes(bytes).map_err(|_| Error::NotCanonical)? * unit;
        // Public: the key is refused.
        if coefficient.is_zero().declassify() {
            return Err(Error::BaseCurve);
        }
        self.supersingular(&coefficient, context).map(|_| coefficient)
    }
}
