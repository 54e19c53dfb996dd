//! The challenge curve, the response's chain, and the hash.

use isogenie::curve::formula::Xz;
use isogenie::curve::three_point_ladder;
use isogenie::theta::product_null;
use isogenie::{BigUint, Context, Element, Error};
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update};

use super::basis::{Abscissa, bases};
use super::challenge::quotient;
use super::combination::combine;
use super::encoding::{Decoded, HintedCurve, element_bytes};
use super::error::Rejection;
use super::parameters::Parameters;

/// The largest of the six Montgomery coefficients of a curve, by imaginary and then real part. The curve is given
/// by a theta null point, or by a point of order 4 that does not lie above (0, 0).
fn largest_model([a, b]: [&Element; 2]) -> Option<Element> {
    let field = a.field();
    // Up to sign they are 2(a⁴ + b⁴)/(a⁴ − b⁴), for the point (a : b) and for two of its symplectic transforms.
    let ib = b * field.pair(0, 1).ok()?;
    let transforms = [[a.clone(), b.clone()], [a + b, a - b], [a + &ib, a - &ib]];
    let fourth_powers = transforms.map(|pair| pair.map(|coordinate| coordinate.square().square()));
    let numerators = fourth_powers.each_ref().map(|[a, b]| a + b + a + b);
    let mut denominators = fourth_powers.map(|[a, b]| a - b);
    if denominators.iter().any(|denominator| denominator.is_zero().declassify()) {
        return None;
    }
    field.invert_all(&mut denominators);
    let models = numerators.iter().zip(&denominators).map(|(a, b)| a * b).flat_map(|model| [-&model, model]);
    models.max_by_key(|model| model.to_bytes().into_iter().rev().collect::<Vec<_>>())
}

/// The A of the quotient by 4·(P + challenge·Q), for a basis of order 2^(λ+2).
fn challenge_curve(
    parameters: &Parameters,
    key: &HintedCurve,
    basis: &[Abscissa; 3],
    challenge: &[u8],
) -> Option<Element> {
    let scalar = BigUint::from_bytes_le(challenge);
    let basis = basis.each_ref().map(Xz::each_ref);
    // It degenerates to (0 : 0) only if the points are no basis, and the test of the order below then fails.
    let generator = Context::uninterrupted(|context| {
        three_point_ladder(
            key.curve.record(),
            basis,
            &scalar.to_u64_digits(),
            scalar.bits() as usize,
            context,
        )
    });
    let order_four = quotient(key, generator.each_ref(), parameters.set.security / 2)?;
    largest_model(order_four.each_ref().into_array())
}

/// The A of the commitment curve.
fn commitment(
    parameters: &Parameters,
    challenge: &HintedCurve,
    signature: &Decoded,
    [p, q, _]: [Abscissa; 3],
) -> Result<Element, Rejection> {
    let steps = parameters.set.steps;
    let auxiliary = &signature.auxiliary;
    let [first, second] =
        combine(&challenge.a24(), &challenge.basis(parameters, steps + 2)?, &signature.columns);
    let pair = |left, right| -> Result<_, Error> { Ok([challenge.point(left)?, auxiliary.point(right)?]) };
    let chain = || product_null(&[pair(&first, &p)?, pair(&second, &q)?], steps, &Context::new());
    let codomain = chain().map_err(|error| {
        Rejection::Response(match error {
            Error::NotIsotropic => "is not isotropic",
            Error::NotSplit => "leads to a Jacobian",
            _ => "has the wrong order or shape",
        })
    })?;
    // A signer arranges for this one of the ten ways to split, with the commitment second.
    let model = largest_model(codomain.factors[1].each_ref()).filter(|_| codomain.characteristic == (0, 3));
    model.ok_or(Rejection::Response("splits in the wrong way"))
}

pub(super) fn verify(
    parameters: &Parameters,
    key: &HintedCurve,
    key_bytes: &[u8],
    message: &[u8],
    signature: &Decoded,
) -> Result<(), Rejection> {
    let set = parameters.set;
    let [basis, auxiliary] =
        bases(parameters, [(key, set.security + 2), (&signature.auxiliary, set.steps + 2)]);
    let coefficient =
        challenge_curve(parameters, key, &basis?, signature.challenge).ok_or(Rejection::Challenge)?;
    let challenge = HintedCurve::new("challenge", coefficient, signature.challenge_hint)?;
    let commitment = element_bytes(parameters, &commitment(parameters, &challenge, signature, auxiliary?)?);

    let mut digest = vec![0; signature.challenge.len()];
    Shake256::default()
        .chain(b"SQI")
        .chain(key_bytes)
        .chain(commitment)
        .chain(message)
        .finalize_xof_into(&mut digest);
    if digest == signature.challenge { Ok(()) } else { Err(Rejection::Hash) }
}
