//! What a curve is up to isomorphism: a model for a j-invariant, and supersingularity.

use std::hash::{BuildHasher, RandomState};

use isogenie_field::{Element, Field};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{MontgomeryCurve, Sampler};
use crate::Error;

impl MontgomeryCurve {
    /// The curve with this j-invariant whose A has the least coefficients, over j's field.
    ///
    /// ```
    /// use isogenie::{Field, MontgomeryCurve};
    ///
    /// let field = Field::builder(431).quadratic().build()?;
    /// let curve = MontgomeryCurve::from_j_invariant_vartime(&field.element(287_496))?;
    /// assert_eq!(curve.j_invariant(), field.element(287_496));
    /// assert!(curve.is_supersingular_vartime());
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn from_j_invariant_vartime(j: &Element) -> Result<Self, Error> {
        // z = A² satisfies (z − 3)³ = (j/256)·(z − 4), which z = 4 never does.
        let n = |n: i32| j.field().element(n);
        let ratio = j * n(256).invert_vartime();
        let cubic = vec![n(4) * &ratio - n(27), n(27) - ratio, n(-9), n(1)];
        let coefficients = roots(cubic).into_iter().filter_map(|z| z.sqrt_vartime()).flat_map(|a| [-&a, a]);
        let least = coefficients.min_by_key(|a| a.coefficients().into_iter().rev().collect::<Vec<_>>());
        MontgomeryCurve::new(&least.ok_or(Error::NoCurveWithJ)?)
    }

    /// Whether the curve is supersingular. `false` is certain. So is `true` in a field of fewer than 4096
    /// elements; in a larger one it is wrong with probability below 2^−64, over fresh random points.
    ///
    /// A supersingular Montgomery curve and its twist are killed by p + 1 over Fp, and one each by p + 1
    /// and p − 1 over Fp². By Hasse's bound at most 9/√q of an ordinary curve's abscissas behave so.
    pub fn is_supersingular_vartime(&self) -> bool {
        let (field, p) = (self.field(), self.field().characteristic());
        let passes = |x: Element| {
            let point = self.point_unchecked([x, field.one()]);
            match field.degree() {
                1 => point.multiply(&(p + 1u32)).is_zero().declassify(),
                _ => point.multiply(p) == point,
            }
        };
        let size = p.pow(field.degree() as u32);
        if let Some(size) = size.to_u32().filter(|&size| size < 4096) {
            return (0..size).all(|k| field.pair(k % p, k / p).is_ok_and(passes));
        }
        let mut sampler =
            Sampler::new(&[0, 1].map(|k| RandomState::new().hash_one(k).to_le_bytes()).concat());
        (0..64u64.div_ceil((size.bits() - 1) / 2 - 4)).all(|_| passes(sampler.element(field)))
    }

    /// The abscissas of the rational points of order 2, first 0.
    pub(crate) fn two_torsion(&self) -> Vec<Element> {
        let field = self.field();
        let half = self.coefficient() * field.element(2).invert_vartime();
        let gap = (half.square() - field.one()).sqrt_vartime();
        [field.zero()]
            .into_iter()
            .chain(gap.into_iter().flat_map(|gap| [&gap - &half, -(gap + &half)]))
            .collect()
    }
}

/// Coefficients from the constant up, the last not zero.
type Polynomial = Vec<Element>;

fn trimmed(mut f: Polynomial) -> Polynomial {
    while f.pop_if(|top| top.is_zero().declassify()).is_some() {}
    f
}

/// f modulo a monic g.
fn remainder(mut f: Polynomial, g: &[Element]) -> Polynomial {
    while f.len() >= g.len() {
        let (shift, top) = (f.len() - g.len(), f.pop().expect("g is not zero"));
        f[shift..].iter_mut().zip(g).for_each(|(f, g)| *f -= &(&top * g));
    }
    trimmed(f)
}

/// The monic greatest common divisor of a monic f and (x + shift)^exponent − subtrahend.
fn gcd_with_power(f: &[Element], shift: Element, exponent: &BigUint, subtrahend: &[Element]) -> Polynomial {
    let field = f[0].field();
    let product = |g: &[Element], h: &[Element]| {
        let mut product = vec![field.zero(); (g.len() + h.len()).saturating_sub(1)];
        for (k, g) in g.iter().enumerate() {
            product[k..].iter_mut().zip(h).for_each(|(sum, h)| *sum += &(g * h));
        }
        remainder(product, f)
    };
    let base = [shift, field.one()];
    let mut power = (0..exponent.bits()).rev().fold(vec![field.one()], |power, bit| {
        field.checkpoint(bit as usize);
        let square = product(&power, &power);
        if exponent.bit(bit) { product(&square, &base) } else { square }
    });
    power.resize(f.len(), field.zero());
    power.iter_mut().zip(subtrahend).for_each(|(power, other)| *power -= other);
    let (mut divisor, mut rest) = (f.to_vec(), trimmed(power));
    while let Some(scale) = rest.last().map(Element::invert_vartime) {
        let monic: Polynomial = rest.iter().map(|coefficient| coefficient * &scale).collect();
        (rest, divisor) = (remainder(divisor, &monic), monic);
    }
    divisor
}

/// The roots of a monic polynomial of small degree, as Cantor and Zassenhaus find them.
fn roots(f: Polynomial) -> Vec<Element> {
    let field: Field = f[0].field().clone();
    let (size, mut sampler) = (field.characteristic().pow(field.degree() as u32), Sampler::new(b"roots"));
    let (mut roots, half) = (vec![], &size >> 1u32);
    let mut pending = vec![gcd_with_power(&f, field.zero(), &size, &[field.zero(), field.one()])];
    while let Some(g) = pending.pop() {
        if g.len() == 2 {
            roots.push(-&g[0]);
        } else if g.len() > 2 {
            // x + shift is a square, a non-square or zero at each root.
            let shift = sampler.element(&field);
            let parts = [1, -1].map(|sign| gcd_with_power(&g, shift.clone(), &half, &[field.element(sign)]));
            if parts[0].len() + parts[1].len() <= g.len() {
                roots.push(-shift);
            }
            pending.extend(parts);
        }
    }
    roots
}
