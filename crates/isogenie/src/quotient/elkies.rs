//! The kernel of a normalised isogeny, from its two curves and its degree, by Elkies' recurrence.

use isogenie_field::{Element, Polynomial};

use super::algebra;
use super::cubic::{Affine, cycles, is_zero};
use super::line::{Cubic, Ring};
use crate::{Context, Error};

/// The only polynomial that can be the kernel polynomial of a normalised isogeny of this degree, at least 2, between
/// the curves. The characteristic must be above four times the degree.
pub(crate) fn candidate(
    domain: &Cubic,
    codomain: &Cubic,
    degree: usize,
    context: &Context,
) -> Result<Polynomial, Error> {
    let field = domain.field();
    let over = |n: usize| field.element(n).invert_vartime();
    let centre = |curve: &Cubic| Affine { scale: field.one(), root: -(over(3) * &curve.a2) };
    let Cubic { a4: a, a6: b, .. } = domain.moved(&centre(domain));
    let target = codomain.moved(&centre(codomain));
    // On short models X = x + Σ h(k)/x^k solves 2f·X″ + f′·X′ = 3X² + a₄, with the codomain's a₄.
    let mut h = vec![field.zero(), (&a - target.a4) * over(5), (&b - target.a6) * over(7)];
    for k in 3..=2 * degree - 2 {
        context.advance(cycles(field, k + 50))?;
        let square = (1..k - 1).fold(field.zero(), |sum, i| sum + &h[i] * &h[k - 1 - i]);
        let rest = field.element(2 * k - 3) * &a * &h[k - 2] + field.element(2 * k - 6) * &b * &h[k - 3];
        h.push((square.scaled(3) - rest.scaled(k as u64 - 2)) * over((k - 2) * (2 * k + 3)));
    }
    let denominator = recurrence(&h[1..], context)?;
    algebra::moved(&denominator.radical(context)?, &centre(domain).inverse(), context)
}

/// The characteristic polynomial of the shortest linear recurrence of a sequence, by Berlekamp and Massey's method.
fn recurrence(sequence: &[Element], context: &Context) -> Result<Polynomial, Error> {
    let field = sequence[0].field();
    // The current recurrence, and the one before its length last grew, divided by the error that it made then.
    let mut current = vec![field.one()];
    let mut earlier = current.clone();
    let mut shift = 0;
    for n in 0..sequence.len() {
        context.advance(cycles(field, 3 * current.len() + 50))?;
        shift += 1;
        let error = current
            .iter()
            .zip(sequence[..=n].iter().rev())
            .fold(field.zero(), |sum, (c, term)| sum + c * term);
        if is_zero(&error) {
            continue;
        }
        let length = current.len() - 1;
        let replaced = (2 * length <= n).then(|| {
            let inverse = error.invert_vartime();
            current.iter().map(|c| c * &inverse).collect()
        });
        current.resize(current.len().max(earlier.len() + shift), field.zero());
        current[shift..].iter_mut().zip(&earlier).for_each(|(own, other)| *own -= &(&error * other));
        if let Some(replaced) = replaced {
            earlier = replaced;
            shift = 0;
        }
    }
    current.reverse();
    Ok(Polynomial::new(field, current))
}
