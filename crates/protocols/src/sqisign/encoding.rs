//! The bytes of keys and signatures. Integers are little-endian.

use isogenie::{BigUint, Element, MontgomeryCurve};

use super::error::Rejection;
use super::parameters::Parameters;

/// A curve, and the byte that finds its torsion basis.
#[derive(Clone, Debug)]
pub(super) struct HintedCurve {
    /// What to call it in a rejection.
    pub role: &'static str,
    pub coefficient: Element,
    pub curve: MontgomeryCurve,
    pub hint: u8,
}

impl HintedCurve {
    pub fn new(role: &'static str, coefficient: Element, hint: u8) -> Result<Self, Rejection> {
        let curve = MontgomeryCurve::new(&coefficient).map_err(|_| Rejection::Singular(role))?;
        Ok(HintedCurve { role, coefficient, curve, hint })
    }

    fn decode(
        parameters: &Parameters,
        role: &'static str,
        bytes: &[u8],
        hint: u8,
    ) -> Result<Self, Rejection> {
        let len = parameters.field.byte_len() / 2;
        let parts = bytes.chunks(parameters.set.part_len).map(|part| part.split_at(len));
        let (digits, padding): (Vec<_>, Vec<_>) = parts.unzip();
        let coefficient = parameters.field.from_bytes(&digits.concat()).ok();
        let coefficient = coefficient.filter(|_| padding.concat().iter().all(|&byte| byte == 0));
        HintedCurve::new(role, coefficient.ok_or(Rejection::NotCanonical(role))?, hint)
    }
}

/// The real part, then the imaginary part.
pub(super) fn element_bytes(parameters: &Parameters, element: &Element) -> Vec<u8> {
    let pad = |part: &[u8]| [part, &vec![0; parameters.set.part_len - part.len()]].concat();
    element.to_bytes().chunks(parameters.field.byte_len() / 2).flat_map(pad).collect()
}

fn check_length(
    what: &'static str,
    found: usize,
    expected: usize,
    version_2: &[usize],
) -> Result<(), Rejection> {
    if found == expected {
        Ok(())
    } else if version_2.contains(&found) {
        Err(Rejection::Version2 { what, length: found })
    } else {
        Err(Rejection::Length { what, expected, found })
    }
}

/// A ‖ hint.
pub(super) fn key(parameters: &Parameters, bytes: &[u8]) -> Result<HintedCurve, Rejection> {
    // Version 2.0 has keys of 129 bytes too, but so has level 3.
    check_length("public key", bytes.len(), parameters.set.key_len(), &[65, 97])?;
    let (coefficient, hint) = bytes.split_at(bytes.len() - 1);
    HintedCurve::decode(parameters, "public", coefficient, hint[0])
}

pub(super) struct Decoded<'a> {
    pub auxiliary: HintedCurve,
    /// Each column holds the coordinates of a kernel generator in the basis of the challenge curve.
    pub columns: [[BigUint; 2]; 2],
    pub challenge: &'a [u8],
    pub challenge_hint: u8,
}

/// A of the auxiliary curve ‖ the matrix by rows ‖ the challenge ‖ the auxiliary and the challenge curve's hints.
pub(super) fn signature<'a>(parameters: &Parameters, bytes: &'a [u8]) -> Result<Decoded<'a>, Rejection> {
    let set = parameters.set;
    check_length("signature", bytes.len(), set.signature_len(), &[148, 224, 292])?;
    let (coefficient, rest) = bytes.split_at(2 * set.part_len);
    let (matrix, rest) = rest.split_at(4 * set.entry_len());
    let (challenge, hints) = rest.split_at(set.security / 8);
    let auxiliary = HintedCurve::decode(parameters, "auxiliary", coefficient, hints[0])?;

    let entries: Vec<_> = matrix.chunks(set.entry_len()).map(BigUint::from_bytes_le).collect();
    let zero = BigUint::ZERO;
    let half = BigUint::from(1u32) << (set.steps + 1);
    // Of M and −M modulo 2^(e+2), only the one whose first distinguishing entry is the smaller is canonical.
    let negated =
        entries.iter().find(|&entry| *entry != zero && *entry != half).is_some_and(|entry| *entry > half);
    let columns = [0, 1].map(|column| [0, 2].map(|row| entries[row + column].clone()));
    if negated
        || entries.iter().any(|entry| entry.bits() > half.bits())
        || columns.contains(&[zero.clone(), zero])
    {
        return Err(Rejection::Matrix);
    }
    Ok(Decoded { auxiliary, columns, challenge, challenge_hint: hints[1] })
}
