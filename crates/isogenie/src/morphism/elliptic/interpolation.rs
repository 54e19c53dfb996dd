//! The rational function on abscissas of a map that can only be evaluated.

use std::collections::HashSet;

use isogenie_field::Polynomial;

use super::fraction::Fraction;
use crate::curve::Sampler;
use crate::quotient::{Ratio, is_zero};
use crate::theta::KaniIsogeny;
use crate::{Context, Error};

/// The highest degree. The time is quadratic in it.
const MAX_DEGREE: u16 = 1 << 12;

/// A numerator and a denominator that fit the values so far.
struct Solution {
    parts: [Polynomial; 2],
    /// Twice the degree that the map would need, and 1 more if the denominator decides that.
    rank: usize,
}

/// N/D with deg D < deg N = d, from 2d values, by Welch and Berlekamp's method. The field has that many elements, as
/// the curve has more than d² points.
pub(super) fn abscissa(map: &KaniIsogeny, context: &Context) -> Result<Fraction, Error> {
    let degree = u16::try_from(map.degree()).ok().filter(|&degree| degree <= MAX_DEGREE);
    let fault = Error::MapLimit(
        "an isogeny from torsion images is written out for odd parts of the degree up to 2^12",
    );
    let count = 2 * usize::from(degree.ok_or(fault)?);
    let field = map.domain().field();
    let mut sampler = Sampler::new(b"interpolation");
    let mut seen = HashSet::new();
    let fresh = std::iter::repeat_with(|| sampler.element(field)).filter(|x| seen.insert(x.coefficients()));
    let nodes: Vec<_> = fresh.take(count).collect();
    let points = nodes.iter().map(|x| map.domain().x_point(x)).collect::<Result<Vec<_>, _>>()?;

    // The two span all solutions over the polynomials, and the first has the least rank.
    let [zero, one] = [Polynomial::zero(field), Polynomial::one(field)];
    let mut basis =
        [Solution { parts: [one.clone(), zero.clone()], rank: 0 }, Solution { parts: [zero, one], rank: 3 }];
    for (node, image) in nodes.iter().zip(map.evaluate_all(&points, context)?) {
        context.advance(5.0 * basis[1].rank as f64 * field.product_cycles())?;
        let [x, z] = image.projective();
        let errors = basis
            .each_ref()
            .map(|Solution { parts, .. }| parts[0].evaluate(node) * z - parts[1].evaluate(node) * x);
        // At a new node the two cannot both fit. The first that does not corrects the other, and then vanishes there.
        let pivot = usize::from(is_zero(&errors[0]));
        let ratio = &errors[1 - pivot] * errors[pivot].invert_vartime();
        for k in 0..2 {
            let part = basis[pivot].parts[k].clone();
            basis[1 - pivot].parts[k] = &basis[1 - pivot].parts[k] - &part.scale(&ratio);
            basis[pivot].parts[k] = &part.shift(1) - &part.scale(node);
        }
        basis[pivot].rank += 2;
        basis.sort_by_key(|solution| solution.rank);
    }
    let [Solution { parts: [x, z], .. }, _] = basis;
    Ok(Fraction::coprime(Ratio { x, z }))
}
