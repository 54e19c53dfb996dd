//! The roots of a polynomial of small degree, in variable time.

use isogenie_field::{Element, Field};
use num_bigint::BigUint;

use super::Sampler;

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
pub(crate) fn roots(f: Polynomial) -> Vec<Element> {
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
